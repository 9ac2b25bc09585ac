#include <hubtail/forest.h>

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "check.h"

#define NONE HUBTAIL_NO_PARENT

enum { MAX_NODES = 120 };

static uint32_t root_of(const uint32_t *parents, uint32_t node, int *depth)
{
    for (*depth = 0; parents[node] != NONE; ++*depth)
        node = parents[node];
    return node;
}

static int distance(const uint32_t *parents, const int *depths, uint32_t a, uint32_t b)
{
    int steps = 0;
    for (; a != b; steps++)
        if (depths[a] > depths[b])
            a = parents[a];
        else
            b = parents[b];
    return steps;
}

static size_t children_of(const uint32_t *parents, size_t n, uint32_t node)
{
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += parents[i] == node;
    return count;
}

/* Straight from the definitions, with the distance between every two nodes. */
static hubtail_shape slow_shape(const uint32_t *parents, size_t n, uint32_t root)
{
    int depths[MAX_NODES], sorted[MAX_NODES] = {0};
    uint32_t members[MAX_NODES];
    size_t size = 0, filled = 0, width = 0;
    for (uint32_t i = 0; i < n; i++)
        if (root_of(parents, i, &depths[i]) == root)
            members[size++] = i;
    for (int depth = 0; filled < size; depth++) {
        size_t before = filled;
        for (size_t i = 0; i < size; i++)
            if (depths[members[i]] == depth)
                sorted[filled++] = depth;
        width = MAX(width, filled - before);
    }
    double only = 0, total = 0, pairs = 0;
    for (size_t i = 0; i < size; i++) {
        only += children_of(parents, n, members[i]) == 1;
        for (size_t j = 0; j < i; j++, pairs++)
            total += distance(parents, depths, members[i], members[j]);
    }
    size_t last = MAX(size, 1) - 1, lower = last / 2, upper = size / 2;
    return (hubtail_shape){{(double)size, sorted[last], (sorted[lower] + sorted[upper]) / 2.0,
                            (double)width, only / (double)size, pairs ? total / pairs : NAN}};
}

/* A parent is one of the `reach` latest nodes, or of the first three; then the names are shuffled.
 */
static void draw_forest(GRand *random, size_t n, uint32_t *parents)
{
    uint32_t names[MAX_NODES];
    for (int i = 0; i < (int)n; i++) {
        int other = g_rand_int_range(random, 0, i + 1);
        names[i] = i;
        names[i] = names[other];
        names[other] = i;
    }
    int reach = 1 << g_rand_int_range(random, 0, 8);
    double roots = pow(g_rand_double(random), 6), hubs = pow(g_rand_double(random), 3);
    for (int i = 0; i < (int)n; i++)
        parents[names[i]] = i == 0 || g_rand_double(random) < roots ? NONE
                            : g_rand_double(random) < hubs
                                ? names[g_rand_int_range(random, 0, MIN(i, 3))]
                                : names[g_rand_int_range(random, MAX(i - reach, 0), i)];
}

static void check_shapes(const hubtail_forest *forest, const uint32_t *parents, size_t n)
{
    uint64_t tree = 0, largest = 0;
    const double *sizes = hubtail_forest_statistic(forest, HUBTAIL_SIZE);
    for (uint32_t root = 0; root < n; root++) {
        if (parents[root] != NONE)
            continue;
        hubtail_shape slow = slow_shape(parents, n, root),
                      quick = hubtail_tree_shape(hubtail_forest_tree(forest, tree), NULL);
        assert_true(isnan(quick.statistics[HUBTAIL_VIRALITY]));
        assert_close(quick.statistics[HUBTAIL_WIDTH], slow.statistics[HUBTAIL_WIDTH], 0);
        for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
            if (isnan(slow.statistics[s]))
                assert_true(isnan(hubtail_forest_statistic(forest, s)[tree]));
            else
                assert_close(hubtail_forest_statistic(forest, s)[tree], slow.statistics[s], 1e-15);
        largest = sizes[tree] > sizes[largest] ? tree : largest;
        tree++;
    }
    assert_int_equal(hubtail_forest_num_trees(forest), tree);
    assert_int_equal(hubtail_forest_largest(forest), largest);
}

