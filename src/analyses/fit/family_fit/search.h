/* The xmin at which a family fits best, in the data or in a bootstrap sample. */
#ifndef HUBTAIL_ANALYSES_FIT_FAMILY_FIT_SEARCH_H
#define HUBTAIL_ANALYSES_FIT_FAMILY_FIT_SEARCH_H

#include "analyses/fit/classic/procedure.h"
#include "analyses/fit/families/family.h"

typedef struct {
    hubtail_procedure procedure;
    hubtail_family family;
    hubtail_binning binning;
    bool coarse; /* condense each tail only as finely as its sampling error calls for */
} hubtail_family_search;

/* Counts in increasing groups. A group holds values from low to high, and is fitted as if all were
 * at x. For single values the three arrays are the same. */
typedef struct {
    size_t size;
    double *low, *x, *high;
    uint64_t *counts; /* each at least 1 */
    double *at_least; /* size + 1 sums of the counts from each group on */
} hubtail_groups;

void hubtail_groups_accumulate(const hubtail_groups *groups);

typedef struct {
    size_t first; /* the tail's first group */
    double ks;    /* infinite if no tail could be fitted */
    hubtail_model model;
    /* At the power-law limit, what they tend to; the model is then that power law. */
    double parameters[HUBTAIL_MAX_PARAMETERS];
} hubtail_family_tail;

/* Condenses the groups from `first` on. Release the tail even after a failure. */
hubtail_status hubtail_family_condense(const hubtail_family_search *search,
                                       const hubtail_groups *groups, size_t first,
                                       hubtail_condensed_tail *tail, hubtail_error *err);

/* The candidate of least distance, or the first whose distance is under `enough`. */
hubtail_status hubtail_family_best(const hubtail_family_search *search,
                                   const hubtail_groups *groups, double enough,
                                   hubtail_family_tail *best, hubtail_error *err);

/* The KS distance over the ends of the groups from `first` on; or, if it reaches `limit`, some gap
 * that does. Most of the gaps are only bounded, so d groups cost about sqrt(d) tail probabilities.
 */
double hubtail_family_distance(const hubtail_model *model, const hubtail_groups *groups,
                               size_t first, double limit);

#endif
