/* The exact test. Given its offspring counts, a Galton-Watson tree is uniform over the plane trees
 * with those counts, whatever its law and however trees were selected by size. If the root has a
 * law of its own, the same holds of the forest below it. */
#ifndef HUBTAIL_ANALYSES_CASCADE_CHECK_EXACT_H
#define HUBTAIL_ANALYSES_CASCADE_CHECK_EXACT_H

#include "analyses/cascade/check/ranks.h"
#include "analyses/cascade/simulate/grower.h"

/* A tree whose offspring counts allow more than one shape. */
typedef struct {
    size_t index, first_class, num_classes;
    uint32_t under_root; /* as in an extent */
} hubtail_free_tree;

typedef struct {
    const hubtail_forest *forest;
    bool keeps_roots; /* their numbers of children, which are then in no class */
    uint64_t largest; /* the index of the first of the largest trees */
    hubtail_free_tree *trees;
    size_t num_trees, capacity;
    uint64_t nodes; /* of the free trees */
    hubtail_classes classes;
} hubtail_exact_plan;

/* Borrows the forest. Release the plan even after a failure. */
hubtail_status hubtail_exact_plan_init(hubtail_exact_plan *plan, const hubtail_forest *forest,
                                       bool keeps_roots, const hubtail_run *run,
                                       hubtail_error *err);
void hubtail_exact_plan_release(hubtail_exact_plan *plan);

/* Fills in result->given_counts, whose observed values are set, and result->pooled. */
hubtail_status hubtail_exact_test(const hubtail_exact_plan *plan, uint64_t seed, double level,
                                  const hubtail_run *run, hubtail_check_result *result,
                                  hubtail_joint_test *test, hubtail_error *err);

#endif
