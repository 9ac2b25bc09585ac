#include <math.h>
#include <stdlib.h>

#include <hubtail/alternatives.h>

#include "check.h"
#include "core/random/random.h"
#include "polls.h"

#define ROUND HUBTAIL_BINNING_ROUND
#define FLOOR HUBTAIL_BINNING_FLOOR

typedef struct {
    hubtail_histogram *histogram;
    hubtail_power_law power_law;
} sample;

/* Counts the values, and fits a power law on the given support. */
static sample make_sample(const double *x, const uint64_t *counts, size_t n, bool discrete,
                          double xmin, double xmax)
{
    sample s;
    assert_ok(hubtail_histogram_new(x, counts, n, &s.histogram, NULL));
    hubtail_power_law_options options;
    hubtail_power_law_options_init(&options);
    options.support = discrete ? HUBTAIL_SUPPORT_DISCRETE : HUBTAIL_SUPPORT_CONTINUOUS;
    options.xmin = (hubtail_interval){xmin, xmin};
    options.xmax = xmax;
    assert_ok(hubtail_power_law_fit(s.histogram, &options, NULL, &s.power_law, NULL));
    return s;
}

static sample draw_sample(const hubtail_distribution *law, size_t n, double unit)
{
    double *x = malloc(n * sizeof *x);
    assert_non_null(x);
    assert_ok(hubtail_distribution_sample(law, n, 3, NULL, x, NULL));
    for (size_t i = 0; i < n; i++)
        x[i] *= unit;
    sample s = make_sample(x, NULL, n, law->discrete, law->xmin * unit, law->xmax * unit);
    free(x);
    return s;
}

static hubtail_family last_family(const sample *s)
{
    return s->power_law.discrete ? HUBTAIL_YULE : HUBTAIL_CUTOFF;
}

static hubtail_alternative fit(const sample *s, hubtail_family family, hubtail_binning binning)
{
    hubtail_alternative result;
    assert_ok(
        hubtail_alternative_fit(s->histogram, &s->power_law, family, binning, NULL, &result, NULL));
    assert_true(isfinite(result.loglik) && isfinite(result.z) && result.p >= 0 && result.p <= 1);
    return result;
}

/* The log density at each value, or NULL if the law does not exist. */
static double *log_densities(const sample *s, const hubtail_distribution *law)
{
    double *result = malloc(s->histogram->size * sizeof *result);
    assert_non_null(result);
    if (!hubtail_distribution_log_density(law, s->histogram->values, s->histogram->size, NULL,
                                          result, NULL))
        return result;
    free(result);
    return NULL;
}

static double loglik(const sample *s, const hubtail_distribution *law)
{
    double *log_density = log_densities(s, law), sum = log_density ? 0 : -INFINITY;
    for (size_t i = 0; log_density && i < s->histogram->size; i++)
        sum += s->histogram->counts[i] * log_density[i];
    free(log_density);
    return sum;
}

/* Vuong's statistic by its definition, over every value. */
static double slow_z(const sample *s, const hubtail_distribution *law)
{
    hubtail_distribution power_law = *law;
    power_law.family = HUBTAIL_POWER_LAW;
    power_law.parameters[0] = s->power_law.exponent;
    double *first = log_densities(s, &power_law), *second = log_densities(s, law);
    double sum = 0, squares = 0;
    for (size_t i = 0; first && second && i < s->histogram->size; i++) {
        sum += s->histogram->counts[i] * (first[i] - second[i]);
        squares += s->histogram->counts[i] * pow(first[i] - second[i], 2);
    }
    free(first);
    free(second);
    return sum / sqrt(squares - sum * sum / s->histogram->total);
}

