#include "analyses/fit/classic/power_model.h"
#include "analyses/fit/families/family.h"
#include "core/math/special.h"

static bool prepare(hubtail_model *model)
{
    const hubtail_distribution *law = &model->law;
    double exponent = law->parameters[0];
    if (exponent <= 1 && isinf(law->xmax))
        return false;
    model->mode = exponent >= 0 ? law->xmin : law->xmax;
    model->log_total =
        hubtail_power_model_make(law->discrete, exponent, law->xmin, law->xmax).moments.log_total;
    return true;
}

static double log_density(const hubtail_model *model, double x)
{
    return -model->law.parameters[0] * hubtail_log_ratio(x, model->law.xmin) - model->log_total;
}

static double open_tail(const hubtail_model *model, double x)
{
    const hubtail_distribution *law = &model->law;
    return law->discrete ? NAN : exp((1 - law->parameters[0]) * hubtail_log_ratio(x, law->xmin));
}

const hubtail_family_row hubtail_power_law_row = {
    .name = "power_law",
    .parameters = {"exponent"},
    .domain = "an exponent above 1 unless xmax is finite",
    .prepare = prepare,
    .log_density = log_density,
    .open_tail = open_tail,
};
