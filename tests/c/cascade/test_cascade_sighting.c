/* The chances of seeing a size or a length, against plain sums over the true sizes. */
#include "check.h"

#include <math.h>
#include <stdlib.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>

#include "analyses/cascade/estimate/sighting.h"

enum { SIZES = 40000 };

/* Every law here is far enough from R = 1 for the finite sizes beyond SIZES to count for nothing.
 */
static const hubtail_closed_law LAWS[] = {{0.5, 0.5},       {0.9, 3}, {0.85, INFINITY}, {1.3, 0.7},
                                          {0.05, INFINITY}, {4, 0.1}, {0.3, 0.02}};

static long double slow_mass(hubtail_closed_law law, int n, int m)
{
    long double R = law.mean, k = law.k, x = n - m;
    long double log_mass = isinf(law.k) ? x * logl(n * R) - n * R
                                        : lgammal(n * k + x) - lgammal(n * k) +
                                              n * k * logl(k / (k + R)) + x * logl(R / (k + R));
    return (long double)m / n * expl(log_mass - lgammal(x + 1));
}

static long double slow_generating(hubtail_closed_law law, long double s)
{
    return isinf(law.k) ? expl(law.mean * (s - 1)) : powl(1 + law.mean * (1 - s) / law.k, -law.k);
}

static long double slow_endless(hubtail_closed_law law, double m)
{
    long double ended = 0;
    for (int i = 0; i < 2000; i++)
        ended = slow_generating(law, ended);
    return law.mean > 1 ? 1 - powl(ended, m) : 0;
}

/* The chance that a cluster of n cases is seen with a size in the term's range. */
static long double slow_seen(hubtail_detection_kind kind, hubtail_size_term term, int n)
{
    if (n < term.from)
        return 0;
    if (kind != HUBTAIL_DETECTION_INDEPENDENT)
        return n > term.to ? 0 : kind == HUBTAIL_DETECTION_COMPLETE ? 1 : 1 - pow(1 - term.p, n);
    if (isinf(term.to) && n * term.p > term.from)
        return gsl_cdf_binomial_Q((unsigned)term.from - 1, term.p, (unsigned)n);
    long double sum = 0, j = term.from;
    long double mass = expl(gsl_sf_lnchoose((unsigned)n, (unsigned)j) + j * logl(term.p) +
                            (n - j) * log1pl(-term.p));
    for (; j <= term.to && j <= n && mass >= 1e-18L * sum; j++) {
        sum += mass;
        mass *= (n - j) / (j + 1) * term.p / (1 - term.p);
    }
    return sum;
}

static void compare(hubtail_detection_kind kind, double p, int m)
{
    static const double ranges[][2] = {
        {0, 0},         {1, 1},          {6, 6},          {63, 63},       {64, 64},
        {400, 400},     {0, 3},          {9, 48},         {0, 299},       {19, 299},
        {300, 303},     {280, 400},      {0, INFINITY},   {1, INFINITY},  {4, INFINITY},
        {49, INFINITY}, {120, INFINITY}, {300, INFINITY}, {700, INFINITY}};
    static long double masses[SIZES];
    hubtail_kept_masses *kept = calloc(3, sizeof *kept);
    assert_non_null(kept);
    const hubtail_sighting sighting = {.detection = kind, .kept = kept, .num_kept = 3};
    for (size_t i = 0; i < COUNT(LAWS); i++) {
        hubtail_size_term terms[COUNT(ranges)];
        double total = 0;
        for (int n = m; n < SIZES; n++)
            masses[n] = slow_mass(LAWS[i], n, m);
        for (size_t j = 0; j < COUNT(ranges); j++) {
            terms[j] = (hubtail_size_term){m + ranges[j][0], m + ranges[j][1], m, p, 1};
            long double sum = isinf(terms[j].to) ? slow_endless(LAWS[i], m) : 0;
            for (int n = m; n < SIZES && (n < 100 || masses[n] > 1e-18L * sum); n++)
                sum += masses[n] * slow_seen(kind, terms[j], n);
            assert_near(hubtail_sum_terms(&sighting, LAWS[i], &terms[j], 1), (double)logl(sum),
                        2e-8);
            total += (double)logl(sum);
        }
        assert_near(hubtail_sum_terms(&sighting, LAWS[i], terms, COUNT(terms)), total, 1e-7);
    }
    free(kept);
}

