#include <hubtail/read_attach.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check.h"
#include "scratch_file.h"

static hubtail_error err;

/* "0>1@5 1>2@6" if directed, and with '-' if not; or the message. No target shows as -1. */
static const char *edges_of(const char *text, hubtail_timed_options options)
{
    static char result[1024];
    hubtail_timed_input input;
    if (hubtail_read_timed_edges(scratch_text(text), &options, NULL, &input, &err) != HUBTAIL_OK)
        return err.message;
    const hubtail_timed_edges *n = &input.network;
    size_t size = 0;
    for (size_t i = 0; i < n->edges; i++)
        size += snprintf(result + size, sizeof result - size, "%s%" PRIu32 "%c%" PRId32 "%s%s",
                         i ? " " : "", n->ends[2 * i], n->directed ? '>' : '-',
                         (int32_t)n->ends[2 * i + 1], n->times ? "@" : "",
                         n->times ? hubtail_time_format(&input, n->times[i]).text : "");
    hubtail_timed_input_clear(&input);
    return result;
}

typedef struct {
    const char *text, *expected;
    hubtail_timed_options options;
} file_case;

static void columns_are_found(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"1 0\n2 0\n3 0\n", "0-1 2-1 3-1", {0}},
        {"Time,weight,To,From\n5,1,a,b\n4,1,a,c\n", "0-1@5 2-1@4", {0}},
        {"year,u,v\n5,7,8\n4,9,8\n", "0-1@5 2-1@4", {0}},
        {"5 7 8\n4 9 8\n", "0>1@5 2>1@4", {.time = "1", .direction = HUBTAIL_DIRECTED}},
        {"7 8 5\n9 8 4\n", "0-1@5 0-2@4", {.source = "2", .time = "3"}},
        {"from,to,time\n7,8,5\n9,8,4\n", "0-1 2-1", {.time = "none"}},
        {"# Directed graph\n# SRC DST UNIXTS\n7 8 5\n9 8 4\n", "0>1@5 2>1@4", {0}},
        {"% asym positive\n1 2 1 50\n3 2 1 40\n", "0>1@50 2>1@40", {0}},
        {"% asym positive\n1 2 9\n3 2 8\n", "0-1 2-1", {.direction = HUBTAIL_UNDIRECTED}},
        {"from;to;time\n1;2;0,5\n;2;\n3;2;1,5\n", "0-1@0.5 2-1@1.5", {0}},
        {"ann,bob,2024-03-01\ncy,di,2024-03-02\n", "0-1@2024-03-01 2-3@2024-03-02", {.time = "3"}},
        {"1 2 2024-03-01 1:30 PM 7\n", "0-1@2024-03-01T13:30:00Z", {.time = "3"}},
        {"1 2 2024-03-01 7\n", "0-1@2024-03-01", {.time = "3"}},
        {"1 2 2024 7\n", "0-1@2024", {.time = "3"}},
        {"from,to,date,time\n1,2,2024-03-01,13:30\n", "0-1@2024-03-01T13:30:00Z", {0}},
        {"cited,citing\n7,8\n7,9\n", "0>1 2>1", {0}},
        {"cited_paper,citing_paper\n7,8\n", "0-1", {.direction = HUBTAIL_UNDIRECTED}},
        {"movieId,rating,userId,timestamp\n1,4,1,5\n2,3,1,6\n1,2,2,7\n", "0-2@5 0-3@6 1-2@7", {0}},
        {"user,item\n1,2\n2,1\n", "0-1 1-0", {.modes = HUBTAIL_ONE_MODE}},
        {"1 1\n2 1\n", "0-2 1-2", {.modes = HUBTAIL_TWO_MODES}},
        {"% bip unweighted\n1 1\n", "0-1", {0}},
        {"*Vertices 3 1\n*Edges\n2 1\n1 3\n", "0-1 0-2", {0}},
        {"from,to,time\n7,,1\n8,NA,\n,7,2\n9,7,3\n", "0--1@1 2-0@3", {0}},
        {"from,to\n7,\n9,7\n", "0--1 1-0", {0}},
        {"user,item\n7,\n9,7\n", "1-2", {0}},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(edges_of(cases[i].text, cases[i].options), cases[i].expected);
}

