#include "check.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <hubtail/hubtail.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analyses/fit/shifted/rounding.h"
#include "core/random/random.h"
#include "polls.h"
#include "slow_power_law.h"
#include "slow_shifted.h"

enum { N = 2000 };

static hubtail_error err;

/* Each law is the value that a share u of it exceeds. */
typedef double quantile(double u);

static double pareto(double u)
{
    return pow(u, -1 / 1.5);
}

static double lomax(double u)
{
    return pow(u, -0.5) - 1;
}

static double frechet(double u)
{
    return pow(-log1p(-u), -0.5);
}

static double counted(double u)
{
    return floor(4 * pareto(u)) - 3;
}

static double exponential(double u)
{
    return -log(u);
}

static double weibull(double u)
{
    return log(u) * log(u);
}

static double lognormal(double u)
{
    return exp(gsl_cdf_ugaussian_Qinv(u));
}

static double above_a_body(double u)
{
    return u > 0.5 ? 2 - 2 * u : exp(2 * gsl_cdf_ugaussian_Qinv(u));
}

/* exp(-t - (x - 1) / 20) = u */
static double tapered(double u)
{
    double x = 1;
    for (int i = 0; i < 30; i++)
        x -= (log(x * u) + (x - 1) / 20) / (1 / x + 0.05);
    return x;
}

static double lumpy(double u)
{
    double t = log(pareto(u));
    return exp(t + sin(8 * t) / 8.5);
}

static void draw(quantile *law, uint64_t seed, double values[N])
{
    hubtail_rng rng;
    hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_TEST, 0);
    for (size_t i = 0; i < N; i++)
        values[i] = law(hubtail_rng_uniform(&rng));
    gsl_sort(values, 1, N);
}

static hubtail_power_law_options limits(double low, double high, double xmax)
{
    return (hubtail_power_law_options){.xmin = {low, high}, .xmax = xmax};
}

static hubtail_shifted_tail fit_counts(const double *values, const uint64_t *counts, size_t n,
                                       hubtail_power_law_options options)
{
    hubtail_histogram *histogram;
    hubtail_shifted_tail tail;
    assert_ok(hubtail_histogram_new(values, counts, n, &histogram, &err));
    assert_ok(hubtail_shifted_fit(histogram, &options, NULL, &tail, &err));
    hubtail_histogram_free(histogram);
    return tail;
}

static hubtail_shifted_tail fit(const double *values, size_t n)
{
    return fit_counts(values, NULL, n, limits(0, INFINITY, INFINITY));
}

static void assert_same_estimates(hubtail_shifted_tail tail, hubtail_shifted_tail other,
                                  double unit)
{
    assert_int_equal(tail.verdict, other.verdict);
    assert_int_equal(tail.cells, other.cells);
    assert_near(tail.n_tail, other.n_tail, 0);
    assert_close(tail.start / unit, other.start, 1e-9);
    assert_close(tail.threshold / unit, other.threshold, 1e-9);
    assert_near(tail.xi, other.xi, 1e-4);
    assert_close(tail.scale / unit, other.scale, 1e-4);
    assert_close(tail.loglik, other.loglik, 1e-7);
    assert_near(1 / tail.interval.low, 1 / other.interval.low, 1e-5);
    assert_near(1 / tail.interval.high, 1 / other.interval.high, 1e-5);
}

