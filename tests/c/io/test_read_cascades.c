#include <hubtail/read_cascades.h>

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "check.h"
#include "scratch_file.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* A slash parts the rows. An expected error is some words of its message, after a "!". */
typedef struct {
    const char *rows, *expected;
    hubtail_cascade_read_options options;
} example;

static const char *scratch_rows(const char *rows)
{
    g_autofree char *text = g_strdelimit(g_strdup(rows), "/", '\n');
    return scratch_text(text);
}

static void describe_notes(GString *text, const hubtail_cascade_info *info)
{
    const char *names[] = {"missing", "childless", "repeats", "later",
                           "marks",   "unlisted",  "extra"};
    const uint64_t counts[] = {info->missing,       info->missing_children, info->repeats,
                               info->later_parents, info->marked_roots,     info->unlisted_parents,
                               info->extra_roots};
    for (size_t i = 0; i < COUNT(counts); i++)
        if (counts[i])
            g_string_append_printf(text, ", %s %" PRIu64, names[i], counts[i]);
    if (*info->doubtful_root)
        g_string_append_printf(text, ", doubt %s", info->doubtful_root);
}

/* Each tree as its numbers of children, breadth first; or else value*count, or size-index*count
 * with any +more and @detection. Any onsets follow. */
static char *describe(const hubtail_cascade_input *input)
{
    const hubtail_cascades *c = input->cascades;
    GString *text = g_string_new(c->forest ? "trees" : c->offspring ? "offspring" : "sizes");
    for (uint64_t t = 0; c->forest && t < hubtail_forest_num_trees(c->forest); t++) {
        hubtail_tree tree = hubtail_forest_tree(c->forest, t);
        for (size_t i = 0; i < tree.size; i++)
            g_string_append_printf(text, i ? "%u" : " %u",
                                   tree.first_child[i + 1] - tree.first_child[i]);
    }
    for (size_t i = 0; !c->forest && c->offspring && i < c->offspring->size; i++)
        g_string_append_printf(text, " %.0f*%" PRIu64, c->offspring->values[i],
                               c->offspring->counts[i]);
    for (size_t i = 0; !c->forest && i < c->num_clusters; i++) {
        g_string_append_printf(text, " %" PRIu64 "-%" PRIu64 "*%" PRIu64, c->clusters[i].size,
                               c->clusters[i].index_cases, c->clusters[i].count);
        if (c->clusters[i].more)
            g_string_append_printf(text,
                                   c->clusters[i].more == HUBTAIL_OPEN_ENDED ? "+" : "+%" PRIu64,
                                   c->clusters[i].more);
        if (c->clusters[i].detection)
            g_string_append_printf(text, "@%g", c->clusters[i].detection);
    }
    for (size_t i = 0; c->onsets && i < c->onsets->size; i++)
        g_string_append_printf(text, i ? " %.10g" : ", onsets %.10g", c->onsets->times[i]);
    describe_notes(text, &input->info);
    return g_string_free(text, false);
}

static void check(const example *examples, size_t count)
{
    size_t wrong = 0;
    for (const example *e = examples; e < examples + count; e++) {
        hubtail_cascade_input input = {0};
        hubtail_error err;
        bool read = hubtail_read_cascades(scratch_rows(e->rows), &e->options, NULL, &input, &err) ==
                    HUBTAIL_OK;
        g_autofree char *found = read ? describe(&input) : g_strdup(err.message);
        if (*e->expected == '!' ? read || !strstr(found, e->expected + 1)
                                : strcmp(found, e->expected) != 0) {
            print_error("%s\n  gave %s\n  not  %s\n", e->rows, found, e->expected);
            wrong++;
        }
        hubtail_cascade_input_clear(&input);
    }
    assert_int_equal(wrong, 0);
}

