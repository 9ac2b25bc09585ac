/* The bootstraps: their samples' laws, slow twins that draw every value, and calibration. */
#include "check.h"
#include "polls.h"

#include <math.h>

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

#include "analyses/fit/classic/scan.h"
#include "analyses/fit/classic/synthetic.h"
#include "core/binary_search.h"
#include "slow_power_law.h"

enum { N = 400 };

static hubtail_rng test_stream(uint64_t seed)
{
    hubtail_rng rng;
    hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_TEST, 0);
    return rng;
}

static hubtail_power_law_options options_for(bool discrete, double low, double high, double xmax)
{
    return (hubtail_power_law_options){
        discrete ? HUBTAIL_SUPPORT_DISCRETE : HUBTAIL_SUPPORT_CONTINUOUS, {low, high}, xmax, 0};
}

/* Two values in three follow the law; the others are spread evenly over 0 .. xmin. */
static hubtail_histogram *sample_with_body(const hubtail_power_model *law, hubtail_rng *rng,
                                           double values[N])
{
    for (size_t i = 0; i < N; i++) {
        double u = hubtail_rng_uniform(rng);
        values[i] = i % 3 ? hubtail_power_model_quantile(law, u) : floor(u * law->xmin);
    }
    return histogram_of(values, N);
}

/* Bins of the tail: single integers at first, then wider and wider. */
static void check_synthetic_tail(const hubtail_power_model *law, double n_tail, int samples)
{
    enum { BINS = 300 };
    double edge[BINS + 1] = {law->xmin}, observed[BINS + 2] = {0}, mass[BINS + 2];
    double growth = pow(
        fmin(law->xmax, law->xmin * pow(1e6, 1 / fabs(law->exponent - 1))) / law->xmin, 1.0 / BINS);
    for (size_t i = 1; i < BINS; i++)
        edge[i] = law->discrete ? ceil(edge[i - 1] * growth) : edge[i - 1] * growth;
    edge[BINS] = INFINITY;
    for (size_t i = 0; i < BINS; i++)
        mass[i] = 0.5 * (hubtail_power_model_tail(law, edge[i]) -
                         hubtail_power_model_tail(law, edge[i + 1]));
    mass[BINS] = mass[BINS + 1] = 0.25; /* the body, and the values outside */

    double values[] = {0, 1, law->xmin, law->xmin + 2};
    uint64_t half = (uint64_t)n_tail / 2, counts[] = {half, half, half, half};
    hubtail_histogram data = {4, values, counts, 4 * half, 0, true};
    hubtail_power_law fit = {
        law->discrete, law->xmin, law->xmax, law->exponent, 0, 2 * half, 2, 2, 0, 0};
    hubtail_procedure procedure = {.discrete = law->discrete, .high = 1e9, .xmax = law->xmax};
    hubtail_synthetic *source;
    hubtail_recipe recipe = {&data, procedure, {1, 3}, &fit, .from_law = true, .no_blocks = true};
    assert_ok(hubtail_synthetic_new(&recipe, 1, &source, NULL));

    hubtail_sample sample = {0};
    const hubtail_steps *steps = &sample.steps;
    hubtail_rng rng = test_stream(half);
    for (int i = 0; i < samples; i++) {
        assert_ok(hubtail_synthetic_draw(source, &rng, &sample, NULL));
        observed[BINS + 1] += (double)data.total - steps->at_least[0];
        for (size_t step = 0; step < steps->size; step++) {
            double x = steps->value[step];
            assert_true(step == 0 || steps->log[step] > steps->log[step - 1]);
            if (x < 1e300)
                assert_near(steps->log[step], log(x / steps->reference), 1e-11);
            observed[x == 1 ? BINS : hubtail_count_up_to(edge, BINS, x) - 1] +=
                steps->at_least[step] - steps->at_least[step + 1];
        }
    }
    assert_true(chi_square_p(observed, mass, BINS + 2) > 1e-4);
    hubtail_sample_release(&sample);
    hubtail_synthetic_free(source);
}

