/* A tidy layout of a tree: leaves one apart, and each parent midway over its children. */
#ifndef HUBTAIL_ANALYSES_CASCADE_SIMULATE_TREE_LAYOUT_H
#define HUBTAIL_ANALYSES_CASCADE_SIMULATE_TREE_LAYOUT_H

#include <hubtail/tree.h>

/* A chain of only children ends at a leaf or a fork, and takes at most two segments. */
enum { HUBTAIL_DRAWN_LEAVES = 500, HUBTAIL_DRAWN_SEGMENTS = 4 * HUBTAIL_DRAWN_LEAVES };

typedef struct {
    uint32_t size;     /* of the whole tree */
    uint32_t drawn;    /* its first nodes: as many as have at most HUBTAIL_DRAWN_LEAVES leaves */
    double *x, *depth; /* of those */
    size_t num_segments;
    double *from_x, *from_depth, *to_x, *to_depth;
} hubtail_drawing;

/* O(nodes drawn), without recursion. In a task that is cancelled, it may be left unfinished. */
hubtail_status hubtail_drawing_init(hubtail_drawing *drawing, hubtail_tree tree,
                                    hubtail_error *err);
/* Also takes one that is all zeros. */
void hubtail_drawing_release(hubtail_drawing *drawing);

#endif
