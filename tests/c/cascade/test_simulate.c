/* The conditioned sampler against every small tree's probability, and against exact moments. */
#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include <hubtail/summary.h>

#include "core/error.h"
#include "laws.h"

static hubtail_simulate_options options_for(double low, double high, uint64_t trees)
{
    hubtail_simulate_options options;
    hubtail_simulate_options_init(&options);
    options.size = (hubtail_interval){low, high};
    options.trees = trees;
    options.seed = 11;
    return options;
}

static hubtail_simulation *simulate(const hubtail_law *law, const hubtail_simulate_options *options)
{
    hubtail_simulation *simulation = NULL;
    assert_ok(hubtail_simulate(law, options, NULL, &simulation, NULL));
    return simulation;
}

/* A law with nearly all its mass in one bin leaves Pearson's test nothing to compare. */
static void assert_follows(const double *observed, const double *probability, size_t bins)
{
    size_t likeliest = gsl_stats_max_index(probability, 1, bins);
    double total = gsl_stats_mean(observed, 1, bins) * (double)bins;
    if ((1 - probability[likeliest]) * total > 25)
        assert_true(chi_square_p(observed, probability, bins) > 1e-4);
    else
        assert_near(observed[likeliest], total * probability[likeliest], 15);
}

/* A plane tree's code: a 1, and then for each node, breadth first, a 1 for each child and a 0. */
enum { SMALL = 7, CODES = 1 << 2 * SMALL };

static hubtail_status count_code(void *counts, uint64_t index, hubtail_tree tree,
                                 hubtail_error *err)
{
    (void)index, (void)err;
    size_t code = 1;
    for (uint32_t node = 0; node < tree.size; node++)
        code = (((code + 1) << (tree.first_child[node + 1] - tree.first_child[node])) - 1) << 1;
    assert_true(code < CODES);
    ((double *)counts)[code]++;
    return HUBTAIL_OK;
}

static double list_trees(const double *mass, size_t least, size_t code, size_t nodes,
                         size_t waiting, double probability, double *probabilities)
{
    if (waiting == 0)
        return probabilities[code] = nodes >= least ? probability : 0;
    double total = 0;
    for (size_t k = 0; nodes + k <= SMALL; k++)
        total += list_trees(mass, least, (((code + 1) << k) - 1) << 1, nodes + k, waiting + k - 1,
                            probability * mass[k], probabilities);
    return total;
}

static void small_trees_have_their_enumerated_frequencies(void **state)
{
    (void)state;
    static double observed[CODES], probability[CODES];
    const size_t leasts[] = {1, 4, SMALL};
    for (size_t i = 0; i < NUM_TEST_LAWS * COUNT(leasts); i++) {
        const hubtail_law *law = &TEST_LAWS[i / COUNT(leasts)];
        size_t least = leasts[i % COUNT(leasts)];
        double mass[SMALL];
        assert_ok(hubtail_law_masses(law, SMALL, mass, NULL));
        memset(observed, 0, sizeof observed);
        memset(probability, 0, sizeof probability);
        double total = list_trees(mass, least, 1, 1, 1, 1, probability);
        for (size_t code = 0; code < CODES; code++)
            probability[code] /= total;

        hubtail_simulate_options options = options_for((double)least, SMALL, 40000);
        options.on_tree = count_code;
        options.user = observed;
        hubtail_simulation *simulation = simulate(law, &options);
        assert_close(exp(simulation->probability.log_window), total, 1e-10);
        assert_follows(observed, probability, CODES);
        hubtail_simulation_free(simulation);
    }
}

enum { MEDIUM = 75 };

static hubtail_status count_root_children(void *counts, uint64_t index, hubtail_tree tree,
                                          hubtail_error *err)
{
    (void)index, (void)err;
    ((double *)counts)[tree.first_child[1] - 1]++;
    return HUBTAIL_OK;
}

/* A root with k children is followed by a forest of k trees on n - 1 nodes, which has probability
 * k / (n - 1) P(n - 1 draws add up to n - 1 - k). This reaches the trial with a hub. */
static void roots_of_larger_trees_follow_their_exact_law(void **state)
{
    (void)state;
    for (size_t i = 0; i < NUM_TEST_LAWS; i++) {
        double mass[MEDIUM], sum[MEDIUM] = {1}, probability[MEDIUM], observed[MEDIUM] = {0};
        assert_ok(hubtail_law_masses(&TEST_LAWS[i], MEDIUM, mass, NULL));
        for (size_t draw = 1; draw < MEDIUM; draw++)
            for (size_t s = MEDIUM; s-- > 0;) {
                sum[s] *= mass[0];
                for (size_t k = 1; k <= s; k++)
                    sum[s] += sum[s - k] * mass[k];
            }
        double total = 0;
        for (size_t k = 0; k < MEDIUM; k++)
            total += probability[k] = mass[k] * (double)k * sum[MEDIUM - 1 - k];
        for (size_t k = 0; k < MEDIUM; k++)
            probability[k] /= total;

        hubtail_simulate_options options = options_for(MEDIUM, MEDIUM, 30000);
        options.on_tree = count_root_children;
        options.user = observed;
        hubtail_simulation_free(simulate(&TEST_LAWS[i], &options));
        assert_follows(observed, probability, MEDIUM);
    }
}

