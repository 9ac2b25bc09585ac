/* A network as a file holds it, before it is made simple. */
#ifndef HUBTAIL_NETWORK_H
#define HUBTAIL_NETWORK_H

#include <hubtail/core.h>

HUBTAIL_BEGIN_API

/* Edge i runs from ends[2 i] to ends[2 i + 1], both below `nodes`. Loops and repeats may occur. */
typedef struct {
    uint64_t nodes, edges;
    bool directed;
    const uint32_t *ends;
    const double *weights;  /* by edge and finite, or NULL */
    const uint32_t *layers; /* by edge and below num_layers, or NULL */
    size_t num_layers;
    const char *const *layer_names; /* may be NULL */
    const uint8_t
        *sides; /* by node, 0 or 1, with every edge between the two; NULL unless bipartite */
} hubtail_full_network;

HUBTAIL_END_API
#endif
