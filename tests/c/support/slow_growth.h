/* The growth models as their definition reads, weighing every node at every pick. */
#ifndef TESTS_SLOW_GROWTH_H
#define TESTS_SLOW_GROWTH_H

#include <hubtail/grow.h>

/* The chance of each node being the next target, after these edges. The last `picked` of them are
 * the choosing node's own. The offset must be set, and any fitness given node by node. */
void slow_pick_chances(const hubtail_grow_options *model, const uint32_t *ends, size_t edges,
                       size_t picked, uint32_t chooser, double *chances);

/* Writes the starting graph's edges and returns how many there are. */
size_t slow_start(const hubtail_grow_options *model, uint32_t *ends);

/* All the edges that hubtail_grow() makes, which the caller frees. */
uint64_t *grown_edges(const hubtail_grow_options *model, unsigned threads, uint64_t *count);

/* Default options for this size. */
hubtail_grow_options growth_of(uint64_t nodes, uint64_t edges_per_node);

#endif