static void replicates_follow_the_fitted_law(void **state)
{
    (void)state;
    const struct {
        bool discrete;
        double exponent, xmin, xmax, n_tail;
    } laws[] = {
        {true, 2.5, 2, INFINITY, 2},
        {true, 2.5, 2, INFINITY, 500},
        {true, 1.03, 3, INFINITY, 100},
        {true, 9, 4, INFINITY, 20},
        {true, 150, 900, INFINITY, 6},
        {true, 2.2, 5, INFINITY, 1e5},
        {true, 0.6, 2, 5000, 300},
        {true, -2, 3, 200, 100},
        {true, 1, 2, 6, 50},
        {false, 2.3, 7, INFINITY, 3000},
        {false, 0.5, 2, 90, 100},
    };
    for (size_t i = 0; i < COUNT(laws); i++) {
        hubtail_power_model law = hubtail_power_model_make(laws[i].discrete, laws[i].exponent,
                                                           laws[i].xmin, laws[i].xmax);
        check_synthetic_tail(&law, laws[i].n_tail, 20 + (int)(2e5 / laws[i].n_tail));
    }
}

/* Fits n values drawn singly from the data, with those of `tail` replaced by draws from its law. */
static hubtail_power_law fit_slow_sample(const double values[N], const hubtail_power_law *tail,
                                         const hubtail_power_law_options *options, hubtail_rng *rng)
{
    double sample[N];
    hubtail_power_model law = {.xmin = INFINITY};
    if (tail)
        law = hubtail_power_model_make(tail->discrete, tail->exponent, tail->xmin, tail->xmax);
    for (size_t i = 0; i < N; i++) {
        sample[i] = values[hubtail_rng_below(rng, N)];
        if (sample[i] >= law.xmin && sample[i] <= law.xmax)
            sample[i] = hubtail_power_model_quantile(&law, hubtail_rng_uniform(rng));
    }
    hubtail_histogram *data = histogram_of(sample, N);
    hubtail_power_law fit;
    assert_ok(hubtail_power_law_fit(data, options, NULL, &fit, NULL));
    hubtail_histogram_free(data);
    return fit;
}

static void both_bootstraps_match_their_slow_twins(void **state)
{
    (void)state;
    enum { SLOW = 1200, FAST = 6000 };
    const double limits[][3] = {{0, INFINITY, INFINITY}, {6, 6, INFINITY}, {2, 8, 60}};
    for (uint64_t trial = 0; trial < 2 * COUNT(limits); trial++) {
        const double *limit = limits[trial / 2];
        hubtail_power_law_options options = options_for(trial % 2, limit[0], limit[1], limit[2]);
        hubtail_power_model law = hubtail_power_model_make(trial % 2, 2.2, 5, INFINITY);
        hubtail_rng rng = test_stream(trial);
        double values[N], exponents[SLOW], p = 0;
        hubtail_histogram *data = sample_with_body(&law, &rng, values);
        hubtail_power_law fit;
        hubtail_goodness_of_fit test;
        hubtail_power_law_intervals intervals;
        assert_ok(hubtail_power_law_fit(data, &options, NULL, &fit, NULL));
        assert_ok(hubtail_power_law_test(data, &options, &fit, FAST, 0, NULL, &test, NULL));
        assert_ok(hubtail_power_law_resample(data, &options, FAST, 0, NULL, &intervals, NULL));

        double below = 0, above = 0;
        for (size_t i = 0; i < SLOW; i++) {
            p += (fit_slow_sample(values, &fit, &options, &rng).ks >= fit.ks) / (double)SLOW;
            exponents[i] = fit_slow_sample(values, NULL, &options, &rng).exponent;
            below += (exponents[i] < intervals.exponent.low) / (double)SLOW;
            above += (exponents[i] > intervals.exponent.high) / (double)SLOW;
        }
        assert_near(test.p, p, 4 * test.se * sqrt(1 + (double)FAST / SLOW));
        assert_near(below, 0.025, 0.017);
        assert_near(above, 0.025, 0.017);
        assert_close(intervals.exponent_sd, gsl_stats_sd(exponents, 1, SLOW), 0.15);
        hubtail_histogram_free(data);
    }
}

