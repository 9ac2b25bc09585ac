/* Rows of an edge list that end an edge, or say that there is none. */
#ifndef HUBTAIL_IO_GRAPH_REMOVALS_H
#define HUBTAIL_IO_GRAPH_REMOVALS_H

#include "data/edges.h"
#include "io/table/table.h"

typedef struct {
    size_t column; /* that may say so, or HUBTAIL_NO_COLUMN */
    enum { HUBTAIL_SIGNS, HUBTAIL_INCREMENTS, HUBTAIL_STATES, HUBTAIL_REMOVED_FLAGS } meaning;
    unsigned searches; /* for a negative row's edge among those above */
} hubtail_removals;

hubtail_removals hubtail_removals_find(const hubtail_table *table, const size_t ends[2]);

/* Fails at such a row. The batch's ends follow the edges in their array. */
hubtail_status hubtail_removals_check(hubtail_removals *removals, const hubtail_rows *rows,
                                      const hubtail_edges *edges, hubtail_error *err);

#endif
