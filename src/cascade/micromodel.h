/* The true tree behind a seen one. */
#ifndef HUBTAIL_CASCADE_MICROMODEL_H
#define HUBTAIL_CASCADE_MICROMODEL_H

#include <hubtail/tree.h>

#include "cascade/law.h"

typedef struct {
    double size, width;
} hubtail_true_tree;

/* Draws the size and width of a true tree, given the tree that was seen of it. O(height) for a
 * closed law, and otherwise O(seen size) too. */
hubtail_true_tree hubtail_draw_true_tree(const hubtail_seen_law *seen, hubtail_tree tree,
                                         hubtail_rng *rng);

#endif
