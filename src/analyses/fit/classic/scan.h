/* The search for xmin. The steps hold only values between the procedure's `low` and `xmax`. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_SCAN_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_SCAN_H

#include "analyses/fit/classic/distance.h"

typedef struct {
    hubtail_candidate candidate;
    double xmin, distance;
} hubtail_best_tail;

/* Candidates are the first steps, up to `high`, but never the last step. Nor is one with just two
 * integers up to xmax, as some exponent fits those perfectly whatever their counts. */
size_t hubtail_count_candidates(const hubtail_procedure *procedure, const hubtail_steps *steps);

/* Whether the procedure has any tail to fit in these steps. Both searches need one. */
bool hubtail_scan_possible(const hubtail_procedure *procedure, const hubtail_steps *steps);

/* The candidate with the smallest distance. Both searches end early in a cancelled task. */
hubtail_best_tail hubtail_scan_best(const hubtail_procedure *procedure, const hubtail_steps *steps);

/* Whether any candidate is closer than `distance`, rounding aside. Stops at the first that is. */
bool hubtail_scan_beats(const hubtail_procedure *procedure, const hubtail_steps *steps,
                        double distance);

#endif