/* Most of these tails are long enough to be condensed, and the checks use every value. */
static void fits_recover_planted_parameters(void **state)
{
    (void)state;
    const hubtail_distribution laws[] = {
        {HUBTAIL_EXPONENTIAL, false, ROUND, 3, INFINITY, {0.2}},
        {HUBTAIL_EXPONENTIAL, true, ROUND, 3, 5000, {-1e-3}},
        {HUBTAIL_LOGNORMAL, false, ROUND, 1, INFINITY, {2, 1.5}},
        {HUBTAIL_LOGNORMAL, true, FLOOR, 5, 1e6, {8, 2}},
        {HUBTAIL_LOGNORMAL, true, ROUND, 1, INFINITY, {20, 1e-4}},
        {HUBTAIL_WEIBULL, false, ROUND, 1, 50, {1.5, 3}},
        {HUBTAIL_WEIBULL, false, ROUND, 1, INFINITY, {3000, 3}},
        {HUBTAIL_WEIBULL, true, ROUND, 2, INFINITY, {0.4, 6}},
        {HUBTAIL_CUTOFF, false, ROUND, 1e-200, INFINITY, {0.99, 1e-100}},
        {HUBTAIL_CUTOFF, true, ROUND, 1, INFINITY, {0.7, 1e-5}},
        {HUBTAIL_CUTOFF, true, ROUND, 1, INFINITY, {-400, 0.1}},
        {HUBTAIL_POISSON, true, ROUND, 30, INFINITY, {12}},
        {HUBTAIL_POISSON, true, ROUND, 1e12, 1e12 + 2e6, {1e12}},
        {HUBTAIL_YULE, true, ROUND, 4, INFINITY, {1.3}},
        {HUBTAIL_YULE, true, ROUND, 2, 1e5, {0.6}},
    };
    for (size_t i = 0; i < COUNT(laws); i++) {
        sample s = draw_sample(&laws[i], 30000, 1);
        hubtail_alternative found = fit(&s, laws[i].family, laws[i].binning);
        assert_false(found.at_power_law_limit);
        assert_close(found.loglik, loglik(&s, &found.distribution), 1e-9);
        assert_close(found.z, slow_z(&s, &found.distribution), 1e-6);
        /* Twice the gain over the truth is chi-squared on at most two degrees of freedom. */
        assert_near(found.loglik - loglik(&s, &laws[i]), 4, 4);
        for (int k = 0; k < HUBTAIL_MAX_PARAMETERS; k++)
            assert_close(found.distribution.parameters[k], laws[i].parameters[k], 0.15);
        hubtail_histogram_free(s.histogram);
    }
}

/* The slow twin's map from a plane onto a family, roughly in units of the sample's spread. */
static double twin_loglik(const sample *s, hubtail_distribution law, double u, double v)
{
    double top = s->histogram->values[s->histogram->size - 1];
    double spread = log(top / s->histogram->values[0]), slope = sinh(u) / spread;
    double width = spread * exp(v), curvature = 1 / (width * width);
    const double parameters[HUBTAIL_NUM_FAMILIES][HUBTAIL_MAX_PARAMETERS] = {
        [HUBTAIL_EXPONENTIAL] = {slope / top},
        [HUBTAIL_LOGNORMAL] = {log(top) - slope / curvature, width},
        [HUBTAIL_WEIBULL] = {1 / width, log(top) - (u + v) * width},
        [HUBTAIL_CUTOFF] = {slope - curvature, curvature / top},
        [HUBTAIL_POISSON] = {top * exp(u * spread)},
        [HUBTAIL_YULE] = {slope}};
    for (int k = 0; k < HUBTAIL_MAX_PARAMETERS; k++)
        law.parameters[k] = parameters[law.family][k];
    return loglik(s, &law);
}

/* A coarse grid, and then a small one about the best point that shrinks when none is better. */
static double grid_and_polish(const sample *s, const hubtail_distribution *law)
{
    double best = -INFINITY, u = 0, v = 0, step = 1;
    bool is_plane = hubtail_family_parameter(law->family, 1);
    for (int round = 0; round < 60 && step > 1e-5; round++) {
        double centre_u = u, centre_v = v;
        int reach = round == 0 ? 5 : 1;
        for (int i = -reach; i <= reach; i++) {
            for (int j = -reach * is_plane; j <= reach * is_plane; j++) {
                double value = twin_loglik(s, *law, centre_u + i * step, centre_v + j * step);
                if (value > best) {
                    best = value;
                    u = centre_u + i * step;
                    v = centre_v + j * step;
                }
            }
        }
        step /= u == centre_u && v == centre_v ? 3 : 1;
    }
    assert_true(isfinite(best));
    return best;
}