static void doubts_are_errors(void **state)
{
    (void)state;
    static const file_case cases[] = {
        {"1 2 3\n2 3 4\n", "--time COLUMN, or give --time none", {0}},
        {"from,to,weight\n1,2,3\n", "--time COLUMN", {0}},
        {"from,to,year,date\n1,2,2024,2024-03-01\n", "which holds the times", {0}},
        {"from,weight,time\n1,2,3\n", "give --source and --target", {0}},
        {"from,to,time\n1,2,3\n", "three different", {.time = "to"}},
        {"from,to,time\n", "no edges", {0}},
        {"% bip unweighted\n1 1\n", "leave out --no-bipartite", {.modes = HUBTAIL_ONE_MODE}},
        {"from,to\n1,\n2,\n", "no row has both ends", {0}},
        {"1 2\n", "--node-table, which is not given", {.entry = "year"}},
        {"% asym positive\n1 2 1\n1 3 1 5\n1 4 1 6\n", "line 2", {0}},
        {"1 2\nx 3\n2 3\n3 4\n", "--source and --target if it names a node", {0}},
        {"1 2\n", "not a known one", {.date_order = HUBTAIL_NUM_DATE_ORDERS}},
        {"1 2\n", "\"wealth\" is none of degree", {.features = "fof,wealth"}},
        {"1 2\n",
         "twice, as \"fof\" and \"friend_of_friend\"",
         {.features = "fof,friend_of_friend"}},
        {"1 2\n", "empty name", {.features = "fof,"}},
        {"1 2\n", "from 1 to 16", {.features = ""}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *message = edges_of(cases[i].text, cases[i].options);
        if (!strstr(message, cases[i].expected))
            fail_msg("%s gave %s", cases[i].text, message);
    }
}

/* The node table comes through a pipe. */
static hubtail_status read_both(const char *edges, const char *table, hubtail_timed_options options,
                                hubtail_timed_input *input)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], table, strlen(table)), strlen(table));
    close(ends[1]);
    static char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    options.node_table = path;
    hubtail_status status =
        hubtail_read_timed_edges(scratch_text(edges), &options, NULL, input, &err);
    close(ends[0]);
    return status;
}

/* Reads three nodes, and one that is only in a loop. */
static hubtail_status read_nodes(const char *table, const char *features,
                                 hubtail_timed_input *input)
{
    return read_both("from,to\nann,12\ncy,12\nsolo,solo\nNA,12\n", table,
                     (hubtail_timed_options){.features = features}, input);
}

static void features_get_their_values(void **state)
{
    (void)state;
    hubtail_timed_input input;
    assert_ok(read_nodes("Age,id,school\n30,cy,x\n2.5,12.0,\n9,zed,y\n-1,ann,x\n30,cy,x\n",
                         "log_degree, value:age,same:School,node_age,Common-Neighbors", &input));
    static const hubtail_feature_kind kinds[] = {HUBTAIL_FEATURE_DEGREE, HUBTAIL_FEATURE_ATTRIBUTE,
                                                 HUBTAIL_FEATURE_SAME_GROUP, HUBTAIL_FEATURE_AGE,
                                                 HUBTAIL_FEATURE_COMMON};
    assert_int_equal(input.num_features, COUNT(kinds));
    for (size_t i = 0; i < COUNT(kinds); i++)
        assert_int_equal(input.features[i].kind, kinds[i]);
    assert_string_equal(input.features[1].name, "value:age");
    assert_memory_equal(input.features[1].values, ((double[]){-1, 2.5, 30}), 3 * sizeof(double));
    const double *groups = input.features[2].values;
    assert_true(groups[0] == groups[2] && isnan(groups[1]));
    assert_int_equal(input.info.ungrouped[2], 1);
    assert_int_equal(input.info.unused_node_rows, 1);
    assert_int_equal(input.info.node_column.number, 2);
    assert_int_equal(input.info.missing, 1);
    hubtail_timed_input_clear(&input);
}

