/* Bootstrap samples in blocks, against their exact laws and against samples of single values. */
#include "check.h"

#include <math.h>
#include <stdlib.h>

#include <gsl/gsl_sort.h>

#include "analyses/fit/classic/blocks.h"
#include "analyses/fit/classic/scan.h"
#include "analyses/fit/classic/synthetic.h"
#include "slow_power_law.h"

static void check_law_blocks(bool discrete, double exponent, double xmin, double xmax, double n)
{
    const hubtail_power_model law = hubtail_power_model_make(discrete, exponent, xmin, xmax);
    hubtail_power_model top = law;
    hubtail_blocks blocks = {0};
    double above = n;
    assert_true(hubtail_blocks_add_law(&top, &above, &blocks));
    assert_in_range(blocks.size, 100, 70 * log(n));
    double log_sum = above * (top.moments.mean + log(top.xmin / xmin));
    for (size_t i = 0; i < blocks.size; i++) {
        hubtail_block block = blocks.block[i];
        above += block.expected;
        log_sum += block.expected * (block.excess + log(block.value / xmin));
        assert_close(above, n * hubtail_power_model_tail(&law, block.value), 1e-9);
    }
    assert_close(above, n, 1e-9);
    assert_close(log_sum / n, law.moments.mean, 1e-9);
    assert_close(blocks.block[blocks.size - 1].margin, 0, 0);
    free(blocks.block);
}

static void blocks_keep_the_law_and_its_mean_log(void **state)
{
    (void)state;
    for (int discrete = 0; discrete < 2; discrete++)
        for (int digits = 5; digits <= 15; digits += 5) {
            check_law_blocks(discrete, 1.5, 1, INFINITY, pow(10, digits));
            check_law_blocks(discrete, 4, 1000, INFINITY, pow(10, digits));
            check_law_blocks(discrete, 1.1, 1e17, INFINITY, pow(10, digits));
            check_law_blocks(discrete, 1, 3, 1e15, pow(10, digits));
        }
    check_law_blocks(true, -1, 3, 1e5, 1e6);
    check_law_blocks(false, -1, 3, 1e5, 1e6);
}

static void a_heap_is_not_hidden_in_a_block(void **state)
{
    (void)state;
    enum { SIZE = 50000, HEAP = 12345 };
    static double values[SIZE];
    static uint64_t counts[SIZE];
    for (size_t i = 0; i < SIZE; i++) {
        values[i] = 1e5 + (double)i;
        counts[i] = i == HEAP ? 100 : 1;
    }
    hubtail_blocks blocks = {0};
    assert_true(hubtail_blocks_add_data(values, counts, SIZE, 0, SIZE, &blocks));
    double total = 0, at_heap = 0;
    for (size_t i = 0; i < blocks.size; i++) {
        total += blocks.block[i].expected;
        if (blocks.block[i].value == values[HEAP])
            at_heap = blocks.block[i].expected * blocks.block[i].own;
    }
    assert_in_range(blocks.size, 500, 800);
    assert_close(total, SIZE + 99, 0);
    assert_close(at_heap, 100, 1e-12);
    free(blocks.block);
}

enum { N = 8000, SAMPLES = 1000 };

typedef struct {
    double distance[SAMPLES], exponent[SAMPLES];
    size_t steps;
} best_tails;

static void draw_best_tails(const hubtail_recipe *recipe, best_tails *tails)
{
    hubtail_synthetic *source;
    hubtail_sample sample = {0};
    hubtail_rng rng;
    hubtail_rng_init(&rng, 1, HUBTAIL_STREAM_TEST, recipe->no_blocks);
    assert_ok(hubtail_synthetic_new(recipe, 1, &source, NULL));
    for (size_t i = 0; i < SAMPLES; i++) {
        assert_ok(hubtail_synthetic_draw(source, &rng, &sample, NULL));
        hubtail_best_tail best = hubtail_scan_best(&recipe->procedure, &sample.steps);
        tails->distance[i] = best.distance;
        tails->exponent[i] = best.candidate.model.exponent;
    }
    tails->steps = sample.steps.size;
    hubtail_sample_release(&sample);
    hubtail_synthetic_free(source);
}