/* Heavy, steep, exponential, flat, bell-shaped or heaped at the top. */
static double random_value(hubtail_rng *rng, int shape)
{
    double u = hubtail_rng_uniform(rng), v = hubtail_rng_uniform(rng);
    const double values[] = {pow(u, -1.5), pow(u, -0.1), 1 - 3 * log(u),
                             1 + 2 * u,    9 + u + v,    1 + 9 * pow(u, 0.2)};
    return values[shape];
}

static sample random_sample(hubtail_rng *rng, int shape, bool discrete)
{
    double x[24], scale = pow(10, (double)hubtail_rng_below(rng, 3)), low = INFINITY, high = 0;
    size_t n = 2 + hubtail_rng_below(rng, COUNT(x) - 1);
    for (size_t i = 0; i < n; i++) {
        x[i] = scale * random_value(rng, shape);
        x[i] = discrete ? floor(x[i]) : x[i];
        x[i] += i == 1 && x[1] == x[0];
        low = fmin(low, x[i]);
        high = fmax(high, x[i]);
    }
    const double xmax[] = {INFINITY, INFINITY, high, 2 * high};
    double xmin = hubtail_rng_below(rng, 3) ? low : scale;
    return make_sample(x, NULL, n, discrete, xmin, xmax[hubtail_rng_below(rng, 4)]);
}

static void no_slow_search_beats_a_fit(void **state)
{
    (void)state;
    int at_limit = 0;
    for (int trial = 0; trial < 360; trial++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, 1, HUBTAIL_STREAM_TEST, trial);
        sample s = random_sample(&rng, trial % 6, trial % 12 < 6);
        for (hubtail_family f = HUBTAIL_EXPONENTIAL; f <= last_family(&s); f++) {
            hubtail_alternative found = fit(&s, f, trial % 24 < 12 ? ROUND : FLOOR);
            assert_true(found.loglik >= grid_and_polish(&s, &found.distribution) - 1e-7);
            if (!found.at_power_law_limit)
                assert_near(found.loglik, loglik(&s, &found.distribution), 1e-7);
            at_limit += found.at_power_law_limit;
        }
        hubtail_histogram_free(s.histogram);
    }
    assert_in_range(at_limit, 100, 1000); /* both outcomes were tried */
}

static void a_tail_heavier_than_a_power_law_is_at_the_limit(void **state)
{
    (void)state;
    sample s = make_sample((double[]){1, 1, 1, 1.5, 2, 40}, NULL, 6, false, 1, INFINITY);
    for (hubtail_family f = HUBTAIL_LOGNORMAL; f <= HUBTAIL_WEIBULL; f++) {
        hubtail_alternative found = fit(&s, f, ROUND);
        assert_true(found.at_power_law_limit && isnan(found.distribution.parameters[0]));
        assert_true(found.ratio == 0 && found.z == 0 && found.p == 1);
        assert_near(found.loglik, -9.432975, 1e-6);
        assert_close(found.limit_exponent, 1 + 6 / log(120), 1e-12);
    }
    hubtail_histogram_free(s.histogram);
}

/* Below xmax, a rising power law is a lower peak of the same likelihood. */
static void the_weibull_finds_the_higher_of_two_peaks(void **state)
{
    (void)state;
    sample s = make_sample((double[]){1, 49, 50, 52}, (uint64_t[]){1, 15, 20, 15}, 4, false, 1, 58);
    hubtail_alternative found = fit(&s, HUBTAIL_WEIBULL, ROUND);
    assert_false(found.at_power_law_limit);
    assert_true(found.ratio < -0.1);
    assert_true(found.loglik >= grid_and_polish(&s, &found.distribution) - 1e-7);
    hubtail_histogram_free(s.histogram);
}

