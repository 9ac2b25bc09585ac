/* Trees whose root has a law of its own, against enumeration and plain convolution. */
#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include <hubtail/summary.h>

#include "analyses/cascade/simulate/root_counts.h"
#include "laws.h"

static const hubtail_law ROOTS[] = {WEIGHTS(1, 2, 0, 3, 1, [40] = 0.5, [150] = 0.1),
                                    LAW(NBINOM, 8, 0.7), LAW(ZIPF, 1.8), LAW(BINOMIAL, 4, 1),
                                    LAW(POISSON, 0.3)};

enum { LONG = 260 };

/* chances[n][j] = P(j trees have n nodes in all). The first root's children join the roots. */
static double chances[LONG][LONG + 1];

static void convolve(const hubtail_law *law)
{
    double mass[LONG];
    assert_ok(hubtail_law_masses(law, LONG, mass, NULL));
    memset(chances, 0, sizeof chances);
    chances[0][0] = 1;
    for (size_t n = 1; n < LONG; n++)
        for (size_t j = 1; j <= n; j++)
            for (size_t k = 0; j + k <= n; k++)
                chances[n][j] += mass[k] * chances[n - 1][j - 1 + k];
}

static double chance_of(const double *root, size_t low, size_t high)
{
    double sum = 0;
    for (size_t size = low; size <= high; size++)
        for (size_t j = 0; j < size; j++)
            sum += root[j] * chances[size - 1][j];
    return sum;
}

static hubtail_size_probability weigh(const hubtail_law *root, const hubtail_law *law, double low,
                                      double high)
{
    hubtail_size_probability found;
    assert_ok(hubtail_rooted_size_probability(root, law, (hubtail_interval){low, high}, NULL,
                                              &found, NULL));
    return found;
}

static void windows_have_their_convolved_chances(void **state)
{
    (void)state;
    const size_t windows[][2] = {{1, 1},   {1, 9},      {2, 2},    {5, 40},
                                 {45, 45}, {160, LONG}, {255, 255}};
    for (size_t i = 0; i < NUM_TEST_LAWS; i++) {
        convolve(&TEST_LAWS[i]);
        for (size_t r = 0; r < COUNT(ROOTS) * COUNT(windows); r++) {
            const hubtail_law *root = &ROOTS[r / COUNT(windows)];
            size_t low = windows[r % COUNT(windows)][0], high = windows[r % COUNT(windows)][1];
            double mass[LONG];
            assert_ok(hubtail_law_masses(root, LONG, mass, NULL));
            hubtail_size_probability found = weigh(root, &TEST_LAWS[i], (double)low, (double)high);
            assert_close(exp(found.log_window), chance_of(mass, low, high), 1e-7);
            assert_near(exp(found.log_at_least), 1 - chance_of(mass, 1, low - 1), 1e-11);
        }
    }
}

/* This reaches tails that are too small for a complement. */
static void a_root_with_the_common_law_changes_no_chance(void **state)
{
    (void)state;
    const hubtail_interval windows[] = {{301, INFINITY}, {201, 4500}, {1, 1e6}};
    for (size_t i = 0; i < NUM_TEST_LAWS; i++)
        for (size_t w = 0; w < COUNT(windows); w++) {
            const hubtail_law *law = &TEST_LAWS[i];
            if (law->family == HUBTAIL_LAW_ZIPF && w > 0)
                continue;
            hubtail_size_probability one = weigh(NULL, law, windows[w].low, windows[w].high);
            hubtail_size_probability two = weigh(law, law, windows[w].low, windows[w].high);
            assert_near(two.log_at_least, one.log_at_least, 1e-7);
            assert_near(two.log_window, one.log_window, 1e-7);
        }
}

