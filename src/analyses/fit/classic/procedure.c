#include "analyses/fit/classic/procedure.h"

#include <float.h>
#include <math.h>

#include "core/binary_search.h"
#include "core/error.h"

void hubtail_power_law_options_init(hubtail_power_law_options *options)
{
    *options = (hubtail_power_law_options){.xmin = {0, INFINITY}, .xmax = INFINITY};
}

hubtail_status hubtail_check_power_law_options(const hubtail_power_law_options *options,
                                               hubtail_error *err)
{
    double low = options->xmin.low, high = options->xmin.high;
    if ((unsigned)options->support > HUBTAIL_SUPPORT_CONTINUOUS ||
        (unsigned)options->ks > HUBTAIL_KS_RANK)
        return hubtail_fail(err, HUBTAIL_EINVAL, "unknown support or KS distance");
    if (!(low >= 0 && high > 0 && isfinite(low)))
        return hubtail_fail(err, HUBTAIL_EINVAL, "xmin must be positive and finite, not %.15g",
                            high > 0 ? low : high);
    if (low > high)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the range of xmin, %.15g to %.15g, is backwards",
                            low, high);
    if (!(options->xmax > low))
        return hubtail_fail(err, HUBTAIL_EINVAL, "xmax must be above %.15g, not %.15g", low,
                            options->xmax);
    return HUBTAIL_OK;
}

static hubtail_status check_support(const hubtail_histogram *histogram,
                                    const hubtail_procedure *procedure, hubtail_error *err)
{
    if (procedure->discrete && procedure->rank)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the rank KS distance is for continuous fits; add --continuous");
    for (size_t i = 0; procedure->discrete && !histogram->integers && i < histogram->size; i++)
        if (histogram->values[i] != floor(histogram->values[i]))
            return hubtail_fail(err, HUBTAIL_EDATA,
                                "a discrete fit needs integers, and the data hold %.17g",
                                histogram->values[i]);
    return HUBTAIL_OK;
}

static hubtail_status explain_no_tail(const hubtail_histogram *histogram,
                                      const hubtail_procedure *procedure, hubtail_slice slice,
                                      hubtail_error *err)
{
    if (histogram->size == 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "there are no values to fit");
    double largest = histogram->values[histogram->size - 1];
    if (largest <= 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "there are no positive values to fit");
    const char *where = isfinite(procedure->xmax) ? " between xmin and xmax"
                        : procedure->low > 1      ? " from xmin on"
                                                  : " in the tail";
    if (slice.size == 0)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "there are no values%s: the data run from %.15g to %.15g", where,
                            histogram->values[0], largest);
    return hubtail_fail(err, HUBTAIL_EDATA,
                        "there is only one distinct value%s (%.15g), and a fit needs two",
                        histogram->size == 1 ? "" : where, histogram->values[slice.first]);
}

hubtail_status hubtail_procedure_make(const hubtail_histogram *histogram,
                                      const hubtail_power_law_options *options,
                                      hubtail_procedure *procedure, hubtail_slice *slice,
                                      hubtail_error *err)
{
    hubtail_power_law_options defaults;
    hubtail_power_law_options_init(&defaults);
    options = options ? options : &defaults;
    hubtail_status status = hubtail_check_power_law_options(options, err);
    if (status != HUBTAIL_OK)
        return status;

    bool discrete = options->support == HUBTAIL_SUPPORT_AUTO
                        ? histogram->integers
                        : options->support == HUBTAIL_SUPPORT_DISCRETE;
    double low = fmax(options->xmin.low, DBL_TRUE_MIN);
    *procedure = (hubtail_procedure){.discrete = discrete,
                                     .rank = options->ks == HUBTAIL_KS_RANK,
                                     .fixed = options->xmin.low == options->xmin.high,
                                     .low = discrete ? ceil(low) : low,
                                     .high = options->xmin.high,
                                     .xmax = discrete ? floor(options->xmax) : options->xmax};
    status = check_support(histogram, procedure, err);
    if (status != HUBTAIL_OK)
        return status;

    slice->first = hubtail_count_below(histogram->values, histogram->size, procedure->low);
    slice->size = hubtail_count_up_to(histogram->values + slice->first,
                                      histogram->size - slice->first, procedure->xmax);
    return slice->size >= 2 ? HUBTAIL_OK : explain_no_tail(histogram, procedure, *slice, err);
}

typedef struct {
    hubtail_prepared_sample sample;
    hubtail_sample_job *job;
    void *context;
} sample_task;

static hubtail_status fill_and_run(void *context, unsigned worker, uint64_t item,
                                   hubtail_error *err)
{
    (void)worker, (void)item;
    sample_task *task = context;
    hubtail_prepared_sample *sample = &task->sample;
    const double *values = sample->histogram->values + sample->slice.first;
    size_t size = sample->slice.size;
    /* Every tail of a search holds the largest value, so logs relative to it stay accurate for the
     * shortest. */
    double reference = sample->procedure.fixed ? sample->procedure.low : values[size - 1];
    if (!hubtail_steps_fill(values, sample->histogram->counts + sample->slice.first, size,
                            reference, &sample->steps))
        return HUBTAIL_ECANCELLED;
    return task->job(sample, task->context, err);
}

hubtail_status hubtail_with_steps(const hubtail_histogram *histogram,
                                  const hubtail_power_law_options *options, const hubtail_run *run,
                                  hubtail_sample_job *job, void *context, hubtail_error *err)
{
    sample_task task = {{.histogram = histogram}, job, context};
    hubtail_prepared_sample *sample = &task.sample;
    hubtail_status status =
        hubtail_procedure_make(histogram, options, &sample->procedure, &sample->slice, err);
    if (status != HUBTAIL_OK)
        return status;
    if (!hubtail_steps_reserve(&sample->steps, sample->slice.size))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to fit %zu values", sample->slice.size);
    status = hubtail_parallel_for(run, "fitting", 1, 1, fill_and_run, &task, err);
    hubtail_steps_release(&sample->steps);
    return status;
}
