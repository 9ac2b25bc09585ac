#include <hubtail/power_law.h>

#include <math.h>

#include "analyses/fit/classic/procedure.h"
#include "analyses/fit/classic/scan.h"
#include "core/error.h"
#include "core/math/special.h"

/* Narrows the sample to the tail of the best xmin. */
static hubtail_status choose_xmin(hubtail_prepared_sample *sample, hubtail_error *err)
{
    hubtail_procedure *procedure = &sample->procedure;
    hubtail_steps *steps = &sample->steps;
    if (!hubtail_scan_possible(procedure, steps)) {
        if (steps->value[0] <= procedure->high)
            return hubtail_fail(err, HUBTAIL_EDATA,
                                "the tail %.15g to %.15g is too short to choose an xmin in",
                                steps->value[0], procedure->xmax);
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "no value lies in the range of xmin; the next above it is %.15g",
                            steps->value[0]);
    }
    hubtail_best_tail best = hubtail_scan_best(procedure, steps);
    if (hubtail_cut_short(steps->size))
        return HUBTAIL_ECANCELLED;
    procedure->fixed = true;
    procedure->low = best.xmin;
    size_t first = sample->slice.first += best.candidate.first;
    sample->slice.size -= best.candidate.first;
    return hubtail_steps_fill(sample->histogram->values + first, sample->histogram->counts + first,
                              sample->slice.size, best.xmin, steps)
               ? HUBTAIL_OK
               : HUBTAIL_ECANCELLED;
}

static hubtail_status fit_sample(hubtail_prepared_sample *sample, void *context, hubtail_error *err)
{
    const hubtail_procedure *procedure = &sample->procedure;
    const hubtail_steps *steps = &sample->steps;
    hubtail_status status = procedure->fixed ? HUBTAIL_OK : choose_xmin(sample, err);
    if (status != HUBTAIL_OK)
        return status;
    double xmin = procedure->low;
    hubtail_candidate candidate = hubtail_candidate_fit(procedure, steps, 0, xmin, 0);
    hubtail_power_model model = hubtail_power_model_make(
        procedure->discrete, candidate.model.exponent, xmin, procedure->xmax);
    double n = steps->at_least[0], log_sum = steps->log_sum[0] + n * steps->log[0];
    *(hubtail_power_law *)context =
        (hubtail_power_law){.discrete = procedure->discrete,
                            .xmin = xmin,
                            .xmax = procedure->xmax,
                            .exponent = model.exponent,
                            .se = 1 / sqrt(n * model.moments.variance),
                            .n_tail = (uint64_t)n,
                            .first = sample->slice.first,
                            .size = sample->slice.size,
                            .ks = hubtail_distance(procedure, steps, &candidate),
                            .loglik = -model.exponent * log_sum - n * model.moments.log_total};
    return HUBTAIL_OK;
}

hubtail_status hubtail_power_law_fit(const hubtail_histogram *histogram,
                                     const hubtail_power_law_options *options,
                                     const hubtail_run *run, hubtail_power_law *fit,
                                     hubtail_error *err)
{
    hubtail_power_law made;
    hubtail_status status = hubtail_with_steps(histogram, options, run, fit_sample, &made, err);
    if (status == HUBTAIL_OK)
        *fit = made;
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
