#include <hubtail/distribution.h>

#include "analyses/fit/families/family.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/simd.h"

enum { MAX_KNOWN = 1024, POINTS_BETWEEN_REPORTS = 1024 };

static const hubtail_family_row *const ROWS[HUBTAIL_NUM_FAMILIES] = {
    [HUBTAIL_POWER_LAW] = &hubtail_power_law_row, [HUBTAIL_EXPONENTIAL] = &hubtail_exponential_row,
    [HUBTAIL_LOGNORMAL] = &hubtail_lognormal_row, [HUBTAIL_WEIBULL] = &hubtail_weibull_row,
    [HUBTAIL_CUTOFF] = &hubtail_cutoff_row,       [HUBTAIL_POISSON] = &hubtail_poisson_row,
    [HUBTAIL_YULE] = &hubtail_yule_row,
};

static bool is_family(hubtail_family family)
{
    return (unsigned)family < HUBTAIL_NUM_FAMILIES;
}

const char *hubtail_family_name(hubtail_family family)
{
    return is_family(family) ? ROWS[family]->name : NULL;
}

const char *hubtail_family_parameter(hubtail_family family, size_t index)
{
    return is_family(family) && index < HUBTAIL_MAX_PARAMETERS ? ROWS[family]->parameters[index]
                                                               : NULL;
}

static hubtail_status check_support(const hubtail_distribution *law, hubtail_error *err)
{
    if (!(law->xmin > 0 && isfinite(law->xmin)))
        return hubtail_fail(err, HUBTAIL_EINVAL, "xmin must be positive and finite, not %g",
                            law->xmin);
    if (!(law->xmax > law->xmin || (law->discrete && law->xmax == law->xmin)))
        return hubtail_fail(err, HUBTAIL_EINVAL, "xmax must be above xmin, %.15g, not %.15g",
                            law->xmin, law->xmax);
    if (law->discrete && (law->xmin != floor(law->xmin) || law->xmax != floor(law->xmax)))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "a discrete law needs integers as xmin and xmax, not %.15g and %.15g",
                            law->xmin, law->xmax);
    return HUBTAIL_OK;
}

hubtail_status hubtail_family_find(const hubtail_distribution *law, const hubtail_family_row **row,
                                   hubtail_error *err)
{
    if (!is_family(law->family))
        return hubtail_fail(err, HUBTAIL_EINVAL, "there is no family number %d", (int)law->family);
    if (law->binning != HUBTAIL_BINNING_ROUND && law->binning != HUBTAIL_BINNING_FLOOR)
        return hubtail_fail(err, HUBTAIL_EINVAL, "there is no binning number %d",
                            (int)law->binning);
    *row = ROWS[law->family];
    if ((*row)->discrete_only && !law->discrete)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the %s family is for discrete data only",
                            (*row)->name);
    return check_support(law, err);
}

hubtail_status hubtail_model_make(const hubtail_distribution *law, hubtail_model *model,
                                  hubtail_error *err)
{
    const hubtail_family_row *row;
    hubtail_status status = hubtail_family_find(law, &row, err);
    if (status != HUBTAIL_OK)
        return status;
    size_t last = row->parameters[1] ? 1 : 0;
    for (size_t i = 0; i <= last; i++)
        if (!isfinite(law->parameters[i]))
            return hubtail_fail(err, HUBTAIL_EINVAL, "the %s family needs a finite %s, not %g",
                                row->name, row->parameters[i], law->parameters[i]);
    *model = (hubtail_model){.law = *law};
    if (!row->prepare(model))
        return hubtail_fail(err, HUBTAIL_EINVAL, "the %s family needs %s", row->name, row->domain);
    if (!isfinite(model->log_total))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the %s law with %s = %g is beyond the range of double precision",
                            row->name, row->parameters[last], law->parameters[last]);
    model->mode = hubtail_nearest_in_support(law, model->mode);
    return HUBTAIL_OK;
}

double hubtail_model_log_density(const hubtail_model *model, double x)
{
    return ROWS[model->law.family]->log_density(model, x);
}

