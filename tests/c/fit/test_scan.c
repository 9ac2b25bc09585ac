/* The fast xmin scan against the brute-force one. */
#include "check.h"

#include <math.h>
#include <stdlib.h>

#include "analyses/fit/classic/screen.h"
#include "core/random/variates.h"
#include "slow_power_law.h"

enum { MOST = 3000 };

static double awkward_value(hubtail_rng *rng, uint64_t shape, double spread)
{
    double u = hubtail_rng_uniform(rng), pareto = pow(u, -spread);
    switch (shape) {
    case 0:
        return pareto;
    case 1: /* a body, with zeros and negatives, below the tail */
        return hubtail_rng_below(rng, 2) ? 20 * pareto : 22 * u - 2;
    case 2:
        return exp(2 + spread * hubtail_rng_normal(rng));
    case 3:
        return hubtail_rng_poisson(rng, 30 * spread);
    case 4: /* steep */
        return 1000 * pow(u, -spread / 300);
    case 5: /* close together, far from 0 */
        return 1e9 + 10 * pareto;
    default: /* rising */
        return 100 * pow(u, spread);
    }
}

static hubtail_histogram *awkward_sample(hubtail_rng *rng, size_t n, bool discrete)
{
    static double values[MOST];
    uint64_t shape = hubtail_rng_below(rng, 7);
    double spread = 0.1 * pow(25, hubtail_rng_uniform(rng));
    double grid = discrete ? 1 : hubtail_rng_below(rng, 3) ? 0x1p40 : 4;
    for (size_t i = 0; i < n; i++)
        values[i] = floor(grid * awkward_value(rng, shape, spread)) / grid;
    return histogram_of(values, n);
}

static hubtail_power_law_options awkward_options(hubtail_rng *rng, const hubtail_histogram *data,
                                                 bool discrete)
{
    hubtail_power_law_options options;
    hubtail_power_law_options_init(&options);
    options.support = discrete ? HUBTAIL_SUPPORT_DISCRETE : HUBTAIL_SUPPORT_CONTINUOUS;
    options.ks = !discrete && hubtail_rng_below(rng, 4) == 0 ? HUBTAIL_KS_RANK : HUBTAIL_KS_SUP;
    double low = fmax(1, floor(data->values[hubtail_rng_below(rng, 1 + data->size / 3)]) - 1);
    uint64_t limits = hubtail_rng_below(rng, 8);
    if (limits < 2)
        options.xmin = (hubtail_interval){low, limits ? 2 * low : low};
    if (hubtail_rng_below(rng, 4) == 0)
        options.xmax = fmax(low + 1, ceil(data->values[data->size - 1 - data->size / 8]));
    return options;
}

/* False if there is no tail to fit. */
static bool compare_scan(const hubtail_histogram *data, const hubtail_power_law_options *options)
{
    slow_fit slow = slow_power_law_fit(data, options);
    hubtail_power_law fit;
    assert_int_equal(hubtail_power_law_fit(data, options, NULL, &fit, NULL),
                     isnan(slow.xmin) ? HUBTAIL_EDATA : HUBTAIL_OK);
    if (isnan(slow.xmin))
        return false;
    assert_close(fit.xmin, slow.xmin, 0);
    assert_near(fit.exponent, slow.exponent, 1e-9 * (fabs(slow.exponent) + fit.se));
    assert_near(fit.ks, slow.ks, 1e-11);
    return true;
}

static void compare_scans(uint64_t seed, int trials, double least, double most)
{
    int fitted = 0;
    for (int trial = 0; trial < trials; trial++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_TEST, (uint64_t)trial);
        size_t n = (size_t)(least * pow(most / least, hubtail_rng_uniform(&rng)));
        hubtail_histogram *data = awkward_sample(&rng, n, trial % 2);
        hubtail_power_law_options options = awkward_options(&rng, data, trial % 2);
        fitted += compare_scan(data, &options);
        hubtail_histogram_free(data);
    }
    assert_true(fitted > 0.8 * trials);
}

static void it_picks_the_brute_force_xmin(void **state)
{
    (void)state;
    compare_scans(1, 5000, 2, 100);
    compare_scans(2, 60, 300, 1500);
}

/* Every xmin fits about equally well, so ties decide. A full pass for each would not end. */
static void evenly_spread_values_are_scanned_exactly_and_in_linear_time(void **state)
{
    (void)state;
    enum { FEW = 500, MANY = 100000 };
    static double values[MANY];
    for (int trial = 0; trial < 12; trial++) {
        size_t n = trial % 2 ? MANY : FEW;
        int shape = trial / 4;
        for (size_t i = 0; i < n; i++)
            values[i] = shape == 0   ? (double)i + 1
                        : shape == 1 ? exp(10 * (double)i / (double)n)
                                     : pow(1 - ((double)i + 0.5) / (double)n, -0.7);
        hubtail_histogram *data = histogram_of(values, n);
        hubtail_power_law_options options = {shape ? HUBTAIL_SUPPORT_CONTINUOUS
                                                   : HUBTAIL_SUPPORT_DISCRETE,
                                             {0, INFINITY},
                                             trial % 4 < 2 ? values[n - 1] : INFINITY,
                                             HUBTAIL_KS_SUP};
        hubtail_power_law fit;
        assert_ok(hubtail_power_law_fit(data, &options, NULL, &fit, NULL));
        if (n == FEW)
            assert_true(compare_scan(data, &options));
        else if (isfinite(options.xmax) || shape == 2)
            assert_true(fit.ks < 10.0 / MANY);
        hubtail_histogram_free(data);
    }
}