static void null_p_values_are_uniform_and_intervals_cover(void **state)
{
    (void)state;
    enum { SETS = 400, REPLICATES = 199 };
    for (int discrete = 0; discrete < 2; discrete++) {
        hubtail_power_law_options options = options_for(discrete, 5, 5, INFINITY);
        hubtail_power_model law = hubtail_power_model_make(discrete, 2.4, 5, INFINITY);
        hubtail_rng rng = test_stream(20);
        double values[N], p[SETS], covered = 0;
        for (uint64_t set = 0; set < SETS; set++) {
            hubtail_histogram *data = sample_with_body(&law, &rng, values);
            hubtail_power_law fit;
            hubtail_goodness_of_fit test;
            hubtail_power_law_intervals intervals;
            assert_ok(hubtail_power_law_fit(data, &options, NULL, &fit, NULL));
            assert_ok(
                hubtail_power_law_test(data, &options, &fit, REPLICATES, set, NULL, &test, NULL));
            assert_ok(hubtail_power_law_resample(data, &options, REPLICATES, set, NULL, &intervals,
                                                 NULL));
            p[set] = test.p;
            covered += intervals.exponent.low < 2.4 && 2.4 < intervals.exponent.high;
            hubtail_histogram_free(data);
        }
        assert_true(uniformity_p(p, SETS) > 1e-3);
        assert_near(covered / SETS, 0.95, 0.035);
    }
}

/* Two values: a resample fails when both draws are the same one. */
static void samples_that_cannot_be_fitted_are_counted(void **state)
{
    (void)state;
    hubtail_histogram *data = histogram_of((double[]){1, 2}, 2);
    hubtail_power_law_intervals intervals;
    assert_ok(hubtail_power_law_resample(data, NULL, 10000, 0, NULL, &intervals, NULL));
    assert_int_equal(intervals.resamples + intervals.failed, 10000);
    assert_near((double)intervals.failed, 5000, 200);

    hubtail_error err;
    assert_fails(hubtail_power_law_resample(data, NULL, 0, 0, NULL, &intervals, &err),
                 HUBTAIL_EINVAL, &err, "resamples must be");
    hubtail_goodness_of_fit test;
    assert_fails(
        hubtail_power_law_test(data, NULL, &(hubtail_power_law){0}, 9, 0, NULL, &test, &err),
        HUBTAIL_EINVAL, &err, "not of this histogram");
    hubtail_histogram_free(data);
}

static void hopeless_fits_need_no_replicates_and_huge_ones_are_drawn(void **state)
{
    (void)state;
    const uint64_t many = 1000000000000;
    hubtail_histogram data = {3,   (double[]){1, 2, 9}, (uint64_t[]){many, many, many}, 3 * many, 0,
                              true};
    hubtail_power_law_options options = options_for(false, 0, INFINITY, INFINITY);
    hubtail_power_law fit;
    hubtail_goodness_of_fit test;
    assert_ok(hubtail_power_law_fit(&data, &options, NULL, &fit, NULL));
    assert_ok(hubtail_power_law_test(&data, &options, &fit, 2500, 0, NULL, &test, NULL));
    assert_true(test.by_bound && test.p == 0);

    /* So too with a range of xmin, and where each integer is rare under the law. */
    options.xmin.high = 3;
    assert_ok(hubtail_power_law_test(&data, &options, &fit, 2500, 0, NULL, &test, NULL));
    assert_true(test.by_bound);
    data.values = (double[]){1e12, 2e12, 9e12};
    assert_ok(hubtail_power_law_fit(&data, NULL, NULL, &fit, NULL));
    assert_ok(hubtail_power_law_test(&data, NULL, &fit, 2500, 0, NULL, &test, NULL));
    assert_true(test.by_bound);

    /* With xmin fixed, root n times the distance has its 10% point near 0.995. */
    options = options_for(false, 1e12, 1e12, INFINITY);
    assert_ok(hubtail_power_law_fit(&data, &options, NULL, &fit, NULL));
    fit.ks = 0.995 / sqrt((double)fit.n_tail);
    assert_ok(hubtail_power_law_test(&data, &options, &fit, 2500, 0, NULL, &test, NULL));
    assert_near(test.p, 0.1, 4 * test.se);
}

