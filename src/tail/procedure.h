#ifndef HUBTAIL_TAIL_PROCEDURE_H
#define HUBTAIL_TAIL_PROCEDURE_H

#include <hubtail/power_law.h>

#include "tail/distance.h"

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

/* Puts the slice in steps that have room for it, with logs relative to the reference. */
void hubtail_steps_fill(const hubtail_histogram *histogram, hubtail_slice slice, double reference,
                        hubtail_steps *steps);

/* Checks the options alone, without data. */
hubtail_status hubtail_check_power_law_options(const hubtail_power_law_options *options,
                                               hubtail_error *err);

#endif