static void faults_of_node_tables_are_named(void **state)
{
    (void)state;
    static const struct {
        const char *table, *features, *words;
        hubtail_status status;
    } cases[] = {
        {"id,x\nann,1\n12,2\n", "x", "node \"cy\" has no row", HUBTAIL_EDATA},
        {"id,x\nann,1\n12,NA\ncy,1\n", "x", "line 3: node \"12\" has no value", HUBTAIL_EDATA},
        {"id,x\nann,a\nann,b\n", "same:x", "line 3: node \"ann\" has another", HUBTAIL_EDATA},
        {"id,x\nAnn,a\nCy,b\n", "same:x", "3 of the 3 nodes", HUBTAIL_EDATA},
        {"id,x\nann,red\n", "x", "same:COLUMN", HUBTAIL_EDATA},
        {",who,x\n1,ann,5\n2,cy,6\n", "x", "named \"id\"", HUBTAIL_EDATA},
        {"id,age\nann,1\n", "age", "value:age", HUBTAIL_EINVAL},
        {"id,x\nann,1\n", "same:y", "\"id\", \"x\"; the feature \"same:y\"", HUBTAIL_EINVAL},
        {"id,x\nann,1\n", "x,X", "twice", HUBTAIL_EINVAL},
        {"id,x\nann,1\n", "degree", "names none of them", HUBTAIL_EINVAL},
    };
    hubtail_timed_input input;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(read_nodes(cases[i].table, cases[i].features, &input), cases[i].status, &err,
                     cases[i].words);
    assert_fails(hubtail_read_timed_edges("-", &(hubtail_timed_options){.node_table = "-"}, NULL,
                                          &input, &err),
                 HUBTAIL_EINVAL, &err, "both be standard input");
}

/* Each node's entry, or "-"; or the message. */
static const char *entries_of(const char *edges, const char *table)
{
    static char result[1024];
    hubtail_timed_input input;
    if (read_both(edges, table, (hubtail_timed_options){.entry = "born"}, &input) != HUBTAIL_OK)
        return err.message;
    for (size_t node = 0, size = 0; node < input.network.nodes; node++) {
        double entry = input.network.entries[node];
        size += snprintf(result + size, sizeof result - size, "%s%s", node ? " " : "",
                         isnan(entry) ? "-" : hubtail_time_format(&input, entry).text);
    }
    hubtail_timed_input_clear(&input);
    return result;
}

