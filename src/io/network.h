/* The rows of a table as the edges of a network. */
#ifndef HUBTAIL_IO_NETWORK_H
#define HUBTAIL_IO_NETWORK_H

#include "data/edges.h"
#include "io/table.h"

/* Start it as all zeros, and free edges.ends. */
typedef struct {
    hubtail_edges edges;     /* in the order of the rows, with their loops and repeats */
    uint64_t declared_nodes; /* or 0 */
    uint64_t incomplete;     /* rows that lack an end; the other end is still a node */
} hubtail_network;

/* Reads the rest of the table. If the user has not `confirmed` that the rows are edges, fails where
 * they look like something else. */
hubtail_status hubtail_network_read(hubtail_table *table, const size_t columns[2], bool confirmed,
                                    hubtail_network *network, hubtail_error *err);

/* Fails if the first row may be a header, and neither of its ids comes again in the `count` pairs.
 */
hubtail_status hubtail_check_first_pair(const hubtail_table *table, const uint32_t *ends,
                                        size_t count, hubtail_error *err);

#endif
