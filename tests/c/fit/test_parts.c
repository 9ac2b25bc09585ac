/* A bootstrap or a simulation that is drawn in parts equals the one drawn whole. */
#include "check.h"

#include <math.h>

#include <hubtail/fit.h>
#include <hubtail/simulate.h>

enum { VALUES = 300, SAMPLES = 100 };

static const uint64_t cuts[] = {0, 1, 1, 38, 41, 70, SAMPLES};

static hubtail_histogram *rough_power_law(void)
{
    double values[VALUES];
    for (size_t i = 0; i < VALUES; i++)
        values[i] = pow((i + 0.5) / VALUES, -0.7) * (1 + 0.3 * sin(floor(i / 9.0)));
    hubtail_histogram *histogram;
    assert_ok(hubtail_histogram_new(values, NULL, VALUES, &histogram, NULL));
    return histogram;
}

static void parts_of_a_bootstrap_give_the_whole_fit(void **state)
{
    (void)state;
    hubtail_histogram *histogram = rough_power_law();
    hubtail_fit_options options = {.replicates = SAMPLES, .resamples = SAMPLES, .seed = 5};
    hubtail_power_law_options_init(&options.power_law);
    double exponent[SAMPLES], xmin[SAMPLES], n_tail[SAMPLES];
    hubtail_bootstrap_part all = {SAMPLES, SAMPLES, 0, 0, exponent, xmin, n_tail};
    for (size_t i = 0; i + 1 < COUNT(cuts); i++) {
        uint64_t at = cuts[i], n = cuts[i + 1] - at;
        hubtail_bootstrap_part part = {n, n, 0, 0, exponent + at, xmin + at, n_tail + at};
        assert_ok(hubtail_bootstrap_draw(histogram, &options, at, at, NULL, &part, NULL));
        all.fitted += part.fitted;
        all.as_far += part.as_far;
    }
    assert_true(all.as_far > 0 && all.as_far < all.fitted);

    hubtail_fit_result whole, joined;
    assert_ok(hubtail_fit(histogram, &options, NULL, &whole, NULL));
    options.drawn = &all;
    options.seed++; /* so that only the parts can give the same result */
    assert_ok(hubtail_fit(histogram, &options, NULL, &joined, NULL));
    assert_close(joined.goodness_of_fit.p, whole.goodness_of_fit.p, 0);
    assert_memory_equal(&joined.intervals, &whole.intervals, sizeof whole.intervals);

    hubtail_error err;
    options.resamples++;
    assert_fails(hubtail_fit(histogram, &options, NULL, &joined, &err), HUBTAIL_EINVAL, &err,
                 "not the whole");
    hubtail_histogram_free(histogram);
}

static void compare_parts(const hubtail_law *law, hubtail_simulate_options options)
{
    hubtail_simulation *whole, *part;
    options.trees = SAMPLES;
    assert_ok(hubtail_simulate(law, &options, NULL, &whole, NULL));
    uint64_t capped = 0;
    for (size_t i = 0; i + 1 < COUNT(cuts); i++) {
        options.first = cuts[i];
        options.trees = cuts[i + 1] - cuts[i];
        if (options.trees == 0)
            continue;
        assert_ok(hubtail_simulate(law, &options, NULL, &part, NULL));
        size_t bytes = options.trees * sizeof(double);
        for (size_t s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
            assert_memory_equal(part->statistics[s], whole->statistics[s] + cuts[i], bytes);
        if (whole->true_size)
            assert_memory_equal(part->true_size, whole->true_size + cuts[i], bytes);
        capped += part->capped;
        hubtail_simulation_free(part);
    }
    assert_int_equal(capped, whole->capped);
    hubtail_simulation_free(whole);
}

static void parts_of_a_simulation_are_its_trees(void **state)
{
    (void)state;
    const double weights[] = {4, 3, 2, 1};
    const hubtail_law law = {.weights = weights, .num_weights = COUNT(weights)};
    hubtail_simulate_options options;
    hubtail_simulate_options_init(&options);
    options.cap = 50;
    compare_parts(&law, options);
    options.size = (hubtail_interval){20, 3000};
    compare_parts(&law, options);
    const hubtail_law root = {.family = HUBTAIL_LAW_ZIPF, .parameters = {1.5}};
    compare_parts(&law,
                  (hubtail_simulate_options){.size = {3, INFINITY}, .cap = 500, .root_law = &root});
    options.observe = 0.3;
    options.size.high = 40;
    compare_parts(&law, options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_of_a_bootstrap_give_the_whole_fit),
        cmocka_unit_test(parts_of_a_simulation_are_its_trees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
