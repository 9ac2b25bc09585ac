/* Trees that are still growing, against slow and obvious twins. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_randist.h>
#include <stdlib.h>

#include "analyses/cascade/ongoing/depth_test.h"
#include "analyses/cascade/ongoing/outbreak.h"
#include "check.h"
#include "core/random/variates.h"

/* A law by GSL's own parameters. */
typedef struct {
    hubtail_delay_law law;
    double a, b;
} slow_law;

static double slow_cdf(double x, void *context)
{
    const slow_law *law = context;
    return law->law == HUBTAIL_DELAY_NORMAL      ? gsl_cdf_gaussian_P(x - law->a, law->b)
           : x <= 0                              ? 0
           : law->law == HUBTAIL_DELAY_GAMMA     ? gsl_cdf_gamma_P(x, law->a, law->b)
           : law->law == HUBTAIL_DELAY_LOGNORMAL ? gsl_cdf_lognormal_P(x, law->a, law->b)
                                                 : gsl_cdf_weibull_P(x, law->a, law->b);
}

static hubtail_serial_interval moments(slow_law law)
{
    double a = law.a, b = law.b, mean = a, square = a * a + b * b;
    if (law.law == HUBTAIL_DELAY_GAMMA)
        mean = a * b, square = a * (a + 1) * b * b;
    else if (law.law == HUBTAIL_DELAY_LOGNORMAL)
        mean = exp(a + b * b / 2), square = exp(2 * a + 2 * b * b);
    else if (law.law == HUBTAIL_DELAY_WEIBULL)
        mean = a * tgamma(1 + 1 / b), square = a * a * tgamma(1 + 2 / b);
    return (hubtail_serial_interval){law.law, mean, sqrt(square - mean * mean)};
}

/* The chance that two whole ticks differ by at most d. */
static double slow_by(slow_law law, double d)
{
    gsl_integration_cquad_workspace *room = gsl_integration_cquad_workspace_alloc(200);
    double integral;
    gsl_integration_cquad(&(gsl_function){slow_cdf, &law}, d, d + 1, 1e-15, 1e-13, room, &integral,
                          NULL, NULL);
    gsl_integration_cquad_workspace_free(room);
    return integral;
}

static double slow_mass(slow_law law, double d)
{
    return slow_by(law, d) - slow_by(law, d - 1);
}

static void tables_match_integrals_of_the_distribution(void **state)
{
    (void)state;
    const slow_law laws[] = {{HUBTAIL_DELAY_GAMMA, 4, 1.25},      {HUBTAIL_DELAY_GAMMA, 0.3, 900},
                             {HUBTAIL_DELAY_LOGNORMAL, 1.5, 0.5}, {HUBTAIL_DELAY_LOGNORMAL, 6, 2},
                             {HUBTAIL_DELAY_WEIBULL, 6, 2.5},     {HUBTAIL_DELAY_WEIBULL, 500, 0.5},
                             {HUBTAIL_DELAY_NORMAL, 4, 5},        {HUBTAIL_DELAY_NORMAL, 400, 300}};
    const double delays[] = {0, 1, 2, 7, 13, 63, 64, 65, 70, 333, 1000, 54321};
    static hubtail_delay_mesh mesh;
    hubtail_delay_mesh_init(&mesh, hubtail_knots_for(1e5));
    for (size_t i = 0; i < COUNT(laws); i++) {
        hubtail_delay_table table;
        hubtail_delay_tabulate(&mesh, moments(laws[i]), &table);
        assert_near(table.negative, slow_by(laws[i], -1), 1e-8);
        for (size_t j = 0; j < COUNT(delays); j++) {
            double d = delays[j], mass = slow_mass(laws[i], d), early = slow_mass(laws[i], -d);
            assert_close(hubtail_knots_read(table.by, d), slow_by(laws[i], d), 2e-5);
            /* A far mass is the density, which is off by a twelfth of its second derivative. */
            double slope = d > HUBTAIL_NEAR ? log(slow_mass(laws[i], d + 1) / mass) : 0;
            if (mass > 1e-9)
                assert_near(hubtail_knots_read(table.log_mass, d), log(mass),
                            1e-4 + slope * slope / 10);
            if (early > 1e-9 && d > 0)
                assert_near(hubtail_knots_read(table.log_early, d), log(early), 1e-4);
        }
    }
}

enum { MOST = 3000, DAYS = 24 };

typedef struct {
    uint32_t parents[MOST], roots[MOST];
    double times[MOST];
    hubtail_onsets onsets;
} epidemic;

/* In whole ticks, of which a day has so many. Parents come before their children. */
static void grow(epidemic *made, uint32_t imports, double ticks, uint64_t seed)
{
    hubtail_rng rng;
    hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_TEST, 0);
    size_t size = 0;
    for (; size < imports; size++) {
        made->parents[size] = HUBTAIL_NO_PARENT;
        made->roots[size] = size;
        made->times[size] = DAYS * hubtail_rng_uniform(&rng) / 2;
    }
    for (size_t i = 0; i < size; i++)
        for (int n = (int)hubtail_closed_draw((hubtail_closed_law){1.4, 0.7}, &rng); n > 0; n--) {
            assert_true(size < MOST);
            made->parents[size] = i;
            made->roots[size] = made->roots[i];
            made->times[size] = made->times[i] + 1.25 * hubtail_rng_gamma(&rng, 4);
            size += made->times[size] < DAYS;
        }
    for (size_t i = 0; i < size; i++)
        made->times[i] = floor(made->times[i] * ticks);
    made->onsets = (hubtail_onsets){
        .size = size, .parents = made->parents, .times = made->times, .end = DAYS * ticks - 1};
}

