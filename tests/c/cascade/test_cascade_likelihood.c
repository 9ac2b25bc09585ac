/* The pieces of a cascade fit, each against a table or a slow twin. */
#include "check.h"

#include <math.h>
#include <stdlib.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "analyses/cascade/estimate/parts.h"
#include "analyses/cascade/laws/seen_sizes.h"

static hubtail_histogram *histogram_of(const double *values, const uint64_t *counts, size_t n)
{
    hubtail_histogram *histogram;
    assert_ok(hubtail_histogram_new(values, counts, n, &histogram, NULL));
    return histogram;
}

static void likelihoods_match_mpmath(void **state)
{
    (void)state;
    const hubtail_cluster_class clusters[] = {
        {3, 1, 5, 0, 0}, {3, 3, 2, 0, 0}, {4, 2, 3, 0, 0}, {17, 1, 1, 0, 0}, {250, 4, 1, 0, 0}};
    hubtail_histogram *offspring =
        histogram_of((double[]){0, 1, 2, 7, 1000}, (uint64_t[]){40, 11, 4, 2, 1}, 5);
    const hubtail_size_term selected[] = {{3, INFINITY, 1, 0, -6}, {3, INFINITY, 2, 0, -3}};
    const hubtail_size_term censored = {300, INFINITY, 1, 0, 2};
    hubtail_likelihood likelihoods[] = {
        {.offspring = offspring},
        {.clusters = clusters, .num_clusters = 5},
        {.clusters = clusters, .num_clusters = 5, .terms = selected, .num_terms = 2},
        {.clusters = clusters, .num_clusters = 5, .terms = &censored, .num_terms = 1}};
    size_t rows;
    double *table = read_number_table("cascade_loglik.tsv", 6, &rows);
    for (size_t i = 0; i < COUNT(likelihoods); i++) {
        hubtail_likelihood_prepare(&likelihoods[i]);
        for (const double *row = table; row < table + 6 * rows; row += 6)
            assert_close(hubtail_cascade_loglik(row[0], row[1], &likelihoods[i]), row[2 + i],
                         1e-11);
    }
    free(table);
    hubtail_histogram_free(offspring);
}

static double slow_mass(hubtail_closed_law law, unsigned count)
{
    return isinf(law.k) ? gsl_ran_poisson_pdf(count, law.mean)
                        : gsl_ran_negative_binomial_pdf(count, law.k / (law.k + law.mean), law.k);
}

/* Takes cases from the top down. */
static double slow_top_share(hubtail_closed_law law, unsigned most)
{
    double share = 0, wanted = 0.8 * law.mean;
    for (unsigned count = most;; count--) {
        double mass = slow_mass(law, count);
        if (mass * count >= wanted)
            return share + wanted / count;
        share += mass;
        wanted -= mass * count;
    }
}

static void top_share_matches_a_sum_from_the_top(void **state)
{
    (void)state;
    const hubtail_closed_law laws[] = {{2.5, 0.1}, {0.58, 0.43},  {0.01, 1},
                                       {30, 2},    {3, INFINITY}, {5000, INFINITY}};
    for (size_t i = 0; i < COUNT(laws); i++)
        assert_close(hubtail_top_share(laws[i]), slow_top_share(laws[i], 8000), 1e-9);
    const hubtail_closed_law wide = {10, 1e-3};
    assert_close(hubtail_top_share(wide), slow_top_share(wide, 300000), 1e-5);
    /* A huge geometric law is exponential, in which those above 0.8244 hold 80%. */
    assert_close(hubtail_top_share((hubtail_closed_law){1e18, 1}), exp(-0.824388309), 1e-5);
}

static void a_root_law_sums_over_the_roots_children(void **state)
{
    (void)state;
    const hubtail_closed_law root = {1.7, 0.8};
    const hubtail_closed_law others[] = {{0.5, 0.5}, {0.05, 4}, {1.4, 0.2}, {0.9, INFINITY}};
    const int sizes[] = {2, 3, 10, 60, HUBTAIL_MAX_SIZE_BOUND};
    for (size_t i = 0; i < COUNT(others); i++)
        for (size_t j = 0; j < COUNT(sizes); j++) {
            double sum = 0;
            for (unsigned children = 1; children < 400; children++)
                sum += slow_mass(root, children) *
                       exp(hubtail_closed_log_at_least(others[i], sizes[j] - 1, children));
            assert_near(hubtail_rooted_log_at_least(root, others[i], sizes[j]), log(sum), 1e-6);
        }
}

