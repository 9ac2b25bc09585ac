#include <float.h>
#include <math.h>
#include <stdlib.h>

#include <hubtail/distribution.h>

#include "check.h"

enum { FAMILY, DISCRETE, BINNING, XMIN, XMAX, FIRST, SECOND, X, LOG_DENSITY, TAIL, NUM_COLUMNS };

#define ROUND HUBTAIL_BINNING_ROUND

static double log_density(const hubtail_distribution *law, double x)
{
    double result;
    assert_ok(hubtail_distribution_log_density(law, &x, 1, NULL, &result, NULL));
    return result;
}

static double tail(const hubtail_distribution *law, double x)
{
    double result;
    assert_ok(hubtail_distribution_tail_probability(law, &x, 1, NULL, &result, NULL));
    return result;
}

/* Calls the check on each row of the table. A law's rows are together; `is_new` marks the first. */
static void for_each_row(void (*check)(const hubtail_distribution *, const double *, bool is_new))
{
    size_t num_rows;
    double *table = read_number_table("families.tsv", NUM_COLUMNS, &num_rows);
    for (const double *row = table; row < table + num_rows * NUM_COLUMNS; row += NUM_COLUMNS) {
        hubtail_distribution law = {(hubtail_family)row[FAMILY],
                                    row[DISCRETE] > 0,
                                    (hubtail_binning)row[BINNING],
                                    row[XMIN],
                                    row[XMAX],
                                    {row[FIRST], row[SECOND]}};
        bool is_new = row == table;
        for (int column = 0; column < X && !is_new; column++)
            is_new = row[column] != row[column - NUM_COLUMNS];
        check(&law, row, is_new);
    }
    free(table);
}

static void check_values(const hubtail_distribution *law, const double *row, bool is_new)
{
    (void)is_new;
    assert_near(log_density(law, row[X]), row[LOG_DENSITY], 1e-11 * (1 + fabs(row[LOG_DENSITY])));
    assert_close(tail(law, row[X]), row[TAIL], 1e-10);
}

static void values_match_mpmath(void **state)
{
    (void)state;
    for_each_row(check_values);
}

/* The mass of [low, high): term by term, or by Simpson's rule in log x. */
static double mass_between(const hubtail_distribution *law, double low, double high)
{
    double sum = 0;
    if (law->discrete) {
        for (int i = 0; i < high - low; i++)
            sum += exp(log_density(law, low + i));
        return sum;
    }
    enum { STEPS = 2000 };
    double step = log(high / low) / STEPS;
    for (int i = 0; i <= STEPS; i++) {
        double x = fmin(low * exp(i * step), high);
        sum += (i == 0 || i == STEPS ? 1 : i % 2 ? 4 : 2) * exp(log_density(law, x) + log(x));
    }
    return sum * step / 3;
}

static void check_mass(const hubtail_distribution *law, const double *row, bool is_new)
{
    double low = row[X], high = law->discrete ? low + 200 : fmin(low * 1.005, law->xmax);
    assert_near(mass_between(law, low, high), tail(law, low) - tail(law, high),
                1e-7 * tail(law, low) + 1e-300);
    if (is_new && law->discrete && law->xmax - law->xmin < 1e4)
        assert_close(mass_between(law, law->xmin, law->xmax + 1), 1, 1e-11);
}

static void densities_add_up_to_tail_probabilities(void **state)
{
    (void)state;
    for_each_row(check_mass);
}

static void check_edges(const hubtail_distribution *law, const double *row, bool is_new)
{
    (void)row;
    if (!is_new)
        return;
    const double outside[] = {-INFINITY, -1, 0, law->xmin / 2, law->xmax * 2, INFINITY};
    for (size_t i = 0; i < COUNT(outside); i++) {
        assert_near(log_density(law, outside[i]), -INFINITY, 0);
        assert_near(tail(law, outside[i]), outside[i] < law->xmin, 0);
    }
    assert_true(log_density(law, DBL_MAX) < -700);
    assert_true(tail(law, DBL_MAX) < 0.5);
    assert_true(isnan(log_density(law, NAN)) && isnan(tail(law, NAN)));
    if (law->discrete) {
        assert_near(log_density(law, law->xmin + 0.5), -INFINITY, 0);
        assert_near(tail(law, law->xmin + 0.5), tail(law, law->xmin + 1), 0);
    }
}