static void columns_of_trees(G_GNUC_UNUSED void **state)
{
    const example examples[] = {
        {"r,a/r,b/a,c/b,d", "trees 21100"},
        {"1,2/2,3/3,4", "trees 1110"},
        {"a,b/c,d", "trees 10 10"},
        {"Child,Parent/a,r/b,r", "trees 200"},
        {"infectee.case,infector.case/a,r/b,r", "trees 200"},
        {"to,from/2,1/3,1", "trees 200"},
        {"who,infector/2,1/3,1", "trees 200"},
        {"case_ID,age,infector/1,30,/2,31,1", "trees 10"},
        {"id,parent,children/1,,2/2,1,0/3,1,0", "trees 200"},
        {"id,source,parent,child/1,web,7,8/2,web,7,9", "trees 200"},
        {"parent,child/a,b", "trees 10 0 0", {.unlinked = 2}},
        {"2,1,7/3,1,7/2,1,8", "trees 200 10", {.parent = "2", .child = "1", .tree = "3"}},
        {"2,1,7/3,1,7", "!3 unnamed columns; say what the rows are"},
        {"2,1,7/3,1,7", "!give --parent and --child", {HUBTAIL_CASCADE_TREES}},
        {"1,40/2,7/3,2", "!--as sizes, --as lengths, --as generations, or --as trees"},
        {"parent,child_age,child_id/1,30,2", "trees 10"},
        {"parent,child_age,child_code/1,30,2", "trees 10"},
        {"parent,child_key,child_code/1,30,2", "!say which is the child"},
        {"parent,child,tree,cluster/1,2,1,1", "!say which is the tree"},
        {"a,b/1,2", "!--parent and --child name the same column", {.parent = "a", .child = "1"}},
        {"a,b/1,2", "!--tree c matches none", {.tree = "c"}},
        {"a,b/1,2",
         "!--parent is for trees, and does not go with --count",
         {.parent = "a", .count = "b"}},
        {"a,b/1,2", "!not a known one", {9}},
        {"parent,child", "!no data"},
        {"boss,worker/ann,bob/bob,cy", "!line 1: the first row may be a header"},
        {"boss,worker/ann,bob/bob,cy",
         "trees 110",
         {.parent = "1", .dialect.header = HUBTAIL_HEADER}},
        {"boss,worker/ann,bob/bob,cy", "trees 10 110", {.dialect.header = HUBTAIL_NO_HEADER}},
    };
    check(examples, COUNT(examples));
}

static void clusters_that_are_not_exact(G_GNUC_UNUSED void **state)
{
    const example examples[] = {
        {"size/50+/>=50/>49/≥50/50 or more/50", "sizes 50-1*1 50-1*5+"},
        {"size/5-9/5–9/5 to 9/5/5+/5-6", "sizes 5-1*1 5-1*1+1 5-1*3+4 5-1*1+"},
        {"size,imports/<5,1/<=5,2/0-4,4/1+,3", "sizes 1-1*1+3 2-2*1+3 3-3*1+ 4-4*1"},
        {"size/Inf/2/inf", "sizes 2-1*1 9007199254740992-1*2+"},
        {"size,ongoing/2,TRUE/2,no/2,/2-4,1/2,NA", "sizes 2-1*3 2-1*2+"},
        {"size,count,imported/2,3,yes/1,1,no", "sizes 1-1*1 2-1*3"},
        {"size,seen/2,0.5/2,10%/1,1/2,.1/3,",
         "sizes 1-1*1@1 2-1*2@0.1 2-1*1@0.5, missing 1",
         {.detection_column = "seen"}},
        {"size;count;seen/1.000+;2;0,5", "sizes 1000-1*2+@0.5", {.detection_column = "3"}},
        {"size,length,count/3,2,1", "sizes 3-1*1"},
        {"length,count/1,4/3+,1", "sizes 1-1*6 3-1*1+", {.unlinked = 2}},
        {"children,parents/0,1/5,2/0,0/3+,1",
         "sizes 1-1*1 4-1*1+ 7-2*1",
         {HUBTAIL_CASCADE_GENERATIONS}},
        {"2,0/1,4", "sizes 2-2*1 5-1*1", {HUBTAIL_CASCADE_GENERATIONS}},
        {"parents,children/a,b", "trees 10"},
    };
    check(examples, COUNT(examples));
}

