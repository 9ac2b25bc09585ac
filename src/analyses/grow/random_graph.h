/* G(n, p), in blocks of rows that depend on neither n nor each other. Row v holds the edges between
 * v and the nodes before it. */
#ifndef HUBTAIL_ANALYSES_GROW_RANDOM_GRAPH_H
#define HUBTAIL_ANALYSES_GROW_RANDOM_GRAPH_H

#include "analyses/grow/model.h"

/* Edges as source and target in turn. Start it as all zeros, and free() the ends. */
typedef struct {
    uint64_t *ends;
    size_t count, capacity;
} hubtail_edge_buffer;

uint64_t hubtail_random_graph_blocks(const hubtail_grow_options *settled);

/* Overwrites the buffer with a block's edges. False if there is no memory. O(edges). */
bool hubtail_random_graph_block(const hubtail_grow_options *settled, uint64_t block,
                                hubtail_edge_buffer *edges);

#endif
