#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_PROCEDURE_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_PROCEDURE_H

#include <hubtail/power_law.h>

#include "analyses/fit/classic/distance.h"

/* The histogram's values that a procedure may put in a tail. */
typedef struct {
    size_t first, size;
} hubtail_slice;

/* Checks the options, which may be NULL, and settles them for this histogram. The slice has at
 * least two values. */
hubtail_status hubtail_procedure_make(const hubtail_histogram *histogram,
                                      const hubtail_power_law_options *options,
                                      hubtail_procedure *procedure, hubtail_slice *slice,
                                      hubtail_error *err);

/* A histogram made ready for fitting. */
typedef struct {
    const hubtail_histogram *histogram;
    hubtail_procedure procedure;
    hubtail_slice slice;
    hubtail_steps steps; /* of the slice; the logs are relative to xmin if that is fixed */
} hubtail_prepared_sample;

typedef hubtail_status hubtail_sample_job(hubtail_prepared_sample *sample, void *context,
                                          hubtail_error *err);

/* Prepares the histogram and runs the job as a task, which may stop early if cancelled. */
hubtail_status hubtail_with_steps(const hubtail_histogram *histogram,
                                  const hubtail_power_law_options *options, const hubtail_run *run,
                                  hubtail_sample_job *job, void *context, hubtail_error *err);

/* Checks the options alone, without data. */
hubtail_status hubtail_check_power_law_options(const hubtail_power_law_options *options,
                                               hubtail_error *err);

#endif