static void onsets_of_cases(G_GNUC_UNUSED void **state)
{
    const example examples[] = {
        {"id,parent,onset/a,,1970-01-02/b,a,1970-01-03T06:00Z/c,a,?",
         "trees 200, onsets 1 2.25 nan"},
        {"id,parent,date/a,,1969-12-31T12:00-06:00/b,a,2020-03-01", "trees 10, onsets -0.25 18322"},
        {"parent,child,seconds/a,b,-1.5/c,,7/b,,9", "trees 10 0, onsets nan -1.5 7, childless 2"},
        {"parent,child,a,b/1,2,3,4", "trees 10, onsets 4 3", {.onset = "b, a"}},
        {"parent,child,\"a,b\"/1,2,3", "trees 10, onsets nan 3", {.onset = "a,b"}},
        {"id,parent,day/a,,1/b,a,9/c,b,/d,c,/e,c,4/f,e,/g,a,",
         "trees 10 10, onsets 1 9 nan nan 4 nan nan",
         {.end = "5"}},
        {"id,parent,date/a,,1.2.70/b,a,3.2.70",
         "trees 0, onsets 1 60",
         {.end = "1.3.70", .date_order = HUBTAIL_DATE_MDY}},
        {"id,parent,day/a,,1/b,a,x", "trees 10"},
        {"id,parent,day/a,,1/b,a,x", "!line 3: \"x\"", {.onset = "day"}},
        {"id,parent,time/a,,1.70926E+12/b,a,1", "!a spreadsheet has rounded", {.onset = "3"}},
    };
    check(examples, COUNT(examples));
}

static void roots_and_gaps(G_GNUC_UNUSED void **state)
{
    const example examples[] = {
        {"NA,a/a,b", "trees 10"},
        {"1,NA/NA,2", "trees 0 0, childless 1"},
        {"parent,child/,1/NA,NA/1,2/,3", "trees 10 0, missing 1"},
        {"parent,child/NA,NA", "!every id is missing"},
        {"parent,child/a,b/a,c/a,b", "trees 200, repeats 1"},
        {"parent,child/a,unknown/Unknown,b/NONE,c/?,d", "trees 0 0 0 0, childless 1, marks 3"},
        {"parent,child/-1,1/-1,2/2,3", "trees 0 10, marks 2"},
        {"parent,child/-2,-1/-1,3", "trees 110"},
        {"parent,child/0,1/0,2", "trees 200, doubt 0"},
        {"parent,child/0,1/0,2", "trees 200", {.no_parent = "NA"}},
        {"parent,child/0,1/0,2", "trees 0 0, marks 2", {.no_parent = "0"}},
        {"parent,child/0,1/0,2", "!no row has the id given to --no-parent", {.no_parent = "O"}},
        {"parent,child/root,a/root,b", "trees 200, doubt root"},
        {"id,parent/0,/1,0/2,0", "trees 200"},
        {"id,parent/1,0/2,1/3,0", "!line 2: the parent 0 has no row of its own"},
        {"id,parent/1,0/2,1/3,0", "trees 2100, unlisted 1", {.no_parent = "NA"}},
        {"id,parent/1,Index/2,1/3,Index", "trees 10 0, marks 2"},
        {"id,parent/1,999/2,999", "trees 200, unlisted 1"},
        {"id,parent/1,ski resort/2,1/3,ski resort", "!line 2: \"ski resort\" is text among ids"},
        {"id,parent/1,ski resort/2,1/3,ski resort",
         "trees 10 0, marks 2",
         {.no_parent = "ski resort"}},
        {"parent,child/x,1/1,2/2,3", "trees 1110", {HUBTAIL_CASCADE_TREES}},
        {"parent,child/1,1.1/1,1.2/1.1,007", "trees 2100"},
        {"id,parent/1,1/2,1/3,3", "trees 10 0, marks 2", {.no_parent = "self"}},
        {"parent,child/Al,Bo Li/Bo\u00A0Li,Cy", "!line 3: \"Bo\u00A0Li\" differs from another id"},
        {"parent,child/Al,Bo\u00A0Li/Bo\u00A0Li,Cy", "trees 110"},
        {"parent,child/a,b/parent,child/c,d", "!line 3: the header comes again"},
    };
    check(examples, COUNT(examples));
}

