/* Signs that the rows of an edge list are not simply its edges. */
#ifndef HUBTAIL_IO_GRAPH_EDGE_CHECKS_H
#define HUBTAIL_IO_GRAPH_EDGE_CHECKS_H

#include "io/graph/network.h"

/* Fails if two unnamed columns could as well be a histogram, or values beside their labels. */
hubtail_status hubtail_check_not_values(const hubtail_table *table, const size_t columns[2],
                                        const hubtail_edges *edges, hubtail_error *err);

/* Fails if an id such as -1 or [deleted] seems to stand for no node. The ids' nodes count from
 * `first`. */
hubtail_status hubtail_check_placeholders(const hubtail_table *table, const hubtail_ids *ids,
                                          uint32_t first, const hubtail_edges *edges,
                                          hubtail_error *err);

/* Fails if the file declares another number of rows, or its first row seems to be such a count. */
hubtail_status hubtail_check_declared_rows(const hubtail_table *table, const hubtail_ids *ids,
                                           uint64_t rows, hubtail_error *err);

/* If every edge is listed both ways, keeps one of the two and returns true. */
bool hubtail_fold_mirrored(hubtail_edges *edges);

#endif
