/* Degrees and the numbering of ids, against twins built on GLib's hash tables. */
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "check.h"
#include "core/parallel.h"
#include "core/random/random.h"
#include "data/hash.h"
#include "data/ids.h"
#include "polls.h"
#include "scratch_file.h"

static GHashTable *text_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* The counter for this key, which starts at 0. Takes the key. */
static uint64_t *counter(GHashTable *table, char *key)
{
    uint64_t *count = g_hash_table_lookup(table, key);
    if (count)
        g_free(key);
    else
        g_hash_table_insert(table, key, count = g_new0(uint64_t, 1));
    return count;
}

static hubtail_histogram *slow_degrees(const uint64_t *ends, size_t n,
                                       hubtail_graph_options options,
                                       hubtail_graph_summary *summary)
{
    GHashTable *degrees = text_table(), *seen = text_table();
    *summary = (hubtail_graph_summary){.directed = options.directed};
    for (size_t i = 0; i < n; i++) {
        uint64_t a = ends[2 * i], b = ends[2 * i + 1];
        uint64_t *from = counter(degrees, g_strdup_printf("%" PRIx64, a));
        uint64_t *to = counter(degrees, g_strdup_printf("%" PRIx64, b));
        bool swap = !options.directed && b < a;
        if (a == b) {
            summary->loops++;
        } else if ((*counter(seen, g_strdup_printf("%" PRIx64 " %" PRIx64, swap ? b : a,
                                                   swap ? a : b)))++) {
            summary->repeats++;
        } else {
            summary->edges++;
            *from += options.degree != HUBTAIL_DEGREE_IN;
            *to += options.degree != HUBTAIL_DEGREE_OUT;
        }
    }
    summary->nodes = MAX(g_hash_table_size(degrees), options.nodes);
    double *values = g_new0(double, summary->nodes + 1), *next = values;
    GHashTableIter each;
    g_hash_table_iter_init(&each, degrees);
    for (void *degree; g_hash_table_iter_next(&each, NULL, &degree);)
        *next++ = *(uint64_t *)degree;
    hubtail_histogram *histogram;
    assert_ok(hubtail_histogram_new(values, NULL, summary->nodes, &histogram, NULL));
    g_free(values);
    g_hash_table_destroy(degrees);
    g_hash_table_destroy(seen);
    return histogram;
}

static void assert_same(hubtail_histogram *actual, hubtail_graph_summary summary,
                        const hubtail_histogram *expected, hubtail_graph_summary right)
{
    assert_int_equal(summary.directed, right.directed);
    assert_int_equal(summary.nodes, right.nodes);
    assert_int_equal(summary.edges, right.edges);
    assert_int_equal(summary.loops, right.loops);
    assert_int_equal(summary.repeats, right.repeats);
    assert_int_equal(actual->size, expected->size);
    assert_memory_equal(actual->values, expected->values, actual->size * sizeof(double));
    assert_memory_equal(actual->counts, expected->counts, actual->size * sizeof(uint64_t));
    hubtail_histogram_free(actual);
}

/* In memory, and from a file in which each id follows `prefix`. */
static void check_graph(const uint64_t *ends, size_t n, hubtail_graph_options options,
                        const char *prefix)
{
    hubtail_graph_summary right, summary;
    hubtail_histogram *expected = slow_degrees(ends, n, options, &right), *actual;
    for (hubtail_run run = {.threads = 1}; run.threads <= 3; run.threads += 2) {
        assert_ok(hubtail_graph_degrees(ends, n, &options, &run, &actual, &summary, NULL));
        assert_same(actual, summary, expected, right);
    }
    if (prefix) {
        GString *text = g_string_new("from,to\n");
        for (size_t i = 0; i < 2 * n; i++)
            g_string_append_printf(text, "%s%" PRIu64 "%c", prefix, ends[i], i % 2 ? '\n' : ',');
        hubtail_sample_options reading = {.direction = options.directed ? HUBTAIL_DIRECTED
                                                                        : HUBTAIL_UNDIRECTED,
                                          .degree = options.degree,
                                          .dialect.anyway = true};
        hubtail_sample_info info;
        assert_ok(
            hubtail_read_sample(scratch_text(text->str), &reading, NULL, &actual, &info, NULL));
        assert_same(actual, info.graph, expected, right);
        g_string_free(text, true);
    }
    hubtail_histogram_free(expected);
}

