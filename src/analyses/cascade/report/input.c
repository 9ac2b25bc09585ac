#include "analyses/cascade/report/input.h"

#include <math.h>

#include "analyses/cascade/read/onset_cells.h"
#include "data/cascades.h"
#include "render/input.h"

static const char *const KINDS[] = {NULL, "trees", "offspring", "sizes", "lengths", "generations"};

static void describe_options(json_t *tree, const hubtail_cascade_read_options *options)
{
    hubtail_put_string(tree, "options.as", KINDS[options->kind]);
    hubtail_put_string(tree, "options.parent", options->parent);
    hubtail_put_string(tree, "options.child", options->child);
    hubtail_put_string(tree, "options.tree", options->tree);
    hubtail_put_string(tree, "options.column", options->column);
    hubtail_put_string(tree, "options.count", options->count);
    hubtail_put_string(tree, "options.index_cases", options->index_cases);
    hubtail_put_count(tree, "options.unlinked", options->unlinked);
    hubtail_put_string(tree, "options.no_parent", options->no_parent);
    hubtail_put_flag(tree, "options.first_parent", options->first_parent);
    hubtail_put_string(tree, "options.ongoing", options->ongoing);
    hubtail_put_string(tree, "options.detection_column", options->detection_column);
    hubtail_put_string(tree, "options.onset", options->onset);
    hubtail_put_string(tree, "options.end", options->end);
    hubtail_put_string(tree, "options.date_order", hubtail_date_order_name(options->date_order));
    hubtail_describe_dialect(tree, &options->dialect);
}

static void describe_links(json_t *input, const hubtail_cascade_info *info)
{
    hubtail_put_count(input, "missing_children", info->missing_children);
    hubtail_put_count(input, "repeats", info->repeats);
    hubtail_put_count(input, "later_parents", info->later_parents);
    hubtail_put_count(input, "marked_roots", info->marked_roots);
    hubtail_put_count(input, "unlisted_parents", info->unlisted_parents);
    hubtail_put_count(input, "extra_roots", info->extra_roots);
    hubtail_put_string(input, "doubtful_root", *info->doubtful_root ? info->doubtful_root : NULL);
}

static void describe_forest(json_t *tree, const hubtail_forest *forest)
{
    hubtail_put_count(tree, "forest.trees", hubtail_forest_num_trees(forest));
    hubtail_put_count(tree, "forest.nodes", hubtail_forest_num_nodes(forest));
    json_t *largest = hubtail_put(tree, "forest.largest", json_object());
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++) {
        double value = hubtail_forest_statistic(forest, s)[hubtail_forest_largest(forest)];
        if (s == HUBTAIL_SIZE || s == HUBTAIL_HEIGHT || s == HUBTAIL_WIDTH)
            hubtail_put_count(largest, hubtail_statistic_name(s), (uint64_t)value);
        else
            hubtail_put_number(largest, hubtail_statistic_name(s), value);
    }
}

static void put_onset(json_t *tree, const char *path, const hubtail_onsets *onsets, double time)
{
    if (onsets->dates)
        hubtail_put_string(tree, path, hubtail_onset_text(time, true).text);
    else
        hubtail_put_number(tree, path, time);
}

static void describe_onsets(json_t *input, const hubtail_cascade_input *read)
{
    const hubtail_onsets *onsets = read->cascades->onsets;
    const hubtail_error *unused = &read->info.unused_onsets;
    hubtail_put(input, "unused_onsets",
                *unused->message ? json_marked(unused->message, unused->marked) : json_null());
    json_t *about = hubtail_put(input, "onsets", onsets ? json_object() : json_null());
    if (!onsets)
        return;
    uint64_t dated = 0, kept = hubtail_forest_num_nodes(read->cascades->forest) - onsets->unlinked;
    double first = INFINITY, last = -INFINITY, end = isnan(onsets->end) ? INFINITY : onsets->end;
    for (size_t i = 0; i < onsets->size; i++)
        if (onsets->times[i] <= end) {
            dated++;
            first = MIN(first, onsets->times[i]);
            last = MAX(last, onsets->times[i]);
        }
    hubtail_put_string(about, "kind", onsets->dates ? "dates" : "numbers");
    hubtail_put_flag(about, "paired", onsets->paired);
    hubtail_put_string(about, "date_order", hubtail_date_order_name(read->info.date_order));
    put_onset(about, "first", onsets, first);
    put_onset(about, "last", onsets, last);
    put_onset(about, "end", onsets, isinf(end) ? last : end);
    hubtail_put_count(about, "dated", dated);
    hubtail_put_count(about, "undated", kept - dated);
    hubtail_put_count(about, "after_end", onsets->size - kept);
}