static void check_histogram(const hubtail_histogram *histogram, const uint32_t *parents, size_t n,
                            bool roots_only)
{
    uint64_t expected[MAX_NODES] = {0}, found[MAX_NODES] = {0};
    for (uint32_t i = 0; i < n; i++)
        expected[children_of(parents, n, i)] += !roots_only || parents[i] == NONE;
    for (size_t i = 0; i < histogram->size; i++)
        found[(size_t)histogram->values[i]] = histogram->counts[i];
    assert_memory_equal(found, expected, sizeof found);
}

static void random_forests_match_the_definitions(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t trial = 0; trial < 1200; trial++) {
        uint32_t parents[MAX_NODES];
        size_t n = 1 + trial % MAX_NODES, unlinked = trial % 7 % n % 3, linked = n - unlinked;
        memset(parents, 0xFF, sizeof parents);
        draw_forest(random, linked, parents);
        hubtail_forest *forest;
        hubtail_cascades *cascades;
        assert_ok(hubtail_forest_new(parents, linked, unlinked, NULL, &forest, NULL));
        check_shapes(forest, parents, n);
        assert_ok(hubtail_cascades_from_forest(forest, NULL, &cascades, NULL));
        check_histogram(cascades->offspring, parents, n, false);
        check_histogram(cascades->root_offspring, parents, n, true);
        uint64_t cases = 0;
        for (size_t i = 0; i < cascades->num_clusters; i++)
            cases += cascades->clusters[i].size * cascades->clusters[i].count;
        assert_int_equal(cases, n);
        assert_int_equal(hubtail_forest_num_nodes(forest), n);
        hubtail_cascades_free(cascades);
    }
}

static void a_long_chain_and_a_wide_star(G_GNUC_UNUSED void **state)
{
    enum { CHAIN = 10000000, STAR = 100000 };
    g_autofree uint32_t *parents = g_new(uint32_t, CHAIN + STAR);
    for (uint32_t i = 0; i < CHAIN + STAR; i++)
        parents[i] = MIN(i + 1, CHAIN);
    parents[CHAIN - 1] = parents[CHAIN] = NONE;
    hubtail_forest *forest;
    assert_ok(hubtail_forest_new(parents, CHAIN + STAR, 0, NULL, &forest, NULL));
    const double expected[][2] = {{CHAIN, STAR},          {CHAIN - 1, 1},
                                  {(CHAIN - 1) / 2.0, 1}, {1, STAR - 1},
                                  {1 - 1.0 / CHAIN, 0},   {(CHAIN + 1) / 3.0, 2 - 2.0 / STAR}};
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
        for (size_t tree = 0; tree < 2; tree++)
            assert_close(hubtail_forest_statistic(forest, s)[tree], expected[s][tree], 1e-15);
    hubtail_cascades *cascades;
    assert_ok(hubtail_cascades_from_forest(forest, NULL, &cascades, NULL));
    assert_int_equal(cascades->offspring->size, 3);
    assert_close(cascades->offspring->values[2], STAR - 1, 0);
    assert_memory_equal(cascades->offspring->counts, ((uint64_t[]){STAR, CHAIN - 1, 1}),
                        3 * sizeof(uint64_t));
    hubtail_cascades_free(cascades);
}

