/* The check's error rates, on forests grown node by node. */
#include <math.h>

#include <hubtail/cascade_check.h>

#include "check.h"
#include "core/random/random.h"
#include "polls.h"

enum { MAX_NODES = 20000, REPLICATES = 79, FORESTS = 400 };

static const double WEIGHTS[] = {0.45, 0.25, 0.2, 0.1};
static const double FERTILE[] = {0.1, 0.1, 0.3, 0.5};
static const hubtail_law LAW = {.weights = WEIGHTS, .num_weights = COUNT(WEIGHTS)};

typedef struct {
    size_t trees, low, high;
    /* Unless NULL, these take the place of WEIGHTS at depths below `until`. */
    const double *early;
    uint32_t until;
} recipe;

static size_t draw_children(const double *weights, hubtail_rng *rng)
{
    size_t children = 0;
    for (double u = hubtail_rng_uniform(rng); children < 3 && u > weights[children];)
        u -= weights[children++];
    return children;
}

/* Returns where the tree ends, or `root` if its size is outside the window. */
static size_t try_tree(const recipe *how, size_t root, uint32_t *parents, hubtail_rng *rng)
{
    static uint32_t depths[MAX_NODES];
    size_t end = root + 1;
    parents[root] = HUBTAIL_NO_PARENT;
    depths[root] = 0;
    for (size_t node = root; node < end && end - root <= how->high; node++) {
        for (size_t k = draw_children(depths[node] < how->until ? how->early : WEIGHTS, rng);
             k--;) {
            depths[end] = depths[node] + 1;
            parents[end++] = (uint32_t)node;
        }
    }
    return end - root >= how->low && end - root <= how->high ? end : root;
}

static hubtail_cascades *grow(const recipe *how, uint64_t seed)
{
    static uint32_t parents[MAX_NODES];
    hubtail_rng rng;
    hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_TEST, 0);
    size_t n = 0;
    for (size_t kept = 0; kept < how->trees;) {
        size_t end = try_tree(how, n, parents, &rng);
        kept += end > n;
        n = end;
    }
    hubtail_forest *forest;
    hubtail_cascades *cascades;
    assert_ok(hubtail_forest_new(parents, n, 0, NULL, &forest, NULL));
    assert_ok(hubtail_cascades_from_forest(forest, NULL, &cascades, NULL));
    return cascades;
}

static hubtail_check_result check(const recipe *how, const hubtail_law *law, uint64_t seed)
{
    hubtail_cascades *cascades = grow(how, seed);
    hubtail_check_options options = {.law = law, .replicates = REPLICATES, .seed = seed};
    hubtail_check_result result;
    assert_ok(
        hubtail_cascade_check(cascades, &options, &(hubtail_run){.threads = 1}, &result, NULL));
    hubtail_cascades_free(cascades);
    return result;
}

/* No level is reached more often than it should be, give or take 3.5 standard errors. */
static void assert_valid(const double *p)
{
    static const double levels[] = {0.05, 0.1, 0.25, 0.5};
    for (size_t j = 0; j < COUNT(levels); j++) {
        double level = levels[j], reached = 0;
        for (size_t i = 0; i < FORESTS; i++)
            reached += !(p[i] > level);
        assert_true(reached / FORESTS <= level + 3.5 * sqrt(level * (1 - level) / FORESTS));
    }
}

static void assert_calibrated(recipe how, const hubtail_law *law)
{
    static const hubtail_statistic shape[] = {HUBTAIL_HEIGHT, HUBTAIL_MEDIAN_DEPTH, HUBTAIL_WIDTH,
                                              HUBTAIL_VIRALITY};
    static double largest[4][FORESTS], pooled[4][FORESTS], sized[4][FORESTS];
    double exact[FORESTS], verdict[FORESTS], roots[FORESTS];
    for (size_t i = 0; i < FORESTS; i++) {
        hubtail_check_result result = check(&how, law, i);
        for (size_t s = 0; s < 4; s++) {
            largest[s][i] = result.given_counts.statistics[shape[s]].p;
            pooled[s][i] = result.pooled.statistics[shape[s]].p;
            sized[s][i] = result.given_size.statistics[shape[s]].p;
        }
        exact[i] = result.pooled.p;
        roots[i] = result.roots.p;
        verdict[i] = result.p;
        assert_int_equal(result.verdict <= HUBTAIL_CHECK_OTHER_LAW, result.p <= 0.05);
    }
    for (size_t s = 0; s < 4; s++) {
        assert_valid(largest[s]);
        assert_valid(pooled[s]);
        assert_valid(sized[s]);
    }
    assert_valid(verdict);
    assert_true(how.trees < 10 ? isnan(roots[0]) : uniformity_p(roots, FORESTS) > 1e-4);
    /* These two have few ties, so they must not be conservative either. */
    assert_true(uniformity_p(exact, FORESTS) > 1e-4);
    assert_true(uniformity_p(pooled[3], FORESTS) > 1e-4);
}