static void describe_clusters(json_t *input, const hubtail_cascades *cascades)
{
    uint64_t clusters = 0, cases = 0, index_cases = 0, largest = 0, open = 0, banded = 0,
             endless = 0;
    for (size_t i = 0; i < cascades->num_clusters; i++) {
        hubtail_cluster_class class = cascades->clusters[i];
        clusters += class.count;
        index_cases += class.count * class.index_cases;
        if (hubtail_never_ended(class)) {
            endless += class.count;
            continue;
        }
        cases += class.count * class.size;
        largest = class.size;
        *(class.more == HUBTAIL_OPEN_ENDED ? &open : &banded) += class.more ? class.count : 0;
    }
    if (cascades->kind == HUBTAIL_CASCADE_GENERATIONS) {
        hubtail_put_count(input, "generations", clusters);
        hubtail_put_count(input, "cases", index_cases);
        hubtail_put_count(input, "children", cases - index_cases);
    } else {
        bool sizes = cascades->kind == HUBTAIL_CASCADE_SIZES;
        hubtail_put(input, "cases", json_null());
        if (sizes)
            hubtail_put_count(input, "cases", cases);
        hubtail_put_count(input, "clusters", clusters);
        hubtail_put_count(input, "index_cases", index_cases);
        hubtail_put_count_or_null(input, "largest", largest);
    }
    hubtail_put_count(input, "ongoing", open);
    hubtail_put_count(input, "banded", banded);
    hubtail_put_count(input, "infinite", endless);
}

static void describe_unused(json_t *input, const char *path, const hubtail_column_used *column)
{
    hubtail_put_string(input, path, column->number ? column->name : NULL);
}

