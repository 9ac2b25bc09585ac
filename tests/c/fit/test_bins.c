#include "check.h"
#include "polls.h"

#include <math.h>

#include "analyses/fit/bins/expansion.h"
#include "analyses/fit/classic/scan.h"
#include "core/random/random.h"
#include "core/random/variates.h"

enum { SIZE = 24 };

static void draw_counts(hubtail_rng *rng, const double *edges, double rate, double n,
                        uint64_t *counts)
{
    for (size_t i = 0; i < SIZE; i++) {
        double share = pow(edges[i], -rate) - pow(edges[i + 1], -rate);
        counts[i] = (uint64_t)hubtail_rng_poisson(rng, n * share * fmin(1, 0.3 * (double)(i + 1)));
    }
}

/* The slow twin fixes xmin at each edge in turn. */
static hubtail_power_law slow_search(const hubtail_bins *bins, double xmax)
{
    hubtail_power_law best = {.ks = INFINITY};
    for (size_t i = 0; i < bins->size; i++) {
        hubtail_fit_options options = {
            .power_law = {.xmin = {bins->edges[i], bins->edges[i]}, .xmax = xmax}};
        hubtail_fit_result fit;
        if (!bins->counts[i] || hubtail_fit_bins(bins, &options, NULL, &fit, NULL) != HUBTAIL_OK)
            continue;
        uint64_t in_last = bins->starts->counts[fit.power_law.first + fit.power_law.size - 1];
        bool hides = 2 * in_last > fit.power_law.n_tail && fit.span < 5;
        if (fit.power_law.ks < best.ks && (isinf(best.ks) || !hides))
            best = fit.power_law;
    }
    return best;
}

static void check_sieve(const double *edges, bool discrete, double xmax, double rate, double n)
{
    hubtail_rng rng;
    hubtail_rng_init(&rng, 1, HUBTAIL_STREAM_TEST, (uint64_t)n);
    hubtail_cells cells;
    hubtail_binned_tail fit, best;
    for (int sample = 0; sample < 60; sample++) {
        uint64_t counts[SIZE];
        draw_counts(&rng, edges, rate, n, counts);
        hubtail_bins *bins;
        assert_ok(hubtail_bins_new(edges, counts, SIZE, discrete, &bins, NULL));
        if (sample == 0) {
            hubtail_power_law_options options = {.xmin = {0, INFINITY}, .xmax = xmax};
            assert_ok(hubtail_cells_make(bins, &options, &cells, NULL));
            assert_true(hubtail_cells_best(&cells, counts, 0, &fit));
            assert_true(hubtail_cells_make_sieve(&cells, &fit));
        }
        hubtail_power_law slow = slow_search(bins, xmax);
        assert_true(hubtail_cells_best(&cells, counts, fit.first, &best));
        assert_close(best.model.xmin, slow.xmin, 0);
        assert_close(best.model.exponent, slow.exponent, 1e-9);
        assert_int_equal(best.n, slow.n_tail);
        assert_int_equal(hubtail_cells_contest(&cells, counts, &fit),
                         slow.ks < fit.ks - 1e-12 ? HUBTAIL_CLOSER : HUBTAIL_AS_FAR);
        hubtail_bins_free(bins);
    }
    hubtail_cells_release(&cells);
}

static void the_sieve_changes_no_result(void **state)
{
    (void)state;
    double edges[SIZE + 1] = {1};
    for (size_t i = 1; i < SIZE; i++)
        edges[i] = ceil(edges[i - 1] * 1.3);
    edges[SIZE] = INFINITY;
    for (int discrete = 0; discrete < 2; discrete++)
        for (int digits = 2; digits <= 11; digits += 3) {
            check_sieve(edges, discrete, INFINITY, 1.2, pow(10, digits));
            check_sieve(edges, discrete, INFINITY, 0.1, pow(10, digits)); /* most in the last bin */
            check_sieve(edges, discrete, edges[20] - discrete, 1.2, pow(10, digits));
        }
}

