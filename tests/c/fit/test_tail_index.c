#include <math.h>
#include <stdlib.h>

#include "analyses/fit/index/threshold.h"
#include "check.h"
#include "polls.h"

enum { N = 4096 };

static hubtail_histogram *histogram_of(const double *values, const uint64_t *counts, size_t n)
{
    hubtail_histogram *histogram;
    assert_ok(hubtail_histogram_new(values, counts, n, &histogram, NULL));
    return histogram;
}

static hubtail_histogram *burr_quantiles(void)
{
    double values[N];
    for (int i = 0; i < N; i++)
        values[i] = pow(N / (i + 0.5) - 1, 0.4);
    return histogram_of(values, NULL, N);
}

static void fixed_thresholds_agree_with_tailestim(void **state)
{
    (void)state;
    size_t rows;
    double *table = read_number_table("tail_index.tsv", 4, &rows);
    hubtail_histogram *histogram = burr_quantiles();
    uint64_t k[13];
    assert_in_range(rows, 5, COUNT(k));
    for (size_t row = 0; row < rows; row++)
        k[row] = (uint64_t)table[4 * row];
    for (hubtail_estimator i = 0; i < HUBTAIL_NUM_ESTIMATORS; i++) {
        hubtail_tail_estimate curve[COUNT(k)], alone;
        assert_ok(hubtail_tail_index_at(histogram, i, 0, k, rows, NULL, curve, NULL));
        for (size_t row = 0; row < rows; row++) {
            assert_ok(hubtail_tail_index_at(histogram, i, 0, &k[row], 1, NULL, &alone, NULL));
            assert_near(alone.xi, table[4 * row + 1 + i], 1e-11);
            assert_near(curve[row].xi, alone.xi, 1e-11);
            assert_close(alone.threshold, histogram->values[N - 1 - k[row]], 1e-14);
        }
    }
    hubtail_histogram_free(histogram);
    free(table);
}

/* The whole resample, one rank at a time. */
static void add_slow_errors(const hubtail_order *order, uint64_t item,
                            const hubtail_error_curve *curve, double *errors)
{
    static double picks[N + HUBTAIL_BLOCK_SLACK];
    hubtail_ordered_resample resample = {.logs = order->logs, .cells = N, .draws = curve->size};
    hubtail_rng_init(&resample.rng, 7, HUBTAIL_STREAM_TAIL_RESAMPLE, item);
    for (size_t held = 0; resample.cells > 0;)
        held += hubtail_resample_block(&resample, picks + held);
    double first = 0, second = 0;
    for (size_t k = 1, next = 0; next < curve->num_candidates; k++) {
        first += picks[k - 1];
        second += picks[k - 1] * picks[k - 1];
        double mean = first / (double)k, excess = mean - picks[k];
        double contrast = second / (double)k - mean * mean - excess * excess;
        if (k == curve->k[next])
            errors[next++] += contrast * contrast;
    }
}

static void hill_errors_match_a_slow_twin(void **state)
{
    (void)state;
    static hubtail_error_curve curves[2];
    hubtail_histogram *histogram = burr_quantiles();
    hubtail_order order;
    assert_ok(hubtail_order_init(&order, histogram, 7, NULL, NULL));
    assert_ok(hubtail_error_curves(&order, N, 7, NULL, curves, NULL));
    assert_int_equal(curves[0].size, 2896);
    assert_int_equal(curves[1].size, 2047);
    double errors[HUBTAIL_MAX_CANDIDATES] = {0};
    for (uint64_t item = 0; item < (uint64_t)2 * HUBTAIL_TAIL_INDEX_RESAMPLES; item++)
        if (item / 5 % 2 == 0) /* the sizes take turns, five resamples at a time */
            add_slow_errors(&order, item, &curves[0], errors);
    for (size_t i = 0; i < curves[0].num_candidates; i++)
        assert_close(curves[0].error[i][HUBTAIL_ESTIMATOR_HILL], errors[i], 1e-9);
    hubtail_order_free(&order);
    hubtail_histogram_free(histogram);
}