static void test_forests_of_any_size(void **state)
{
    (void)state;
    assert_calibrated((recipe){.trees = 30, .low = 1, .high = 600}, NULL);
}

static void test_selected_forests_with_their_law(void **state)
{
    (void)state;
    assert_calibrated((recipe){.trees = 8, .low = 10, .high = 40}, &LAW);
}

static void test_one_large_tree(void **state)
{
    (void)state;
    assert_calibrated((recipe){.trees = 1, .low = 150, .high = 300}, NULL);
}

static void assert_detected(recipe how, int departure)
{
    size_t found = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        hubtail_check_result result = check(&how, NULL, seed);
        found += result.verdict == HUBTAIL_CHECK_REJECTED &&
                 result.pooled.statistics[HUBTAIL_MEDIAN_DEPTH].departure == departure;
    }
    assert_in_range(found, 18, 20);
}

static void test_offspring_that_depend_on_depth(void **state)
{
    (void)state;
    static const double chains[] = {0, 1, 0, 0};
    assert_detected((recipe){300, 1, 40, FERTILE, 2}, -1);
    assert_detected((recipe){1, 1000, 5000, FERTILE, 7}, -1);
    assert_detected((recipe){30, 8, 30, chains, 3}, 1);
}

static void test_roots_that_differ_get_their_own_law(void **state)
{
    (void)state;
    const recipe how = {300, 1, 20, FERTILE, 1};
    double p[FORESTS / 4];
    for (size_t i = 0; i < COUNT(p); i++) {
        hubtail_check_result result = check(&how, NULL, i);
        assert_true(result.roots.separate);
        p[i] = result.p;
    }
    assert_true(uniformity_p(p, COUNT(p)) > 1e-4);
    assert_int_equal(check(&how, &LAW, 0).verdict, HUBTAIL_CHECK_REJECTED);
}

static size_t count_selection(recipe how)
{
    size_t found = 0;
    for (uint64_t seed = 0; seed < 100; seed++)
        found += check(&how, NULL, seed).verdict == HUBTAIL_CHECK_SELECTION;
    return found;
}

static void test_selection_needs_missing_trees(void **state)
{
    (void)state;
    assert_in_range(count_selection((recipe){.trees = 30, .low = 1, .high = 600}), 0, 8);
    assert_in_range(count_selection((recipe){.trees = 30, .low = 3, .high = 600}), 80, 100);
}

static void test_cancelling_the_exact_test(void **state)
{
    (void)state;
    hubtail_cascades *cascades = grow(&(recipe){.trees = 3, .low = 10, .high = 40}, 0);
    hubtail_check_result result;
    hubtail_error err;
    hubtail_run run = {.threads = 1, .progress = stop_in_stage, .user = "exact test"};
    assert_fails(hubtail_cascade_check(cascades, NULL, &run, &result, &err), HUBTAIL_ECANCELLED,
                 &err, "cancelled");
    hubtail_cascades_free(cascades);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_forests_of_any_size),
        cmocka_unit_test(test_selected_forests_with_their_law),
        cmocka_unit_test(test_one_large_tree),
        cmocka_unit_test(test_offspring_that_depend_on_depth),
        cmocka_unit_test(test_roots_that_differ_get_their_own_law),
        cmocka_unit_test(test_selection_needs_missing_trees),
        cmocka_unit_test(test_cancelling_the_exact_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
