/* The size of each tree of a simulation, drawn from its exact law, and the means to grow it. */
#ifndef HUBTAIL_ANALYSES_CASCADE_SIMULATE_FOREST_PLAN_H
#define HUBTAIL_ANALYSES_CASCADE_SIMULATE_FOREST_PLAN_H

#include <hubtail/simulate.h>

#include "analyses/cascade/laws/sizes.h"
#include "analyses/cascade/simulate/class_sampler.h"

typedef struct {
    uint32_t size;    /* 0 if the tree is capped */
    uint32_t sampler; /* of its block, if the law is tabled */
} hubtail_planned_tree;

/* The means to grow the trees whose roots have one number of children. Where the root has no law
 * of its own, one serves for every tree. */
typedef struct {
    hubtail_sizes sizes;
    uint32_t under_root;         /* as in an extent */
    hubtail_forest_table *small; /* for the small trees of a tabled law, or NULL */
    hubtail_class_sampler **samplers;
    size_t num_samplers, samplers_capacity;
} hubtail_plan_part;

typedef struct {
    hubtail_size_probability probability;
    hubtail_planned_tree *trees;
    uint64_t capped;
    double nodes; /* of all the trees together */
    hubtail_plan_part *parts;
    size_t num_parts, parts_capacity;
    uint32_t *part_of; /* of each tree; NULL if the root has no law of its own */
} hubtail_forest_plan;

/* Borrows the laws, of which the root's may be NULL. Release the plan even after a failure. */
hubtail_status hubtail_forest_plan_init(hubtail_forest_plan *plan, const hubtail_law *root,
                                        const hubtail_law *law,
                                        const hubtail_simulate_options *options,
                                        hubtail_error *err);
void hubtail_forest_plan_release(hubtail_forest_plan *plan);

/* Grows a tree that is not capped. `classes` is scratch space. False if there is no memory. */
bool hubtail_forest_plan_grow(const hubtail_forest_plan *plan, uint64_t index, hubtail_rng *rng,
                              hubtail_grower *grower, hubtail_classes *classes, hubtail_tree *tree);

#endif
