#include <hubtail/tree.h>

#include <math.h>

#include "core/cancel_checks.h"
#include "core/simd.h"

const char *hubtail_statistic_name(hubtail_statistic statistic)
{
    static const char *const names[] = {
        "size", "height", "median_depth", "width", "one_child_fraction", "virality"};
    return (unsigned)statistic < HUBTAIL_NUM_STATISTICS ? names[statistic] : NULL;
}

HUBTAIL_KERNEL(static, count_only_children, (hubtail_tree tree, uint32_t *count), (tree, count))
{
    uint32_t sum = 0;
    for (size_t i = 0, end; (end = hubtail_stride_end(i, tree.size)) > i;)
        for (; i < end; i++)
            sum += tree.first_child[i + 1] - tree.first_child[i] == 1;
    *count = sum;
}

/* The edge above a subtree of s nodes lies on s (size - s) paths. Siblings are neighbours, so sums
 * of subtree sizes from each node on give their total; those sums may wrap, but not the totals. */
static double virality(hubtail_tree tree, uint32_t *sum_from)
{
    unsigned __int128 distances = 0;
    uint32_t sum = sum_from[tree.size] = 0;
    for (size_t done = 0, end; (end = hubtail_stride_end(done, tree.size - 1)) > done; done = end)
        for (size_t i = tree.size - 1 - done; i > tree.size - 1 - end; i--) {
            uint32_t subtree =
                1 + sum_from[tree.first_child[i]] - sum_from[tree.first_child[i + 1]];
            sum_from[i] = sum += subtree;
            distances += (uint64_t)subtree * (tree.size - subtree);
        }
    return tree.size > 1 ? (double)distances / (0.5 * tree.size * (tree.size - 1.0)) : NAN;
}

typedef struct {
    uint32_t depth, end, width; /* the nodes before `end` are those of at most this depth */
} level_walk;

/* The level after the one that ends at node e ends at e's first child. */
static inline void descend_past(const uint32_t *first_child, uint32_t node, level_walk *walk)
{
    while (walk->end <= node && !hubtail_stops_at(walk->depth)) {
        uint32_t next = first_child[walk->end], width = next - walk->end;
        *walk = (level_walk){walk->depth + 1, next, width > walk->width ? width : walk->width};
    }
}

hubtail_shape hubtail_tree_shape(hubtail_tree tree, uint32_t *scratch)
{
    level_walk walk = {0, 1, 1};
    descend_past(tree.first_child, (tree.size - 1) / 2, &walk);
    double median = walk.depth;
    descend_past(tree.first_child, tree.size / 2, &walk);
    median = (median + walk.depth) / 2;
    descend_past(tree.first_child, tree.size - 1, &walk);

    uint32_t only_children;
    count_only_children(tree, &only_children);
    return (hubtail_shape){{[HUBTAIL_SIZE] = tree.size,
                            [HUBTAIL_HEIGHT] = walk.depth,
                            [HUBTAIL_MEDIAN_DEPTH] = median,
                            [HUBTAIL_WIDTH] = walk.width,
                            [HUBTAIL_ONE_CHILD_FRACTION] = (double)only_children / tree.size,
                            [HUBTAIL_VIRALITY] = scratch ? virality(tree, scratch) : NAN}};
}
