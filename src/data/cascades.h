/* The parts of the constructors of cascades that the readers share. */
#ifndef HUBTAIL_DATA_CASCADES_H
#define HUBTAIL_DATA_CASCADES_H

#include <hubtail/forest.h>

static inline bool hubtail_never_ended(hubtail_cluster_class cluster)
{
    return cluster.size == HUBTAIL_MAX_COUNT && cluster.more == HUBTAIL_OPEN_ENDED;
}

/* Checks and converts the numbers of hubtail_cascades_from_sizes(). */
hubtail_status hubtail_cluster_of(double size, double index_cases, uint64_t count,
                                  hubtail_cluster_class *cluster, hubtail_error *err);

/* As hubtail_cascades_from_onsets(), but on success takes the two arrays, leaving NULL. If the end
 * leaves cases out, *roots gets the place among the onsets of each listed tree's root, for the
 * caller to free(); if not, it gets NULL. */
hubtail_status hubtail_cascades_take_onsets(hubtail_onsets *onsets, const hubtail_run *run,
                                            hubtail_cascades **cascades, uint32_t **roots,
                                            hubtail_error *err);

#endif
