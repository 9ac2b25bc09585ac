/* The streams, and the whole distribution of each variate. */
#include "check.h"

#include <math.h>
#include <stdlib.h>

#include <Random123/threefry.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "core/random/alias.h"
#include "core/random/multinomial.h"
#include "core/random/variates.h"

enum { DRAWS = 200000, BINS = 400 };

static hubtail_rng test_stream(uint64_t item)
{
    hubtail_rng rng;
    hubtail_rng_init(&rng, 7, HUBTAIL_STREAM_TEST, item);
    return rng;
}

static void blocks_are_threefry_however_they_are_taken(void **state)
{
    (void)state;
    hubtail_rng one = test_stream(5), many = test_stream(5);
    uint64_t words[500];
    hubtail_rng_fill(&many, words, 3);
    hubtail_rng_fill(&many, words + 3, 497);
    for (uint64_t i = 0; i < COUNT(words); i++) {
        threefry4x64_ctr_t counter = {{i % 16, i / 64}};
        threefry4x64_key_t key = {{7, HUBTAIL_STREAM_TEST, 5}};
        threefry4x64_ctr_t expected = threefry4x64(counter, key);
        assert_int_equal(words[i], expected.v[i % 64 / 16]);
        assert_int_equal(words[i], hubtail_rng_word(&one));
    }
    assert_true(hubtail_word_to_uniform(0) > 0 && hubtail_word_to_uniform(UINT64_MAX) < 1);
}

static void continuous_variates_follow_their_laws(void **state)
{
    (void)state;
    static double u[DRAWS];
    hubtail_rng rng = test_stream(0);
    hubtail_rng_exponentials(&rng, u, DRAWS);
    for (size_t i = 0; i < DRAWS; i++)
        u[i] = exp(-u[i]);
    assert_true(uniformity_p(u, DRAWS) > 1e-4);
    for (size_t i = 0; i < DRAWS; i++)
        u[i] = gsl_cdf_ugaussian_P(hubtail_rng_normal(&rng));
    assert_true(uniformity_p(u, DRAWS) > 1e-4);
    for (size_t i = 0; i < DRAWS; i++) {
        double shape = i % 2 ? 0.3 : 7;
        u[i] = gsl_cdf_gamma_P(hubtail_rng_gamma(&rng, shape), shape, 1);
    }
    assert_true(uniformity_p(u, DRAWS) > 1e-4);
}

/* Poisson where trials is 0, with `p` its mean. */
static double draw_count(hubtail_rng *rng, double trials, double p)
{
    return trials ? hubtail_rng_binomial(rng, trials, p) : hubtail_rng_poisson(rng, p);
}

static void small_counts_follow_their_masses(void **state)
{
    (void)state;
    const double laws[][2] = {{0, 0.01},  {0, 3},      {0, 9.99},  {0, 10},
                              {0, 150},   {1, 0.5},    {19, 0.5},  {20, 0.5},
                              {100, 0.1}, {300, 0.97}, {390, 0.4}, {1e9, 2e-8}};
    for (size_t i = 0; i < COUNT(laws); i++) {
        double trials = laws[i][0], p = laws[i][1], observed[BINS] = {0}, mass[BINS];
        hubtail_rng rng = test_stream(i);
        for (size_t draw = 0; draw < DRAWS; draw++)
            observed[(size_t)draw_count(&rng, trials, p)]++;
        for (unsigned k = 0; k < BINS; k++)
            mass[k] = trials > 0 && trials < 1e9 ? gsl_ran_binomial_pdf(k, p, (unsigned)trials)
                                                 : gsl_ran_poisson_pdf(k, trials ? trials * p : p);
        assert_true(chi_square_p(observed, mass, BINS) > 1e-4);
    }
}

/* Their skewness is under 1e-4, which these samples cannot see. */
static void huge_counts_are_normal_and_hit_every_integer(void **state)
{
    (void)state;
    const double laws[][2] = {{0, 1e10}, {0, 8e15}, {5e9, 0.3}, {9e15, 0.5}, {1e15, 1 - 1e-5}};
    static double u[DRAWS];
    for (size_t i = 0; i < COUNT(laws); i++) {
        double trials = laws[i][0], p = laws[i][1], mean = trials ? trials * p : p;
        double sd = sqrt(trials ? mean * (1 - p) : mean), odd = 0, squares = 0;
        hubtail_rng rng = test_stream(i);
        for (size_t draw = 0; draw < DRAWS; draw++) {
            double k = draw_count(&rng, trials, p), z = (k - mean) / sd;
            u[draw] = gsl_cdf_ugaussian_P(z);
            odd += fmod(k, 2);
            squares += z * z;
        }
        assert_true(uniformity_p(u, DRAWS) > 1e-4);
        assert_near(squares / DRAWS, 1, 4 * sqrt(2.0 / DRAWS));
        assert_near(odd / DRAWS, 0.5, 2 / sqrt(DRAWS));
    }
}