static double size_by(const epidemic *made, uint32_t root, double end)
{
    double size = 0;
    for (size_t i = 0; i < made->onsets.size; i++)
        size += made->roots[i] == root && made->times[i] <= end;
    return size;
}

/* When a tree reached this size, or else the end. */
static double time_of_size(const epidemic *made, uint32_t root, double size)
{
    double first = made->onsets.end;
    for (size_t i = 0; i < made->onsets.size; i++)
        if (made->roots[i] == root && made->times[i] < first &&
            size_by(made, root, made->times[i]) >= size)
            first = made->times[i];
    return first;
}

static double slow_tree(const epidemic *made, uint32_t root, double end, bool selected,
                        hubtail_closed_law law, slow_law delays)
{
    double sum = 0;
    for (size_t i = 0; i < made->onsets.size; i++) {
        if (made->roots[i] != root || made->times[i] > end)
            continue;
        double reached = slow_by(delays, end - made->times[i]);
        unsigned children = 0;
        for (size_t j = i; j < made->onsets.size; j++)
            if (made->parents[j] == i && made->times[j] <= end) {
                children++;
                sum += log(slow_mass(delays, made->times[j] - made->times[i]) / reached);
            }
        double p = law.k / (law.k + law.mean * reached);
        if (selected && i == root && !children)
            return 0;
        sum += log(gsl_ran_negative_binomial_pdf(children, p, law.k)) -
               (selected && i == root ? log(1 - pow(p, law.k)) : 0);
    }
    return sum;
}

static double slow_loglik(const epidemic *made, hubtail_watch watch, hubtail_closed_law law,
                          slow_law delays)
{
    double sum = 0;
    for (uint32_t root = 0; made->parents[root] == HUBTAIL_NO_PARENT; root++) {
        double until = time_of_size(made, root, watch.censor_at ? (double)watch.censor_at : MOST);
        sum += slow_tree(made, root, until, watch.min_size == 2, law, delays);
        if (watch.min_size > 2)
            sum -= slow_tree(made, root, time_of_size(made, root, (double)watch.min_size), false,
                             law, delays);
    }
    return sum;
}

static void the_tally_gives_the_sum_over_the_cases(void **state)
{
    (void)state;
    const hubtail_watch watches[] = {{.min_size = 1},
                                     {.min_size = 2},
                                     {.min_size = 6},
                                     {.min_size = 1, .censor_at = 9},
                                     {.min_size = 4, .censor_at = 15}};
    static epidemic made;
    static hubtail_timed_tally tally;
    static hubtail_timed_likelihood likelihood;
    for (size_t i = 0; i < 2 * COUNT(watches); i++) {
        double ticks = i % 2 ? 96 : 1; /* the second are past the near knots */
        const slow_law delays = {HUBTAIL_DELAY_GAMMA, 3, 1.5 * ticks};
        const hubtail_closed_law law = {1.2, 0.6};
        grow(&made, 20, ticks, i);
        hubtail_cases cases = {0};
        assert_ok(hubtail_cases_from_onsets(&made.onsets, &cases, NULL));
        assert_ok(hubtail_cases_find_roots(&cases, 0, NULL));
        assert_ok(hubtail_timed_tally_add(&cases, watches[i / 2], 1, &tally, NULL));
        likelihood = (hubtail_timed_likelihood){.groups = {&tally.roots, &tally.others},
                                                .links = &tally.links,
                                                .truncated = true,
                                                .law = delays.law};
        hubtail_timed_prepare(&likelihood, 0);
        double point[HUBTAIL_BOX_SIDES] = {log(law.mean), hubtail_timed_place_of_k(law.k), 0, 0,
                                           -1000};
        hubtail_timed_place_law(&likelihood, moments(delays), point);
        assert_close(hubtail_timed_height(point, &likelihood),
                     slow_loglik(&made, watches[i / 2], law, delays), i % 2 ? 1e-6 : 1e-8);
        hubtail_timed_tally_clear(&tally);
        hubtail_cases_clear(&cases);
    }
}

