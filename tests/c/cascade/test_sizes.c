/* Offspring laws and the law of a tree's size, against convolution and identities. */
#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyses/cascade/laws/law.h"
#include "laws.h"

enum { MOST = 260 };

static hubtail_size_probability probability_of(const hubtail_law *law, double low, double high)
{
    hubtail_size_probability probability = {NAN, NAN};
    assert_ok(
        hubtail_law_size_probability(law, (hubtail_interval){low, high}, NULL, &probability, NULL));
    return probability;
}

/* Explores a tree a node at a time, keeping the chance of each number of nodes that wait. More than
 * MOST can only mean a larger tree, so that chance is put aside. */
static void explore(const hubtail_law *law, long double size[MOST], long double at_least[MOST])
{
    double mass[MOST];
    long double waiting[MOST] = {0, 1}, beyond[MOST + 1] = {0}, aside = 0;
    assert_ok(hubtail_law_masses(law, MOST, mass, NULL));
    beyond[MOST] = mass_from(law, MOST);
    for (size_t k = MOST; k-- > 0;)
        beyond[k] = beyond[k + 1] + mass[k];
    for (size_t n = 1; n < MOST; n++) {
        long double next[MOST] = {0};
        at_least[n] = aside;
        for (size_t w = 1; w < MOST; w++) {
            at_least[n] += waiting[w];
            aside += waiting[w] * beyond[MOST - w + 1];
            for (size_t k = 0; w - 1 + k < MOST; k++)
                next[w - 1 + k] += waiting[w] * mass[k];
        }
        size[n] = next[0];
        memcpy(waiting, next, sizeof next);
    }
}

static void size_probabilities_match_a_direct_exploration(void **state)
{
    (void)state;
    const size_t lows[] = {1, 2, 3, 4, 8, 9, 33, 50, 75, 140, 241};
    for (size_t i = 0; i < NUM_TEST_LAWS; i++) {
        long double size[MOST], at_least[MOST];
        explore(&TEST_LAWS[i], size, at_least);
        for (size_t j = 0; j < 2 * COUNT(lows); j++) {
            size_t low = lows[j / 2], high = j % 2 ? low : low + 18;
            long double window = 0;
            for (size_t n = low; n <= high; n++)
                window += size[n];
            hubtail_size_probability found =
                probability_of(&TEST_LAWS[i], (double)low, (double)high);
            assert_near(found.log_window, (double)logl(window), 1e-9);
            assert_near(found.log_at_least, (double)logl(at_least[low]), 1e-9);
        }
    }
}

/* The closed forms and the contour integrals share nothing. */
static void closed_laws_match_their_tables_at_large_sizes(void **state)
{
    (void)state;
    const hubtail_law laws[] = {LAW(POISSON, 1),           LAW(POISSON, 0.5),
                                LAW(POISSON, 1.001),       LAW(NBINOM, 0.99, 0.3),
                                LAW(GEOMETRIC, 1.5),       LAW(BINOMIAL, 2, 0.499),
                                LAW(BINOMIAL, 30, 0.0333), LAW(NBINOM, 1, 1e15)};
    const double windows[][2] = {{2442, 3250}, {1e4, 1e5}, {1e6, 1e6}, {1e8, 1e8 + 5000}, {1, 1e9}};
    for (size_t i = 0; i < COUNT(laws); i++) {
        double weights[400];
        assert_ok(hubtail_law_masses(&laws[i], COUNT(weights), weights, NULL));
        hubtail_law table = {.weights = weights, .num_weights = COUNT(weights)};
        for (size_t j = 0; j < COUNT(windows); j++) {
            double low = windows[j][0], high = windows[j][1], tolerance = 1e-11 + 1e-14 * low;
            hubtail_size_probability closed = probability_of(&laws[i], low, high);
            hubtail_size_probability tabled = probability_of(&table, low, high);
            assert_near(tabled.log_window, closed.log_window, tolerance);
            assert_near(tabled.log_at_least, closed.log_at_least, tolerance);
        }
    }
}

static void heavy_tails_add_up_at_large_sizes(void **state)
{
    (void)state;
    const double exponents[] = {2.45, 2.5, 3, 7};
    for (size_t i = 0; i < COUNT(exponents); i++) {
        hubtail_law law = LAW(ZIPF, exponents[i]);
        hubtail_size_probability window = probability_of(&law, 8000, 11999);
        double rest = exp(probability_of(&law, 12000, INFINITY).log_at_least);
        assert_close(exp(window.log_window) + rest, exp(window.log_at_least), 1e-9);
    }
}

static void the_papers_probabilities_are_exact(void **state)
{
    (void)state;
    hubtail_size_probability found =
        probability_of(&(hubtail_law)WEIGHTS(60, 2326, 53, 3), 2442, 3250);
    assert_close(exp(found.log_at_least), 0.064078777812, 1e-10);
    assert_close(exp(found.log_window), 0.009523678657, 1e-10);
    found = probability_of(&(hubtail_law)LAW(POISSON, 0.5), 3, 3);
    assert_near(exp(found.log_window - found.log_at_least), 0.39934, 5e-6);
    assert_close(probability_of(&(hubtail_law)LAW(POISSON, 0), 1, 1).log_window, 0, 0);
}

