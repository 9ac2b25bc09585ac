#include "analyses/fit/classic/estimates.h"

#include <math.h>

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "core/error.h"
#include "core/memory.h"

enum { NUM_ESTIMATES = 3 };

hubtail_status hubtail_check_samples(uint64_t samples, const char *what, hubtail_error *err)
{
    if (samples < 1 || samples > HUBTAIL_MAX_REPLICATES)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the number of %s must be 1 to %d, not %llu", what,
                            HUBTAIL_MAX_REPLICATES, (unsigned long long)samples);
    return HUBTAIL_OK;
}

hubtail_goodness_of_fit hubtail_p_value(uint64_t replicates, uint64_t fitted, uint64_t as_far)
{
    double p = fitted ? (double)as_far / (double)fitted : NAN;
    return (hubtail_goodness_of_fit){.p = p,
                                     .se = sqrt(p * (1 - p) / (double)fitted),
                                     .replicates = fitted,
                                     .failed = replicates - fitted};
}

hubtail_status hubtail_estimates_make(uint64_t samples, hubtail_estimates *estimates,
                                      hubtail_error *err)
{
    hubtail_status status =
        hubtail_check_memory(8.0 * NUM_ESTIMATES * (double)samples, "resampling", err);
    if (status != HUBTAIL_OK)
        return status;
    double *block = hubtail_allocate(samples, NUM_ESTIMATES * sizeof *block);
    if (!block)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the resamples");
    for (size_t i = 0; i < NUM_ESTIMATES * samples; i++)
        block[i] = NAN;
    *estimates = (hubtail_estimates){samples, block, block + samples, block + 2 * samples};
    return HUBTAIL_OK;
}

hubtail_interval hubtail_percentile_interval(double *estimates, size_t samples, uint64_t *fitted)
{
    size_t n = 0;
    for (size_t i = 0; i < samples; i++)
        if (!isnan(estimates[i]))
            estimates[n++] = estimates[i];
    *fitted = n;
    if (n == 0)
        return (hubtail_interval){NAN, NAN};
    gsl_sort(estimates, 1, n);
    size_t outside = n < 39 ? 0 : (n + 1) / 40 - 1;
    return (hubtail_interval){estimates[outside], estimates[n - 1 - outside]};
}

static void keep_fits(const hubtail_estimates *estimates, hubtail_resampled_fits *kept)
{
    kept->size = 0;
    for (size_t i = 0; i < estimates->samples && i < HUBTAIL_KEPT_FITS; i++) {
        if (isnan(estimates->exponent[i]))
            continue;
        kept->exponent[kept->size] = estimates->exponent[i];
        kept->xmin[kept->size] = estimates->xmin[i];
        kept->n_tail[kept->size++] = estimates->n_tail[i];
    }
}

hubtail_power_law_intervals hubtail_estimates_intervals(const hubtail_estimates *estimates,
                                                        hubtail_resampled_fits *kept)
{
    if (kept)
        keep_fits(estimates, kept);
    hubtail_power_law_intervals made;
    made.xmin = hubtail_percentile_interval(estimates->xmin, estimates->samples, &made.resamples);
    made.n_tail =
        hubtail_percentile_interval(estimates->n_tail, estimates->samples, &made.resamples);
    made.exponent =
        hubtail_percentile_interval(estimates->exponent, estimates->samples, &made.resamples);
    made.exponent_sd =
        made.resamples > 1 ? gsl_stats_sd(estimates->exponent, 1, made.resamples) : NAN;
    made.failed = estimates->samples - made.resamples;
    return made;
}
