/* The masses Gamma(k) / Gamma(k + alpha) telescope, so their sum has a closed form. */
#include "analyses/fit/families/family.h"
#include "analyses/fit/families/fitting.h"
#include "core/math/special.h"

/* How much log(Gamma(k) / Gamma(k + a)) changes from k = x to x + t. Stirling's formula for the
 * four factors, gathered so that no large terms cancel. */
static double log_change(double x, double t, double a)
{
    double end = x + t, cross = a / x * (t / (end + a));
    double log_cross = cross > -0.5 ? log1p(cross) : log((x + a) / x * (end / (end + a)));
    double log_end = a > -end / 2 ? log1p(a / end) : log((end + a) / end);
    return (x - 0.5) * log_cross - t * log_end - a * log1p(t / (x + a)) +
           (hubtail_stirling_error(x + a) - hubtail_stirling_error(x)) -
           (hubtail_stirling_error(end + a) - hubtail_stirling_error(end));
}

/* The log of the masses' sum, relative to the first, for alpha = 1 + a. */
static double log_total(const hubtail_distribution *law, double a)
{
    if (isinf(law->xmax))
        return log(law->xmin + a) - log(a);
    double fall = -log_change(law->xmin + 1, law->xmax - law->xmin, a);
    return log1p(law->xmin * (-expm1(-fall) / a));
}

/* Below a finite xmax the closed form is 0 / 0 at a = 0, so a cubic bridges that point. */
static double bridged_log_total(const hubtail_distribution *law, double a)
{
    double step = 1e-3 / (1 + hubtail_log_ratio(law->xmax, law->xmin));
    if (fabs(a) >= step)
        return log_total(law, a);
    double u = a / step;
    double inner = (1 + u) * log_total(law, step) + (1 - u) * log_total(law, -step);
    double outer = (2 + u) * log_total(law, 2 * step) + (2 - u) * log_total(law, -2 * step);
    return inner * (4 - u * u) / 6 - outer * (1 - u * u) / 12;
}

/* For alpha < 0 the masses rise, so their sum is taken relative to the last. */
static double rising_log_total(const hubtail_distribution *law, double alpha)
{
    double span = law->xmax - law->xmin, log_first = -log_change(law->xmin, span, alpha);
    return log(exp(log_first) + (span - law->xmin * expm1(log_first)) / (1 - alpha));
}

static double least_alpha(const hubtail_distribution *law)
{
    return isinf(law->xmax) ? 1 : -law->xmin;
}

static bool prepare(hubtail_model *model)
{
    const hubtail_distribution *law = &model->law;
    double alpha = law->parameters[0];
    if (alpha <= least_alpha(law))
        return false;
    model->mode = alpha >= 0 ? law->xmin : law->xmax;
    if (alpha < 0)
        model->log_total = rising_log_total(law, alpha);
    else if (law->xmin < law->xmax)
        model->log_total = bridged_log_total(law, alpha - 1);
    return true;
}

static double log_density(const hubtail_model *model, double x)
{
    const hubtail_distribution *law = &model->law;
    double alpha = law->parameters[0];
    if (alpha < 0)
        return -log_change(x, law->xmax - x, alpha) - model->log_total;
    return log_change(law->xmin, x - law->xmin, alpha) - model->log_total;
}

static double open_tail(const hubtail_model *model, double x)
{
    const hubtail_distribution *law = &model->law;
    return exp(log_change(law->xmin, x - law->xmin, law->parameters[0] - 1));
}

/* The unknown is the log of alpha's distance from its bound, relative to a guess and in units that
 * make the likelihood's peak about 1 wide. */
typedef struct {
    const hubtail_condensed_tail *tail;
    double guess, room, unit;
} search;

/* Counts heaped against xmax fit best at the bound itself; 1e-12 of the room short of it will do.
 */
static double alpha_at(const search *at, double unknown)
{
    return at->guess + at->room * fmax(expm1(unknown * at->unit), 1e-12 - 1);
}

static double mean_loglik(double unknown, void *context)
{
    const search *at = context;
    hubtail_model model = {.law = at->tail->law};
    model.law.parameters[0] = alpha_at(at, unknown);
    if (!prepare(&model))
        return -INFINITY;
    return hubtail_model_mean_loglik(&model, at->tail);
}

static bool fit(const hubtail_condensed_tail *tail, double *parameters)
{
    double least = least_alpha(&tail->law), slope = hubtail_fit_limit_slope(tail);
    search at = {.tail = tail, .guess = fmax(1 + slope, fmin(least / 2, 1))};
    at.room = at.guess - least;
    at.unit = fmin(1, (fabs(slope) + 1 / (tail->to - tail->from)) / at.room);
    parameters[0] = alpha_at(&at, hubtail_find_peak(mean_loglik, &at));
    return true;
}

const hubtail_family_row hubtail_yule_row = {
    .name = "yule",
    .parameters = {"alpha"},
    .domain = "alpha above 1, or above -xmin if xmax is finite",
    .discrete_only = true,
    .prepare = prepare,
    .log_density = log_density,
    .open_tail = open_tail,
    .fit = fit,
};