/* Skewed, so that there are hubs, loops and repeats. */
static uint64_t *random_ends(uint64_t seed, size_t n, uint64_t nodes, uint64_t spread)
{
    hubtail_rng rng = {0};
    hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_TEST, 0);
    uint64_t *ends = g_new(uint64_t, 2 * n + 1);
    for (size_t i = 0; i < 2 * n; i++)
        ends[i] = hubtail_rng_below(&rng, 1 + hubtail_rng_below(&rng, nodes)) * spread;
    return ends;
}

static const hubtail_graph_options modes[] = {{.degree = HUBTAIL_DEGREE_TOTAL},
                                              {true, .degree = HUBTAIL_DEGREE_TOTAL},
                                              {true, .degree = HUBTAIL_DEGREE_IN},
                                              {true, .degree = HUBTAIL_DEGREE_OUT}};

static void random_graphs(void **state)
{
    (void)state;
    static const uint64_t spreads[] = {1, 9, (uint64_t)1 << 40, 0x9E3779B97F4A7C15, UINT64_MAX};
    static const char *const prefixes[] = {"", "", "-", "n", "user_", "a rather long name ", "0"};
    for (size_t i = 0; i < 140; i++) {
        size_t n = 1 + i * i / 4;
        uint64_t *ends = random_ends(i, n, 2 + n * (i % 3) * (i % 3), spreads[i % 5]);
        check_graph(ends, n, modes[i % 4], prefixes[i % 7]);
        g_free(ends);
    }
}

/* Shuffled ids are hashed at first and direct later, until one outlier sends them back. */
static void large_graph_that_changes_its_table(void **state)
{
    (void)state;
    size_t n = 270000;
    uint64_t *ends = random_ends(1, n, 150000, 1);
    ends[n] = UINT64_MAX;
    for (size_t i = 0; i < n / 3; i++)
        ends[2 * n - 1 - i] = 7 + i % 2;
    check_graph(ends, n, modes[0], "");
    g_free(ends);
}

/* Chosen to hash alike, so that one bucket outgrows the set that the mean size calls for. */
static void edges_that_share_a_bucket(void **state)
{
    (void)state;
    const size_t nodes = 2500, n = 140000;
    uint64_t *ends = g_new(uint64_t, 2 * n);
    for (size_t i = 0; i < nodes; i++)
        ends[i] = i;
    for (uint64_t i = nodes, pair = 0; i < 2 * n; pair++) {
        ends[i] = pair / nodes;
        ends[i + 1] = pair % nodes;
        i += hubtail_hash(ends[i + 1] << 32 | ends[i]) >> 59 == 5 ? 2 : 0;
    }
    check_graph(ends, n, modes[1], NULL);
    g_free(ends);
}

static void declared_nodes_and_no_edges(void **state)
{
    (void)state;
    static const uint64_t ends[] = {5, 9, 9, 9};
    check_graph(ends, 2, (hubtail_graph_options){.nodes = 10}, NULL);
    check_graph(ends, 2, (hubtail_graph_options){.nodes = 1}, NULL);
    check_graph(NULL, 0, (hubtail_graph_options){.nodes = 3}, NULL);
    check_graph(NULL, 0, modes[0], NULL);
}

