/* In y = log(x / origin) the density is an arc of curvature 1 / sigma^2. */
#include "analyses/fit/families/family.h"
#include "analyses/fit/families/fitting.h"
#include "core/math/special.h"

/* Of the whole law; NaN where it nears underflow. */
static double twice_upper_tail(const hubtail_model *model, double x)
{
    double sigma = model->law.parameters[1];
    double z = model->arc.slope * sigma + hubtail_log_ratio(x, model->origin) / sigma;
    return z < 30 ? erfc(z * M_SQRT1_2) : NAN;
}

static bool prepare(hubtail_model *model)
{
    const hubtail_distribution *law = &model->law;
    double mu = law->parameters[0], sigma = law->parameters[1];
    if (sigma <= 0)
        return false;
    double low = hubtail_bin_start(law, law->xmin), high = hubtail_bins_end(law);
    double curvature = 1 / (sigma * sigma);
    model->mode = exp(mu - sigma * sigma);
    model->origin = fmin(fmax(exp(mu), low), fmin(high, DBL_MAX));
    model->arc =
        (hubtail_arc){false, (log(model->origin) - mu) * curvature, curvature, log(curvature)};
    model->log_total = hubtail_arc_integral(&model->arc, hubtail_log_ratio(low, model->origin),
                                            hubtail_log_ratio(high, model->origin))
                           .log_total;
    model->kept = twice_upper_tail(model, low);
    return true;
}

static double log_density(const hubtail_model *model, double x)
{
    double start = hubtail_bin_start(&model->law, x), y = hubtail_log_ratio(start, model->origin);
    if (model->law.discrete)
        return hubtail_arc_bin(&model->arc, y, log1p(1 / start)).log_total - model->log_total;
    return hubtail_arc_height(&model->arc, y) - log(x) - model->log_total;
}

static double open_tail(const hubtail_model *model, double x)
{
    return twice_upper_tail(model, hubtail_bin_start(&model->law, x)) / model->kept;
}

static bool fit(const hubtail_condensed_tail *tail, double *parameters)
{
    hubtail_arc arc;
    if (!hubtail_fit_arc(tail, false, &arc))
        return false;
    parameters[0] = log(tail->origin) - arc.slope / arc.curvature;
    parameters[1] = 1 / sqrt(arc.curvature);
    return true;
}

const hubtail_family_row hubtail_lognormal_row = {
    .name = "lognormal",
    .parameters = {"mu", "sigma"},
    .domain = "sigma above 0",
    .binned = true,
    .prepare = prepare,
    .log_density = log_density,
    .open_tail = open_tail,
    .fit = fit,
};