static void threads_change_nothing(G_GNUC_UNUSED void **state)
{
    enum { N = 200000, UNLINKED = 10000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autofree uint32_t *parents = g_new(uint32_t, N);
    for (int i = 0; i < N; i++)
        parents[i] = i % 9 ? (uint32_t)g_rand_int_range(random, i - i % 9, i) : NONE;
    hubtail_forest *one, *three;
    assert_ok(hubtail_forest_new(parents, N, UNLINKED, &(hubtail_run){.threads = 1}, &one, NULL));
    assert_ok(hubtail_forest_new(parents, N, UNLINKED, &(hubtail_run){.threads = 3}, &three, NULL));
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
        assert_memory_equal(hubtail_forest_statistic(one, s), hubtail_forest_statistic(three, s),
                            hubtail_forest_num_trees(one) * sizeof(double));
    hubtail_forest_free(one);
    hubtail_forest_free(three);
}

static void what_is_no_forest(G_GNUC_UNUSED void **state)
{
    hubtail_error err;
    hubtail_forest *forest;
    hubtail_cascades *cascades;
    assert_fails(hubtail_forest_new((uint32_t[]){NONE, 3, 0, 4, 3}, 5, 0, NULL, &forest, &err),
                 HUBTAIL_EDATA, &err, "node 3 is its own ancestor");
    assert_fails(hubtail_forest_new((uint32_t[]){0}, 1, 0, NULL, &forest, &err), HUBTAIL_EDATA,
                 &err, "node 0 is its own ancestor");
    assert_fails(hubtail_forest_new((uint32_t[]){NONE, 2}, 2, 0, NULL, &forest, &err),
                 HUBTAIL_EDATA, &err, "node 1 has the parent 2");
    assert_fails(hubtail_forest_new((uint32_t[]){NONE}, 1, UINT64_MAX, NULL, &forest, &err),
                 HUBTAIL_ELIMIT, &err, "at most 1000000000");
    assert_ok(hubtail_forest_new(NULL, 0, 0, NULL, &forest, NULL));
    assert_fails(hubtail_cascades_from_forest(forest, NULL, &cascades, &err), HUBTAIL_EDATA, &err,
                 "no cases");
}

static void sizes_are_sorted_and_merged(G_GNUC_UNUSED void **state)
{
    const double sizes[] = {5, 2, 5, 2, 9, 5, 1e12}, index_cases[] = {2, 2, 1, 1, 1, 2, 3};
    const hubtail_cluster_class expected[] = {{2, 1, 4, 0, 0},
                                              {2, 2, 2, 0, 0},
                                              {5, 1, 3, 0, 0},
                                              {5, 2, 7, 0, 0},
                                              {1000000000000, 3, 1, 0, 0}};
    hubtail_cascades *cascades;
    assert_ok(hubtail_cascades_from_sizes(sizes, index_cases, (uint64_t[]){1, 2, 3, 4, 0, 6, 1},
                                          COUNT(sizes), &cascades, NULL));
    assert_int_equal(cascades->num_clusters, COUNT(expected));
    assert_memory_equal(cascades->clusters, expected, sizeof expected);
    hubtail_cascades_free(cascades);
    assert_ok(hubtail_cascades_from_sizes(sizes, NULL, NULL, 4, &cascades, NULL));
    assert_memory_equal(cascades->clusters,
                        ((hubtail_cluster_class[]){{2, 1, 2, 0, 0}, {5, 1, 2, 0, 0}}),
                        2 * sizeof *expected);
    hubtail_cascades_free(cascades);
}

static void what_is_no_size_or_count(G_GNUC_UNUSED void **state)
{
    hubtail_error err;
    hubtail_cascades *cascades;
    const double bad[] = {2.5, -1, NAN, INFINITY, 1e16};
    for (size_t i = 0; i < COUNT(bad); i++) {
        if (bad[i] != INFINITY) /* which is a cluster that never ended */
            assert_fails(hubtail_cascades_from_sizes(&bad[i], NULL, NULL, 1, &cascades, &err),
                         HUBTAIL_EDATA, &err, "a size");
        assert_fails(hubtail_cascades_from_sizes(&(double){3}, &bad[i], NULL, 1, &cascades, &err),
                     HUBTAIL_EDATA, &err, "a number of index cases");
        assert_fails(hubtail_cascades_from_offspring(&bad[i], NULL, 1, &cascades, &err),
                     HUBTAIL_EDATA, &err, "an offspring count");
    }
    assert_fails(hubtail_cascades_from_sizes(&(double){2}, &(double){3}, NULL, 1, &cascades, &err),
                 HUBTAIL_EDATA, &err, "is 2, and must be a whole number from 3");
    assert_fails(
        hubtail_cascades_from_sizes(&(double){1e15}, NULL, &(uint64_t){10}, 1, &cascades, &err),
        HUBTAIL_ELIMIT, &err, "add up");
    assert_fails(hubtail_cascades_from_sizes(NULL, NULL, NULL, 0, &cascades, &err), HUBTAIL_EDATA,
                 &err, "no cases");
    assert_fails(hubtail_cascades_from_offspring(&(double){1}, &(uint64_t){0}, 1, &cascades, &err),
                 HUBTAIL_EDATA, &err, "no cases");
}

static void what_is_no_class_of_clusters(G_GNUC_UNUSED void **state)
{
    const struct {
        hubtail_cluster_class class;
        const char *words;
    } bad[] = {{{1, 2, 1, 0, 0}, "its size includes them"},
               {{5, 1, 1, HUBTAIL_MAX_COUNT, 0}, "above 2^53"},
               {{5, 2, 1, 0, 0}, "has one index case"},
               {{5, 1, 1, 0, NAN}, "from 0 to 1"},
               {{5, 1, 0, 0, 0}, "no cases"}};
    hubtail_error err;
    hubtail_cascades *cascades;
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_fails(hubtail_cascades_from_clusters(HUBTAIL_CASCADE_LENGTHS, &bad[i].class, 1,
                                                    &cascades, &err),
                     HUBTAIL_EDATA, &err, bad[i].words);
    assert_fails(hubtail_cascades_from_clusters(HUBTAIL_CASCADE_TREES, NULL, 0, &cascades, &err),
                 HUBTAIL_EINVAL, &err, "sizes, lengths or generations");
}

static void onsets_are_copied_and_cut_at_their_end(G_GNUC_UNUSED void **state)
{
    uint32_t parents[] = {3, 0, 1, HUBTAIL_NO_PARENT, 3};
    double times[] = {9, NAN, 4, 1, NAN};
    hubtail_onsets onsets = {COUNT(times), parents, times, .unlinked = 2, .end = 5};
    hubtail_cascades *cascades;
    assert_ok(hubtail_cascades_from_onsets(&onsets, NULL, &cascades, NULL));
    assert_true(cascades->onsets->times != times && cascades->onsets->size == COUNT(times));
    assert_memory_equal(cascades->onsets->parents, parents, sizeof parents);
    assert_int_equal(hubtail_forest_num_trees(cascades->forest), 4);
    assert_memory_equal(hubtail_forest_statistic(cascades->forest, HUBTAIL_SIZE),
                        ((double[]){1, 2, 1, 1}), 4 * sizeof(double));
    hubtail_cascades_free(cascades);

    hubtail_error err;
    onsets.end = 0;
    assert_fails(hubtail_cascades_from_onsets(&onsets, NULL, &cascades, &err), HUBTAIL_EDATA, &err,
                 "before every case");
    onsets.end = 5;
    parents[0] = 1;
    assert_fails(hubtail_cascades_from_onsets(&onsets, NULL, &cascades, &err), HUBTAIL_EDATA, &err,
                 "its own ancestor");
    parents[0] = 5;
    assert_fails(hubtail_cascades_from_onsets(&onsets, NULL, &cascades, &err), HUBTAIL_EINVAL, &err,
                 "is not a case");
    parents[0] = 3;
    times[2] = INFINITY;
    assert_fails(hubtail_cascades_from_onsets(&onsets, NULL, &cascades, &err), HUBTAIL_EDATA, &err,
                 "is infinite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_forests_match_the_definitions),
        cmocka_unit_test(a_long_chain_and_a_wide_star),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(what_is_no_forest),
        cmocka_unit_test(sizes_are_sorted_and_merged),
        cmocka_unit_test(what_is_no_size_or_count),
        cmocka_unit_test(what_is_no_class_of_clusters),
        cmocka_unit_test(onsets_are_copied_and_cut_at_their_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