static void entries_are_read_like_times(void **state)
{
    (void)state;
    static const char numbers[] = "from,to,time\na,b,5\nc,b,6\n";
    static const char dates[] = "from,to,date\na,b,13/02/2024\n";
    static const char *const cases[][3] = {
        {numbers, "id,born\nz,4\nb,1\ny,\na,2.5\nb,1\nc,NA\n", "2.5 1 - 4"},
        {dates, "id,born\na,01/02/2024\nb,2023-12-31\n", "2024-02-01 2023-12-31"},
        {"user,item,time\n1,1,5\n2,1,6\n", "id,born\n1,3\n2,4\n", "- - 3 4"},
        {"user,item,time\nu,f,5\n", "id,born\nu,1\nf,3\ng,4\n", "- 3 4"},
        {"*Vertices 4 2\n*Edges\n3 1 1 [5]\n", "id,born\n2,1\n3,2\n4,3\n", "- - 2 3"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(entries_of(cases[i][0], cases[i][1]), cases[i][2]);
    static const char *const faults[][3] = {
        {numbers, "id,born\na,2024-01-01\n", "holds dates, but the edges' times are numbers"},
        {dates, "id,born\na,2024\n", "holds numbers, but the edges' times are dates"},
        {dates, "id,born\na,02/13/2024\n", "line 2: \"02/13/2024\" is not a date under"},
        {numbers, "id,born\na,1\na,2\n", "line 3: node \"a\" has another value for \"born\""},
        {numbers, "id,born\nA,1\nB,2\n", "no node of the edge list has a value for --entry"},
        {numbers, "id,year\na,1\n", "--entry born matches none"},
        {numbers, "born,x\n1,1\n", "a column of their own"},
        {"from,to\na,b\n", "id,born\na,1\n", "--entry needs the edges' times"},
        {"from,to,time\na b,c,1\n", "id,born\nc,0\na\u00A0b,0\n", "no-break space"},
    };
    for (size_t i = 0; i < COUNT(faults); i++)
        if (!strstr(entries_of(faults[i][0], faults[i][1]), faults[i][2]))
            fail_msg("%s gave %s", faults[i][1], entries_of(faults[i][0], faults[i][1]));
}

static void entries_and_history_share_the_ranks(void **state)
{
    (void)state;
    hubtail_timed_input input;
    assert_ok(read_both("from,to,time\na,b,1700000000000000003\nc,b,1700000000000000009\n",
                        "id,born\nb,1700000000000000001\na,1700000000000000003\n",
                        (hubtail_timed_options){.entry = "born", .history = "1700000000000000004"},
                        &input));
    const hubtail_timed_edges *n = &input.network;
    assert_memory_equal(n->times, ((double[]){1, 3}), 2 * sizeof(double));
    assert_memory_equal(n->entries, ((double[]){1, 0}), 2 * sizeof(double));
    assert_memory_equal(n->time_of_rank, ((double[]){0, 2, 3, 8}), 4 * sizeof(double));
    assert_true(n->has_history && n->history_end == 2);
    assert_int_equal(input.info.without_entry, 1);
    hubtail_timed_input_clear(&input);
}

static void a_table_of_two_modes_describes_the_candidates(void **state)
{
    (void)state;
    hubtail_timed_input input;
    static const char merged[] = "user,item\n1,1\n2,1\n3,2\n";
    assert_ok(
        read_both(merged, "id,x\n2,7\n1,5\n", (hubtail_timed_options){.features = "x"}, &input));
    assert_memory_equal(input.features[0].values + 3, ((double[]){5, 7}), 2 * sizeof(double));
    hubtail_timed_input_clear(&input);
    const hubtail_timed_options same = {.features = "same:x"};
    assert_fails(read_both(merged, "id,x\n1,a\n", same, &input), HUBTAIL_EDATA, &err,
                 "\"1\" is both a source and a target");
    assert_ok(read_both("user,item\nu,f\nv,f\n", "id,x\nf,a\nu,a\n", same, &input));
    const double *groups = input.features[0].values;
    assert_true(groups[0] == groups[2] && isnan(groups[1]));
    hubtail_timed_input_clear(&input);
    assert_fails(read_both("from,to,time\na,b,1\n", "id,t,x\na,0,1\nb,0,1\nc,0,\n",
                           (hubtail_timed_options){.features = "x", .entry = "t"}, &input),
                 HUBTAIL_EDATA, &err, "node \"c\" has no value");
}

/* The figures are awk's. */
static void real_networks_are_read(void **state)
{
    (void)state;
    static const struct {
        const char *file, *time;
        uint64_t nodes, edges;
        double sum_of_times;
    } cases[] = {
        {"CollegeMsg.txt", "3", 1899, 59835, 64984529724957},
        {"chi_citations.txt", "3", 6964, 31951, 64333546},
        {"coauthor.txt", "3", 1498, 2849, 281029},
        {"soc-sign-bitcoinalpha.csv.gz", "4", 3783, 24186, 32580928065600},
    };
    const char *shared = getenv("HUBTAIL_TEST_DATA");
    if (!shared)
        skip();
    for (size_t i = 0; i < COUNT(cases); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/data/growth/%s", shared, cases[i].file);
        hubtail_timed_input input;
        assert_ok(hubtail_read_timed_edges(path, &(hubtail_timed_options){.time = cases[i].time},
                                           NULL, &input, &err));
        double sum = 0;
        for (size_t row = 0; row < input.network.edges; row++)
            sum += input.network.times[row];
        assert_int_equal(input.network.nodes, cases[i].nodes);
        assert_int_equal(input.network.edges, cases[i].edges);
        assert_near(sum, cases[i].sum_of_times, 0);
        hubtail_timed_input_clear(&input);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_are_found),
        cmocka_unit_test(doubts_are_errors),
        cmocka_unit_test(features_get_their_values),
        cmocka_unit_test(faults_of_node_tables_are_named),
        cmocka_unit_test(entries_are_read_like_times),
        cmocka_unit_test(entries_and_history_share_the_ranks),
        cmocka_unit_test(a_table_of_two_modes_describes_the_candidates),
        cmocka_unit_test(real_networks_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
