/* Whether an edge list has a direction, and whether it has two kinds of node. */
#ifndef HUBTAIL_IO_GRAPH_MODES_H
#define HUBTAIL_IO_GRAPH_MODES_H

#include "data/edges.h"
#include "io/table/table.h"

/* Completes the table's format from the user's word and the names of the `ends`. Every reader of
 * networks calls it before it reads the rows. */
hubtail_status hubtail_modes_settle(hubtail_table *table, const size_t ends[2], hubtail_modes asked,
                                    hubtail_bipartite_by *by, hubtail_error *err);

/* Turns each edge of a graph file that has sides to run from the first side to the second. Those of
 * a table do so already. */
void hubtail_modes_orient(const hubtail_table *table, hubtail_edges *edges);

#endif
