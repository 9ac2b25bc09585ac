/* The mass exp(-lam k) of a count is also that of the continuous law on [k, k + 1). */
#include "analyses/fit/families/family.h"
#include "analyses/fit/families/fitting.h"
#include "core/math/decay.h"

static bool prepare(hubtail_model *model)
{
    const hubtail_distribution *law = &model->law;
    double lam = law->parameters[0];
    if (lam <= 0 && isinf(law->xmax))
        return false;
    model->mode = model->origin = lam >= 0 ? law->xmin : law->xmax;
    model->log_total = hubtail_decay_log_total(fabs(lam), law->xmax - law->xmin + law->discrete) -
                       (law->discrete ? hubtail_decay_log_total(fabs(lam), 1) : 0);
    return true;
}

static double log_density(const hubtail_model *model, double x)
{
    return -model->law.parameters[0] * (x - model->origin) - model->log_total;
}

static double open_tail(const hubtail_model *model, double x)
{
    return exp(-model->law.parameters[0] * (x - model->origin));
}

static double fit_intervals(const hubtail_condensed_tail *tail)
{
    const hubtail_distribution *law = &tail->law;
    double *start = tail->scratch, *width = tail->scratch + tail->size;
    for (size_t i = 0; i < tail->size; i++) {
        start[i] = tail->x[i] - law->xmin;
        width[i] = tail->last[i] - tail->x[i] + law->discrete;
    }
    return hubtail_fit_decay(&(hubtail_grouped_data){tail->size, start, width, tail->weight,
                                                     law->xmax - law->xmin + law->discrete});
}

static bool fit(const hubtail_condensed_tail *tail, double *parameters)
{
    const hubtail_distribution *law = &tail->law;
    if (tail->last) {
        parameters[0] = fit_intervals(tail);
        return true;
    }
    double excess = 0;
    for (size_t i = 0; i < tail->size; i++)
        excess += tail->weight[i] * (tail->x[i] - law->xmin);
    if (isinf(law->xmax)) {
        parameters[0] = law->discrete ? log1p(1 / excess) : 1 / excess;
        return true;
    }
    /* In units of the mean excess, so that a lam too large to hold overflows only at the end. */
    double one = 1, width = law->discrete / excess;
    double span = (law->xmax - law->xmin + law->discrete) / excess;
    parameters[0] =
        hubtail_fit_decay(&(hubtail_grouped_data){1, &one, &width, &one, span}) / excess;
    return true;
}

const hubtail_family_row hubtail_exponential_row = {
    .name = "exponential",
    .parameters = {"lam"},
    .domain = "lam above 0 unless xmax is finite",
    .prepare = prepare,
    .log_density = log_density,
    .open_tail = open_tail,
    .fit = fit,
};
