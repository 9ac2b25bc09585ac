/* Cases with no date. Their onsets are drawn from their law given the other onsets and a fit, by
 * Metropolis's method, and the next fit takes the mean tally of the draws: the Monte Carlo EM
 * algorithm. Only links with both dates inform the law of the delays. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_UNKNOWN_ONSETS_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_UNKNOWN_ONSETS_H

#include "analyses/cascade/ongoing/timed_fit.h"

typedef struct {
    hubtail_cases *cases;
    hubtail_rng rng;
    size_t count;
    uint32_t *order;             /* the undated cases that have a link, each after its parent */
    uint32_t *starts, *children; /* an undated case's children are from its start to the next */
} hubtail_unknown_onsets;

/* Gives each such case a first tick, near those of its neighbours. Clear even after a failure. */
hubtail_status hubtail_unknown_onsets_init(hubtail_unknown_onsets *unknown, hubtail_cases *cases,
                                           uint64_t seed, hubtail_error *err);

/* Makes a fit's tally afresh. The draws follow `known`, which may be the same fit; with NULL there
 * are none. */
hubtail_status hubtail_unknown_onsets_tally(hubtail_unknown_onsets *unknown,
                                            hubtail_timed_fit *known, hubtail_timed_fit *fit,
                                            hubtail_error *err);

void hubtail_unknown_onsets_clear(hubtail_unknown_onsets *unknown);

#endif
