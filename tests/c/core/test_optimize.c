/* The searches, on functions whose answers are known. */
#include "check.h"

#include <math.h>

#include "core/optimize/box_newton.h"
#include "core/optimize/profile_interval.h"
#include "core/optimize/root.h"

static double shifted_arctangent(double x, void *root, double *slope)
{
    double offset = x - *(double *)root;
    *slope = 1 / (1 + offset * offset);
    return atan(offset);
}

static double without_slope(double x, void *root, double *slope)
{
    (void)slope;
    return shifted_arctangent(x, root, &(double){0});
}

/* From above the root, the first secant is steep enough to look like convergence. */
static double cliff(double x, void *context, double *slope)
{
    (void)context, (void)slope;
    return x + 5 + exp(100 * x - 40);
}

static void the_solver_finds_distant_roots(void **state)
{
    (void)state;
    double roots[] = {-1e9, -3, 0.25, 40, 1e12};
    for (size_t i = 0; i < COUNT(roots); i++) {
        double *root = &roots[i];
        assert_close(hubtail_find_root(shifted_arctangent, root, -INFINITY, INFINITY, 1, 1e-13),
                     *root, 1e-12);
        assert_close(hubtail_find_root(without_slope, root, -INFINITY, INFINITY, 1, 1e-13), *root,
                     1e-11);
    }
    assert_close(hubtail_find_root(cliff, NULL, -INFINITY, INFINITY, 1, 1e-13), -5, 1e-12);
    assert_near(hubtail_find_root(shifted_arctangent, &roots[1], 0, 5, 1, 1e-13), 0, 1e-12);
}

/* Of a Poisson count, in the log of its mean, and less its peak at log(count). */
static double poisson_loglik(double log_mean, void *count)
{
    double n = *(double *)count, apart = log_mean - log(n);
    return n * (apart - expm1(apart));
}

static double plateau(double x, void *context)
{
    (void)context;
    return -exp(-x);
}

static void a_peak_on_a_line_is_found_whatever_its_width(void **state)
{
    (void)state;
    double counts[] = {0.01, 3, 1e4, 1e10};
    for (size_t i = 0; i < COUNT(counts); i++) {
        hubtail_curve curve = {poisson_loglik, &counts[i], 1e-9, 0.1};
        hubtail_point peak = hubtail_maximise_on_line(&curve, (hubtail_interval){-50, 50}, 7);
        assert_near(peak.x, log(counts[i]), 1e-5 / sqrt(counts[i]));
        assert_near(peak.height, 0, 1e-9);
    }
}

static void an_end_of_the_line_wins_unless_the_peak_is_inside(void **state)
{
    (void)state;
    hubtail_curve curve = {poisson_loglik, &(double){1}, 1e-9, 0.1};
    assert_near(hubtail_maximise_on_line(&curve, (hubtail_interval){2, 9}, 5).x, 2, 0);
    hubtail_point ends[] = {{-4, poisson_loglik(-4, curve.context)},
                            {0.01, poisson_loglik(0.01, curve.context)}};
    assert_near(hubtail_maximise_among(&curve, ends, COUNT(ends)).x, 0, 1e-5);
    curve.height = plateau;
    assert_near(hubtail_maximise_on_line(&curve, (hubtail_interval){0, 500}, 1).x, 500, 0);
}

static double valley(const double *x, void *context)
{
    (void)context;
    return -100 * pow(x[1] - x[0] * x[0], 2) - pow(1 - x[0], 2) - pow(x[2] - 3, 2) + x[3];
}

static void a_climb_follows_a_bent_ridge_and_stops_at_a_side(void **state)
{
    (void)state;
    hubtail_box box = {valley, NULL, {{-5, 5}, {-5, 5}, {0, 2}, {7, 7}}};
    hubtail_box_peak peak = {.x = {-1.2, 1}};
    hubtail_maximise_in_box(&box, 1e-12, &peak);
    assert_near(peak.x[0], 1, 1e-4);
    assert_near(peak.x[1], 1, 1e-4);
    assert_near(peak.x[2], 2, 0);
    assert_near(peak.height, 6, 1e-8);
}

/* It has fallen by f at e^(-sqrt f) and e^(sqrt f). */
static double skewed(double x, void *context)
{
    (void)context;
    return x > 0 ? 5 - log(x) * log(x) : -INFINITY;
}

static void an_interval_is_found_from_any_first_step(void **state)
{
    (void)state;
    double steps[] = {1e-6, 0.3, 1, 50};
    for (size_t i = 0; i < COUNT(steps); i++) {
        hubtail_interval found =
            hubtail_profile_interval(&(hubtail_curve){skewed, NULL, 0, steps[i]},
                                     (hubtail_point){1, 5}, 4, (hubtail_interval){0, INFINITY});
        assert_near(found.low, exp(-2), 1e-6 * (1 + steps[i]));
        assert_near(found.high, exp(2), 1e-6 * (1 + steps[i]));
    }
}

static void an_interval_ends_at_the_edge_if_the_curve_stays_high(void **state)
{
    (void)state;
    hubtail_curve curve = {plateau, NULL, 0, 1};
    hubtail_interval found = hubtail_profile_interval(&curve, (hubtail_point){40, 0},
                                                      HUBTAIL_FALL_95, (hubtail_interval){-9, 40});
    assert_near(found.low, -log(3.841458820694124 / 2), 1e-6);
    assert_near(found.high, 40, 0);
    assert_near(hubtail_profile_end(&curve, (hubtail_point){0, -1}, 0, -2, 30), 30, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_solver_finds_distant_roots),
        cmocka_unit_test(a_peak_on_a_line_is_found_whatever_its_width),
        cmocka_unit_test(an_end_of_the_line_wins_unless_the_peak_is_inside),
        cmocka_unit_test(a_climb_follows_a_bent_ridge_and_stops_at_a_side),
        cmocka_unit_test(an_interval_is_found_from_any_first_step),
        cmocka_unit_test(an_interval_ends_at_the_edge_if_the_curve_stays_high),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