static void warn(hubtail_report *report)
{
    static const char *const warnings[][2] = {
        {"input.missing", "left out {input.missing|row} with missing cells"},
        {"input.missing_children",
         "the child is missing in {input.missing_children|row}; the parent still counts as a case"},
        {"input.repeats",
         "dropped {input.repeats|repeated row}; if ids start again in each tree, give --tree"},
        {"input.later_parents",
         "dropped {input.later_parents|row} that gave a case another parent"},
        {"input.unlisted_parents",
         "added a root for {input.unlisted_parents|parent} with no row in the table of cases; if "
         "an id stands for no parent, give it to --no-parent"},
        {"input.extra_roots",
         "some tree ids cover cases that are not linked, which adds {input.extra_roots|tree}"},
        {"input.doubtful_root",
         "read \"{input.doubtful_root}\", which is never a child, as a case; if it marks a root, "
         "give it to --no-parent, and if not, give --no-parent NA"},
        {"input.unused_onsets", "read no onsets, because {input.unused_onsets}; name their column "
                                "with --onset, or give --onset none"},
        {"input.unused_detection",
         "did not use the column \"{input.unused_detection}\"; if it is the chance that a case was "
         "seen, give --detection independent or --detection sentinel, and if not, give "
         "--detection-column none"},
        {"input.unused_identical",
         "did not use the column \"{input.unused_identical}\"; if it is the chance that a case "
         "passes its own sequence on, give its value to --identical"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(warnings); i++)
        hubtail_warn_if(report, warnings[i][0], warnings[i][1]);
    if (hubtail_number_at(report->tree, "forest.largest.size") == 1)
        hubtail_warn(report, NULL, "the virality is undefined, since every tree is a lone case");
}

void hubtail_describe_cascades(hubtail_report *report, const hubtail_cascade_input *input)
{
    static const char *const roles[][HUBTAIL_CASCADE_COLUMNS] = {
        [HUBTAIL_CASCADE_TREES] = {"parent", "child", "tree", "onset", "parent_onset"},
        [HUBTAIL_CASCADE_OFFSPRING] = {"offspring", "count"},
        [HUBTAIL_CASCADE_SIZES] = {"size", "count", "index_cases", "ongoing", "detection"},
        [HUBTAIL_CASCADE_LENGTHS] = {"length", "count", NULL, "ongoing"},
        [HUBTAIL_CASCADE_GENERATIONS] = {"children", "count", "parents"}};
    const hubtail_cascades *cascades = input->cascades;
    describe_options(report->tree, &input->options);
    json_t *read = hubtail_put(report->tree, "input", json_object());
    hubtail_put_string(read, "file", input->path);
    hubtail_put_string(read, "kind", KINDS[cascades->kind]);
    hubtail_describe_columns(read, roles[cascades->kind], input->info.columns,
                             HUBTAIL_CASCADE_COLUMNS);
    if (cascades->offspring)
        hubtail_put_count(read, "cases", cascades->offspring->total);
    else
        describe_clusters(read, cascades);
    if (cascades->kind == HUBTAIL_CASCADE_SIZES) {
        describe_unused(read, "unused_detection", &input->info.unused_detection);
        describe_unused(read, "unused_identical", &input->info.unused_identical);
    }
    hubtail_put_count(read, "missing", input->info.missing);
    if (cascades->forest) {
        describe_links(read, &input->info);
        describe_onsets(read, input);
        describe_forest(report->tree, cascades->forest);
    }
    warn(report);
}

static const char *opening(const json_t *tree)
{
    static const char *const patterns[G_N_ELEMENTS(KINDS)] = {
        [HUBTAIL_CASCADE_TREES] = "{forest.trees|tree} with {forest.nodes|case}.",
        [HUBTAIL_CASCADE_OFFSPRING] = "the offspring counts of {input.cases|case}.",
        [HUBTAIL_CASCADE_SIZES] = ("the sizes of {input.clusters|cluster}, with {input.cases|case} "
                                   "from {input.index_cases|index case}."),
        [HUBTAIL_CASCADE_LENGTHS] = "the lengths of {input.clusters|chain}.",
        [HUBTAIL_CASCADE_GENERATIONS] = ("the totals of {input.generations|generation}, in which "
                                         "{input.cases|case} infected {input.children:exact}.")};
    size_t kind = G_N_ELEMENTS(KINDS) - 1;
    while (kind > HUBTAIL_CASCADE_TREES && !hubtail_is(tree, "input.kind", KINDS[kind]))
        kind--;
    return patterns[kind];
}

void hubtail_print_cascades(hubtail_page *page, const json_t *tree)
{
    const char *const sentences[][2] = {
        {"input.largest", hubtail_is(tree, "input.kind", "lengths")
                              ? " The longest has {input.largest|generation}."
                              : " The largest has {input.largest|case}."},
        {"forest.largest.height",
         " The largest has {forest.largest.size|case}, height {forest.largest.height}, median "
         "depth "
         "{forest.largest.median_depth:exact}, width {forest.largest.width} and virality "
         "{forest.largest.virality}."},
        {"input.ongoing", " For {input.ongoing|cluster}, the number is only a lower limit."},
        {"input.banded",
         " For {input.banded|cluster}, it is a band, which counts here at its lower end."},
        {"input.infinite",
         " These figures leave out the cases of {input.infinite|cluster} given as Inf."},
        {"options.unlinked", " The totals include {options.unlinked|unlinked case}."},
        {"input.marked_roots", " In {input.marked_roots|row}, the parent only marks a root."},
        {"input.onsets",
         " The onsets run from {input.onsets.first:exact} to {input.onsets.last:exact}."},
        {"input.onsets.undated", " The onset is missing for {input.onsets.undated|case}."},
        {"input.onsets.after_end",
         " The end, {input.onsets.end:exact}, leaves out {input.onsets.after_end|later case}."}};
    g_autoptr(GString) pattern = g_string_new(opening(tree));
    for (size_t i = 0; i < G_N_ELEMENTS(sentences); i++)
        if (hubtail_has(tree, sentences[i][0]))
            g_string_append(pattern, sentences[i][1]);
    hubtail_print_input(page, hubtail_get(tree, "input"), tree, pattern->str);
}
