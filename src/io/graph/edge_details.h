/* Columns of a table as the weights and layers of its edges. */
#ifndef HUBTAIL_IO_GRAPH_EDGE_DETAILS_H
#define HUBTAIL_IO_GRAPH_EDGE_DETAILS_H

#include "data/ids.h"
#include "io/table/table.h"

/* Set the columns, which may be HUBTAIL_NO_COLUMN, and leave the rest as zeros. */
typedef struct {
    size_t weight_column, layer_column;

    double *weights;
    uint32_t *layers;
    hubtail_ids layer_ids;
    size_t count, weights_capacity, layers_capacity;
} hubtail_edge_details;

/* Adds those of each row that has both its `ends`. */
hubtail_status hubtail_edge_details_add(hubtail_edge_details *details, const hubtail_rows *rows,
                                        const uint32_t *ends, hubtail_error *err);

void hubtail_edge_details_clear(hubtail_edge_details *details);

#endif