/* The supremum is the likelihood of the observed shares themselves. */
static void two_neighbouring_counts_reach_the_supremum(void **state)
{
    (void)state;
    const double lows[] = {1, 7, 5000}, xmins[] = {1, 2, 5000};
    for (size_t i = 0; i < COUNT(lows); i++) {
        sample s = make_sample((double[]){lows[i], lows[i] + 1}, (uint64_t[]){30, 70}, 2, true,
                               xmins[i], INFINITY);
        for (hubtail_family f = HUBTAIL_LOGNORMAL; f <= HUBTAIL_CUTOFF; f++)
            assert_near(fit(&s, f, ROUND).loglik, 30 * log(0.3) + 70 * log(0.7), 1e-6);
        hubtail_histogram_free(s.histogram);
    }
}

static void laws_that_all_fit_exactly_are_not_told_apart(void **state)
{
    (void)state;
    sample s = make_sample((double[]){3, 4}, (uint64_t[]){9e11, 2e11}, 2, true, 3, 4);
    for (hubtail_family f = HUBTAIL_EXPONENTIAL; f <= HUBTAIL_YULE; f++)
        assert_near(fit(&s, f, ROUND).p, 1, 1e-3);
    hubtail_histogram_free(s.histogram);
}

static void units_change_no_comparison(void **state)
{
    (void)state;
    hubtail_distribution law = {HUBTAIL_LOGNORMAL, false, ROUND, 1, INFINITY, {-3, 2}};
    const double units[] = {1e-300, 1e-3, 1e290};
    sample plain = draw_sample(&law, 3000, 1);
    for (size_t i = 0; i < COUNT(units); i++) {
        sample scaled = draw_sample(&law, 3000, units[i]);
        for (hubtail_family f = HUBTAIL_EXPONENTIAL; f <= HUBTAIL_CUTOFF; f++) {
            assert_close(fit(&scaled, f, ROUND).ratio, fit(&plain, f, ROUND).ratio, 1e-8);
            assert_close(fit(&scaled, f, ROUND).z, fit(&plain, f, ROUND).z, 1e-8);
        }
        hubtail_histogram_free(scaled.histogram);
    }
    hubtail_histogram_free(plain.histogram);
}

static void extreme_values_and_counts_give_finite_answers(void **state)
{
    (void)state;
    sample samples[] = {
        make_sample((double[]){1e-300, 1, 1e300}, NULL, 3, false, 1e-300, INFINITY),
        make_sample((double[]){1e-300, 1, 1.001}, (uint64_t[]){1, 1e15, 1e15}, 3, false, 1e-300, 2),
        make_sample((double[]){1, 1 + 1e-15}, NULL, 2, false, 1, INFINITY),
        make_sample((double[]){1, 2, 1e300}, NULL, 3, true, 1, INFINITY),
        make_sample((double[]){1, 2, 3}, (uint64_t[]){1e15, 1, 1}, 3, true, 1, INFINITY),
        make_sample((double[]){1, 2, 3}, (uint64_t[]){1, 1e15, 1}, 3, true, 1, INFINITY),
        make_sample((double[]){1, 2, 3}, (uint64_t[]){1, 1, 1e12}, 3, true, 1, 3),
        make_sample((double[]){1e15, 1e15 + 1, 1e15 + 5}, NULL, 3, true, 1e15, INFINITY),
    };
    for (size_t i = 0; i < COUNT(samples); i++) {
        for (hubtail_family f = HUBTAIL_EXPONENTIAL; f <= last_family(&samples[i]); f++)
            fit(&samples[i], f, ROUND);
        assert_true(fit(&samples[i], HUBTAIL_CUTOFF, ROUND).ratio <= 0);
        hubtail_histogram_free(samples[i].histogram);
    }
}