static void many_bins_get_the_same_tail_and_can_be_cancelled(void **state)
{
    (void)state;
    enum { MANY = 300 };
    double edges[MANY + 1] = {1};
    uint64_t counts[MANY];
    hubtail_rng rng;
    hubtail_rng_init(&rng, 2, HUBTAIL_STREAM_TEST, 0);
    for (size_t i = 0; i < MANY; i++) {
        edges[i + 1] = 1.03 * edges[i];
        counts[i] = (uint64_t)hubtail_rng_poisson(&rng, 1e5 * pow(5 + edges[i], -1.5));
    }
    hubtail_bins *bins;
    assert_ok(hubtail_bins_new(edges, counts, MANY, false, &bins, NULL));
    const hubtail_fit_options options = {.power_law = {.xmin = {0, INFINITY}, .xmax = INFINITY}};
    hubtail_fit_result fit;
    assert_ok(hubtail_fit_bins(bins, &options, NULL, &fit, NULL));
    assert_close(fit.power_law.xmin, slow_search(bins, INFINITY).xmin, 0);
    assert_int_equal(
        hubtail_fit_bins(bins, &options, &(hubtail_run){1, stop_at_once, NULL}, &fit, NULL),
        HUBTAIL_ECANCELLED);
    hubtail_bins_free(bins);
}

enum { FINE = 150 };

/* Counts of a law that nears its power only slowly, so that tails differ in their exponents. */
static void draw_shifted_counts(hubtail_rng *rng, const double *edges, double rate, double n,
                                uint64_t *counts)
{
    for (size_t i = 0; i < FINE; i++) {
        double share = pow(1 + edges[i] / 2, -rate) - pow(1 + edges[i + 1] / 2, -rate);
        counts[i] = (uint64_t)hubtail_rng_poisson(rng, n * share);
    }
}

static void check_expansion(const double *edges, bool discrete, double xmax, double rate, double n)
{
    enum { SAMPLES = 40 };
    hubtail_rng rng;
    hubtail_rng_init(&rng, 3, HUBTAIL_STREAM_TEST, (uint64_t)n);
    uint64_t counts[FINE];
    draw_shifted_counts(&rng, edges, rate, n, counts);
    hubtail_bins *bins;
    hubtail_cells cells;
    hubtail_binned_tail fit, exact;
    hubtail_power_law_options options = {.xmin = {0, INFINITY}, .xmax = xmax};
    assert_ok(hubtail_bins_new(edges, counts, FINE, discrete, &bins, NULL));
    assert_ok(hubtail_cells_make(bins, &options, &cells, NULL));
    assert_true(hubtail_cells_best(&cells, counts, 0, &fit));
    assert_true(hubtail_cells_make_sieve(&cells, &fit));
    assert_true(hubtail_cells_expand(&cells, &fit));
    assert_non_null(cells.moments);
    for (int sample = 0; sample < SAMPLES; sample++) {
        double room[FINE * HUBTAIL_WORDS_A_CELL];
        hubtail_steps steps;
        hubtail_procedure procedure;
        assert_true(hubtail_cells_best(&cells, counts, fit.first, &exact));
        assert_true(hubtail_cells_as_steps(&cells, counts, room, &steps, &procedure));
        procedure.likely = fit.model.xmin;
        hubtail_best_tail best = hubtail_scan_best(&procedure, &steps);
        double error = 1 / sqrt((double)exact.n * exact.information);
        assert_close(best.distance, exact.ks, sample ? 0.01 : 1e-5);
        if (best.xmin == exact.model.xmin) /* two tails may be all but tied */
            assert_near(best.candidate.model.exponent, exact.model.exponent, 0.02 * error);
        assert_true(hubtail_scan_beats(&procedure, &steps, 1.001 * best.distance));
        assert_false(hubtail_scan_beats(&procedure, &steps, best.distance));
        draw_shifted_counts(&rng, edges, rate, n, counts);
    }
    hubtail_cells_release(&cells);
    hubtail_bins_free(bins);
}

