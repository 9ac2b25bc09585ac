/* A family other than the power law as the main model of a tail. hubtail_fit() fills this in if
 * its options name a `family`. */
#ifndef HUBTAIL_FIT_FAMILY_H
#define HUBTAIL_FIT_FAMILY_H

#include <hubtail/fit/shifted.h>

HUBTAIL_BEGIN_API

#define HUBTAIL_FAMILY_CANDIDATES 24 /* the most values that a search tries as xmin */
#define HUBTAIL_FAMILY_LEAD 3        /* in log-likelihood, by which one law beats another */

typedef struct {
    /* Each parameter's holds the middle 95% of the resamples and its 95% profile interval at xmin.
     * An end is 0 or infinite where the power-law limit lies within. */
    hubtail_interval parameters[HUBTAIL_MAX_PARAMETERS];
    hubtail_interval xmin, n_tail; /* the middle 95% and the estimate: no confidence intervals */
    uint64_t resamples, failed;    /* those that could be fitted, and those that could not */
} hubtail_family_intervals;

typedef struct {
    hubtail_alternative fit;     /* at the xmin of least KS distance, and against `power_law` */
    hubtail_power_law power_law; /* on the same tail, whose n_tail and place it also gives */
    /* By family, for the power law and those in `compare`, all fitted to this tail. */
    struct {
        double ratio;              /* the main family's log-likelihood less the rival's */
        hubtail_standing standing; /* no rival only at the power-law limit */
    } rivals[HUBTAIL_NUM_FAMILIES];
    bool retreated; /* the tail has under a tenth of the values that it might have had */
    /* The law to evaluate or to sample: fit.distribution, or at the power-law limit one that has
     * the limit's densities. */
    hubtail_distribution law;
    /* As hubtail_distribution_log_normaliser(). At the limit the form is x^-limit_exponent. */
    double log_normaliser;
    double ks;                               /* the supremum, whatever the options' `ks` */
    hubtail_goodness_of_fit goodness_of_fit; /* p is NaN if skipped */
    hubtail_family_intervals intervals;      /* NaN if skipped */
    /* The first that applies of: too little data; rejected; a short tail, where it has retreated
     * and spans under HUBTAIL_MIN_SPAN; alternative, where a rival is better or the fit is at the
     * limit; plausible, where a test was skipped or a rival that does not contain the family is
     * undecided; supported. */
    hubtail_verdict verdict;
} hubtail_family_fit;

HUBTAIL_END_API
#endif
