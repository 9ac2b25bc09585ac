/* Rooted trees and their shapes. */
#ifndef HUBTAIL_TREE_H
#define HUBTAIL_TREE_H

#include <hubtail/core.h>

HUBTAIL_BEGIN_API

/* A view of a tree whose nodes are numbered breadth first from the root, 0. The children of node i
 * are first_child[i] up to but not including first_child[i + 1]. So first_child has size + 1
 * entries, which run from 1 to size. */
typedef struct {
    uint32_t size;
    const uint32_t *first_child;
} hubtail_tree;

typedef enum {
    HUBTAIL_SIZE,
    HUBTAIL_HEIGHT,             /* the greatest depth; the root's is 0 */
    HUBTAIL_MEDIAN_DEPTH,       /* the mean of the middle two, if the size is even */
    HUBTAIL_WIDTH,              /* the most nodes at one depth */
    HUBTAIL_ONE_CHILD_FRACTION, /* of all nodes */
    HUBTAIL_VIRALITY,           /* the mean distance between two nodes; NaN for a lone node */
    HUBTAIL_NUM_STATISTICS
} hubtail_statistic;

/* "size", "height", "median_depth", "width", "one_child_fraction" or "virality". */
const char *hubtail_statistic_name(hubtail_statistic statistic);

typedef struct {
    double statistics[HUBTAIL_NUM_STATISTICS];
} hubtail_shape;

/* `scratch` has room for size + 1 numbers; with NULL the virality, which costs more than all the
 * rest, is left NaN. O(size), without recursion. */
hubtail_shape hubtail_tree_shape(hubtail_tree tree, uint32_t *scratch);

HUBTAIL_END_API
#endif