static void faults_name_cases_and_lines(G_GNUC_UNUSED void **state)
{
    const example examples[] = {
        {"a,c/b,c", "!line 2: \"c\" has two parents: \"a\" on line 1 and \"b\" on line 2; give "
                    "--first-parent"},
        {"a,c/b,c", "trees 10 0, later 1", {.first_parent = true}},
        {"parent,child/NA,c//# note/b,c", "!two parents: none on line 2 and \"b\" on line 5"},
        {"parent,child/NA,c/b,c", "trees 10, later 1", {.first_parent = true}},
        {"id,parent/2,1/1,1", "!line 3: \"1\" is its own parent; give --no-parent self"},
        {"parent,child/a,x/a,b/b,a", "!\"a\" is its own ancestor: its parent is \"b\" on line 4, "
                                     "whose parent is \"a\" on line 3; remove one of the 2 links"},
        {"1,2/2,3/3,4/4,5/5,6/6,1",
         "!and so on; remove one of the 6 links",
         {HUBTAIL_CASCADE_TREES}},
        {"tree,parent,child/s,1,3/t,-7,3/s,1,2//t,2,3",
         "!line 6: in tree \"t\", \"3\" has two parents: \"-7\" on line 3 and \"2\" on line 6"},
    };
    check(examples, COUNT(examples));
}

static void ids_count_within_trees(G_GNUC_UNUSED void **state)
{
    const example examples[] = {
        {"tree,node,parent/a,1,/a,2,1/b,1,/b,2,1/b,3,1", "trees 10 200"},
        {"cascade_id,child,parent/7,2,1/8,2,1/7,3,2/8,3,1", "trees 110 200"},
        {"tree,parent,child/a long name 1,1,2/a long name 2,1,2/a long name 2,1,3", "trees 10 200"},
        {"cluster,parent,child/a,1,2/b,2,3", "trees 10 10"},
        {"cluster,parent,child/a,1,2/b,2,3", "trees 110", {.tree = "none"}},
        {"tree,parent,child/a,1,2/a,3,4", "trees 10 10, extra 1"},
        {"tree,id,parent/,8,/a,1,/a,2,1/NA,9,", "trees 0 0 10"},
        {"tree,parent,child/l,1,2/1,1,3/2,1,2", "!line 2: \"l\" is text among trees"},
        {"tree,parent,child/NA,,9/1,1,3/2,1,2", "trees 0 10 10"},
        {"tree,parent,child/a,1,2/,1,3", "!line 3: the tree in column 1 is missing"},
    };
    check(examples, COUNT(examples));
}

static void offspring_and_sizes(G_GNUC_UNUSED void **state)
{
    const example examples[] = {
        {"offspring,count/0,5/2,1/1,0", "offspring 0*5 2*1"},
        {"Frequency;Secondary cases/5;0/1;2", "offspring 0*8 2*1", {.unlinked = 3}},
        {"offspring/0/2/NA/0/5000", "offspring 0*2 2*1 5000*1, missing 1"},
        {"case,offspring/1,0/2,1/3,2", "offspring 0*1 1*1 2*1"},
        {"offspring,n/0,5/1,2", "offspring 0*5 1*2"},
        {"0,5/1,2", "offspring 0*5 1*2", {HUBTAIL_CASCADE_OFFSPRING}},
        {"k,count/0,5/1,2", "offspring 0*5 1*2", {HUBTAIL_CASCADE_OFFSPRING}},
        {"3/1/3", "sizes 1-1*3 3-1*2", {HUBTAIL_CASCADE_SIZES, .unlinked = 2}},
        {"cluster,size/1,3/2,1", "sizes 1-1*1 3-1*1"},
        {"size,index_cases,count/2,2,4/1,1,9/2,1,3/0,0,0", "sizes 1-1*9 2-1*3 2-2*4"},
        {"size,index_cases/2,2/3,", "sizes 2-2*1, missing 1"},
        {"a,b,c/2,5,7", "sizes 5-2*7", {.column = "b", .count = "c", .index_cases = "a"}},
        {"size,age/3,30/1,31", "!column 2 could change the answer"},
        {"size,age/3,30/1,31", "sizes 1-1*1 3-1*1", {.column = "size"}},
        {"size,index_cases,n/1,1,9/2,1,4/2,2,3", "sizes 1-1*9 2-1*4 2-2*3"},
        {"size,offspring/3,1/1,0", "!say what the rows are"},
        {"size,offspring/3,1/1,0", "offspring 0*1 1*1", {.column = "offspring"}},
        {"a,b,c/2,5,7", "!say which holds the sizes", {HUBTAIL_CASCADE_SIZES}},
        {"3/1/3", "!say what the rows are"},
        {"size/1/2.5", "!line 3: \"2.5\" is not a count"},
        {"size/1/0", "!line 3: the size is 0"},
        {"size,index_cases/2,3", "!line 2: the size is 2, with 3 as index cases"},
        {"offspring/1/-1", "!line 3: \"-1\" is not a count"},
        {"offspring,count/1,0", "!every count is 0"},
        {"size,count/1e15,10", "!add up to more than 2^53"},
        {"a,b/1,2", "!--index-cases is for sizes", {HUBTAIL_CASCADE_OFFSPRING, .index_cases = "a"}},
    };
    check(examples, COUNT(examples));
}