/* The general size law works from a table of the seen law's weights. */
static void seen_trees_reach_a_size_as_their_law_says(void **state)
{
    (void)state;
    const double models[][3] = {{30, 0.0333, 0.0013}, {10, 0.02, 0.5},    {2, 0.7, 0.1},
                                {2, 0.1, 0.9},        {1, 0.6, 0.3},      {1e6, 5e-7, 1},
                                {2, 0.5, 1},          {30, 0.0334, 1e-3}, {5, 0.2, 1e-8},
                                {3, 0.9, 1e-4},       {4, 0.2, 1e-6},     {8, 0.126, 0.6}};
    const double sizes[] = {2, 3, 20, 200, 2442, 1e5, 1e7};
    for (size_t i = 0; i < COUNT(models); i++) {
        const double *model = models[i];
        const hubtail_law law = {.family = HUBTAIL_LAW_BINOMIAL,
                                 .parameters = {model[0], model[1]}};
        hubtail_seen_law *seen;
        assert_ok(hubtail_seen_law_new(&law, model[2], &seen, NULL));
        for (size_t j = 0; j < COUNT(sizes); j++) {
            double n = sizes[j];
            hubtail_size_probability expected;
            assert_ok(hubtail_law_size_probability(&seen->law, (hubtail_interval){n, n}, NULL,
                                                   &expected, NULL));
            double within = 1e-9 + 3e-14 * (n - expected.log_window);
            hubtail_seen_size found = hubtail_seen_size_chance(model[0], model[1], model[2], n);
            assert_near(found.log_at_least, expected.log_at_least, within);
            assert_near(found.log_exactly, expected.log_window, within);
        }
        hubtail_seen_law_free(seen);
    }
}

/* As the rate falls to 0, a seen tree below the critical mean is a chain, and one above it never
 * ends. With every case sampled, it is the true tree. */
static void seen_sizes_have_their_limits(void **state)
{
    (void)state;
    const double means[] = {1e-30, 1e-6, 0.5, 0.999, 1.001, 2, 29.9}, sizes[] = {2, 50, 3000, 1e9};
    for (size_t i = 0; i < COUNT(means) * COUNT(sizes); i++) {
        double mean = means[i / COUNT(sizes)], n = sizes[i % COUNT(sizes)];
        double chain = (n - 1) * log(fmin(mean, 1));
        double whole = hubtail_closed_log_at_least((hubtail_closed_law){mean, -30}, n, 1);
        assert_near(hubtail_seen_size_chance(30, mean / 30, 1e-30, n).log_at_least, chain,
                    1e-9 * (1 - chain));
        assert_near(hubtail_seen_size_chance(30, mean / 30, 1, n).log_at_least, whole,
                    1e-9 + 3e-14 * (n - whole));
    }
}

static void shares_have_wilson_intervals(void **state)
{
    (void)state;
    hubtail_ranged_estimate share = hubtail_offspring_share(53, 2442);
    const double ends[] = {share.interval.low, share.interval.high};
    for (int side = 0; side < 2; side++) {
        double z = (share.value - ends[side]) / sqrt(ends[side] * (1 - ends[side]) / 2442);
        assert_close(gsl_cdf_ugaussian_Q(z), side ? 0.975 : 0.025, 1e-9);
    }
    assert_true(hubtail_offspring_share(0, 9).interval.low == 0);
    assert_true(hubtail_offspring_share(9, 9).interval.high == 1);
}

/* Normal in the logs, with a bump further along the shape that also rises into the region. */
static double two_hills(double mean, double shape, void *unused)
{
    (void)unused;
    double x = log(mean), y = log(shape);
    return fmax(-(pow(x - 0.3 - y, 2) / 0.01 + pow(y - 0.2, 2) / 0.04) / 2,
                -1 - (pow(x - 1, 2) + pow(y - log(100), 2) / 0.25) / 2);
}