static void check_array(const hubtail_distribution *law, const double *row, bool is_new)
{
    (void)row;
    const double offsets[] = {0, 1, 1.5, 1, 2, NAN, 0, -1, 9, 10, 11, 2};
    double x[COUNT(offsets)], logs[COUNT(offsets)], tails[COUNT(offsets)];
    if (!is_new)
        return;
    for (size_t i = 0; i < COUNT(x); i++)
        x[i] = law->xmin + offsets[i];
    assert_ok(hubtail_distribution_log_density(law, x, COUNT(x), NULL, logs, NULL));
    assert_ok(hubtail_distribution_tail_probability(law, x, COUNT(x), NULL, tails, NULL));
    for (size_t i = 0; i < COUNT(x); i++)
        assert_true(isnan(x[i]) ? isnan(logs[i]) && isnan(tails[i])
                                : logs[i] == log_density(law, x[i]) && tails[i] == tail(law, x[i]));
}

static void an_array_gives_what_its_members_give(void **state)
{
    (void)state;
    for_each_row(check_array);
}

static void nothing_lies_outside_the_support(void **state)
{
    (void)state;
    for_each_row(check_edges);
}

/* The least x with P(X >= x) <= probability, by bisection. */
static double upper_quantile(const hubtail_distribution *law, double probability)
{
    double low = law->xmin, high = fmin(law->xmax * 2, DBL_MAX);
    for (int i = 0; i < 64; i++) {
        double middle = high / 2 > low ? sqrt(low) * sqrt(high) : low + (high - low) / 2;
        *(tail(law, middle) > probability ? &low : &high) = middle;
    }
    return high;
}

/* Bins of equal probability, and then of halving probability far into the tail. */
static void check_sampler(const hubtail_distribution *law, const double *row, bool is_new)
{
    (void)row;
    if (!is_new)
        return;
    enum { DRAWS = 200000, EVEN_BINS = 48, BINS = 56 };
    static double x[DRAWS];
    double start[BINS] = {law->xmin}, probability[BINS], observed[BINS] = {0};
    for (int i = 1; i < BINS; i++)
        start[i] = upper_quantile(law, i < EVEN_BINS ? 1 - (double)i / EVEN_BINS
                                                     : ldexp(0.5 / EVEN_BINS, EVEN_BINS - i));
    for (int i = 0; i < BINS; i++)
        probability[i] = tail(law, start[i]) - (i + 1 < BINS ? tail(law, start[i + 1]) : 0);

    assert_ok(hubtail_distribution_sample(law, DRAWS, 1, NULL, x, NULL));
    bool in_support = true;
    for (size_t i = 0; i < DRAWS; i++) {
        in_support &= x[i] >= law->xmin && x[i] <= law->xmax;
        in_support &= !law->discrete || x[i] == floor(x[i]);
        int bin = 0;
        for (int jump = 32; jump > 0; jump /= 2)
            bin += bin + jump < BINS && x[i] >= start[bin + jump] ? jump : 0;
        observed[bin]++;
    }
    assert_true(in_support);
    if (probability[0] > 1 - 1e-8)
        assert_near(observed[0], DRAWS, 0);
    else
        assert_true(chi_square_p(observed, probability, BINS) > 1e-4);
}

static void samples_follow_the_whole_distribution(void **state)
{
    (void)state;
    for_each_row(check_sampler);
}

/* The sampler's steps are about as wide as these bins, so a fault in its rejection would show. */
static void a_large_sample_is_right_within_each_step(void **state)
{
    (void)state;
    enum { DRAWS = 4000000, BINS = 1000 };
    hubtail_distribution law = {HUBTAIL_POWER_LAW, false, ROUND, 1, INFINITY, {1.1}};
    double *x = malloc(DRAWS * sizeof *x), observed[BINS] = {0}, probability[BINS];
    assert_non_null(x);
    assert_ok(hubtail_distribution_sample(&law, DRAWS, 2, NULL, x, NULL));
    for (size_t i = 0; i < DRAWS; i++)
        observed[(int)fmin(BINS * pow(x[i], -0.1), BINS - 1)]++;
    for (int i = 0; i < BINS; i++)
        probability[i] = 1.0 / BINS;
    assert_true(chi_square_p(observed, probability, BINS) > 1e-4);
    free(x);
}