/* A binomial law goes by closed forms, and the same law as weights by the contour. */
static void large_forests_agree_with_closed_forms(void **state)
{
    (void)state;
    const hubtail_law pairs[][2] = {{WEIGHTS(9, 6, 1), LAW(BINOMIAL, 2, 0.25)},
                                    {WEIGHTS(1, 2, 1), LAW(BINOMIAL, 2, 0.5)},
                                    {WEIGHTS(2500, 5100, 2601), LAW(BINOMIAL, 2, 51.0 / 101)}};
    const double children[] = {2, 7, 30, 100, 400, 1450, 1500, 1550, 2900}, sizes[] = {3000, 1e6};
    for (size_t i = 0; i < COUNT(pairs) * COUNT(children); i++)
        for (size_t s = 0; s < COUNT(sizes); s++) {
            const hubtail_law *pair = pairs[i / COUNT(children)];
            const hubtail_law root = LAW(BINOMIAL, children[i % COUNT(children)], 1);
            hubtail_size_probability tabled = weigh(&root, &pair[0], sizes[s], sizes[s] + 50);
            hubtail_size_probability closed = weigh(&root, &pair[1], sizes[s], sizes[s] + 50);
            assert_near(tabled.log_at_least, closed.log_at_least, 1e-8);
            assert_near(tabled.log_window, closed.log_window, 1e-8);
        }
}

static void assert_follows(const double *observed, double *weights, size_t bins)
{
    double total = gsl_stats_mean(weights, 1, bins) * (double)bins;
    for (size_t i = 0; i < bins; i++)
        weights[i] /= total;
    size_t likeliest = gsl_stats_max_index(weights, 1, bins);
    double draws = gsl_stats_mean(observed, 1, bins) * (double)bins;
    if ((1 - weights[likeliest]) * draws > 25)
        assert_true(chi_square_p(observed, weights, bins) > 1e-5);
    else
        assert_near(observed[likeliest], draws * weights[likeliest], 15);
}

/* A plane tree's code: a 1, and then for each node, breadth first, a 1 for each child and a 0. */
enum { SMALL = 8, CODES = 1 << 2 * SMALL };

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

static void list_trees(const double *next, const double *mass, size_t code, size_t nodes,
                       size_t waiting, double chance, double *weights)
{
    if (waiting == 0)
        weights[code] = chance;
    for (size_t k = 0; waiting > 0 && nodes + k <= SMALL; k++)
        list_trees(mass, mass, (((code + 1) << k) - 1) << 1, nodes + k, waiting + k - 1,
                   chance * next[k], weights);
}

static void draw(const hubtail_law *law, hubtail_simulate_options options, double *capped)
{
    hubtail_simulation *simulation;
    assert_ok(hubtail_simulate(law, &options, NULL, &simulation, NULL));
    *capped += (double)simulation->capped;
    hubtail_simulation_free(simulation);
}

/* With no upper size, code 0 stands for the capped trees. */
static void small_trees_have_their_enumerated_frequencies(void **state)
{
    (void)state;
    static double observed[CODES], weights[CODES];
    for (size_t i = 0; i < NUM_TEST_LAWS * COUNT(ROOTS); i++) {
        const hubtail_law *law = &TEST_LAWS[i / COUNT(ROOTS)], *root = &ROOTS[i % COUNT(ROOTS)];
        double mass[SMALL], root_mass[SMALL];
        assert_ok(hubtail_law_masses(law, SMALL, mass, NULL));
        assert_ok(hubtail_law_masses(root, SMALL, root_mass, NULL));
        memset(observed, 0, sizeof observed);
        memset(weights, 0, sizeof weights);
        list_trees(root_mass, mass, 1, 1, 1, 1, weights);
        if (i % 2)
            weights[0] = fmax(0, 1 - gsl_stats_mean(weights, 1, CODES) * CODES);
        hubtail_simulate_options options = {.size = {1, i % 2 ? INFINITY : SMALL},
                                            .cap = SMALL,
                                            .trees = 12000,
                                            .seed = i,
                                            .on_tree = count_code,
                                            .user = observed,
                                            .root_law = root};
        draw(law, options, observed);
        assert_follows(observed, weights, CODES);
    }
}

enum { LOW = 70, HIGH = 75 };

typedef struct {
    double counts[HIGH][HIGH - LOW + 1], first_child[HIGH];
} tally;