static void quantiles_invert_the_tail_probability(void **state)
{
    (void)state;
    enum { DRAWS = 3000 };
    const double exponents[] = {-900, -40, -3, -1, -0.5, 0, 0.5, 1, 1 + 1e-9, 2.5, 30};
    const hubtail_interval supports[] = {{1, 4}, {1, 60}, {7, 2000}, {900, 1000}, {3, 1e7}};
    static double u[DRAWS], x[DRAWS];
    hubtail_rng rng = test_stream(20);
    for (size_t i = 0; i < DRAWS; i++)
        u[i] = i % 2 ? hubtail_rng_uniform(&rng) : 1 - pow(1e-6, hubtail_rng_uniform(&rng));
    for (size_t trial = 0; trial < 2 * COUNT(exponents) * COUNT(supports); trial++) {
        hubtail_interval ends = supports[trial / 2 % COUNT(supports)];
        hubtail_power_model law = hubtail_power_model_make(
            trial % 2, exponents[trial / 2 / COUNT(supports)], ends.low, ends.high);
        hubtail_power_model_quantiles(&law, u, DRAWS, x);
        for (size_t i = 0; i < DRAWS; i++) {
            assert_true(hubtail_power_model_tail(&law, x[i]) > u[i] - 1e-11);
            assert_true(hubtail_power_model_tail(&law, x[i] + law.discrete) < u[i] + 1e-11);
        }
    }
}

enum { LONG = 3 * HUBTAIL_STRIDE };

typedef struct {
    const hubtail_histogram *data;
    const hubtail_procedure *procedure;
    hubtail_synthetic *source;
    hubtail_sample sample; /* already drawn */
} long_work;

static hubtail_status abandon_each_pass(void *context, unsigned worker, uint64_t item,
                                        hubtail_error *err)
{
    (void)worker, (void)item;
    long_work *work = context;
    hubtail_steps *steps = &work->sample.steps;
    hubtail_candidate whole = hubtail_candidate_fit(work->procedure, steps, 0, 1, steps->log[0]);
    assert_true(hubtail_distance(work->procedure, steps, &whole) == 0);
    assert_false(hubtail_steps_accumulate(steps));
    assert_false(hubtail_steps_fill(work->data->values, work->data->counts, LONG, 1, steps));
    hubtail_rng rng = test_stream(1);
    assert_int_equal(hubtail_synthetic_draw(work->source, &rng, &work->sample, err),
                     HUBTAIL_ECANCELLED);
    assert_int_equal(steps->size, 0);
    return HUBTAIL_OK;
}

static void long_passes_stop_when_cancelled(void **state)
{
    (void)state;
    double *values = test_malloc(LONG * sizeof *values);
    for (size_t i = 0; i < LONG; i++)
        values[i] = LONG / ((double)i + 0.7);
    hubtail_histogram *data = histogram_of(values, LONG);
    hubtail_power_law_options options = options_for(false, 1, 1, INFINITY);
    hubtail_procedure procedure;
    hubtail_slice slice;
    hubtail_power_law fit;
    hubtail_rng rng = test_stream(0);
    long_work work = {.data = data, .procedure = &procedure};
    assert_ok(hubtail_procedure_make(data, &options, &procedure, &slice, NULL));
    assert_ok(hubtail_power_law_fit(data, &options, NULL, &fit, NULL));
    hubtail_recipe recipe = {data, procedure, slice, &fit, .from_law = true, .no_blocks = true};
    assert_ok(hubtail_synthetic_new(&recipe, 1, &work.source, NULL));
    assert_ok(hubtail_synthetic_draw(work.source, &rng, &work.sample, NULL));

    const hubtail_run run = {.progress = stop_at_once};
    hubtail_power_law_intervals intervals;
    assert_int_equal(hubtail_parallel_for(&run, "", 1, 1, abandon_each_pass, &work, NULL),
                     HUBTAIL_ECANCELLED);
    assert_int_equal(hubtail_power_law_fit(data, NULL, &run, &fit, NULL), HUBTAIL_ECANCELLED);
    assert_int_equal(hubtail_power_law_resample(data, NULL, 1, 0, &run, &intervals, NULL),
                     HUBTAIL_ECANCELLED);
    hubtail_sample_release(&work.sample);
    hubtail_synthetic_free(work.source);
    hubtail_histogram_free(data);
    test_free(values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicates_follow_the_fitted_law),
        cmocka_unit_test(quantiles_invert_the_tail_probability),
        cmocka_unit_test(both_bootstraps_match_their_slow_twins),
        cmocka_unit_test(null_p_values_are_uniform_and_intervals_cover),
        cmocka_unit_test(samples_that_cannot_be_fitted_are_counted),
        cmocka_unit_test(hopeless_fits_need_no_replicates_and_huge_ones_are_drawn),
        cmocka_unit_test(long_passes_stop_when_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
