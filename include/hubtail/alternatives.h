/* Other families fitted to a power law's tail, and the likelihood-ratio tests against it. */
#ifndef HUBTAIL_ALTERNATIVES_H
#define HUBTAIL_ALTERNATIVES_H

#include <hubtail/distribution.h>
#include <hubtail/power_law.h>

HUBTAIL_BEGIN_API

typedef struct {
    hubtail_distribution distribution; /* the maximum-likelihood fit */
    double loglik;
    double ratio; /* the power law's log-likelihood less this one: negative favours this family */
    double z;     /* Vuong's statistic */
    /* Two-sided from z. For the nested cutoff it is from chi-squared on one degree of freedom, or
     * from the ratio's stable law where that gives more: below an exponent of about 1.5. */
    double p;
    /* The likelihood is greatest at the edge where the family becomes a power law, of exponent
     * limit_exponent (otherwise NaN). The parameters of a lognormal or Weibull are then NaN. For
     * counts their limit is the binned continuous power law, so the ratio need not be 0. */
    bool at_power_law_limit;
    double limit_exponent;
} hubtail_alternative;

/* How an alternative stands against the main model. */
typedef enum {
    HUBTAIL_STANDING_NOT_TESTED,
    HUBTAIL_STANDING_NO_RIVAL, /* it has a power-law tail itself: Yule, or a fit at the limit */
    HUBTAIL_STANDING_BETTER,
    HUBTAIL_STANDING_UNDECIDED,
    HUBTAIL_STANDING_WORSE,
    HUBTAIL_STANDING_FAILED /* its fit or test is beyond double precision, so it is not ruled out */
} hubtail_standing;

/* Fits `family` to the tail of `fit`, which must come from the same histogram. HUBTAIL_EINVAL for
 * a discrete-only family on a continuous fit. Where the likelihood has no maximum, as for two
 * neighbouring counts, the fit comes within rounding error of the supremum. HUBTAIL_ELIMIT if a
 * parameter or a log density would overflow; the ratio, their sum, may be infinite. One pass over
 * the distinct values of the tail. */
hubtail_status hubtail_alternative_fit(const hubtail_histogram *histogram,
                                       const hubtail_power_law *fit, hubtail_family family,
                                       hubtail_binning binning, const hubtail_run *run,
                                       hubtail_alternative *alternative, hubtail_error *err);

HUBTAIL_END_API
#endif
