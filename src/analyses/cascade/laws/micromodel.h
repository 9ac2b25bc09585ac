/* The true tree behind a seen one. */
#ifndef HUBTAIL_ANALYSES_CASCADE_LAWS_MICROMODEL_H
#define HUBTAIL_ANALYSES_CASCADE_LAWS_MICROMODEL_H

#include <hubtail/simulate.h>

#include "analyses/cascade/laws/law.h"

/* The laws of the trees that a simulation grows, which with `observe` are the seen ones. */
typedef struct {
    const hubtail_law *root, *others;   /* the first is NULL unless the root has its own */
    hubtail_seen_law *seen_root, *seen; /* NULL without `observe` */
} hubtail_tree_laws;

/* Borrows the laws. Release them even after a failure. */
hubtail_status hubtail_tree_laws_init(hubtail_tree_laws *laws, const hubtail_law *law,
                                      const hubtail_simulate_options *options, hubtail_error *err);
void hubtail_tree_laws_release(hubtail_tree_laws *laws);

typedef struct {
    double size, width;
} hubtail_true_tree;

/* Draws the size and width of a true tree, given the tree that was seen of it. O(height) for a
 * closed law, and otherwise O(seen size) too. `root` may be NULL. */
hubtail_true_tree hubtail_draw_true_tree(const hubtail_seen_law *seen, const hubtail_seen_law *root,
                                         hubtail_tree tree, hubtail_rng *rng);

#endif
