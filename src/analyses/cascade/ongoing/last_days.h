/* Checks on whether the last days of a fitted outbreak are like the rest. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_LAST_DAYS_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_LAST_DAYS_H

#include "analyses/cascade/ongoing/timed_fit.h"

/* A case's tick, and the ticks since its root's. */
typedef struct {
    int32_t tick, age;
    bool root;
} hubtail_moment;

/* Some thousands of the dated cases, and those of their dated children that came a tick or more
 * later. Start it as all zeros but for the first member, and clear it even after a failure. */
typedef struct {
    double root_weight; /* a root's R over another case's */
    hubtail_moment *parents, *children;
    size_t num_parents, num_children, parents_capacity, children_capacity;
} hubtail_case_sample;

/* Ages are 0 unless the cases' roots have been found. False if memory runs out. */
bool hubtail_case_sample_take(const hubtail_cases *cases, hubtail_case_sample *sample);
void hubtail_case_sample_clear(hubtail_case_sample *sample);

/* Whether the last onsets are plainly fewer than the earlier cases should have led to, as they
 * would be if reports came late. */
bool hubtail_onsets_thin_out(hubtail_timed_fit *fit, const hubtail_case_sample *sample);

/* Looks for a date, or an age of the trees, after which the onsets all but stop though many were
 * due, as when the watching stopped there. If it finds one, it sets that end in the watch. */
bool hubtail_find_dead_stop(hubtail_timed_fit *fit, hubtail_case_sample *sample,
                            hubtail_watch *watch);

/* Whether the children of later parents are plainly likelier to have no date. */
bool hubtail_dates_run_out(hubtail_timed_fit *fit);

/* All zeros, unless the latest cases that are not roots have an R above 1, and plainly above the
 * fit's. */
hubtail_recent_spread hubtail_find_resurgence(hubtail_timed_fit *fit);

#endif