static void groups_give_the_errors_of_single_picks(void **state)
{
    (void)state;
    enum { MANY = 16 * HUBTAIL_BLOCK_CELLS, SEEDS = 4 };
    static double values[MANY];
    static hubtail_error_curve curves[2][2];
    static double errors[2][HUBTAIL_MAX_CANDIDATES][HUBTAIL_NUM_ESTIMATORS];
    hubtail_rng rng;
    hubtail_rng_init(&rng, 1, HUBTAIL_STREAM_TEST, 0);
    for (size_t i = 0; i < MANY; i++)
        values[i] = 0.1 + pow(hubtail_rng_uniform(&rng), -0.5);
    hubtail_histogram *histogram = histogram_of(values, NULL, MANY);
    hubtail_order order;
    assert_ok(hubtail_order_init(&order, histogram, 7, NULL, NULL));
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        for (size_t way = 0; way < 2; way++) {
            size_t singles = way ? MANY : HUBTAIL_BLOCK_CELLS;
            assert_ok(hubtail_error_curves(&order, singles, seed, NULL, curves[way], NULL));
            for (size_t i = 0; i < curves[way]->num_candidates; i++)
                for (size_t j = 0; j < HUBTAIL_NUM_ESTIMATORS; j++)
                    errors[way][i][j] += curves[way]->error[i][j];
        }
    /* The ratio of two sums of 2,000 squares has a standard error of at most 4.5%. */
    for (size_t i = 0; i < curves[0]->num_candidates; i++)
        for (size_t j = 0; j < HUBTAIL_NUM_ESTIMATORS; j++)
            assert_close(errors[0][i][j], errors[1][i][j], 0.16);
    hubtail_order_free(&order);
    hubtail_histogram_free(histogram);
}

static void resamples_are_multinomial_and_ordered(void **state)
{
    (void)state;
    enum { CELLS = 5003, DRAWS = 3537, MOST = 12 };
    static double cells[CELLS], hits[CELLS], even[CELLS], picks[HUBTAIL_BLOCK_DRAWS * 2];
    double repeats[MOST] = {0}, binomial[MOST] = {pow(1 - 1.0 / CELLS, DRAWS)};
    for (int i = 0; i < CELLS; i++)
        cells[i] = i, even[i] = 1.0 / CELLS;
    for (int i = 1; i < MOST; i++)
        binomial[i] = binomial[i - 1] * (DRAWS - i + 1) / i / (CELLS - 1);
    for (uint64_t item = 0; item < 300; item++) {
        hubtail_ordered_resample resample = {.logs = cells, .cells = CELLS, .draws = DRAWS};
        hubtail_rng_init(&resample.rng, 1, HUBTAIL_STREAM_TEST, item);
        size_t held = 0, seen = 0;
        while (resample.cells > 0)
            held += hubtail_resample_block(&resample, picks + held);
        for (int cell = 0; cell < CELLS; cell++) {
            size_t start = seen;
            while (seen < held && picks[seen] == cell)
                seen++;
            assert_true(seen - start < MOST);
            hits[cell] += (double)(seen - start);
            repeats[seen - start]++;
        }
        assert_int_equal(seen, DRAWS);
    }
    assert_true(chi_square_p(hits, even, CELLS) > 1e-4);
    assert_true(chi_square_p(repeats, binomial, MOST) > 1e-4);
}

static void noise_is_uniform_and_ordered(void **state)
{
    (void)state;
    hubtail_histogram *histogram =
        histogram_of((double[]){-3, 0, 1, 2}, (uint64_t[]){5, 5, N / 2, N / 2}, 4);
    hubtail_order order;
    assert_ok(hubtail_order_init(&order, histogram, 3, NULL, NULL));
    assert_int_equal(order.n, N);
    double u[N];
    for (size_t i = 0; i < N; i++) {
        u[i] = (exp(order.logs[i]) - 0.5) / 2;
        assert_true(i == 0 || u[i] < u[i - 1]);
    }
    assert_true(uniformity_p(u, N) > 1e-4);
    hubtail_order_free(&order);
    hubtail_histogram_free(histogram);
}

/* Apart, the minima are at 400 and 30, which would give k = 5333 before the factor. */
static void the_two_minima_are_sought_together(void **state)
{
    (void)state;
    static hubtail_error_curve curves[2] = {{707, 4, {30, 300, 400, 699}, {{5}, {3}, {2}, {9}}},
                                            {499, 4, {30, 250, 300, 490}, {{1}, {2.5}, {2}, {9}}}};
    double factor = pow(1 - 2 * log(400.0 / 707) / log(400), log(400) / log(707) - 1);
    assert_int_equal(hubtail_choose_k(curves, HUBTAIL_ESTIMATOR_HILL, 1000, 0.5),
                     lround(400.0 * 400 / 300 * factor));
    assert_int_equal(hubtail_choose_k(curves, HUBTAIL_ESTIMATOR_MOMENTS, 1000, 0.5), 0);
}