static void agrees_with_the_slow_twin(void **state)
{
    (void)state;
    static const struct {
        quantile *law;
        double xmax;
    } cases[] = {{pareto, INFINITY},       {lomax, INFINITY},   {frechet, INFINITY},
                 {counted, INFINITY},      {weibull, INFINITY}, {exponential, INFINITY},
                 {lognormal, INFINITY},    {tapered, INFINITY}, {lumpy, INFINITY},
                 {above_a_body, INFINITY}, {pareto, 30},        {lognormal, 12}};
    unsigned verdicts = 0, rivals = 0;
    for (size_t i = 0; i < COUNT(cases); i++) {
        double values[N], xmax = cases[i].xmax;
        draw(cases[i].law, i, values);
        size_t n = N;
        while (values[n - 1] > xmax)
            n--;
        hubtail_shifted_tail tail = fit_counts(values, NULL, N, limits(0, INFINITY, xmax));
        hubtail_shifted_tail slow = slow_shifted_fit(values, n, xmax);
        assert_same_estimates(tail, slow, 1);
        /* Under an xmax a short tail may fit best with an exponent that the twin cannot reach. */
        assert_true(tail.p > slow.p - 1e-3 && (isfinite(xmax) || tail.p < slow.p + 1e-3));
        assert_near(tail.heaviness, slow.heaviness, 1e-2 + 1e-4 * slow.heaviness);
        assert_int_equal(tail.rival.family, slow.rival.family);
        if (slow.rival.family != HUBTAIL_POWER_LAW) {
            assert_close(tail.rival.from, slow.rival.from, 1e-12);
            assert_close(tail.rival.lead, slow.rival.lead, 1e-3);
        }
        verdicts |= 1U << tail.verdict;
        rivals |= 1U << tail.rival.family;
    }
    assert_int_equal(__builtin_popcount(verdicts), 5);
    assert_int_equal(__builtin_popcount(rivals), 4);
}