/* Past the cap is one more bin. */
static void sizes_follow_their_law_and_large_trees_are_capped(void **state)
{
    (void)state;
    enum { BINS = 12, TREES = 5000 };
    const double edges[BINS + 1] = {9, 11, 14, 20, 32, 50, 70, 100, 150, 250, 400, 601, INFINITY};
    for (size_t i = 0; i < NUM_TEST_LAWS; i++) {
        hubtail_simulate_options options = options_for(edges[0], INFINITY, TREES);
        options.cap = 600;
        hubtail_simulation *simulation = simulate(&TEST_LAWS[i], &options);
        double observed[BINS] = {0}, probability[BINS];
        for (size_t bin = 0; bin < BINS; bin++) {
            hubtail_size_probability part;
            assert_ok(hubtail_law_size_probability(
                &TEST_LAWS[i], (hubtail_interval){edges[bin], edges[bin + 1] - 1}, NULL, &part,
                NULL));
            probability[bin] = exp(part.log_window - simulation->probability.log_window);
            for (size_t tree = 0; tree < TREES; tree++) {
                double size = simulation->statistics[HUBTAIL_SIZE][tree];
                observed[bin] +=
                    bin + 1 < BINS ? size >= edges[bin] && size < edges[bin + 1] : isnan(size) != 0;
            }
        }
        assert_int_equal(simulation->capped, observed[BINS - 1]);
        assert_follows(observed, probability, BINS);
        hubtail_simulation_free(simulation);
    }
}

static void the_papers_table_is_reproduced(void **state)
{
    (void)state;
    enum { TREES = 40000 };
    const double table[][2] = {[HUBTAIL_SIZE] = {2817.058, 232.937},
                               [HUBTAIL_HEIGHT] = {551.5, 129.2},
                               [HUBTAIL_MEDIAN_DEPTH] = {275.3, 82.7},
                               [HUBTAIL_WIDTH] = {14.36, 3.34},
                               [HUBTAIL_ONE_CHILD_FRACTION] = {0.9526691, 0.0040216}};
    hubtail_simulate_options options = options_for(2442, 3250, TREES);
    hubtail_simulation *simulation = simulate(&TEST_LAWS[0], &options);
    for (size_t i = 0; i < COUNT(table); i++) {
        assert_near(gsl_stats_mean(simulation->statistics[i], 1, TREES), table[i][0],
                    4 * table[i][1] * sqrt(1.0 / TREES + 1e-5));
        assert_close(gsl_stats_sd(simulation->statistics[i], 1, TREES), table[i][1], 0.02);
    }
    hubtail_simulation_free(simulation);
}

static void threads_and_more_trees_change_no_tree(void **state)
{
    (void)state;
    for (size_t i = 0; i < NUM_TEST_LAWS; i++) {
        hubtail_simulate_options options = options_for(400, 900, 1500);
        options.virality = true;
        hubtail_simulation *few = NULL, *more = NULL;
        assert_ok(
            hubtail_simulate(&TEST_LAWS[i], &options, &(hubtail_run){.threads = 1}, &few, NULL));
        options.trees = 2000;
        assert_ok(
            hubtail_simulate(&TEST_LAWS[i], &options, &(hubtail_run){.threads = 3}, &more, NULL));
        for (size_t j = 0; j < HUBTAIL_NUM_STATISTICS; j++)
            assert_memory_equal(few->statistics[j], more->statistics[j], 1500 * sizeof(double));
        hubtail_simulation_free(few);
        hubtail_simulation_free(more);
    }
}

static hubtail_status refuse(void *user, uint64_t index, hubtail_tree tree, hubtail_error *err)
{
    (void)user, (void)tree;
    return index < 3 ? HUBTAIL_OK : hubtail_fail(err, HUBTAIL_EIO, "full at %d", (int)index);
}

