/* In y = log(x / origin), x^-alpha e^(-lam x) is an arc of curvature lam * origin. A density in y
 * has one more factor of x than a mass does. */
#include "analyses/fit/families/family.h"
#include "analyses/fit/families/fitting.h"
#include "core/math/special.h"

static bool prepare(hubtail_model *model)
{
    const hubtail_distribution *law = &model->law;
    double alpha = law->parameters[0], lam = law->parameters[1], power = alpha - !law->discrete;
    if (lam <= 0)
        return lam == 0 && hubtail_power_law_row.prepare(model);
    double origin = model->origin = hubtail_nearest_in_support(law, -power / lam);
    model->mode = -alpha / lam;
    model->arc = (hubtail_arc){true, fma(lam, origin, power), lam * origin, log(lam) + log(origin)};
    hubtail_arc_moments moments =
        law->discrete ? hubtail_arc_sum(&model->arc, origin, law->xmin, law->xmax)
                      : hubtail_arc_integral(&model->arc, hubtail_log_ratio(law->xmin, origin),
                                             hubtail_log_ratio(law->xmax, origin));
    model->log_total = moments.log_total;
    return true;
}

static double log_density(const hubtail_model *model, double x)
{
    if (model->law.parameters[1] == 0)
        return hubtail_power_law_row.log_density(model, x);
    double height = hubtail_arc_height(&model->arc, hubtail_log_ratio(x, model->origin));
    if (isnan(height)) /* the slope's term and the bend have both overflowed; the bend is larger */
        return -INFINITY;
    return height - (model->law.discrete ? 0 : log(x)) - model->log_total;
}

static bool fit(const hubtail_condensed_tail *tail, double *parameters)
{
    hubtail_arc arc;
    if (!hubtail_fit_arc(tail, true, &arc))
        return false;
    double lam = isnormal(arc.curvature) ? arc.curvature / tail->origin
                                         : exp(arc.log_curvature - log(tail->origin));
    parameters[0] = fma(-lam, tail->origin, arc.slope) + !tail->law.discrete;
    parameters[1] = lam;
    return lam > 0;
}

static double sinc(double x)
{
    return sin(x) / x;
}

/* The chance of so large a gain if the sum of the values is stable with this index, below 1. It is
 * Kanter's integral for the stable law, whose integrand is smooth and even. */
static double stable_p(double index, double gain)
{
    enum { POINTS = 64 };
    double sum = 0;
    for (int i = 0; i < POINTS; i++) {
        double angle = (i + 0.5) * M_PI / POINTS;
        double rise = pow(pow(sinc(index * angle), index) / sinc(angle), 1 / (1 - index));
        sum += exp(-gain * rise * sinc((1 - index) * angle));
    }
    return sum / POINTS;
}

/* Given the sum of the logs, a cutoff shows only in the sum of the values. That sum is normal if
 * the variance is finite, and otherwise stable with index exponent - 1. Chi-squared is the gain's
 * exact law at index 1/2, errs on the safe side above it, and is too eager below. For a stable sum
 * the index equals the information over the gain, and taking that ratio from the data also allows
 * for xmax, bins and small samples: it is the double saddlepoint approximation on a stable base. */
static double nested_p(const hubtail_condensed_tail *tail, const double *parameters, double gain,
                       double n)
{
    double alpha = parameters[0], lam = parameters[1], origin = tail->origin;
    hubtail_arc best = {true, fma(lam, origin, alpha - !tail->law.discrete), lam * origin,
                        log(lam) + log(origin)};
    double index = n * hubtail_cutoff_information(tail, &best) / gain;
    if (!(index > 0 && index < 0.5))
        return erfc(sqrt(gain));
    return stable_p(index, gain * (n - 1) / n); /* the exponent uses up one value */
}

const hubtail_family_row hubtail_cutoff_row = {
    .name = "cutoff",
    .parameters = {"alpha", "lam"},
    .domain = "lam above 0, or a lam of 0 with alpha above 1 or a finite xmax",
    .prepare = prepare,
    .log_density = log_density,
    .fit = fit,
    .nested_p = nested_p,
};