static void check_reference_row(const char *shared, char *row)
{
    enum { HEAPED, START, THRESHOLD, N_TAIL, CELLS, EXPONENT, SHIFT, LOGLIK, LOW, HIGH, COLUMNS };
    char path[4096], *rest;
    snprintf(path, sizeof path, "%s/data/%s", shared, strtok_r(row, "\t", &rest));
    const char *verdict = strtok_r(NULL, "\t", &rest);
    double right[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        right[i] = strtod(rest, &rest);
    hubtail_histogram *histogram;
    hubtail_sample_info info;
    hubtail_shifted_tail tail;
    assert_ok(
        hubtail_read_sample(path, &(hubtail_sample_options){0}, NULL, &histogram, &info, &err));
    assert_ok(hubtail_shifted_fit(histogram, NULL, NULL, &tail, &err));
    hubtail_histogram_free(histogram);
    assert_string_equal(hubtail_verdict_name(tail.verdict), verdict);
    assert_int_equal(tail.heaped, (int)right[HEAPED]);
    assert_int_equal(tail.cells, (int)right[CELLS]);
    assert_near(tail.n_tail, right[N_TAIL], 0);
    assert_close(tail.start, right[START], 1e-9);
    assert_close(tail.threshold, right[THRESHOLD], 1e-9);
    assert_close(tail.exponent, right[EXPONENT], 1e-4);
    assert_close(tail.shift, right[SHIFT], 1e-4);
    assert_close(tail.loglik, right[LOGLIK], 1e-6);
    assert_close(tail.interval.low, right[LOW], 1e-4);
    assert_close(tail.interval.high, right[HIGH], 1e-4);
}

static void matches_the_reference(void **state)
{
    (void)state;
    const char *shared = getenv("HUBTAIL_TEST_DATA");
    shared = shared ? shared : TEST_SOURCE_DIR "/../../shared";
    char line[4096];
    snprintf(line, sizeof line, "%s/reference/shifted.tsv", shared);
    FILE *table = fopen(line, "r");
    if (!table)
        skip();
    size_t rows = 0;
    while (fgets(line, sizeof line, table))
        if (rows++ > 0)
            check_reference_row(shared, line);
    fclose(table);
    assert_true(rows > 10);
}

static void the_unit_does_not_matter(void **state)
{
    (void)state;
    static const double units[] = {1e-305, 1e-7, 1e12, 1e300};
    double values[N], scaled[N];
    draw(frechet, 1, values);
    for (size_t k = 0; k < COUNT(units); k++) {
        for (size_t i = 0; i < N; i++)
            scaled[i] = values[i] * units[k];
        assert_same_estimates(fit(scaled, N), fit(values, N), units[k]);
    }
}

static double all_of_the_doubles(double u)
{
    return exp(-700 - 140 * log(u));
}

static void exponents_near_one_are_found(void **state)
{
    (void)state;
    double values[N];
    for (size_t i = 0; i < N; i++)
        values[i] = all_of_the_doubles(((double)i + 0.5) / N);
    hubtail_shifted_tail tail = fit(values, N);
    assert_int_equal(tail.verdict, HUBTAIL_VERDICT_PLAUSIBLE);
    assert_close(tail.xi, 140, 0.01);
    assert_true(tail.interval.low < 1 + 1 / 140. && 1 + 1 / 140. < tail.interval.high);
}

/* Values at the ends of the doubles, or a rounding error apart, with counts of up to 1e15. */
static double extreme_value(unsigned kind, double u)
{
    const double values[] = {pow(10, 600 * u - 300), (u < 0.5 ? 1e-300 : 1e300) * (1 + u),
                             1 + floor(2000 * u) * 0x1p-52, DBL_TRUE_MIN * floor(3 / u),
                             fmin(floor(pow(u, -40)), 1e308)};
    return values[kind % COUNT(values)];
}

static void extreme_input_gives_an_ordered_answer(void **state)
{
    (void)state;
    hubtail_rng rng;
    hubtail_rng_init(&rng, 1, HUBTAIL_STREAM_TEST, 0);
    size_t answers = 0;
    for (unsigned k = 0; k < 300; k++) {
        double values[N];
        uint64_t counts[N];
        size_t n = 2 + (size_t)pow(N - 2, hubtail_rng_uniform(&rng));
        for (size_t i = 0; i < n; i++) {
            values[i] = extreme_value(k, hubtail_rng_uniform(&rng));
            counts[i] = 1 + (k % 2 ? (uint64_t)(1e15 * pow((double)i + 1, -2.5)) : 0);
        }
        gsl_sort(values, 1, n);
        double xmin = k % 3 ? 0 : values[n / 4], xmax = k % 7 < 2 ? values[n - 1] : INFINITY;
        hubtail_shifted_tail tail =
            fit_counts(values, counts, n, limits(xmin < xmax ? xmin : 0, INFINITY, xmax));
        if (tail.verdict == HUBTAIL_VERDICT_TOO_LITTLE_DATA)
            continue;
        answers++;
        assert_true(tail.interval.low <= tail.exponent && tail.exponent <= tail.interval.high);
        assert_true(0 < tail.start && tail.start <= tail.threshold && tail.threshold < tail.end);
        assert_true(isfinite(tail.loglik + tail.heaviness + tail.p) && !isnan(tail.shift));
    }
    assert_true(answers > 100);
}

static double uniform(double u)
{
    return 2 - u;
}

static void a_bounded_tail_has_no_exponent(void **state)
{
    (void)state;
    double values[N];
    draw(uniform, 1, values);
    hubtail_shifted_tail tail = fit(values, N);
    assert_int_equal(tail.verdict, HUBTAIL_VERDICT_NOT_HEAVY);
    assert_true(tail.xi == 0 && tail.exponent == INFINITY && tail.interval.high == INFINITY);
    assert_true(tail.interval.low > 3 && isfinite(tail.interval.low) && tail.scale > 0);
}

enum { BINS = 60 };

/* The exact shares of the density (x + 3)^-exponent, in bins from 1 that grow by a quarter. */
static void exact_bins(double exponent, double total, double *edges, uint64_t *counts)
{
    for (size_t i = 0; i <= BINS; i++)
        edges[i] = i == BINS && exponent > 1 ? INFINITY : pow(1.25, (double)i);
    double all = pow(4, 1 - exponent) - pow(edges[BINS] + 3, 1 - exponent);
    for (size_t i = 0; i < BINS; i++) {
        double mass = pow(edges[i] + 3, 1 - exponent) - pow(edges[i + 1] + 3, 1 - exponent);
        counts[i] = (uint64_t)round(total * mass / all);
    }
}

static hubtail_shifted_tail fit_bins(const double *edges, const uint64_t *counts, size_t size,
                                     bool discrete, hubtail_power_law_options options)
{
    hubtail_bins *bins;
    hubtail_shifted_tail tail;
    assert_ok(hubtail_bins_new(edges, counts, size, discrete, &bins, &err));
    assert_ok(hubtail_shifted_fit_bins(bins, &options, &tail, &err));
    hubtail_bins_free(bins);
    return tail;
}

static void the_largest_counts_give_the_law_back(void **state)
{
    (void)state;
    static const struct {
        double exponent;
        size_t first, end;
    } cases[] = {{2.5, 0, BINS}, {1.2, 4, BINS}, {2.5, 4, 20}, {0.5, 0, BINS}, {-1, 0, 12}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        double edges[BINS + 1], exponent = cases[i].exponent, total = 0x1p53 - BINS;
        uint64_t counts[BINS];
        exact_bins(exponent, total, edges, counts);
        double low = edges[cases[i].first], top = edges[cases[i].end];
        hubtail_shifted_tail tail = fit_bins(edges, counts, BINS, false, limits(low, low, top));
        assert_true(tail.threshold == low && tail.end == top && tail.p > 0.99);
        assert_near(tail.exponent, exponent, 1e-4);
        assert_near(tail.shift, 3, 1e-3);
        assert_true(tail.interval.low < exponent && exponent < tail.interval.high);
        double mass = (pow(low + 3, 1 - exponent) - pow(top + 3, 1 - exponent)) / (exponent - 1);
        assert_near(tail.log_normaliser, -log(mass), 1e-3);
    }
}

static void bins_of_one_integer_are_values(void **state)
{
    (void)state;
    double edges[41];
    uint64_t counts[40];
    for (size_t i = 0; i < 40; i++) {
        edges[i] = (double)i;
        counts[i] = (uint64_t)(1e5 * pow((double)i + 2, -2.5));
    }
    edges[40] = 40;
    hubtail_power_law_options options[] = {limits(0, INFINITY, INFINITY), limits(3, 3, INFINITY),
                                           limits(2, 6, 30), limits(0, INFINITY, 39)};
    for (size_t i = 0; i < COUNT(options); i++)
        assert_same_estimates(fit_bins(edges, counts, 40, true, options[i]),
                              fit_counts(edges, counts, 40, options[i]), 1);
}

static void an_edge_among_empty_bins_is_midway(void **state)
{
    (void)state;
    double edges[31];
    uint64_t counts[30] = {0};
    for (size_t i = 0; i <= 30; i++)
        edges[i] = (double)i + 1;
    for (size_t i = 1; i < 30; i += 3)
        counts[i] = (uint64_t)(1e4 * pow((double)i + 2, -2.5));
    hubtail_power_law_options options = limits(0, INFINITY, INFINITY);
    hubtail_shifted_tail tail = fit_bins(edges, counts, 30, true, options);
    assert_near(fmod(tail.threshold, 3), 0.5, 0); /* the values are 2, 5, 8 and so on */
    assert_near(tail.exponent, fit_counts(edges, counts, 30, options).exponent, 1e-6);
}

static void limits_become_edges(void **state)
{
    (void)state;
    double reals[N], integers[N], tens[N];
    draw(pareto, 1, reals);
    draw(counted, 1, integers);
    for (size_t i = 0; i < N; i++)
        tens[i] = 10 * integers[i];
    const struct {
        const double *values;
        double xmin, xmax, threshold, end;
    } cases[] = {{reals, 2, 50, 2, 50},
                 {integers, 3, 500, 2.5, 500.5},
                 {integers, 2.2, 20.9, 2.5, 20.5},
                 {integers, 1e-320, 4, 0.5, 4.5},
                 {tens, 30, 5000, 25, 5005}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        double xmin = cases[i].xmin, xmax = cases[i].xmax, inside = 0;
        hubtail_shifted_tail tail = fit_counts(cases[i].values, NULL, N, limits(xmin, xmin, xmax));
        for (size_t j = 0; j < N; j++)
            inside += cases[i].values[j] >= xmin && cases[i].values[j] <= xmax;
        assert_near(tail.start, cases[i].threshold, 0);
        assert_near(tail.threshold, cases[i].threshold, 0);
        assert_near(tail.end, cases[i].end, 0);
        assert_near(tail.n_tail, inside, 0);
    }
    draw(frechet, 1, reals);
    assert_true(fit(reals, N).threshold > 1.2);
    hubtail_shifted_tail tail = fit_counts(reals, NULL, N, limits(0.7, 1.2, INFINITY));
    assert_true(0.7 <= tail.start && tail.start <= tail.threshold && tail.threshold <= 1.2);
}

/* From 1 itself, the exact counts of Zipf's law would give an interval far from the truth. */
static void the_least_integers_do_not_bias_a_large_sample(void **state)
{
    (void)state;
    double values[N];
    uint64_t counts[N];
    for (size_t i = 0; i < N; i++) {
        values[i] = (double)i + 1;
        counts[i] = (uint64_t)round(1e5 * pow(values[i], -2.5));
    }
    hubtail_shifted_tail tail = fit_counts(values, counts, N, limits(1, 1, 40));
    assert_true(tail.start == 0.5 && tail.threshold == 2.5);
    assert_near(tail.exponent, 2.5, (tail.interval.high - tail.interval.low) / 8);
    for (size_t i = 0; i < N; i++)
        counts[i] = (uint64_t)round(1e9 * pow(values[i], -2.5));
    tail = fit_counts(values, counts, N, limits(1, 1, 1000));
    assert_true(tail.verdict == HUBTAIL_VERDICT_PLAUSIBLE && tail.start > 1);
    assert_near(tail.exponent, 2.5, (tail.interval.high - tail.interval.low) / 8);
}

static void too_little_is_said_so(void **state)
{
    (void)state;
    double values[N];
    draw(pareto, 1, values);
    static const double few[] = {-1, 0, 1, 2, 3, 4};
    static const uint64_t counts[] = {900, 900, 900, 300, 100, 30};
    for (size_t n = 0; n <= COUNT(few); n++) {
        hubtail_shifted_tail tail = fit_counts(few, counts, n, limits(0, INFINITY, INFINITY));
        assert_int_equal(tail.verdict == HUBTAIL_VERDICT_TOO_LITTLE_DATA, n < COUNT(few));
        assert_int_equal(isnan(tail.exponent) != 0, n < COUNT(few));
    }
    assert_int_equal(fit(values + N - 49, 49).verdict, HUBTAIL_VERDICT_TOO_LITTLE_DATA);
    assert_int_not_equal(fit(values + N - 52, 52).verdict, HUBTAIL_VERDICT_TOO_LITTLE_DATA);
}

static hubtail_rounding rounding_of(const double *values)
{
    hubtail_histogram *histogram = histogram_of(values, N);
    hubtail_rounding rounding = hubtail_rounding_find(histogram);
    hubtail_histogram_free(histogram);
    return rounding;
}

static void grids_and_heaps_are_seen(void **state)
{
    (void)state;
    static const struct {
        double grid, heap;
    } cases[] = {{1, 5}, {1, 100}, {0.01, 0.05}, {1e-6, 1e-4}, {10, 50}, {0.25, 5}, {3, 150}};
    double exact[N], values[N];
    draw(pareto, 1, exact);
    assert_near(rounding_of(exact).grid, 0, 0);
    for (size_t k = 0; k < 2 * COUNT(cases); k++) {
        double grid = cases[k / 2].grid, heap = cases[k / 2].heap;
        for (size_t i = 0; i < N; i++) {
            double unit = k % 2 && i % 2 ? heap : grid;
            values[i] = unit * round(2 * heap * exact[i] / unit);
        }
        assert_close(rounding_of(values).grid, grid, 1e-12);
        assert_int_equal(rounding_of(values).heaped, k % 2);
    }
}

static void edges_avoid_heaps(void **state)
{
    (void)state;
    double values[N], inside = 0;
    draw(pareto, 1, values);
    for (size_t i = 0; i < N; i++) {
        values[i] = i % 2 ? 5 * round(2 * values[i]) : round(10 * values[i]);
        inside += (values[i] > 25 && values[i] < 95) + (values[i] == 25 || values[i] == 95) / 2.;
    }
    hubtail_shifted_tail tail = fit_counts(values, NULL, N, limits(20, 20, 100));
    assert_true(tail.heaped && tail.threshold == 25 && tail.end == 95);
    assert_near(tail.n_tail, inside, 0);
}

static void the_top_cell_absorbs_a_cap_and_an_outlier(void **state)
{
    (void)state;
    double values[N];
    draw(pareto, 1, values);
    hubtail_shifted_tail plain = fit(values, N);
    values[N - 1] = 1e300;
    assert_same_estimates(fit(values, N), plain, 1);
    for (size_t i = N - 40; i < N; i++)
        values[i] = values[N - 40];
    hubtail_shifted_tail capped = fit(values, N);
    assert_true(capped.top_coded && !plain.top_coded);
    assert_int_equal(capped.verdict, HUBTAIL_VERDICT_PLAUSIBLE);
    assert_near(capped.exponent, plain.exponent, 0.1);
}

static void the_whole_analysis_rests_on_it(void **state)
{
    (void)state;
    double values[N], edges[BINS + 1];
    uint64_t counts[BINS];
    hubtail_fit_options options;
    hubtail_fit_options_init(&options);
    options.replicates = options.resamples = 0;
    hubtail_fit_result result;
    draw(exponential, 1, values);
    hubtail_histogram *histogram = histogram_of(values, N);
    assert_ok(hubtail_fit(histogram, &options, NULL, &result, &err));
    hubtail_histogram_free(histogram);
    assert_same_estimates(result.tail, fit(values, N), 1);
    assert_int_equal(result.verdict, HUBTAIL_VERDICT_NOT_HEAVY);
    assert_true(result.power_law_verdict <= HUBTAIL_VERDICT_SUPPORTED);

    hubtail_bins *bins;
    exact_bins(2.5, 1e9, edges, counts);
    assert_ok(hubtail_bins_new(edges, counts, BINS, false, &bins, &err));
    assert_ok(hubtail_fit_bins(bins, &options, NULL, &result, &err));
    assert_int_equal(result.verdict, HUBTAIL_VERDICT_PLAUSIBLE);
    assert_near(result.tail.exponent, 2.5, 1e-3);
    options.power_law.xmax = 1.1;
    assert_fails(hubtail_shifted_fit_bins(bins, &options.power_law, &result.tail, &err),
                 HUBTAIL_EDATA, &err, "xmax must end a bin");
    hubtail_bins_free(bins);
}

static void bad_limits_and_cancelling_are_errors(void **state)
{
    (void)state;
    double values[N];
    draw(pareto, 1, values);
    hubtail_histogram *histogram = histogram_of(values, N);
    hubtail_shifted_tail tail;
    hubtail_power_law_options backwards = limits(3, 2, INFINITY);
    assert_fails(hubtail_shifted_fit(histogram, &backwards, NULL, &tail, &err), HUBTAIL_EINVAL,
                 &err, "backwards");
    hubtail_run run = {.progress = stop_at_once};
    assert_int_equal(hubtail_shifted_fit(histogram, NULL, &run, &tail, &err), HUBTAIL_ECANCELLED);
    hubtail_histogram_free(histogram);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_the_slow_twin),
        cmocka_unit_test(matches_the_reference),
        cmocka_unit_test(the_unit_does_not_matter),
        cmocka_unit_test(exponents_near_one_are_found),
        cmocka_unit_test(extreme_input_gives_an_ordered_answer),
        cmocka_unit_test(a_bounded_tail_has_no_exponent),
        cmocka_unit_test(the_largest_counts_give_the_law_back),
        cmocka_unit_test(bins_of_one_integer_are_values),
        cmocka_unit_test(an_edge_among_empty_bins_is_midway),
        cmocka_unit_test(limits_become_edges),
        cmocka_unit_test(the_least_integers_do_not_bias_a_large_sample),
        cmocka_unit_test(too_little_is_said_so),
        cmocka_unit_test(grids_and_heaps_are_seen),
        cmocka_unit_test(edges_avoid_heaps),
        cmocka_unit_test(the_top_cell_absorbs_a_cap_and_an_outlier),
        cmocka_unit_test(the_whole_analysis_rests_on_it),
        cmocka_unit_test(bad_limits_and_cancelling_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
