/* Masses are relative to the largest in the support, since they underflow far from the mean. */
#include "analyses/fit/families/family.h"
#include "analyses/fit/families/fitting.h"
#include "core/math/special.h"

enum { MAX_TERMS = 256 };

static double log_relative_mass(const hubtail_model *model, double k)
{
    double origin = model->origin;
    return hubtail_log_poisson(k, origin) - hubtail_log_poisson(origin, origin) +
           (k - origin) * hubtail_log_ratio(model->law.parameters[0], origin);
}

/* The relative mass of all the counts past k, in the direction +1 or -1 in which they fall. Both
 * are incomplete gamma integrals, of exp((k + 1) y - mu e^y) and exp(k y - mu e^y). */
static double mass_past(const hubtail_model *model, double k, int direction)
{
    double mu = model->law.parameters[0], mass = isinf(k) ? 0 : exp(log_relative_mass(model, k));
    if (!(mass > 0))
        return 0;
    hubtail_arc arc = {true, mu - k - (direction > 0), mu, log(mu)};
    if (direction > 0)
        return mass * mu * exp(hubtail_arc_integral(&arc, -INFINITY, 0).log_total);
    return mass * k * exp(hubtail_arc_integral(&arc, 0, INFINITY).log_total);
}

/* The relative mass from next to the origin as far as `end`. A short stretch is added term by term,
 * since the difference of two tails would cancel. */
static double mass_towards(const hubtail_model *model, double end, int direction)
{
    double mu = model->law.parameters[0], origin = model->origin, term = 1, sum = 0;
    for (int i = 1; i <= MAX_TERMS; i++) {
        if (i > fabs(end - origin) || term <= 1e-18 * sum)
            return sum;
        term *= direction > 0 ? mu / (origin + i) : (origin - i + 1) / mu;
        sum += term;
    }
    return mass_past(model, origin, direction) - mass_past(model, end, direction);
}

static bool prepare(hubtail_model *model)
{
    const hubtail_distribution *law = &model->law;
    if (law->parameters[0] <= 0)
        return false;
    model->mode = model->origin = hubtail_nearest_in_support(law, floor(law->parameters[0]));
    model->log_total =
        log1p(mass_towards(model, law->xmin, -1) + mass_towards(model, law->xmax, +1));
    return true;
}

static double log_density(const hubtail_model *model, double x)
{
    return log_relative_mass(model, x) - model->log_total;
}

/* The unknown is log(mu / guess) in units of 1 / sd, the rough standard deviation of a count. */
typedef struct {
    const hubtail_condensed_tail *tail;
    double shift; /* the mean count, less the tail's origin */
    double guess, sd;
} search;

/* For single counts, up to a constant: any count's log mass, carried to the mean by the factor
 * mu^k. */
static double mean_loglik(double unknown, void *context)
{
    const search *at = context;
    hubtail_model model = {.law = at->tail->law};
    double mu = model.law.parameters[0] = at->guess * exp(unknown / at->sd);
    prepare(&model);
    if (at->tail->last)
        return hubtail_model_mean_loglik(&model, at->tail);
    double count = round(at->tail->origin + at->shift);
    return log_density(&model, count) +
           (at->shift - (count - at->tail->origin)) * hubtail_log_ratio(mu, at->guess);
}

static bool fit(const hubtail_condensed_tail *tail, double *parameters)
{
    search at = {.tail = tail};
    for (size_t i = 0; i < tail->size; i++)
        at.shift += tail->weight[i] * (tail->x[i] - tail->origin);
    double mean = tail->origin + at.shift;
    double above = tail->origin - tail->law.xmin + at.shift;
    double below = tail->law.xmax - tail->origin - at.shift;
    if (!tail->last && fmin(above, below) > 10 * sqrt(mean) + 40) { /* the ends cut nothing off */
        parameters[0] = mean;
        return true;
    }
    /* Against an end, the law is nearly geometric. */
    at.guess = mean / (1 + 1 / above) * (1 + 1 / below);
    at.sd = fmin(sqrt(mean), 1 + fmin(above, below));
    parameters[0] = at.guess * exp(hubtail_find_peak(mean_loglik, &at) / at.sd);
    return true;
}

const hubtail_family_row hubtail_poisson_row = {
    .name = "poisson",
    .parameters = {"mu"},
    .domain = "mu above 0",
    .discrete_only = true,
    .prepare = prepare,
    .log_density = log_density,
    .fit = fit,
};
