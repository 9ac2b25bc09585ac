#include "check.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_sort.h>

#include <hubtail/histogram.h>

#include "core/random/random.h"

static double awkward_value(hubtail_rng *rng, int kind)
{
    double u = hubtail_rng_uniform(rng);
    switch (kind) {
    case 0:
        return floor(1 / (u * u)) - 3; /* ties, on both sides of the table of small integers */
    case 1:
        return round(8000 * u - 400) / 4;
    case 2:
        return (hubtail_rng_below(rng, 2) ? 1 : -1) * pow(10, 600 * u - 300);
    default:
        return 5e14 + floor(1 / u);
    }
}

static void it_matches_a_plain_sort(void **state)
{
    (void)state;
    enum { MOST = 300000 }; /* several blocks */
    static double values[MOST], sorted[MOST], weights[MOST];
    static uint64_t counts[MOST];
    for (int trial = 0; trial < 80; trial++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, 0, HUBTAIL_STREAM_TEST, (uint64_t)trial);
        size_t n = trial < 8 ? MOST : (size_t)pow(30000, hubtail_rng_uniform(&rng));
        bool weighted = trial % 8 >= 4, integers = true;
        for (size_t i = 0; i < n; i++) {
            sorted[i] = values[i] = awkward_value(&rng, trial % 4);
            counts[i] = weighted ? hubtail_rng_below(&rng, 4) : 1;
            weights[i] = (double)counts[i];
        }
        hubtail_histogram *histogram;
        assert_ok(
            hubtail_histogram_count(values, weighted ? counts : NULL, n, NULL, &histogram, NULL));

        gsl_sort2(sorted, 1, weights, 1, n);
        size_t size = 0;
        double count = 0, total = 0;
        for (size_t i = 0; i < n; i++) {
            count += weights[i];
            if (count == 0 || (i + 1 < n && sorted[i + 1] == sorted[i]))
                continue;
            assert_true(size < histogram->size && histogram->values[size] == sorted[i]);
            assert_int_equal(histogram->counts[size++], count);
            integers = integers && sorted[i] == floor(sorted[i]);
            total += count;
            count = 0;
        }
        assert_int_equal(histogram->size, size);
        assert_int_equal(histogram->total, total);
        assert_int_equal(histogram->integers, integers);
        hubtail_histogram_free(histogram);
    }
}

static void nan_is_missing_and_both_zeros_are_one_value(void **state)
{
    (void)state;
    hubtail_histogram *histogram;
    assert_ok(hubtail_histogram_new((double[]){0.0, NAN, -0.0}, (uint64_t[]){1, 5, 2}, 3,
                                    &histogram, NULL));
    assert_true(histogram->size == 1 && histogram->total == 3 && histogram->missing == 5);
    hubtail_histogram_free(histogram);
}

static void infinity_and_overflowing_counts_are_refused(void **state)
{
    (void)state;
    hubtail_histogram *histogram;
    hubtail_error err;
    assert_fails(hubtail_histogram_new((double[]){1, INFINITY}, NULL, 2, &histogram, &err),
                 HUBTAIL_EDATA, &err, "number 2 is infinite");
    assert_fails(
        hubtail_histogram_new((double[]){1, 2}, (uint64_t[]){2, UINT64_MAX}, 2, &histogram, &err),
        HUBTAIL_ELIMIT, &err, "2^53");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_matches_a_plain_sort),
        cmocka_unit_test(nan_is_missing_and_both_zeros_are_one_value),
        cmocka_unit_test(infinity_and_overflowing_counts_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
