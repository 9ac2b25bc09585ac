/* A sample's tail function as a staircase, with the running sums that give any tail's mean log in
 * constant time. The data and every bootstrap sample are put in this form to be fitted. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_STEPS_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_STEPS_H

#include "core/cancel_checks.h"

/* One entry for each distinct value, in increasing order. Start it as all zeros. */
typedef struct {
    size_t size, capacity;
    double reference;
    double *value;
    double *log;      /* log(value / reference) */
    double *at_least; /* how many are at least this value; one more entry holds 0 */
    double *log_sum;  /* the sum of log(x / value) over those; NaN if a bin may not start a tail */
    const double *past; /* how many are above it: at_least + 1, except for blocks and bins */
} hubtail_steps;

/* Makes room for `size` entries, keeping none of the old ones. False if there is no memory. */
bool hubtail_steps_reserve(hubtail_steps *steps, size_t size);
void hubtail_steps_release(hubtail_steps *steps);

/* Completes steps whose logs are set and whose at_least holds each value's own count. False if
 * cancelled. */
bool hubtail_steps_accumulate(hubtail_steps *steps);

/* Puts increasing values in steps that have room for them. False if cancelled. */
bool hubtail_steps_fill(const double *values, const uint64_t *counts, size_t size, double reference,
                        hubtail_steps *steps);

/* logs[i] = log(values[i] / reference) for increasing values, accurate next to the reference. */
void hubtail_log_ratios(const double *values, size_t n, double reference, double *logs);

#endif