/* Case 1 has a dated parent and a dated child, and case 3 only the parent. */
static void unknown_onsets_follow_their_law_given_the_rest(void **state)
{
    (void)state;
    enum { END = 14, ROUNDS = 3000 };
    uint32_t parents[] = {HUBTAIL_NO_PARENT, 0, 1, 2};
    double times[] = {0, NAN, 9, NAN}, seen[2][END + 1] = {{0}}, exact[2][END + 1];
    const slow_law delays = {HUBTAIL_DELAY_GAMMA, 4, 1.25};
    const hubtail_cascade_fit_options options = {
        .serial_interval = moments(delays), .fixed_R = 3, .fixed_k = 2, .traced = true};
    hubtail_cascades *cascades;
    hubtail_outbreak *outbreak;
    hubtail_follow_up followed;
    assert_ok(hubtail_cascades_from_onsets(
        &(hubtail_onsets){.size = 4, .parents = parents, .times = times, .end = END}, NULL,
        &cascades, NULL));
    assert_ok(hubtail_outbreak_follow(cascades, &options, &outbreak, &followed, NULL));
    for (int round = 0; round < ROUNDS; round++) {
        assert_ok(
            hubtail_unknown_onsets_tally(&outbreak->unknown, &outbreak->fit, &outbreak->fit, NULL));
        for (size_t i = 0; i < 2; i++) {
            assert_in_range(END + outbreak->cases.ticks[2 * i + 1], 0, END);
            seen[i][END + outbreak->cases.ticks[2 * i + 1]]++;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        double total = 0;
        for (int day = 0; day <= END; day++) {
            double stays = 1 / (1 + 3 * slow_by(delays, END - day) / 2);
            total += exact[i][day] =
                i ? slow_mass(delays, day - 9) * pow(stays, 2)
                  : slow_mass(delays, day) * slow_mass(delays, 9 - day) * pow(stays, 3);
        }
        for (int day = 0; day <= END; day++)
            exact[i][day] /= total;
        assert_true(chi_square_p(seen[i], exact[i], END + 1) > 1e-4);
    }
    hubtail_outbreak_free(outbreak);
    hubtail_cascades_free(cascades);
}

enum { CASES = 9 };

/* The sum of the depths if these numbers are a forest in breadth-first order, or else -1. */
static int depths_of(const uint32_t *counts, size_t trees, uint32_t *parents)
{
    int depths[CASES] = {0}, sum = 0;
    size_t size = trees;
    for (size_t i = 0; i < CASES; i++) {
        if (i >= size)
            return -1;
        parents[i] = i < trees ? HUBTAIL_NO_PARENT : parents[i];
        for (size_t j = 0; j < counts[i]; j++, size++) {
            parents[size] = i;
            sum += depths[size] = depths[i] + 1;
        }
    }
    return sum;
}

static void try_orders(uint32_t *counts, size_t placed, size_t trees, bool lone, double *by_depths)
{
    uint32_t parents[CASES];
    int depths = placed == CASES ? depths_of(counts, trees, parents) : -1;
    if (depths >= 0)
        by_depths[depths]++;
    for (size_t i = placed; i < CASES; i++) {
        uint32_t first = counts[placed], next = counts[i];
        counts[placed] = next, counts[i] = first;
        if (lone || placed >= trees || next > 0)
            try_orders(counts, placed + 1, trees, lone, by_depths);
        counts[placed] = first, counts[i] = next;
    }
}

/* Each test draws until 20 forests are as shallow as the data, so its p tells its draws. */
static void shuffled_forests_are_as_deep_as_all_orders_are(void **state)
{
    (void)state;
    enum { SEEDS = 400, DEEPEST = CASES * CASES };
    const struct {
        uint32_t counts[CASES];
        size_t trees;
        uint64_t min_size;
    } forests[] = {{{1, 0, 3, 1, 0, 0, 1, 0, 0}, 3, 1},
                   {{1, 3, 0, 2, 0, 0, 1, 0, 0}, 2, 2},
                   {{2, 3, 1, 0, 1, 0, 0, 1, 0}, 1, 5}};
    for (size_t i = 0; i < COUNT(forests); i++) {
        uint32_t counts[CASES], parents[CASES];
        double by_depths[DEEPEST] = {0}, total = 0, mean = 0, as_shallow = 0;
        for (size_t j = 0; j < CASES; j++)
            counts[j] = forests[i].counts[j];
        int observed = depths_of(counts, forests[i].trees, parents);
        try_orders(counts, 0, forests[i].trees, forests[i].min_size == 1, by_depths);
        for (int depths = 0; depths < DEEPEST; depths++) {
            total += by_depths[depths];
            mean += by_depths[depths] * depths / CASES;
            as_shallow += depths <= observed ? by_depths[depths] : 0;
        }
        hubtail_forest *forest;
        assert_ok(hubtail_forest_new(parents, CASES, 0, NULL, &forest, NULL));
        double draws = 0, depths = 0;
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            hubtail_depth_test test;
            assert_ok(hubtail_test_depth(forest, forests[i].min_size, 0, seed, &test, NULL));
            assert_close(test.mean_depth, (double)observed / CASES, 1e-12);
            draws += 20 / test.p;
            depths += 20 / test.p * test.expected;
        }
        assert_close(20 * SEEDS / draws, as_shallow / total, 0.035);
        assert_close(depths / draws, mean / total, 0.007);
        hubtail_forest_free(forest);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_match_integrals_of_the_distribution),
        cmocka_unit_test(the_tally_gives_the_sum_over_the_cases),
        cmocka_unit_test(unknown_onsets_follow_their_law_given_the_rest),
        cmocka_unit_test(shuffled_forests_are_as_deep_as_all_orders_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