static void sizes_seen_in_full(void **state)
{
    (void)state;
    compare(HUBTAIL_DETECTION_COMPLETE, 0, 1);
    compare(HUBTAIL_DETECTION_COMPLETE, 0, 17);
}

static void sizes_seen_by_sentinels(void **state)
{
    (void)state;
    compare(HUBTAIL_DETECTION_SENTINEL, 0.3, 1);
    compare(HUBTAIL_DETECTION_SENTINEL, 0.002, 3);
}

static void sizes_seen_case_by_case(void **state)
{
    (void)state;
    compare(HUBTAIL_DETECTION_INDEPENDENT, 0.97, 1);
    compare(HUBTAIL_DETECTION_INDEPENDENT, 0.5, 1);
    compare(HUBTAIL_DETECTION_INDEPENDENT, 0.1, 1);
}

/* The plain sums cannot reach these laws, but the closed law's own quadrature can. */
static void tails_hold_at_the_ends_of_the_search(void **state)
{
    (void)state;
    const double means[] = {1e-30, 1e-6, 0.7, 0.9999, 1, 1.0001, 3, 1e15};
    const double ks[] = {1e-20, 1e-7, 0.01, 1, 1e20}, sizes[] = {3, 60, 200, 5009, 1e12};
    const double index_cases[] = {1, 2, 40, 3000};
    for (size_t i = 0; i < COUNT(means) * COUNT(ks); i++)
        for (size_t j = 0; j < COUNT(sizes) * COUNT(index_cases); j++) {
            hubtail_closed_law law = {means[i / COUNT(ks)], ks[i % COUNT(ks)]};
            hubtail_size_term term = {sizes[j % COUNT(sizes)], INFINITY,
                                      index_cases[j / COUNT(sizes)], 0, 1};
            double slow = hubtail_closed_log_at_least(law, term.from, term.index_cases);
            assert_near(hubtail_sum_terms(&(hubtail_sighting){0}, law, &term, 1), slow,
                        1e-8 * (1 + fabs(slow)));
        }
}

static void lengths_follow_the_generating_function(void **state)
{
    (void)state;
    const hubtail_sighting sighting = {.lengths = true};
    const double ranges[][2] = {{1, 1}, {2, 2}, {6, 6}, {2, 5}, {1, INFINITY}, {5, INFINITY}};
    for (size_t i = 0; i < COUNT(LAWS); i++)
        for (int m = 1; m <= 3; m += 2) {
            long double ended[7] = {0};
            for (size_t g = 1; g < COUNT(ended); g++)
                ended[g] = slow_generating(LAWS[i], ended[g - 1]);
            hubtail_size_term terms[COUNT(ranges)];
            double total = 0;
            for (size_t j = 0; j < COUNT(ranges); j++) {
                terms[j] = (hubtail_size_term){ranges[j][0], ranges[j][1], m, 0, 1 + (double)j};
                long double within = isinf(ranges[j][1]) ? 1 : ended[(int)ranges[j][1]];
                total += terms[j].count *
                         (double)logl(powl(within, m) - powl(ended[(int)ranges[j][0] - 1], m));
            }
            assert_close(hubtail_sum_terms(&sighting, LAWS[i], terms, COUNT(terms)), total, 1e-10);
            const hubtail_size_term never = {INFINITY, INFINITY, m, 0, 1};
            assert_near(exp(hubtail_sum_terms(&sighting, LAWS[i], &never, 1)),
                        (double)slow_endless(LAWS[i], m), 1e-12);
        }
    /* A geometric law has a closed form, far past where a difference of chances would cancel. */
    const hubtail_size_term last = {300, 300, 1, 0, 1};
    assert_close(hubtail_sum_terms(&sighting, (hubtail_closed_law){2, 1}, &last, 1), -302 * log(2),
                 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_seen_in_full),
        cmocka_unit_test(sizes_seen_by_sentinels),
        cmocka_unit_test(sizes_seen_case_by_case),
        cmocka_unit_test(tails_hold_at_the_ends_of_the_search),
        cmocka_unit_test(lengths_follow_the_generating_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