static void tails_of_clusters_are_sums_of_their_masses(void **state)
{
    (void)state;
    const hubtail_closed_law laws[] = {
        {0.9, INFINITY}, {0.5, 0.5}, {0.3, 1e-3}, {0.8, -3}, {1e-6, 1}};
    const double starts[][2] = {{2, 1}, {150, 1}, {300, 1}, {9, 4}, {900, 600}, {7000, 600}};
    for (size_t i = 0; i < COUNT(laws) * COUNT(starts); i++) {
        hubtail_closed_law law = laws[i / COUNT(starts)];
        double from = starts[i % COUNT(starts)][0], cases = starts[i % COUNT(starts)][1];
        long double sum = 0, unit = fmax(hubtail_closed_log_size(law, from, cases), -1e9);
        for (int more = 0; more < 30000; more++)
            sum += expl(hubtail_closed_log_size(law, from + more, cases) - unit);
        assert_near(hubtail_closed_log_at_least(law, from, cases), (double)(logl(sum) + unit),
                    1e-10);
    }
}

static hubtail_law_summary summary_of(hubtail_law law)
{
    hubtail_law_summary summary = {0};
    assert_ok(hubtail_law_summarise(&law, &summary, NULL));
    return summary;
}

static void summaries_match_the_masses(void **state)
{
    (void)state;
    enum { TERMS = 20000 };
    static double mass[TERMS];
    for (size_t i = 0; i < NUM_TEST_LAWS; i++) {
        hubtail_law_summary summary = summary_of(TEST_LAWS[i]);
        assert_ok(hubtail_law_masses(&TEST_LAWS[i], TERMS, mass, NULL));
        double mean = 0, variance = 0, fixed_point = 0;
        for (size_t k = TERMS; k-- > 0;) {
            mean += mass[k] * (double)k;
            variance += mass[k] * pow((double)k - summary.mean, 2);
            fixed_point = fixed_point * summary.extinction + mass[k];
        }
        if (mass_from(&TEST_LAWS[i], TERMS) < 1e-20) {
            assert_close(summary.mean, mean, 1e-12);
            assert_close(summary.variance, variance, 1e-10);
        }
        if (summary.mean > 1 + 1e-15)
            assert_true(summary.extinction < 0.9999 &&
                        fabs(fixed_point - summary.extinction) < 1e-12);
        else
            assert_true(summary.extinction == 1 && summary.survival == 0);
    }
    assert_close(summary_of((hubtail_law)LAW(GEOMETRIC, 1 + 0x1p-30)).survival,
                 0x1p-30 / (1 + 0x1p-30), 1e-12);
    assert_close(summary_of((hubtail_law)LAW(POISSON, 100)).extinction, exp(-100), 1e-11);
    assert_close(summary_of((hubtail_law)WEIGHTS(0, 1, 1)).survival, 1, 0);
    assert_close(summary_of((hubtail_law)WEIGHTS(0, 1)).survival, 1, 0);
    assert_true(isinf(summary_of((hubtail_law)LAW(ZIPF, 2)).mean));
}

static void bad_laws_and_windows_name_their_fault(void **state)
{
    (void)state;
    const struct {
        hubtail_law law;
        hubtail_interval size;
        const char *words;
    } cases[] = {
        {WEIGHTS(1, -2), {1, 1}, "weight of 1 children"},
        {WEIGHTS(0, 0), {1, 1}, "add up to 0"},
        {LAW(POISSON, NAN), {1, 1}, "poisson law's R"},
        {LAW(NBINOM, 1, 0), {1, 1}, "nbinom law's k"},
        {LAW(BINOMIAL, 2.5, 0.1), {1, 1}, "d must be a whole number"},
        {LAW(BINOMIAL, 2, 1.1), {1, 1}, "q must be from 0 to 1"},
        {LAW(ZIPF, 1), {1, 1}, "exponent must be above 1"},
        {{.family = HUBTAIL_NUM_LAWS}, {1, 1}, "unknown"},
        {LAW(POISSON, 1), {2.5, 3}, "not 2.5"},
        {LAW(POISSON, 1), {1, 2e9}, "to 1e9"},
        {LAW(POISSON, 1), {5, 4}, "backwards"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        hubtail_size_probability probability;
        hubtail_error err;
        assert_fails(
            hubtail_law_size_probability(&cases[i].law, cases[i].size, NULL, &probability, &err),
            HUBTAIL_EINVAL, &err, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_probabilities_match_a_direct_exploration),
        cmocka_unit_test(closed_laws_match_their_tables_at_large_sizes),
        cmocka_unit_test(heavy_tails_add_up_at_large_sizes),
        cmocka_unit_test(the_papers_probabilities_are_exact),
        cmocka_unit_test(tails_of_clusters_are_sums_of_their_masses),
        cmocka_unit_test(summaries_match_the_masses),
        cmocka_unit_test(bad_laws_and_windows_name_their_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
