/* Alpha from the degrees: its likelihood, and whether its errors are honest. */
#include <math.h>

#include <gsl/gsl_statistics_double.h>

#include <hubtail/degree_law.h>
#include <hubtail/growth_fit.h>

#include "check.h"
#include "slow_growth.h"

static hubtail_growth_fit fit_of(const hubtail_histogram *degrees, uint64_t seed, unsigned threads)
{
    hubtail_growth_fit fit = {0};
    assert_ok(
        hubtail_fit_growth(degrees, NULL, seed, &(hubtail_run){.threads = threads}, &fit, NULL));
    return fit;
}

static double loglik_at(hubtail_grow_options model, double alpha, const hubtail_histogram *degrees,
                        double *ks)
{
    hubtail_degree_law *law = NULL;
    model.alpha = alpha;
    assert_ok(hubtail_degree_law_new(&model, &law, NULL));
    double loglik = 0, gap = 0;
    *ks = 0;
    for (size_t k = 0, i = 0; i < degrees->size; k++) {
        double p = hubtail_degree_law_probability(law, k);
        double count = degrees->values[i] == (double)k ? (double)degrees->counts[i++] : 0;
        loglik += count ? count * log(p) : 0;
        gap += count / (double)degrees->total - p;
        *ks = fmax(*ks, fabs(gap));
    }
    hubtail_degree_law_free(law);
    return loglik;
}

static void the_plain_alpha_maximises_the_likelihood(void **state)
{
    (void)state;
    for (int directed = 0; directed <= 1; directed++) {
        hubtail_grow_options model = growth_of(3000, 3);
        model.alpha = 0.6;
        model.directed = directed;
        hubtail_histogram *degrees = NULL;
        assert_ok(hubtail_grow_degrees(&model, NULL, &degrees, NULL));
        hubtail_growth_fit fit = fit_of(degrees, 0, 1), threaded = fit_of(degrees, 0, 3);
        assert_int_equal(fit.edges_per_node, 3);
        assert_int_equal(fit.directed, directed);
        assert_close(fit.model_mean, fit.mean, 1e-14);
        assert_near(threaded.interval.low, fit.interval.low, 0);
        double ks;
        assert_close(loglik_at(model, fit.plain_alpha, degrees, &ks), fit.loglik, 1e-12);
        assert_close(fit.ks, ks, 1e-9);
        assert_true(loglik_at(model, fit.plain_alpha - 1e-5, degrees, &ks) < fit.loglik);
        assert_true(loglik_at(model, fit.plain_alpha + 1e-5, degrees, &ks) < fit.loglik);
        hubtail_histogram_free(degrees);
    }
}

enum { NETWORKS = 100 };

/* Returns how many intervals held the true alpha. */
static int check_errors(uint64_t m, double alpha, bool directed)
{
    hubtail_grow_options model = growth_of(400, m);
    model.alpha = alpha;
    model.directed = directed;
    double estimates[NETWORKS], se = 0;
    int covered = 0, rejected = 0;
    for (; model.seed < NETWORKS; model.seed++) {
        hubtail_histogram *degrees = NULL;
        assert_ok(hubtail_grow_degrees(&model, NULL, &degrees, NULL));
        hubtail_growth_fit fit = fit_of(degrees, model.seed, 1);
        hubtail_histogram_free(degrees);
        assert_true(fit.interval.low <= fit.alpha && fit.alpha <= fit.interval.high);
        estimates[model.seed] = fit.alpha;
        se += fit.se / NETWORKS;
        covered += fit.interval.low <= alpha && alpha <= fit.interval.high;
        rejected += fit.verdict != HUBTAIL_GROWTH_CONSISTENT;
    }
    assert_in_range(covered, 88, NETWORKS);
    assert_in_range(rejected, 0, 5);
    assert_near(gsl_stats_mean(estimates, 1, NETWORKS), alpha, se);
    if (alpha > 0 && alpha < 1)
        assert_close(se, gsl_stats_sd(estimates, 1, NETWORKS), 0.25);
    return covered;
}

static void intervals_cover(void **state)
{
    (void)state;
    int inside =
        check_errors(1, 0.8, false) + check_errors(3, 0.5, false) + check_errors(2, 0.7, true);
    assert_in_range(inside, 275, 294);
    check_errors(1, 0, false);
    check_errors(1, 1, false);
}

/* Price's hubs saturate, as none can gain more than an edge a step. That biases the plain estimate
 * by many standard errors, and still does far past the size that is simulated. */
static void dense_citation_networks_are_corrected_at_any_size(void **state)
{
    (void)state;
    for (uint64_t nodes = 1000; nodes <= 1000000; nodes *= 1000) {
        hubtail_grow_options model = growth_of(nodes, 20);
        model.alpha = 0.95;
        model.directed = true;
        hubtail_histogram *degrees = NULL;
        assert_ok(hubtail_grow_degrees(&model, NULL, &degrees, NULL));
        hubtail_growth_fit fit = fit_of(degrees, 0, 1);
        hubtail_histogram_free(degrees);
        assert_int_equal(fit.verdict, HUBTAIL_GROWTH_CONSISTENT);
        assert_true(fit.plain_alpha < fit.interval.low || nodes > 1000);
        assert_true(fit.interval.low < 0.95 && 0.95 < fit.interval.high);
        assert_near(fit.alpha, 0.95, (0.95 - fit.plain_alpha) / 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plain_alpha_maximises_the_likelihood),
        cmocka_unit_test(intervals_cover),
        cmocka_unit_test(dense_citation_networks_are_corrected_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
