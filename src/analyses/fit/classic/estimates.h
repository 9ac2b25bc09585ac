/* From a bootstrap's samples to its p-value or its intervals. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_ESTIMATES_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_ESTIMATES_H

#include <hubtail/fit.h>

/* `what` is for the message: "replicates". */
hubtail_status hubtail_check_samples(uint64_t samples, const char *what, hubtail_error *err);

hubtail_goodness_of_fit hubtail_p_value(uint64_t replicates, uint64_t fitted, uint64_t as_far);

/* By sample, and NaN where none was set. They are one block: release `exponent` with free(). */
typedef struct {
    uint64_t samples;
    double *exponent, *xmin, *n_tail;
} hubtail_estimates;

hubtail_status hubtail_estimates_make(uint64_t samples, hubtail_estimates *estimates,
                                      hubtail_error *err);

static inline void hubtail_estimates_set(const hubtail_estimates *estimates, uint64_t sample,
                                         double exponent, double xmin, double n_tail)
{
    estimates->exponent[sample] = exponent;
    estimates->xmin[sample] = xmin;
    estimates->n_tail[sample] = n_tail;
}

/* The central 95% of the *fitted estimates that are not NaN, which it moves to the front, sorted.
 * The ends are order statistics, so those of xmin are values of the data. */
hubtail_interval hubtail_percentile_interval(double *estimates, size_t samples, uint64_t *fitted);

/* Reorders the estimates, after copying the first to `kept` unless that is NULL. */
hubtail_power_law_intervals hubtail_estimates_intervals(const hubtail_estimates *estimates,
                                                        hubtail_resampled_fits *kept);

#endif