static void assert_within_slack(const hubtail_procedure *procedure, const hubtail_steps *steps,
                                const hubtail_batch *batch, size_t lane)
{
    hubtail_candidate rough = hubtail_batch_candidate(batch, lane);
    hubtail_candidate exact =
        hubtail_candidate_fit(procedure, steps, rough.first, steps->value[rough.first], rough.log);
    assert_near(hubtail_distance(procedure, steps, &rough),
                hubtail_distance(procedure, steps, &exact), batch->slack[lane] / 4);
}

/* Screening is sound only if its slack covers the error of its rough fits. */
static void rough_gaps_are_within_their_slack(void **state)
{
    (void)state;
    int rough_lanes = 0;
    for (int trial = 0; trial < 1500; trial++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, 3, HUBTAIL_STREAM_TEST, (uint64_t)trial);
        hubtail_steps steps = {0};
        assert_true(hubtail_steps_reserve(&steps, HUBTAIL_BATCH + 1));
        double exponent = 16 * pow(hubtail_rng_uniform(&rng), 2) - 2;
        steps.size = HUBTAIL_BATCH + 1;
        steps.reference = 1;
        for (size_t i = 0; i < steps.size; i++) {
            steps.value[i] = i < HUBTAIL_BATCH ? i + 1.0 : 32 + floor(pow(1e9, trial / 1500.0));
            steps.log[i] = log(steps.value[i]);
            steps.at_least[i] = pow(i + 1.0, -exponent) * (i < HUBTAIL_BATCH ? 1 : 30);
        }
        hubtail_steps_accumulate(&steps);
        hubtail_procedure procedure = {.discrete = true,
                                       .xmax = trial % 3 ? INFINITY : steps.value[HUBTAIL_BATCH]};
        hubtail_batch batch;
        hubtail_batch_fit(&procedure, &steps, HUBTAIL_BATCH - 1, 1, &batch);
        for (size_t lane = 0; lane < HUBTAIL_BATCH; lane++) {
            if (isinf(batch.slack[lane]))
                continue;
            assert_within_slack(&procedure, &steps, &batch, lane);
            rough_lanes += batch.slack[lane] > 1e-6;
        }
        hubtail_steps_release(&steps);
    }
    assert_true(rough_lanes > 5000);
}

/* Below xmax the sums cancel as the exponent nears 1, yet such lanes must still be screened. */
static void rough_gaps_hold_near_an_exponent_of_one(void **state)
{
    (void)state;
    hubtail_steps steps = {0};
    assert_true(hubtail_steps_reserve(&steps, 200));
    for (int trial = 0; trial < 1000; trial++) {
        hubtail_procedure procedure = {.discrete = trial % 2, .xmax = 229};
        double fall = (trial % 4 < 2 ? 2e-4 : -2e-4) * pow(500, trial / 1000.0);
        steps.size = 200;
        steps.reference = 1;
        for (size_t i = 0; i < steps.size; i++) {
            steps.value[i] = procedure.discrete ? 30.0 + i : 30 * pow(229.0 / 30, i / 199.0);
            steps.log[i] = log(steps.value[i]);
            steps.at_least[i] = pow(steps.value[i], -fall / 2 - procedure.discrete);
        }
        hubtail_steps_accumulate(&steps);
        hubtail_batch batch;
        hubtail_batch_fit(&procedure, &steps, HUBTAIL_BATCH - 1, 1, &batch);
        for (size_t lane = 0; lane < HUBTAIL_BATCH; lane++) {
            assert_true(batch.slack[lane] < 1e-5);
            assert_within_slack(&procedure, &steps, &batch, lane);
        }
    }
    hubtail_steps_release(&steps);
}

static hubtail_power_law fit_values(const double *values, const uint64_t *counts, size_t n,
                                    hubtail_support support)
{
    hubtail_histogram *data = NULL;
    assert_ok(hubtail_histogram_new(values, counts, n, &data, NULL));
    hubtail_power_law_options options;
    hubtail_power_law_options_init(&options);
    options.support = support;
    hubtail_power_law fit;
    assert_ok(hubtail_power_law_fit(data, &options, NULL, &fit, NULL));
    hubtail_histogram_free(data);
    return fit;
}

