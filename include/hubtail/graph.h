/* Edge lists and their degrees. */
#ifndef HUBTAIL_GRAPH_H
#define HUBTAIL_GRAPH_H

#include <hubtail/histogram.h>

HUBTAIL_BEGIN_API

typedef enum { HUBTAIL_DEGREE_TOTAL, HUBTAIL_DEGREE_IN, HUBTAIL_DEGREE_OUT } hubtail_degree;

/* Of a bipartite graph, whose edges each join a source to a target. */
typedef enum { HUBTAIL_SIDE_BOTH, HUBTAIL_SIDE_SOURCE, HUBTAIL_SIDE_TARGET } hubtail_side;

/* The simple graph behind a list of edges, and what was dropped to make it simple. */
typedef struct {
    bool directed;
    uint64_t nodes, edges;
    uint64_t loops, repeats;
} hubtail_graph_summary;

/* All zeros, like NULL, gives the defaults. */
typedef struct {
    bool directed;
    hubtail_degree degree; /* in and out need a directed graph; its total is their sum */
    uint64_t nodes;        /* if more than the edges name, the others have degree 0 */
    bool bipartite;        /* sources and targets are separate sets of ids */
    hubtail_side side;     /* one side needs a bipartite graph, and the total degree */
    uint64_t side_nodes;   /* as `nodes`, for that side */
} hubtail_graph_options;

/* Edges may name this many distinct nodes. */
#define HUBTAIL_MAX_NODES 1000000000

/* The degrees of the graph whose edge i runs from ends[2 * i] to ends[2 * i + 1]. An id is any 64
 * bits, so an array of int64_t serves too. Loops and repeats are dropped. The caller frees the
 * histogram. Takes O(edges) time, about 16 bytes an edge and up to 21 a node. */
hubtail_status hubtail_graph_degrees(const uint64_t *ends, size_t num_edges,
                                     const hubtail_graph_options *options, const hubtail_run *run,
                                     hubtail_histogram **histogram, hubtail_graph_summary *summary,
                                     hubtail_error *err);

HUBTAIL_END_API
#endif