static void a_region_in_two_parts_is_spanned(void **state)
{
    (void)state;
    const double shapes[] = {1e-9, 0.1, 1, 10, 100, 1e4}, z = HUBTAIL_Z_95;
    hubtail_surface surface = {.loglik = two_hills,
                               .means = {1e-20, 1e20},
                               .shapes = shapes,
                               .num_shapes = COUNT(shapes),
                               .mean_guess = 1,
                               .two_peaks = true};
    hubtail_surface_fit(&surface);
    assert_near(surface.log_mean, 0.5, 1e-7);
    assert_near(surface.log_shape, 0.2, 1e-7);
    assert_near(surface.log_shapes.low, 0.2 - 0.2 * z, 1e-6);
    assert_near(surface.log_shapes.high, log(100) + 0.5 * sqrt(z * z - 2), 1e-6);
}

static void assert_holds(hubtail_interval interval, double value)
{
    assert_true(interval.low <= value * (1 + 1e-4) && value <= interval.high * (1 + 1e-4));
}

static void compare_with_grid(hubtail_likelihood *likelihood, const hubtail_cascade_fit_result *fit)
{
    const hubtail_offspring_fit *law = &fit->corrected[HUBTAIL_MODEL_NEGATIVE_BINOMIAL];
    for (int i = -12; i <= 12; i++)
        for (int j = -30; j <= 12; j++) {
            hubtail_closed_law at = {exp(0.2 * j), exp(0.55 * i)};
            double fall = law->loglik - hubtail_cascade_loglik(at.mean, at.k, likelihood);
            assert_true(fall > -1e-7);
            if (2 * fall > HUBTAIL_Z_95 * HUBTAIL_Z_95)
                continue;
            assert_holds(law->R.interval, at.mean);
            assert_holds(law->k.interval, at.k);
            assert_holds(fit->top_share.interval, hubtail_top_share(at));
            assert_holds(fit->extinction.interval, 1 - hubtail_closed_survival(at));
        }
}

/* A few clusters give the flattest and oddest likelihoods. */
static void no_point_of_a_grid_beats_a_fit_or_escapes_its_intervals(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_TEST, 0);
        double sizes[12], index_cases[12], least = (double)(1 + hubtail_rng_below(&rng, 5));
        size_t n = 2 + hubtail_rng_below(&rng, COUNT(sizes) - 1);
        for (size_t i = 0; i < n; i++) {
            sizes[i] = least + (i ? floor(pow(hubtail_rng_uniform(&rng), -1.2)) - 1 : 0);
            index_cases[i] = fmin(sizes[i], (double)(1 + hubtail_rng_below(&rng, 1 + seed % 3)));
        }
        const hubtail_cascade_fit_options options = {.censor_at = seed % 2 ? 8 : 0};
        hubtail_cascades *cascades;
        hubtail_cascade_fit_result fit;
        hubtail_evidence evidence;
        assert_ok(hubtail_cascades_from_sizes(sizes, index_cases, NULL, n, &cascades, NULL));
        assert_ok(hubtail_cascade_fit(cascades, &options, NULL, &fit, NULL));
        assert_ok(hubtail_evidence_gather(cascades, &options, &evidence, NULL));
        compare_with_grid(&evidence.likelihood, &fit);
        hubtail_evidence_clear(&evidence);
        hubtail_cascades_free(cascades);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(likelihoods_match_mpmath),
        cmocka_unit_test(top_share_matches_a_sum_from_the_top),
        cmocka_unit_test(a_root_law_sums_over_the_roots_children),
        cmocka_unit_test(seen_trees_reach_a_size_as_their_law_says),
        cmocka_unit_test(seen_sizes_have_their_limits),
        cmocka_unit_test(shares_have_wilson_intervals),
        cmocka_unit_test(a_region_in_two_parts_is_spanned),
        cmocka_unit_test(no_point_of_a_grid_beats_a_fit_or_escapes_its_intervals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