static void standard_errors_match_the_scatter(void **state)
{
    (void)state;
    enum { SAMPLES = 1000 };
    const uint64_t k = 1000;
    double squares[HUBTAIL_NUM_ESTIMATORS] = {0}, values[1001];
    for (uint64_t sample = 0; sample < SAMPLES; sample++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, 1, HUBTAIL_STREAM_TEST, sample);
        hubtail_rng_exponentials(&rng, values, COUNT(values));
        for (size_t i = 0; i < COUNT(values); i++)
            values[i] = exp(0.8 * values[i]);
        hubtail_histogram *histogram = histogram_of(values, NULL, COUNT(values));
        for (hubtail_estimator i = 0; i < HUBTAIL_NUM_ESTIMATORS; i++) {
            hubtail_tail_estimate at;
            assert_ok(hubtail_tail_index_at(histogram, i, 0, &k, 1, NULL, &at, NULL));
            squares[i] += pow((at.exponent - 2.25) / at.se, 2);
        }
        hubtail_histogram_free(histogram);
    }
    for (size_t i = 0; i < HUBTAIL_NUM_ESTIMATORS; i++)
        assert_close(sqrt(squares[i] / SAMPLES), 1, 0.1);
}

static void the_largest_sample_has_room_and_can_be_cancelled(void **state)
{
    (void)state;
    static hubtail_error_curve curves[2];
    static double zeros[1 << 20];
    const hubtail_run run = {1, stop_at_once, NULL};
    /* The first poll comes before any resample has read past these arrays. */
    const hubtail_order largest = {HUBTAIL_TAIL_INDEX_LIMIT, 0, zeros, zeros};
    assert_int_equal(hubtail_error_curves(&largest, HUBTAIL_SINGLE_PICKS, 0, &run, curves, NULL),
                     HUBTAIL_ECANCELLED);
    assert_in_range(curves[0].num_candidates, 250, HUBTAIL_MAX_CANDIDATES);
}

static void errors_name_their_cause(void **state)
{
    (void)state;
    hubtail_error err;
    hubtail_tail_index result;
    hubtail_tail_estimate at[2];
    hubtail_histogram *constant = histogram_of((double[]){0, 4}, (uint64_t[]){9, 600}, 2);
    hubtail_histogram *burr = burr_quantiles();
    assert_fails(hubtail_fit_tail_index(constant, 0, NULL, &result, &err), HUBTAIL_EDATA, &err,
                 "two distinct positive");
    assert_fails(hubtail_tail_index_at(burr, 0, 0, (uint64_t[]){5, 5}, 2, NULL, at, &err),
                 HUBTAIL_EINVAL, &err, "k[1] is 5");
    assert_fails(hubtail_tail_index_at(burr, 0, 0, (uint64_t[]){N}, 1, NULL, at, &err),
                 HUBTAIL_EDATA, &err, "less than the 4096");
    assert_fails(hubtail_tail_index_at(burr, HUBTAIL_NUM_ESTIMATORS, 0, NULL, 0, NULL, at, &err),
                 HUBTAIL_EINVAL, &err, "no estimator 3");
    assert_int_equal(
        hubtail_fit_tail_index(burr, 0, &(hubtail_run){1, stop_at_once, NULL}, &result, NULL),
        HUBTAIL_ECANCELLED);
    hubtail_histogram_free(constant);
    hubtail_histogram_free(burr);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_thresholds_agree_with_tailestim),
        cmocka_unit_test(hill_errors_match_a_slow_twin),
        cmocka_unit_test(groups_give_the_errors_of_single_picks),
        cmocka_unit_test(resamples_are_multinomial_and_ordered),
        cmocka_unit_test(noise_is_uniform_and_ordered),
        cmocka_unit_test(the_two_minima_are_sought_together),
        cmocka_unit_test(standard_errors_match_the_scatter),
        cmocka_unit_test(the_largest_sample_has_room_and_can_be_cancelled),
        cmocka_unit_test(errors_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