/* The two-sample Kolmogorov-Smirnov test, at a level of 1e-4. */
static void assert_same_law(double *a, double *b)
{
    gsl_sort(a, 1, SAMPLES);
    gsl_sort(b, 1, SAMPLES);
    double largest = 0;
    for (size_t i = 0, j = 0; i < SAMPLES && j < SAMPLES;) {
        *(a[i] < b[j] ? &i : &j) += 1;
        largest = fmax(largest, fabs((double)i - (double)j));
    }
    assert_near(largest / sqrt(2 * SAMPLES), 0, 2.23);
}

static void check_against_single_values(bool discrete, double exponent, hubtail_interval xmin,
                                        double xmax)
{
    static double values[N];
    hubtail_power_model law = hubtail_power_model_make(discrete, exponent, 1000, xmax);
    hubtail_rng rng;
    hubtail_rng_init(&rng, 2, HUBTAIL_STREAM_TEST, 0);
    for (size_t i = 0; i < N; i++) {
        double u = hubtail_rng_uniform(&rng);
        values[i] = i % 4 ? hubtail_power_model_quantile(&law, u) : ceil(u * 999);
    }
    hubtail_histogram *data = histogram_of(values, N);
    hubtail_power_law_options options = {.xmin = xmin, .xmax = xmax};
    hubtail_power_law fit;
    hubtail_recipe recipe = {.histogram = data, .fit = &fit};
    assert_ok(hubtail_power_law_fit(data, &options, NULL, &fit, NULL));
    assert_ok(hubtail_procedure_make(data, &options, &recipe.procedure, &recipe.slice, NULL));
    for (int from_law = 0; from_law < 2; from_law++) {
        static best_tails blocks, singles;
        recipe.from_law = from_law;
        recipe.no_blocks = false;
        draw_best_tails(&recipe, &blocks);
        recipe.no_blocks = true;
        recipe.procedure.likely = fit.xmin;
        draw_best_tails(&recipe, &singles);
        assert_true(2 * blocks.steps < singles.steps);
        assert_same_law(blocks.exponent, singles.exponent);
        if (from_law)
            assert_same_law(blocks.distance, singles.distance);
    }
    hubtail_histogram_free(data);
}

static void distances_and_exponents_are_those_of_single_values(void **state)
{
    (void)state;
    const hubtail_interval any = {0, INFINITY};
    check_against_single_values(false, 2.5, any, INFINITY);
    check_against_single_values(true, 2.5, any, INFINITY);
    check_against_single_values(false, 1.5, (hubtail_interval){1000, 1000}, INFINITY);
    check_against_single_values(false, 0.5, (hubtail_interval){900, 1500}, 1e5);
}

static void threads_change_nothing(void **state)
{
    (void)state;
    static double values[N];
    for (size_t i = 0; i < N; i++)
        values[i] = N / ((double)i + 0.5 + 30 * pow(sin((double)i / 300), 2));
    hubtail_histogram *data = histogram_of(values, N);
    hubtail_power_law fit;
    hubtail_goodness_of_fit tests[2];
    hubtail_power_law_intervals intervals[2];
    assert_ok(hubtail_power_law_fit(data, NULL, NULL, &fit, NULL));
    fit.ks = 0.6 / sqrt((double)fit.n_tail);
    for (unsigned i = 0; i < 2; i++) {
        const hubtail_run run = {.threads = 1 + 2 * i};
        assert_ok(hubtail_power_law_test(data, NULL, &fit, 90, 3, &run, &tests[i], NULL));
        assert_ok(hubtail_power_law_resample(data, NULL, 90, 3, &run, &intervals[i], NULL));
    }
    assert_true(tests[0].p > 0 && tests[0].p < 1 && tests[0].p == tests[1].p);
    assert_memory_equal(&intervals[0], &intervals[1], sizeof *intervals);
    hubtail_histogram_free(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_the_law_and_its_mean_log),
        cmocka_unit_test(a_heap_is_not_hidden_in_a_block),
        cmocka_unit_test(distances_and_exponents_are_those_of_single_values),
        cmocka_unit_test(threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
