/* The chance q that a tree is finite and has no sampled node solves q = (1 - rate) f(q), where f is
 * the law's generating function. Working in t = -log q keeps both q and 1 - q accurate. */
#include <float.h>
#include <math.h>

#include <gsl/gsl_sf_zeta.h>

#include "analyses/cascade/laws/law.h"
#include "core/math/special.h"
#include "core/optimize/root.h"

/* Each "excess" below is log(f(q) / q), in a form that does not cancel for small t. */

static double closed_excess(hubtail_closed_law law, double t)
{
    double survival = -expm1(-t), x = law.mean * survival / law.k;
    if (t > 1 || law.mean > 2)
        return t - (isinf(law.k) ? law.mean * survival : law.k * log1p(x));
    return (1 - law.mean) * survival - hubtail_log1p_less_x(-survival) -
           (isinf(law.k) ? 0 : law.k * hubtail_log1p_less_x(x));
}

static double weights_excess(const hubtail_law *law, double t)
{
    double sum = 0, total = 0;
    for (size_t k = 0; k < law->num_weights; k++) {
        sum += law->weights[k] > 0 ? law->weights[k] * expm1(-((double)k - 1) * t) : 0;
        total += law->weights[k];
    }
    return log1p(sum / total);
}

/* Near the critical exponent, 2.479, by the polylogarithm's expansion about q = 1. */
static double zipf_excess(const hubtail_law *law, double t)
{
    double s = law->parameters[0];
    if (s < 2.2 || t > 0.1)
        return t + hubtail_law_log_beyond(law, 0, t);
    double zeta = gsl_sf_zeta(s), sum = tgamma(1 - s) * pow(t, s - 1), power = 1;
    for (int j = 1; j <= 12; j++) {
        power *= -t / j;
        sum += power * (gsl_sf_zeta(s - j) - ldexp(zeta, j));
    }
    return log1p(sum * exp(2 * t) / zeta);
}

typedef struct {
    const hubtail_law *law; /* NULL for a closed one */
    hubtail_closed_law closed;
    double log_missed; /* log(1 - rate) */
} fixed_point;

/* The excess is convex and 0 at t = 0, so this rises. */
static double excess_over_t(double log_t, void *context, double *slope)
{
    (void)slope;
    const fixed_point *equation = context;
    const hubtail_law *law = equation->law;
    double t = exp(log_t);
    double excess = !law                              ? closed_excess(equation->closed, t)
                    : law->family == HUBTAIL_LAW_ZIPF ? zipf_excess(law, t)
                                                      : weights_excess(law, t);
    return (excess + equation->log_missed) / t;
}

/* Below e^LEAST_LOG_T, 1 - q is 0 for every purpose, and the excess over t is 1 - mean. */
static const double LEAST_LOG_T = -300;

static double solve(fixed_point *equation, double least)
{
    const double most = log(700); /* past which q underflows */
    if (!(excess_over_t(most, equation, NULL) > 0))
        return INFINITY;
    if (excess_over_t(least, equation, NULL) >= (equation->law ? -4 * DBL_EPSILON : 0))
        return 0;
    return exp(hubtail_find_root(excess_over_t, equation, least, most, 0, 1e-14));
}

double hubtail_closed_survival(hubtail_closed_law law)
{
    return -expm1(-solve(&(fixed_point){.closed = law}, LEAST_LOG_T));
}

double hubtail_law_escape(const hubtail_law *law, double rate)
{
    /* A zipf law is never sampled. It is subcritical above 2.5, and t is over 0.01 below 2.2. */
    bool zipf = law->family == HUBTAIL_LAW_ZIPF;
    if (zipf && law->parameters[0] > 2.5)
        return 0;
    fixed_point equation = {.law = law, .log_missed = log1p(-rate)};
    if (hubtail_law_is_closed(law, &equation.closed))
        equation.law = NULL;
    double t = solve(&equation, zipf && law->parameters[0] < 2.2 ? log(0.01) : LEAST_LOG_T);
    if (isfinite(t))
        return t;
    /* Where q underflows, f(q) is P(0) + P(1) q. */
    double log_mass[2];
    hubtail_law_log_masses(law, 2, log_mass);
    double log_leaf = equation.log_missed + log_mass[0];
    return isinf(log_leaf) ? INFINITY : log(-expm1(equation.log_missed + log_mass[1])) - log_leaf;
}
