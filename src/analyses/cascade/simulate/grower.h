/* Builds random trees from exchangeable offspring counts. Of the n rotations of n counts that add
 * up to n - 1, exactly one lists a tree breadth first (the cycle lemma). So counts that are drawn
 * given that sum, and rotated, are a Galton-Watson tree given its size. Likewise j rotations of n
 * counts that add up to n - j list a forest of j trees. */
#ifndef HUBTAIL_ANALYSES_CASCADE_SIMULATE_GROWER_H
#define HUBTAIL_ANALYSES_CASCADE_SIMULATE_GROWER_H

#include <hubtail/tree.h>

#include "analyses/cascade/laws/law.h"
#include "core/random/random.h"

/* One thread's buffers, which hold the last tree built. Start it as all zeros. */
typedef struct {
    uint32_t *counts, *first_child;
    size_t capacity;
} hubtail_grower;

/* Makes room for a tree of this size, as each function below needs. False if there is no memory. */
bool hubtail_grower_reserve(hubtail_grower *grower, size_t size);
void hubtail_grower_release(hubtail_grower *grower);

/* The nodes to arrange. They are a whole tree or, if `under_root` is above 0, the forest below a
 * root with that many children, which is put on top. */
typedef struct {
    uint32_t nodes, under_root;
} hubtail_extent;

static inline uint32_t hubtail_extent_size(hubtail_extent extent)
{
    return extent.nodes + (extent.under_root > 0);
}

/* In a task that is cancelled, these may give a lone node in place of a large tree. */

/* A tree of this law, given an extent that it can have. O(size). */
hubtail_tree hubtail_grow_closed(hubtail_grower *grower, hubtail_closed_law law,
                                 hubtail_extent extent, hubtail_rng *rng);

/* This many nodes have this many children. */
typedef struct {
    uint32_t children, nodes;
} hubtail_node_class;

/* A growing list of them. Start it as all zeros, and free() its items. */
typedef struct {
    hubtail_node_class *items;
    size_t size, capacity;
} hubtail_classes;

/* False if there is no memory. */
bool hubtail_classes_add(hubtail_classes *classes, uint32_t children, uint32_t nodes);

/* A uniform choice among the plane trees with these classes of nodes, whose children must add up to
 * the nodes less their roots. Classes may repeat or be empty. O(size). */
hubtail_tree hubtail_grow_from_classes(hubtail_grower *grower, const hubtail_node_class *classes,
                                       size_t num_classes, uint32_t under_root, hubtail_rng *rng);

/* The shape of the last tree built. */
static inline hubtail_shape hubtail_grower_shape(hubtail_grower *grower, hubtail_tree tree,
                                                 bool virality)
{
    return hubtail_tree_shape(tree, virality ? grower->counts : NULL);
}

#endif
