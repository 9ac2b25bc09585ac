/* Edge lists and their degrees. */
#ifndef HUBTAIL_GRAPH_H
#define HUBTAIL_GRAPH_H

#include <hubtail/histogram.h>

HUBTAIL_BEGIN_API

typedef enum { HUBTAIL_DEGREE_TOTAL, HUBTAIL_DEGREE_IN, HUBTAIL_DEGREE_OUT } hubtail_degree;

/* The simple graph behind a list of edges, and what was dropped to make it simple. */
typedef struct {
    bool directed;
    uint64_t nodes, edges;
    uint64_t loops, repeats;
} hubtail_graph_summary;

HUBTAIL_END_API
#endif