static char *tree_table(const char *rows, const hubtail_cascade_read_options *options)
{
    hubtail_cascade_input input;
    hubtail_output *output;
    const char *path = scratch_rows(rows);
    assert_ok(hubtail_read_cascades(path, options, NULL, &input, NULL));
    assert_ok(hubtail_output_open(path, NULL, &output, NULL));
    assert_ok(hubtail_write_tree_table(&input, output, NULL));
    assert_ok(hubtail_output_commit(output, NULL));
    hubtail_output_free(output);
    hubtail_cascade_input_clear(&input);
    char *text;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

#define HEADER "tree,root,size,height,median_depth,width,one_child_fraction,virality\n"

static void the_table_keeps_labels_as_text(G_GNUC_UNUSED void **state)
{
    const hubtail_cascade_read_options options = {HUBTAIL_CASCADE_TREES, .unlinked = 1};
    g_autofree char *named =
        tree_table("tree,parent,child/=1+1,\"Doe, \"\"J\"\"\",b/-5,,@home", &options);
    assert_string_equal(
        named,
        HEADER "'=1+1,\"Doe, \"\"J\"\"\",2,1,0.5,1,0.5,1\n-5,'@home,1,0,0,1,0,\n,,1,0,0,1,0,\n");
    g_autofree char *numbered = tree_table("parent,child/,18446744073709551615", &options);
    assert_string_equal(numbered, HEADER "1,18446744073709551615,1,0,0,1,0,\n2,,1,0,0,1,0,\n");

    hubtail_cascade_input input;
    hubtail_error err;
    assert_ok(hubtail_read_cascades(scratch_rows("size/1"), NULL, NULL, &input, NULL));
    assert_fails(hubtail_write_tree_table(&input, NULL, &err), HUBTAIL_EDATA, &err, "needs trees");
    hubtail_cascade_input_clear(&input);
}

/* Over many batches. The first row of each tree keeps its place, and so the trees their order. */
static void the_order_of_rows_changes_nothing(G_GNUC_UNUSED void **state)
{
    enum { TREES = 4000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) grouped = g_string_new("tree,id,parent");
    g_autoptr(GString) shuffled = g_string_new("tree,id,parent");
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    for (int tree = 0; tree < TREES; tree++) {
        g_string_append_printf(grouped, "/outbreak %d,0,", tree);
        g_string_append_printf(shuffled, "/outbreak %d,0,", tree);
        for (int node = g_rand_int_range(random, 0, 20); node > 0; node--) {
            char *row = g_strdup_printf("/outbreak %d,%d,%d", tree, node,
                                        g_rand_int_range(random, 0, node));
            g_string_append(grouped, row);
            g_ptr_array_add(links, row);
        }
    }
    while (links->len) {
        int i = g_rand_int_range(random, 0, (int)links->len);
        g_string_append(shuffled, links->pdata[i]);
        g_ptr_array_remove_index_fast(links, i);
    }
    g_autofree char *expected = tree_table(grouped->str, NULL),
                    *found = tree_table(shuffled->str, NULL);
    assert_non_null(strstr(expected, "\noutbreak 3999,0,"));
    assert_string_equal(found, expected);
}

static void check_weights(const char *text, const double *weights, size_t count)
{
    hubtail_law *law;
    assert_ok(hubtail_read_law(text, NULL, NULL, &law, NULL));
    assert_int_equal(law->family, HUBTAIL_LAW_WEIGHTS);
    assert_int_equal(law->num_weights, count);
    assert_memory_equal(law->weights, weights, count * sizeof *weights);
    free(law);
}

static void laws(G_GNUC_UNUSED void **state)
{
    check_weights("60, 2326,53,3e0", (double[]){60, 2326, 53, 3}, 4);
    check_weights("weights:0.5,0,.5", (double[]){0.5, 0, 0.5}, 3);
    check_weights(scratch_rows("count,offspring/2,3/7,0"), (double[]){7, 0, 0, 2}, 4);
    check_weights(scratch_rows("0 7/2 1"), (double[]){7, 0, 1}, 3);
    check_weights(scratch_rows("offspring/0/2/0"), (double[]){2, 0, 1}, 3);
    hubtail_law *law;
    assert_ok(hubtail_read_law("NBinom:0.5,1e-2", NULL, NULL, &law, NULL));
    assert_int_equal(law->family, HUBTAIL_LAW_NBINOM);
    assert_memory_equal(law->parameters, ((double[]){0.5, 0.01}), sizeof law->parameters);
    free(law);
}

static void what_is_no_law(G_GNUC_UNUSED void **state)
{
    const char *const malformed[][2] = {{"", "neither a law nor a file"},
                                        {"0.8", "neither a law nor a file"},
                                        {"poison:1", "\"poison:1\" is neither"},
                                        {"poisson", "has 0 parameters, but its form is poisson:R"},
                                        {"poisson:0,5", "has 2 parameters"},
                                        {"nbinom:1", "its form is nbinom:R,k"},
                                        {"1,,2", "\"\" in the law is not a number"},
                                        {"zipf:nan", "\"nan\" in the law"},
                                        {"poisson:-1", "-1"},
                                        {"1,-2", "-2"},
                                        {"0,0", "weight"}};
    hubtail_law *law;
    hubtail_error err;
    for (size_t i = 0; i < COUNT(malformed); i++)
        assert_fails(hubtail_read_law(malformed[i][0], NULL, NULL, &law, &err), HUBTAIL_EINVAL,
                     &err, malformed[i][1]);
    const char *const files[][2] = {{"60/2326/53", "has the header offspring,count"},
                                    {"size,count/1,5/2,1", "has the header"},
                                    {"parent,child/1,2/2,3", "has the header"},
                                    {"offspring,count/0,5/1,", "lacks a number"}};
    for (size_t i = 0; i < COUNT(files); i++)
        assert_fails(hubtail_read_law(scratch_rows(files[i][0]), NULL, NULL, &law, &err),
                     HUBTAIL_EDATA, &err, files[i][1]);
    assert_fails(hubtail_read_law(scratch_rows("offspring/0/1e9"), NULL, NULL, &law, &err),
                 HUBTAIL_ELIMIT, &err, "above the limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_of_trees),
        cmocka_unit_test(clusters_that_are_not_exact),
        cmocka_unit_test(onsets_of_cases),
        cmocka_unit_test(roots_and_gaps),
        cmocka_unit_test(faults_name_cases_and_lines),
        cmocka_unit_test(ids_count_within_trees),
        cmocka_unit_test(offspring_and_sizes),
        cmocka_unit_test(the_table_keeps_labels_as_text),
        cmocka_unit_test(the_order_of_rows_changes_nothing),
        cmocka_unit_test(laws),
        cmocka_unit_test(what_is_no_law),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