static hubtail_status count_top(void *user, uint64_t index, hubtail_tree tree, hubtail_error *err)
{
    (void)index, (void)err;
    tally *seen = user;
    assert_in_range(tree.size, LOW, HIGH);
    assert_int_equal(tree.first_child[tree.size], tree.size);
    seen->counts[tree.first_child[1] - 1][tree.size - LOW]++;
    seen->first_child[tree.first_child[2] - tree.first_child[1]]++;
    return HUBTAIL_OK;
}

/* These are too large for the table of small trees. The first child's count shows the rotation. */
static void larger_trees_have_their_exact_tops(void **state)
{
    (void)state;
    for (size_t i = 0; i < NUM_TEST_LAWS; i++) {
        convolve(&TEST_LAWS[i]);
        for (size_t r = 0; r < 3; r++) {
            double mass[HIGH], root[HIGH], capped = 0;
            assert_ok(hubtail_law_masses(&TEST_LAWS[i], HIGH, mass, NULL));
            assert_ok(hubtail_law_masses(&ROOTS[r], HIGH, root, NULL));
            tally seen = {0}, exact = {0};
            for (size_t size = LOW; size <= HIGH; size++)
                for (size_t j = 1; j < size; j++) {
                    exact.counts[j][size - LOW] = root[j] * chances[size - 1][j];
                    for (size_t k = 0; j + k < size; k++)
                        exact.first_child[k] += root[j] * mass[k] * chances[size - 2][j - 1 + k];
                }
            hubtail_simulate_options options = {.size = {LOW, HIGH},
                                                .trees = 5000,
                                                .seed = i,
                                                .on_tree = count_top,
                                                .user = &seen,
                                                .root_law = &ROOTS[r]};
            draw(&TEST_LAWS[i], options, &capped);
            assert_follows((double *)&seen.counts, (double *)&exact.counts,
                           sizeof seen.counts / sizeof(double));
            assert_follows(seen.first_child, exact.first_child, HIGH);
        }
    }
}

/* Below a root of mean 3, a geometric law of mean 2 ends with chance 1/2. */
static void a_tree_ends_if_all_below_its_root_do(void **state)
{
    (void)state;
    const hubtail_law law = LAW(GEOMETRIC, 2), roots[] = {LAW(POISSON, 3), WEIGHTS(1, 0, 0, 0, 3)};
    const double extinction[] = {exp(-1.5), 0.25 + 0.75 / 16};
    for (size_t i = 0; i < COUNT(roots); i++) {
        hubtail_simulate_options options = {
            .size = {1, INFINITY}, .cap = 500, .trees = 10000, .root_law = &roots[i]};
        hubtail_simulation *simulation;
        static hubtail_simulation_summary summary;
        assert_ok(hubtail_simulate(&law, &options, NULL, &simulation, NULL));
        assert_ok(hubtail_simulation_summarise(&law, &options, simulation, NULL, &summary, NULL));
        assert_close(summary.root_law.mean, 3, 1e-14);
        assert_close(summary.root_law.extinction, extinction[i], 1e-12);
        assert_near((double)simulation->capped / 10000, summary.root_law.survival, 0.02);
        hubtail_simulation_free(simulation);
    }
}

static void impossible_requests_name_their_cause(void **state)
{
    (void)state;
    const hubtail_law law = WEIGHTS(1, 0, 1), roots[] = {WEIGHTS(0, 0, 1), LAW(POISSON, -1)};
    const char *const words[] = {"that the root can have", "for roots, the poisson law's R"};
    for (size_t i = 0; i < COUNT(roots); i++) {
        hubtail_simulate_options options = {.size = {10, 10}, .trees = 1, .root_law = &roots[i]};
        hubtail_simulation *simulation;
        hubtail_error err;
        assert_fails(hubtail_simulate(&law, &options, NULL, &simulation, &err), HUBTAIL_EINVAL,
                     &err, words[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_have_their_convolved_chances),
        cmocka_unit_test(a_root_with_the_common_law_changes_no_chance),
        cmocka_unit_test(large_forests_agree_with_closed_forms),
        cmocka_unit_test(small_trees_have_their_enumerated_frequencies),
        cmocka_unit_test(larger_trees_have_their_exact_tops),
        cmocka_unit_test(a_tree_ends_if_all_below_its_root_do),
        cmocka_unit_test(impossible_requests_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
