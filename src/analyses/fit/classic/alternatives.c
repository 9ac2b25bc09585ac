#include <hubtail/alternatives.h>

#include "analyses/fit/families/family.h"
#include "analyses/fit/families/fitting.h"
#include "core/error.h"
#include "core/math/decay.h"

/* The log mass of point i under the continuous power law of exponent 1 + slope, binned. */
static double binned_limit_log_mass(const hubtail_condensed_tail *tail, double slope, size_t i)
{
    return -slope * (tail->y[i] - tail->from) + hubtail_decay_log_total(slope, tail->width[i]) -
           hubtail_decay_log_total(slope, tail->to - tail->from);
}

/* Vuong's test, from the alternative's log density at each point, which it overwrites. */
static void compare(const hubtail_condensed_tail *tail, const hubtail_model *power_law, double n,
                    double *log_density, hubtail_alternative *result)
{
    double *difference = log_density, mean = 0, magnitude = 1, largest = DBL_MIN;
    for (size_t i = 0; i < tail->size; i++) {
        double null = hubtail_model_log_point(power_law, tail, i);
        difference[i] = null - log_density[i];
        mean += tail->weight[i] * difference[i];
        magnitude += tail->weight[i] * fabs(null);
        largest = fmax(largest, fabs(difference[i]));
    }
    double variance = 0; /* in units of the largest difference, whose square may overflow */
    for (size_t i = 0; i < tail->size; i++) {
        double deviation = (difference[i] - mean) / largest;
        variance += tail->weight[i] * deviation * deviation;
    }
    /* Two laws that agree to rounding error must not be told apart by it. */
    double rounding = 16 * DBL_EPSILON * magnitude;
    if (fabs(mean) <= rounding)
        mean = 0;
    result->ratio = n * mean;
    result->z = sqrt(n) * (mean / fmax(largest * sqrt(variance), rounding));
    result->p = erfc(fabs(result->z) / M_SQRT2);
}

static void report_limit(const hubtail_condensed_tail *tail, const hubtail_family_row *row,
                         const hubtail_model *power_law, double n, hubtail_alternative *result)
{
    double exponent = power_law->law.parameters[0];
    *result = (hubtail_alternative){
        .distribution = tail->law, .p = 1, .at_power_law_limit = true, .limit_exponent = exponent};
    result->distribution.parameters[0] = row->nested_p ? exponent : NAN;
    result->distribution.parameters[1] = row->nested_p ? 0 : NAN;
    if (!(tail->law.discrete && row->binned))
        return;
    double slope = hubtail_fit_limit_slope(tail);
    result->limit_exponent = 1 + slope;
    for (size_t i = 0; i < tail->size; i++)
        tail->scratch[i] = binned_limit_log_mass(tail, slope, i);
    compare(tail, power_law, n, tail->scratch, result);
}

static hubtail_status fail_on_range(const hubtail_condensed_tail *tail,
                                    const hubtail_family_row *row, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ELIMIT,
                        "the %s fit to values near %g is beyond the range of double precision; "
                        "change their units",
                        row->name, tail->origin);
}

static hubtail_status fit_and_compare(const hubtail_condensed_tail *tail,
                                      const hubtail_family_row *row, const hubtail_model *power_law,
                                      double n, hubtail_alternative *result, hubtail_error *err)
{
    *result = (hubtail_alternative){.distribution = tail->law, .limit_exponent = NAN};
    if (!row->fit(tail, result->distribution.parameters)) {
        report_limit(tail, row, power_law, n, result);
        return HUBTAIL_OK;
    }
    hubtail_model model;
    if (hubtail_model_make(&result->distribution, &model, NULL) != HUBTAIL_OK)
        return fail_on_range(tail, row, err);
    for (size_t i = 0; i < tail->size; i++)
        tail->scratch[i] = hubtail_model_log_point(&model, tail, i);
    compare(tail, power_law, n, tail->scratch, result);
    if (!isfinite(result->z))
        return fail_on_range(tail, row, err);
    if (row->nested_p && result->ratio >= 0)
        report_limit(tail, row, power_law, n, result);
    else if (row->nested_p)
        result->p = row->nested_p(tail, result->distribution.parameters, -result->ratio, n);
    return HUBTAIL_OK;
}

hubtail_status hubtail_compare_on_tail(const hubtail_condensed_tail *tail,
                                       const hubtail_family_row *row, const hubtail_power_law *fit,
                                       hubtail_alternative *alternative, hubtail_error *err)
{
    hubtail_distribution null = tail->law;
    null.family = HUBTAIL_POWER_LAW;
    null.parameters[0] = fit->exponent;
    hubtail_model power_law;
    hubtail_alternative result;
    hubtail_status status = hubtail_model_make(&null, &power_law, err);
    if (status == HUBTAIL_OK)
        status = fit_and_compare(tail, row, &power_law, (double)fit->n_tail, &result, err);
    if (status == HUBTAIL_OK) {
        result.loglik = fit->loglik - result.ratio;
        *alternative = result;
    }
    return status;
}

static hubtail_status check_tail(const hubtail_histogram *histogram, const hubtail_power_law *fit,
                                 hubtail_error *err)
{
    if (fit->size < 2 || fit->size > histogram->size || fit->first > histogram->size - fit->size ||
        histogram->values[fit->first] < fit->xmin ||
        histogram->values[fit->first + fit->size - 1] > fit->xmax)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the power law was not fitted to this histogram");
    return HUBTAIL_OK;
}

hubtail_status hubtail_alternative_fit(const hubtail_histogram *histogram,
                                       const hubtail_power_law *fit, hubtail_family family,
                                       hubtail_binning binning, const hubtail_run *run,
                                       hubtail_alternative *alternative, hubtail_error *err)
{
    hubtail_condensed_tail tail = {
        .law = {family, fit->discrete, binning, fit->xmin, fit->xmax, {0}}};
    const hubtail_family_row *row;
    hubtail_status status = hubtail_family_find(&tail.law, &row, err);
    if (status == HUBTAIL_OK && !row->fit)
        status = hubtail_fail(err, HUBTAIL_EINVAL, "the power law is no alternative to itself");
    if (status == HUBTAIL_OK)
        status = check_tail(histogram, fit, err);
    if (status != HUBTAIL_OK)
        return status;

    tail.binned = fit->discrete && row->binned;
    status = hubtail_condense(&tail, histogram->values + fit->first, histogram->counts + fit->first,
                              fit->size, run, err);
    if (status == HUBTAIL_OK)
        status = hubtail_compare_on_tail(&tail, row, fit, alternative, err);
    hubtail_condensed_tail_free(&tail);
    return status;
}