static void alias_tables_hold_their_weights_exactly(void **state)
{
    (void)state;
    hubtail_rng rng = test_stream(0);
    for (size_t size = 1; size <= BINS; size++) {
        double weights[BINS], copy[BINS], held[BINS] = {0}, total = 0;
        for (size_t i = 0; i < size; i++) {
            double u = hubtail_rng_uniform(&rng);
            total += copy[i] = weights[i] = i > 0 && u < 0.2 ? 0 : size % 2 ? 1 / (u * u) : 1;
        }
        uint64_t table[BINS], mask = hubtail_alias_mask(size);
        hubtail_alias_build(copy, size, table);
        for (size_t i = 0; i < size; i++) {
            double keep = (double)(table[i] & ~mask) * 0x1p-64;
            held[i] += keep;
            held[table[i] & mask] += 1 - keep;
        }
        for (size_t i = 0; i < size; i++)
            assert_near(held[i] / (double)size, weights[i] / total, weights[i] ? 1e-14 : 0);
    }
}

static void small_multinomials_match_their_joint_law(void **state)
{
    (void)state;
    const double p[] = {0.6, 0, 0.3, 0.1};
    for (unsigned n = 1; n < 20; n += 6) {
        double expected[4], observed[BINS] = {0}, mass[BINS] = {0};
        for (size_t i = 0; i < 4; i++)
            expected[i] = n * p[i];
        hubtail_multinomial *law = hubtail_multinomial_new(expected, 4, n);
        hubtail_rng rng = test_stream(n);
        for (size_t draw = 0; draw < DRAWS; draw++) {
            uint64_t counts[8];
            hubtail_multinomial_draw(law, &rng, counts);
            assert_true(counts[1] == 0 && counts[0] + counts[2] + counts[3] == n);
            observed[20 * counts[0] + counts[2]]++;
        }
        for (unsigned a = 0; a <= n; a++)
            for (unsigned b = 0; a + b <= n; b++)
                mass[20 * a + b] =
                    gsl_ran_binomial_pdf(a, 0.6, n) * gsl_ran_binomial_pdf(b, 0.75, n - a);
        assert_true(chi_square_p(observed, mass, BINS) > 1e-4);
        hubtail_multinomial_free(law);
    }
}

/* With and without tables, and with several rounds, Pearson's statistic is chi-squared. */
static void large_multinomials_have_the_right_spread(void **state)
{
    (void)state;
    enum { CELLS = 6, SAMPLES = 20000 };
    const double p[CELLS] = {0.4, 0.2, 0.2, 0.1, 0.08, 0.02}, sizes[] = {2500, 1e5, 1e9, 1e15};
    static double u[SAMPLES];
    for (size_t size = 0; size < COUNT(sizes); size++) {
        double expected[CELLS];
        for (size_t i = 0; i < CELLS; i++)
            expected[i] = sizes[size] * p[i];
        hubtail_multinomial *law = hubtail_multinomial_new(expected, CELLS, (uint64_t)sizes[size]);
        hubtail_rng rng = test_stream(size);
        for (size_t sample = 0; sample < SAMPLES; sample++) {
            uint64_t counts[2 * CELLS], total = 0;
            hubtail_multinomial_draw(law, &rng, counts);
            double statistic = 0;
            for (size_t i = 0; i < CELLS; i++) {
                statistic += pow((double)counts[i] - expected[i], 2) / expected[i];
                total += counts[i];
            }
            assert_int_equal(total, (uint64_t)sizes[size]);
            u[sample] = gsl_cdf_chisq_P(statistic, CELLS - 1);
        }
        assert_true(uniformity_p(u, SAMPLES) > 1e-4);
        hubtail_multinomial_free(law);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_threefry_however_they_are_taken),
        cmocka_unit_test(continuous_variates_follow_their_laws),
        cmocka_unit_test(small_counts_follow_their_masses),
        cmocka_unit_test(huge_counts_are_normal_and_hit_every_integer),
        cmocka_unit_test(alias_tables_hold_their_weights_exactly),
        cmocka_unit_test(small_multinomials_match_their_joint_law),
        cmocka_unit_test(large_multinomials_have_the_right_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