static void units_change_only_xmin(void **state)
{
    (void)state;
    double values[500], scaled[500];
    const double units[] = {1e-300, 0.001, 7, 1e290};
    hubtail_rng rng;
    hubtail_rng_init(&rng, 4, HUBTAIL_STREAM_TEST, 0);
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = awkward_value(&rng, 1, 0.7);
    hubtail_power_law plain = fit_values(values, NULL, COUNT(values), HUBTAIL_SUPPORT_CONTINUOUS);
    for (size_t unit = 0; unit < COUNT(units); unit++) {
        for (size_t i = 0; i < COUNT(values); i++)
            scaled[i] = units[unit] * values[i];
        hubtail_power_law fit = fit_values(scaled, NULL, COUNT(values), HUBTAIL_SUPPORT_CONTINUOUS);
        assert_close(fit.xmin, units[unit] * plain.xmin, 0);
        assert_close(fit.exponent, plain.exponent, 1e-13);
        assert_close(fit.ks, plain.ks, 1e-12);
    }
}

static void extremes_have_their_closed_forms(void **state)
{
    (void)state;
    hubtail_power_law fit = fit_values((double[]){1e-300, 1e300}, NULL, 2, HUBTAIL_SUPPORT_AUTO);
    assert_close(fit.exponent, 1 + 1 / (300 * M_LN10), 1e-14);
    /* Neighbouring integers far from 0 see a geometric law, here of ratio 1/3. */
    fit = fit_values((double[]){1e15, 1e15 + 1}, NULL, 2, HUBTAIL_SUPPORT_AUTO);
    assert_close(fit.exponent, 1e15 * log(3), 1e-9);
    assert_close(fit.ks, 1.0 / 6, 1e-9);
    /* P(2) / P(1) = 2^-exponent, and the rest of the law adds under 1e-8 of that. */
    fit = fit_values((double[]){1, 2}, (uint64_t[]){1000000000000000, 1}, 2, HUBTAIL_SUPPORT_AUTO);
    assert_close(fit.exponent, log2(1e15), 1e-9);
}

static void the_closed_form_sums_over_the_tail_alone(void **state)
{
    (void)state;
    hubtail_histogram *data = histogram_of((double[]){1, 2, 6, 6, 9, 40}, 6);
    double exponent = 0;
    assert_ok(hubtail_power_law_approximate(data, 6, &exponent, NULL));
    assert_close(exponent, 1 + 4 / log(6 * 6 * 9 * 40 / pow(5.5, 4)), 1e-14);
    hubtail_histogram_free(data);
}

static void what_cannot_be_fitted_says_why(void **state)
{
    (void)state;
    const struct {
        double values[3];
        hubtail_power_law_options options;
        hubtail_status status;
        const char *words;
    } cases[] = {
        {{4, 4, 4}, {0, {0, INFINITY}, INFINITY, 0}, HUBTAIL_EDATA, "one distinct value (4)"},
        {{NAN, NAN, NAN}, {0, {0, INFINITY}, INFINITY, 0}, HUBTAIL_EDATA, "no values to fit"},
        {{0, -1, -2}, {0, {0, INFINITY}, INFINITY, 0}, HUBTAIL_EDATA, "no positive values"},
        {{1, 2, 3}, {0, {9, 9}, INFINITY, 0}, HUBTAIL_EDATA, "run from 1 to 3"},
        {{1, 8, 9}, {0, {2, 5}, INFINITY, 0}, HUBTAIL_EDATA, "next above it is 8"},
        {{1, 2, 9}, {0, {0, INFINITY}, 2, 0}, HUBTAIL_EDATA, "too short"},
        {{1, 2.5, 3}, {HUBTAIL_SUPPORT_DISCRETE, {0, 9}, 9, 0}, HUBTAIL_EDATA, "hold 2.5"},
        {{1, 2, 3}, {0, {0, 9}, 9, HUBTAIL_KS_RANK}, HUBTAIL_EINVAL, "continuous"},
        {{1, 2, 3}, {0, {0, 0}, 9, 0}, HUBTAIL_EINVAL, "positive"},
        {{1, 2, 3}, {0, {3, 2}, 9, 0}, HUBTAIL_EINVAL, "backwards"},
        {{1, 2, 3}, {0, {2, 2}, NAN, 0}, HUBTAIL_EINVAL, "xmax"},
        {{1, 2, 3}, {7, {2, 2}, 9, 0}, HUBTAIL_EINVAL, "unknown"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        hubtail_histogram *data = histogram_of(cases[i].values, 3);
        hubtail_power_law fit;
        hubtail_error err;
        assert_fails(hubtail_power_law_fit(data, &cases[i].options, NULL, &fit, &err),
                     cases[i].status, &err, cases[i].words);
        hubtail_histogram_free(data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_picks_the_brute_force_xmin),
        cmocka_unit_test(evenly_spread_values_are_scanned_exactly_and_in_linear_time),
        cmocka_unit_test(rough_gaps_are_within_their_slack),
        cmocka_unit_test(rough_gaps_hold_near_an_exponent_of_one),
        cmocka_unit_test(units_change_only_xmin),
        cmocka_unit_test(extremes_have_their_closed_forms),
        cmocka_unit_test(the_closed_form_sums_over_the_tail_alone),
        cmocka_unit_test(what_cannot_be_fitted_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