static void a_seed_fixes_the_sample(void **state)
{
    (void)state;
    enum { LONG = 70000, SHORT = 40001 };
    static double longer[LONG], shorter[SHORT];
    hubtail_distribution law = {HUBTAIL_CUTOFF, true, ROUND, 2, INFINITY, {1.5, 1e-4}};
    assert_ok(
        hubtail_distribution_sample(&law, LONG, 7, &(hubtail_run){.threads = 3}, longer, NULL));
    assert_ok(
        hubtail_distribution_sample(&law, SHORT, 7, &(hubtail_run){.threads = 1}, shorter, NULL));
    assert_memory_equal(longer, shorter, sizeof shorter);
    assert_ok(hubtail_distribution_sample(&law, SHORT, 8, NULL, shorter, NULL));
    assert_memory_not_equal(longer, shorter, sizeof shorter);
    assert_ok(hubtail_distribution_sample(&law, 0, 8, NULL, NULL, NULL));
}

static void a_cutoff_without_decay_is_the_power_law(void **state)
{
    (void)state;
    hubtail_distribution law = {HUBTAIL_CUTOFF, true, ROUND, 1, INFINITY, {2, 0}};
    assert_close(exp(log_density(&law, 3)), 6 / (M_PI * M_PI) / 9, 1e-12);
}

static void laws_that_do_not_exist_are_refused(void **state)
{
    (void)state;
    const struct {
        hubtail_distribution law;
        const char *words;
    } cases[] = {
        {{HUBTAIL_NUM_FAMILIES, false, ROUND, 1, 2, {1}}, "no family number 7"},
        {{HUBTAIL_WEIBULL, true, (hubtail_binning)2, 1, 2, {1}}, "no binning"},
        {{HUBTAIL_POISSON, false, ROUND, 1, 2, {1}}, "discrete data only"},
        {{HUBTAIL_EXPONENTIAL, false, ROUND, 0, 2, {1}}, "xmin must be positive"},
        {{HUBTAIL_EXPONENTIAL, false, ROUND, 2, 2, {1}}, "xmax must be above"},
        {{HUBTAIL_EXPONENTIAL, true, ROUND, 1.5, 4, {1}}, "integers"},
        {{HUBTAIL_LOGNORMAL, false, ROUND, 1, 2, {1, NAN}}, "finite sigma"},
        {{HUBTAIL_POWER_LAW, false, ROUND, 1, INFINITY, {1}}, "exponent above 1"},
        {{HUBTAIL_EXPONENTIAL, false, ROUND, 1, INFINITY, {0}}, "lam above 0"},
        {{HUBTAIL_LOGNORMAL, false, ROUND, 1, 2, {1, 0}}, "sigma above 0"},
        {{HUBTAIL_LOGNORMAL, false, ROUND, 1, 9, {1, 1e-200}}, "double precision"},
        {{HUBTAIL_WEIBULL, false, ROUND, 1, 2, {0, 1}}, "beta above 0"},
        {{HUBTAIL_CUTOFF, false, ROUND, 1, INFINITY, {1, 0}}, "lam above 0"},
        {{HUBTAIL_POISSON, true, ROUND, 1, 2, {0}}, "mu above 0"},
        {{HUBTAIL_YULE, true, ROUND, 3, 9, {-3}}, "alpha above"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const hubtail_distribution *law = &cases[i].law;
        hubtail_error err;
        double x = 1;
        assert_fails(hubtail_distribution_log_density(law, &x, 1, NULL, &x, &err), HUBTAIL_EINVAL,
                     &err, cases[i].words);
        assert_fails(hubtail_distribution_sample(law, 1, 0, NULL, &x, &err), HUBTAIL_EINVAL, &err,
                     cases[i].words);
    }
}

static void families_and_parameters_have_names(void **state)
{
    (void)state;
    assert_string_equal(hubtail_family_name(HUBTAIL_POWER_LAW), "power_law");
    assert_string_equal(hubtail_family_parameter(HUBTAIL_WEIBULL, 1), "ln_scale");
    assert_null(hubtail_family_name(HUBTAIL_NUM_FAMILIES));
    assert_null(hubtail_family_parameter(HUBTAIL_YULE, 1));
    assert_null(hubtail_family_parameter(HUBTAIL_CUTOFF, 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_match_mpmath),
        cmocka_unit_test(densities_add_up_to_tail_probabilities),
        cmocka_unit_test(an_array_gives_what_its_members_give),
        cmocka_unit_test(nothing_lies_outside_the_support),
        cmocka_unit_test(samples_follow_the_whole_distribution),
        cmocka_unit_test(a_large_sample_is_right_within_each_step),
        cmocka_unit_test(a_seed_fixes_the_sample),
        cmocka_unit_test(a_cutoff_without_decay_is_the_power_law),
        cmocka_unit_test(laws_that_do_not_exist_are_refused),
        cmocka_unit_test(families_and_parameters_have_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