static void impossible_requests_name_their_cause(void **state)
{
    (void)state;
    const struct {
        hubtail_law law;
        double low, high;
        hubtail_status status;
        const char *words;
    } cases[] = {
        {WEIGHTS(1, 0, 1), 10, 10, HUBTAIL_EINVAL, "size 10: only odd sizes"},
        {WEIGHTS(1, 0, 0, 0, 1), 100002, 100004, HUBTAIL_EINVAL, "only the sizes 1, 5, 9"},
        {WEIGHTS(9, 0, 0, 1, 0, 1), 8, 8, HUBTAIL_EINVAL, "cannot add up"},
        {WEIGHTS(9, 0, 0, 1, 0, 1), 2, 3, HUBTAIL_EINVAL, "cannot add up"},
        {WEIGHTS(0, 1, 1), 1, 50, HUBTAIL_EINVAL, "never end"},
        {LAW(BINOMIAL, 2, 1), 1, 50, HUBTAIL_EINVAL, "never end"},
        {LAW(POISSON, 0), 2, INFINITY, HUBTAIL_EINVAL, "no node has a child"},
        {LAW(POISSON, 1), 2e6, INFINITY, HUBTAIL_EINVAL, "the cap must be"},
        {WEIGHTS(1000, 10, 1, [3000] = 1e-3), 5000, 5000, HUBTAIL_ELIMIT, "fall in a gap"},
        {LAW(POISSON, 1), 5, 5, HUBTAIL_EIO, "full at 3"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        hubtail_simulate_options options = options_for(cases[i].low, cases[i].high, 10);
        options.on_tree = refuse;
        hubtail_simulation *simulation;
        hubtail_error err;
        assert_fails(hubtail_simulate(&cases[i].law, &options, NULL, &simulation, &err),
                     cases[i].status, &err, cases[i].words);
    }
}

static void a_law_without_leaves_has_only_capped_trees(void **state)
{
    (void)state;
    hubtail_simulation *simulation = simulate(&(hubtail_law)WEIGHTS(0, 1, 1), NULL);
    assert_int_equal(simulation->capped, simulation->trees);
    hubtail_simulation_free(simulation);
}

/* A large forest looks its small trees up, and a small one does not. */
static void a_large_forest_is_its_small_parts(void **state)
{
    (void)state;
    enum { PART = 1 << 15 };
    const hubtail_law laws[] = {WEIGHTS(5, 3, 2),
                                WEIGHTS(4, 0, 0, 3),
                                {.family = HUBTAIL_LAW_POISSON, .parameters = {1.2}},
                                {.family = HUBTAIL_LAW_ZIPF, .parameters = {2.5}}};
    const hubtail_interval sizes[] = {{1, INFINITY}, {3, 10}, {20, 50}};
    for (size_t i = 0; i < COUNT(laws) * COUNT(sizes); i++) {
        const hubtail_law *law = &laws[i / COUNT(sizes)];
        hubtail_simulate_options options = {
            .size = sizes[i % COUNT(sizes)], .cap = 100, .trees = 2 * PART, .seed = i};
        hubtail_simulation *whole = simulate(law, &options);
        uint64_t capped = 0;
        for (options.trees = PART; options.first < whole->trees; options.first += PART) {
            hubtail_simulation *part = simulate(law, &options);
            for (size_t s = 0; s < HUBTAIL_VIRALITY; s++)
                assert_memory_equal(part->statistics[s], whole->statistics[s] + options.first,
                                    PART * sizeof(double));
            capped += part->capped;
            hubtail_simulation_free(part);
        }
        assert_int_equal(capped, whole->capped);
        hubtail_simulation_free(whole);
    }
}

static void many_values_are_summarised_whether_few_or_most_differ(void **state)
{
    (void)state;
    enum { N = 200000 };
    static double values[N + 1];
    values[N] = NAN; /* as an initialiser, it would take clang-tidy many minutes */
    for (size_t distinct = 10; distinct < N; distinct *= 10) {
        size_t repeats = N / distinct;
        for (size_t i = 0; i < N; i++)
            values[i] = (double)(i * 7 % distinct) - 3;
        hubtail_summary summary;
        assert_ok(hubtail_summarise(values, N + 1, &summary, NULL));
        assert_int_equal(summary.count, N);
        assert_close(summary.mean, gsl_stats_mean(values, 1, N), 1e-12);
        assert_close(summary.sd, gsl_stats_sd(values, 1, N), 1e-11);
        for (hubtail_quantile q = 0; q < HUBTAIL_NUM_QUANTILES; q++) {
            double rank = fmax(1, round(hubtail_quantile_level(q) * N));
            assert_close(summary.quantiles[q], ceil(rank / (double)repeats) - 4, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_trees_have_their_enumerated_frequencies),
        cmocka_unit_test(roots_of_larger_trees_follow_their_exact_law),
        cmocka_unit_test(sizes_follow_their_law_and_large_trees_are_capped),
        cmocka_unit_test(the_papers_table_is_reproduced),
        cmocka_unit_test(threads_and_more_trees_change_no_tree),
        cmocka_unit_test(impossible_requests_name_their_cause),
        cmocka_unit_test(a_law_without_leaves_has_only_capped_trees),
        cmocka_unit_test(a_large_forest_is_its_small_parts),
        cmocka_unit_test(many_values_are_summarised_whether_few_or_most_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