/* Chi-squared alone gives p < 0.1 to a quarter of the samples at exponent 1.02. */
static void the_cutoff_test_holds_its_level_on_the_heaviest_tails(void **state)
{
    (void)state;
    enum { SAMPLES = 2000, N = 100 };
    const hubtail_distribution laws[] = {
        {HUBTAIL_POWER_LAW, false, ROUND, 1e-300, INFINITY, {1.02}},
        {HUBTAIL_POWER_LAW, false, ROUND, 1e-9, 1e200, {1.3}},
        {HUBTAIL_POWER_LAW, true, ROUND, 1, INFINITY, {1.1}},
    };
    for (size_t i = 0; i < COUNT(laws); i++) {
        double p[SAMPLES], x[N];
        for (size_t j = 0; j < SAMPLES; j++) {
            assert_ok(hubtail_distribution_sample(&laws[i], N, j, NULL, x, NULL));
            sample s = make_sample(x, NULL, N, laws[i].discrete, laws[i].xmin, laws[i].xmax);
            p[j] = fit(&s, HUBTAIL_CUTOFF, ROUND).p;
            hubtail_histogram_free(s.histogram);
        }
        assert_true(uniformity_p(p, SAMPLES) > 1e-4);
    }
}

static void threads_change_nothing_and_a_fit_can_be_cancelled(void **state)
{
    (void)state;
    hubtail_distribution law = {HUBTAIL_WEIBULL, false, ROUND, 1, INFINITY, {0.3, 1}};
    sample s = draw_sample(&law, 600000, 1);
    hubtail_alternative found[2];
    for (unsigned i = 0; i < 2; i++)
        assert_ok(hubtail_alternative_fit(s.histogram, &s.power_law, law.family, ROUND,
                                          &(hubtail_run){.threads = i + 1}, &found[i], NULL));
    assert_true(found[0].ratio == found[1].ratio && found[0].z == found[1].z);
    assert_close(found[0].loglik, loglik(&s, &found[0].distribution), 1e-10);
    assert_int_equal(hubtail_alternative_fit(s.histogram, &s.power_law, law.family, ROUND,
                                             &(hubtail_run){.progress = stop_at_once}, found, NULL),
                     HUBTAIL_ECANCELLED);
    hubtail_histogram_free(s.histogram);
}

static void check_refusal(const sample *s, hubtail_family family, hubtail_status status,
                          const char *words)
{
    hubtail_alternative found;
    hubtail_error err;
    assert_fails(
        hubtail_alternative_fit(s->histogram, &s->power_law, family, ROUND, NULL, &found, &err),
        status, &err, words);
}

static void impossible_requests_are_refused(void **state)
{
    (void)state;
    sample s = make_sample((double[]){1e-305, 1.0001e-305}, NULL, 2, false, 1e-305, INFINITY);
    check_refusal(&s, HUBTAIL_YULE, HUBTAIL_EINVAL, "discrete data only");
    check_refusal(&s, HUBTAIL_POWER_LAW, HUBTAIL_EINVAL, "no alternative to itself");
    check_refusal(&s, HUBTAIL_CUTOFF, HUBTAIL_ELIMIT, "change their units");
    s.power_law.first = 1;
    check_refusal(&s, HUBTAIL_WEIBULL, HUBTAIL_EINVAL, "not fitted to this histogram");
    hubtail_histogram_free(s.histogram);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fits_recover_planted_parameters),
        cmocka_unit_test(no_slow_search_beats_a_fit),
        cmocka_unit_test(a_tail_heavier_than_a_power_law_is_at_the_limit),
        cmocka_unit_test(the_weibull_finds_the_higher_of_two_peaks),
        cmocka_unit_test(two_neighbouring_counts_reach_the_supremum),
        cmocka_unit_test(laws_that_all_fit_exactly_are_not_told_apart),
        cmocka_unit_test(units_change_no_comparison),
        cmocka_unit_test(extreme_values_and_counts_give_finite_answers),
        cmocka_unit_test(the_cutoff_test_holds_its_level_on_the_heaviest_tails),
        cmocka_unit_test(threads_change_nothing_and_a_fit_can_be_cancelled),
        cmocka_unit_test(impossible_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
