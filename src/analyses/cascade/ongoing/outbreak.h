/* Trees that may not have finished: how far their cases were followed, and the fits that allow for
 * that. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_OUTBREAK_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_OUTBREAK_H

#include "analyses/cascade/ongoing/unknown_onsets.h"

typedef struct {
    hubtail_cases cases;
    hubtail_unknown_onsets unknown;
    hubtail_timed_fit fit;
    uint64_t strays; /* lone cases that were too few to be all there were, and are left out */
} hubtail_outbreak;

static inline bool hubtail_takes_as_finished(const hubtail_follow_up *followed)
{
    return followed->kind == HUBTAIL_FOLLOWED_TO_FINISH ||
           followed->kind == HUBTAIL_FOLLOWED_UNKNOWN;
}

static inline bool hubtail_follows_cases(const hubtail_follow_up *followed)
{
    return followed->kind == HUBTAIL_FOLLOWED_TO_DATE ||
           followed->kind == HUBTAIL_FOLLOWED_TO_GENERATION;
}

/* Checks the options for trees, and sets *followed up to its serial interval. *outbreak has the
 * cases that R is to be fitted to if they were followed to a date or a generation. Otherwise it has
 * only their delays, or is NULL. Free it even after a failure. */
hubtail_status hubtail_outbreak_follow(const hubtail_cascades *cascades,
                                       const hubtail_cascade_fit_options *options,
                                       hubtail_outbreak **outbreak, hubtail_follow_up *followed,
                                       hubtail_error *err);

/* Tallies and climbs a fit under its own watch. Unknown onsets follow `known`, if that is not NULL.
 * It does not climb without hubtail_timed_has_delays(). */
hubtail_status hubtail_outbreak_refit(hubtail_outbreak *outbreak, hubtail_timed_fit *known,
                                      hubtail_timed_fit *fit, hubtail_error *err);

void hubtail_outbreak_free(hubtail_outbreak *outbreak);

#endif
