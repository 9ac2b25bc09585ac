/* In y = log(x / origin), x^-alpha e^(-lam x) is an arc of curvature lam * origin. A density in y
 * has one more factor of x than a mass does. */
#include "core/special.h"
#include "tail/families/family.h"
#include "tail/families/fitting.h"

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

const hubtail_family_row hubtail_cutoff_row = {
    .name = "cutoff",
    .parameters = {"alpha", "lam"},
    .domain = "lam above 0, or a lam of 0 with alpha above 1 or a finite xmax",
    .nested = true,
    .prepare = prepare,
    .log_density = log_density,
    .fit = fit,
};