static void the_expansion_finds_the_exact_tails(void **state)
{
    (void)state;
    double even[FINE + 1], growing[FINE + 1];
    for (size_t i = 0; i < FINE; i++) {
        even[i] = 1 + 4 * (double)i;
        growing[i] = i ? ceil(growing[i - 1] * 1.05) : 1;
    }
    even[FINE] = growing[FINE] = INFINITY;
    for (int discrete = 0; discrete < 2; discrete++)
        for (int digits = 3; digits <= 9; digits += 3) {
            check_expansion(even, discrete, INFINITY, 1.2, pow(10, digits));
            check_expansion(even, discrete, INFINITY, 0.1, pow(10, digits)); /* most in the last */
            check_expansion(growing, discrete, INFINITY, 1.2, pow(10, digits));
            check_expansion(growing, discrete, growing[120] - discrete, 0.5, pow(10, digits));
        }
}

static bool is_expanded(double fall)
{
    double edges[FINE + 1] = {1};
    uint64_t counts[FINE];
    for (size_t i = 0; i < FINE; i++) {
        edges[i + 1] = 1.1 * edges[i];
        counts[i] = (uint64_t)(1e12 * exp(-fall * (double)i));
    }
    hubtail_bins *bins;
    hubtail_cells cells;
    hubtail_binned_tail fit;
    hubtail_power_law_options options = {.xmin = {0, INFINITY}, .xmax = INFINITY};
    assert_ok(hubtail_bins_new(edges, counts, FINE, false, &bins, NULL));
    assert_ok(hubtail_cells_make(bins, &options, &cells, NULL));
    assert_true(hubtail_cells_best(&cells, cells.counts, 0, &fit));
    assert_true(hubtail_cells_expand(&cells, &fit));
    bool expanded = cells.moments;
    hubtail_cells_release(&cells);
    hubtail_bins_free(bins);
    return expanded;
}

static void a_tail_that_is_all_in_its_first_cell_is_searched_exactly(void **state)
{
    (void)state;
    assert_true(is_expanded(0.1));
    assert_false(is_expanded(6));
}

static void bad_bins_are_refused(void **state)
{
    (void)state;
    hubtail_error err;
    hubtail_bins *bins;
    const uint64_t counts[] = {9, 4, 1};
    const double edges[] = {1, 2.5, 4, 8}, level[] = {1, 2, 2, 8};
    assert_fails(hubtail_bins_new(edges, counts, 0, false, &bins, &err), HUBTAIL_EDATA, &err,
                 "no bins");
    assert_fails(hubtail_bins_new(level, counts, 3, false, &bins, &err), HUBTAIL_EDATA, &err,
                 "from 2 to 2");
    assert_fails(hubtail_bins_new(edges, counts, 3, true, &bins, &err), HUBTAIL_EDATA, &err,
                 "integers");
    assert_ok(hubtail_bins_new(edges, counts, 3, false, &bins, &err));
    hubtail_fit_options options;
    hubtail_fit_options_init(&options);
    options.power_law.support = HUBTAIL_SUPPORT_DISCRETE;
    hubtail_fit_result fit;
    assert_fails(hubtail_fit_bins(bins, &options, NULL, &fit, &err), HUBTAIL_EINVAL, &err,
                 "support");
    assert_ok(hubtail_fit_bins(bins, NULL, NULL, &fit, &err));
    assert_int_equal(fit.goodness_of_fit.replicates + fit.goodness_of_fit.failed, 2500);
    hubtail_bins_free(bins);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sieve_changes_no_result),
        cmocka_unit_test(many_bins_get_the_same_tail_and_can_be_cancelled),
        cmocka_unit_test(the_expansion_finds_the_exact_tails),
        cmocka_unit_test(a_tail_that_is_all_in_its_first_cell_is_searched_exactly),
        cmocka_unit_test(bad_bins_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