static void refusals_and_cancelling(void **state)
{
    (void)state;
    static const uint64_t ends[] = {1, 2};
    hubtail_histogram *histogram;
    hubtail_graph_summary summary;
    hubtail_error err;
    hubtail_graph_options options = {.degree = HUBTAIL_DEGREE_IN};
    assert_fails(hubtail_graph_degrees(ends, 1, &options, NULL, &histogram, &summary, &err),
                 HUBTAIL_EINVAL, &err, "directed");
    options.degree = 7;
    assert_fails(hubtail_graph_degrees(ends, 1, &options, NULL, &histogram, &summary, &err),
                 HUBTAIL_EINVAL, &err, "7 is not");
    assert_fails(hubtail_graph_degrees(ends, SIZE_MAX / 16, NULL, NULL, &histogram, &summary, &err),
                 HUBTAIL_ENOMEM, &err, "GB");
    char *const stages[] = {"numbering nodes", "sorting", "finding repeated edges",
                            "counting degrees", "counting values"};
    for (size_t i = 0; i < COUNT(stages); i++) {
        hubtail_run run = {.progress = stop_in_stage, .user = stages[i]};
        assert_fails(hubtail_graph_degrees(ends, 1, NULL, &run, &histogram, &summary, &err),
                     HUBTAIL_ECANCELLED, &err, "cancelled");
    }
}

static hubtail_status number_many(void *numbered, unsigned worker, uint64_t item,
                                  hubtail_error *err)
{
    (void)worker, (void)item;
    hubtail_ids ids = {0};
    hubtail_status status = HUBTAIL_OK;
    for (uint64_t *n = numbered; *n < 1000000 && status == HUBTAIL_OK; ++*n)
        status = hubtail_ids_number(&ids, &(hubtail_id){.bits = *n << 30}, 1, &(uint32_t){0}, err);
    hubtail_ids_clear(&ids);
    return status;
}

static void the_growth_of_a_large_set_can_be_cancelled(void **state)
{
    (void)state;
    uint64_t numbered = 0;
    const hubtail_run run = {.progress = stop_in_stage, .user = "numbering"};
    assert_int_equal(hubtail_parallel_for(&run, "numbering", 1, 1, number_many, &numbered, NULL),
                     HUBTAIL_ECANCELLED);
    assert_in_range(numbered, 1, 300000);
}

static void ids_keep_their_order_and_their_labels(void **state)
{
    (void)state;
    const hubtail_id batch[] = {
        {.bits = 65},
        {.bits = 65, .kind = HUBTAIL_ID_NEGATIVE},
        {.bits = 65, .kind = HUBTAIL_ID_SHORT_TEXT},
        {.text = "nine bytes", .length = 9, .kind = HUBTAIL_ID_LONG_TEXT},
        {.text = "nine bytes", .length = 10, .kind = HUBTAIL_ID_LONG_TEXT},
        {.kind = HUBTAIL_ID_MISSING},
        {.text = "nine byte!", .length = 9, .kind = HUBTAIL_ID_LONG_TEXT},
        {.bits = 65},
    };
    static const uint32_t expected[] = {0, 1, 2, 3, 4, HUBTAIL_NO_NODE, 3, 0};
    hubtail_ids ids = {0};
    uint32_t nodes[COUNT(batch)];
    assert_ok(hubtail_ids_number(&ids, batch, COUNT(batch), nodes, NULL));
    assert_memory_equal(nodes, expected, sizeof expected);
    assert_int_equal(ids.count, 5);
    for (uint32_t node = 0; node < 5; node++) {
        hubtail_id id = hubtail_ids_get(&ids, node);
        assert_int_equal(id.kind, batch[node].kind);
        assert_int_equal(id.length, batch[node].length);
        if (id.length)
            assert_memory_equal(id.text, batch[node].text, id.length);
        else
            assert_int_equal(id.bits, 65);
    }
    hubtail_ids_clear(&ids);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs),
        cmocka_unit_test(large_graph_that_changes_its_table),
        cmocka_unit_test(edges_that_share_a_bucket),
        cmocka_unit_test(declared_nodes_and_no_edges),
        cmocka_unit_test(refusals_and_cancelling),
        cmocka_unit_test(the_growth_of_a_large_set_can_be_cancelled),
        cmocka_unit_test(ids_keep_their_order_and_their_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
