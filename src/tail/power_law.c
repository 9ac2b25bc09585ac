#include <hubtail/power_law.h>

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/special.h"
#include "tail/procedure.h"
#include "tail/scan.h"

void hubtail_steps_fill(const hubtail_histogram *histogram, hubtail_slice slice, double reference,
                        hubtail_steps *steps)
{
    steps->size = slice.size;
    steps->reference = reference;
    memcpy(steps->value, histogram->values + slice.first, slice.size * sizeof *steps->value);
    hubtail_log_ratios(steps->value, slice.size, reference, steps->log);
    for (size_t i = 0; i < slice.size; i++)
        steps->at_least[i] = (double)(int64_t)histogram->counts[slice.first + i];
    hubtail_steps_accumulate(steps);
}

/* Narrows the procedure and the slice to the best xmin. Every tail holds the largest value, so logs
 * relative to it stay accurate for the shortest tails. */
static hubtail_status choose_xmin(const hubtail_histogram *histogram, hubtail_procedure *procedure,
                                  hubtail_slice *slice, hubtail_steps *steps,
                                  const hubtail_run *run, hubtail_error *err)
{
    hubtail_steps_fill(histogram, *slice, histogram->values[slice->first + slice->size - 1], steps);
    if (!hubtail_scan_possible(procedure, steps)) {
        if (steps->value[0] <= procedure->high)
            return hubtail_fail(err, HUBTAIL_EDATA,
                                "the tail %.15g to %.15g is too short to choose an xmin in",
                                steps->value[0], procedure->xmax);
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "no value lies in the range of xmin; the next above it is %.15g",
                            steps->value[0]);
    }
    hubtail_progress progress = {.run = run, .stage = "choosing xmin"};
    hubtail_best_tail best;
    hubtail_status status = hubtail_scan_best(procedure, steps, &progress, &best, err);
    if (status != HUBTAIL_OK)
        return status;
    procedure->fixed = true;
    procedure->low = best.xmin;
    slice->first += best.candidate.first;
    slice->size -= best.candidate.first;
    return HUBTAIL_OK;
}

static hubtail_power_law fit_at_xmin(const hubtail_histogram *histogram,
                                     const hubtail_procedure *procedure, hubtail_slice slice,
                                     hubtail_steps *steps)
{
    double xmin = procedure->low;
    hubtail_steps_fill(histogram, slice, xmin, steps);
    hubtail_candidate candidate = hubtail_candidate_fit(procedure, steps, 0, xmin, 0);
    hubtail_power_model model = hubtail_power_model_make(
        procedure->discrete, candidate.model.exponent, xmin, procedure->xmax);
    double n = steps->at_least[0], log_sum = steps->log_sum[0] + n * steps->log[0];
    return (hubtail_power_law){.discrete = procedure->discrete,
                               .xmin = xmin,
                               .xmax = procedure->xmax,
                               .exponent = model.exponent,
                               .se = 1 / sqrt(n * model.moments.variance),
                               .n_tail = (uint64_t)n,
                               .first = slice.first,
                               .size = slice.size,
                               .ks = hubtail_distance(procedure, steps, &candidate),
                               .loglik = -model.exponent * log_sum - n * model.moments.log_total};
}

hubtail_status hubtail_power_law_fit(const hubtail_histogram *histogram,
                                     const hubtail_power_law_options *options,
                                     const hubtail_run *run, hubtail_power_law *fit,
                                     hubtail_error *err)
{
    hubtail_procedure procedure;
    hubtail_slice slice;
    hubtail_status status = hubtail_procedure_make(histogram, options, &procedure, &slice, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_steps steps = {0};
    if (!hubtail_steps_reserve(&steps, slice.size))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to fit %zu values", slice.size);
    if (!procedure.fixed)
        status = choose_xmin(histogram, &procedure, &slice, &steps, run, err);
    if (status == HUBTAIL_OK)
        *fit = fit_at_xmin(histogram, &procedure, slice, &steps);
    hubtail_steps_release(&steps);
    return status;
}

hubtail_status hubtail_power_law_approximate(const hubtail_histogram *histogram, double xmin,
                                             double *exponent, hubtail_error *err)
{
    hubtail_power_law_options options = {
        .support = HUBTAIL_SUPPORT_DISCRETE, .xmin = {xmin, xmin}, .xmax = INFINITY};
    hubtail_procedure procedure;
    hubtail_slice slice;
    hubtail_status status = hubtail_procedure_make(histogram, &options, &procedure, &slice, err);
    if (status != HUBTAIL_OK)
        return status;
    double n = 0, log_sum = 0;
    for (size_t i = slice.first; i < histogram->size; i++) {
        double count = (double)histogram->counts[i];
        n += count;
        log_sum += count * hubtail_log_ratio(histogram->values[i], procedure.low - 0.5);
    }
    *exponent = 1 + n / log_sum;
    return HUBTAIL_OK;
}