/* The law restricted to low <= x <= high has the same density there, divided by that mass. */
static double log_mass_between(const hubtail_model *model, double low, double high)
{
    hubtail_distribution law = model->law;
    law.xmin = low;
    law.xmax = high;
    hubtail_model rest;
    if (hubtail_model_make(&law, &rest, NULL) != HUBTAIL_OK)
        return -INFINITY; /* past xmax, or so far out that the density's slope overflows */
    double log_mass =
        hubtail_model_log_density(model, rest.mode) - hubtail_model_log_density(&rest, rest.mode);
    return isnan(log_mass) ? -INFINITY : fmin(log_mass, 0);
}

double hubtail_model_log_point(const hubtail_model *model, const hubtail_condensed_tail *tail,
                               size_t i)
{
    return tail->last && tail->last[i] > tail->x[i]
               ? log_mass_between(model, tail->x[i], tail->last[i])
               : hubtail_model_log_density(model, tail->x[i]);
}

double hubtail_model_mean_loglik(const hubtail_model *model, const hubtail_condensed_tail *tail)
{
    double sum = 0;
    for (size_t i = 0; i < tail->size; i++)
        sum += tail->weight[i] * hubtail_model_log_point(model, tail, i);
    return sum;
}

/* NaN if there is no closed form. */
static double closed_tail(const hubtail_model *model, double x)
{
    const hubtail_distribution *law = &model->law;
    const hubtail_family_row *row = ROWS[law->family];
    return row->open_tail && isinf(law->xmax) && x < law->xmax ? row->open_tail(model, x) : NAN;
}

double hubtail_model_tail(const hubtail_model *model, double x)
{
    const hubtail_distribution *law = &model->law;
    if (x <= law->xmin)
        return 1;
    x = law->discrete ? ceil(x) : x;
    double tail = closed_tail(model, x);
    return isnan(tail) ? exp(log_mass_between(model, x, law->xmax)) : hubtail_min(tail, 1);
}

double hubtail_model_tail_after(const hubtail_model *model, double from, double known, double x)
{
    double tail = closed_tail(model, x);
    return isnan(tail) ? known - exp(log_mass_between(model, from, x - model->law.discrete)) : tail;
}

static double log_density_anywhere(const hubtail_model *model, double x)
{
    return x == hubtail_nearest_in_support(&model->law, x) ? hubtail_model_log_density(model, x)
                                                           : -INFINITY;
}

static hubtail_status evaluate(double (*function)(const hubtail_model *, double),
                               const hubtail_distribution *law, const double *x, size_t n,
                               const hubtail_run *run, double *result, hubtail_error *err)
{
    hubtail_model model;
    hubtail_status status = hubtail_model_make(law, &model, err);
    if (status != HUBTAIL_OK)
        return status;

    /* Most counts are among the first few, so each of those is worked out once. */
    double known[MAX_KNOWN];
    size_t num_known = !law->discrete ? 0 : n < MAX_KNOWN ? n : MAX_KNOWN;
    for (size_t i = 0; i < num_known; i++)
        known[i] = NAN;
    hubtail_progress progress = {.run = run, .stage = "evaluating", .total = n};
    for (size_t i = 0; i < n; i++) {
        if ((i + 1) % POINTS_BETWEEN_REPORTS == 0 && hubtail_progress_report(&progress, i, err))
            return HUBTAIL_ECANCELLED;
        double offset = x[i] - law->xmin, unknown = NAN;
        bool common = offset >= 0 && offset < (double)num_known && offset == (int)offset;
        double *value = common ? &known[(int)offset] : &unknown;
        if (isnan(*value) && !isnan(x[i]))
            *value = function(&model, x[i]);
        result[i] = *value;
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_distribution_log_density(const hubtail_distribution *distribution,
                                                const double *x, size_t n, const hubtail_run *run,
                                                double *log_density, hubtail_error *err)
{
    return evaluate(log_density_anywhere, distribution, x, n, run, log_density, err);
}

hubtail_status hubtail_distribution_tail_probability(const hubtail_distribution *distribution,
                                                     const double *x, size_t n,
                                                     const hubtail_run *run, double *probability,
                                                     hubtail_error *err)
{
    return evaluate(hubtail_model_tail, distribution, x, n, run, probability, err);
}
