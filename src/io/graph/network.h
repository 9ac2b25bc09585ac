/* The rows of a table as the edges of a network. */
#ifndef HUBTAIL_IO_GRAPH_NETWORK_H
#define HUBTAIL_IO_GRAPH_NETWORK_H

#include "data/edges.h"
#include "data/ids.h"
#include "io/graph/edge_details.h"
#include "io/graph/graph_file.h"
#include "io/values/times.h"

/* Start it as all zeros, and free edges.ends. */
typedef struct {
    hubtail_edges edges;     /* in the order of the rows, with their loops and repeats */
    uint64_t declared_nodes; /* or 0 */
    uint64_t incomplete;     /* rows that lack an end; the other end is still a node */
    uint64_t lone;           /* rows that were kept with no target, and count among the edges */
    size_t first_side;       /* if bipartite, the nodes below this are the sources */
} hubtail_network;

typedef struct {
    size_t columns[2];
    /* The option that lets ids be text among numbers, for a message; NULL if they may be. */
    const char *text_option;
    bool may_be_histogram;         /* fail if the rows look like one, or like values */
    hubtail_times *times;          /* gets the time of each edge, or is NULL */
    hubtail_ids *ids;              /* gets the ids, or is NULL */
    hubtail_edge_details *details; /* gets the weights and layers, or is NULL */
    hubtail_ids *source_ids;       /* with `ids`, which a bipartite table gives only its targets */
    bool keeps_lone; /* a row with a source and any time is kept, with HUBTAIL_NO_TARGET */
    /* SNAP heads an undirected network "Directed", and lists each edge both ways. This keeps one of
     * the two, and makes the table's format undirected. */
    bool folds_mirrored;
} hubtail_network_plan;

/* Reads the rest of a table that hubtail_network_open() gave. */
hubtail_status hubtail_network_read(hubtail_table *table, const hubtail_network_plan *plan,
                                    hubtail_network *network, hubtail_error *err);

/* Fails if the first of `count` pairs may be a header, and neither of its ids comes again. */
hubtail_status hubtail_check_first_pair(const hubtail_table *table, const uint32_t *ends,
                                        size_t count, hubtail_error *err);

#endif
