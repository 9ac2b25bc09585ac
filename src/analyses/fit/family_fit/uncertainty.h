/* The p-value and the intervals of a family's fit. */
#ifndef HUBTAIL_ANALYSES_FIT_FAMILY_FIT_UNCERTAINTY_H
#define HUBTAIL_ANALYSES_FIT_FAMILY_FIT_UNCERTAINTY_H

#include <hubtail/fit.h>

#include "analyses/fit/family_fit/search.h"

typedef struct {
    const hubtail_fit_options *options;
    hubtail_family_search search;
    hubtail_groups data; /* the values that a tail may hold */
    uint64_t total;      /* all values */
    hubtail_family_tail best;
} hubtail_family_problem;

hubtail_status hubtail_family_test(const hubtail_family_problem *problem, uint64_t replicates,
                                   const hubtail_run *run, hubtail_goodness_of_fit *test,
                                   hubtail_error *err);

/* The middle 95% of the resamples. */
hubtail_status hubtail_family_resample(const hubtail_family_problem *problem, uint64_t resamples,
                                       const hubtail_run *run, hubtail_family_intervals *intervals,
                                       hubtail_error *err);

/* Widens each parameter's interval to hold its 95% profile interval at the fitted xmin. The fit
 * must not be at the power-law limit. */
hubtail_status hubtail_family_profile(const hubtail_family_problem *problem,
                                      hubtail_interval *parameters, hubtail_error *err);

#endif
