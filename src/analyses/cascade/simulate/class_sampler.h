/* How many nodes have each number of children, in a tree of a tabled law given its size. */
#ifndef HUBTAIL_ANALYSES_CASCADE_SIMULATE_CLASS_SAMPLER_H
#define HUBTAIL_ANALYSES_CASCADE_SIMULATE_CLASS_SAMPLER_H

#include "analyses/cascade/laws/tilt.h"
#include "analyses/cascade/simulate/grower.h"

typedef struct hubtail_class_sampler hubtail_class_sampler;

/* For the sizes from `low` up to some size, given the cells below that and their tilt for it. With
 * `falling`, every count has a cell and their masses fall, as in a zipf law, where one large family
 * may make most of a tree. NULL without memory, or if the task is cancelled. */
hubtail_class_sampler *hubtail_class_sampler_new(hubtail_cells cells, const hubtail_tilt *tilt,
                                                 double low, bool falling);
void hubtail_class_sampler_free(hubtail_class_sampler *sampler);

/* Overwrites the list with the classes for a size that can occur. False without memory, or if
 * the task is cancelled. */
bool hubtail_class_sampler_draw(const hubtail_class_sampler *sampler, uint32_t size,
                                hubtail_rng *rng, hubtail_classes *classes);

#endif
