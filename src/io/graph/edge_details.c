#include "io/graph/edge_details.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "io/table/columns.h"
#include "io/values/convert.h"

static hubtail_status no_memory(size_t count, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the details of %zu edges", count);
}

static hubtail_status refuse_missing(const hubtail_rows *rows, size_t row, const char *what,
                                     hubtail_error *err)
{
    return hubtail_table_fail(rows->table, rows->lines[row], err,
                              "the %s is missing; fill it in, or give --%-s none", what, what);
}

/* Each of these takes the `n` rows that `kept` lists. */
static hubtail_status add_weights(hubtail_edge_details *d, const hubtail_rows *rows,
                                  const size_t *kept, size_t n, hubtail_error *err)
{
    if (!hubtail_reserve(&d->weights, &d->weights_capacity, d->count + n, sizeof *d->weights))
        return no_memory(d->count + n, err);
    double values[HUBTAIL_BATCH_ROWS];
    hubtail_status status = hubtail_rows_numbers(rows, d->weight_column, values, err);
    for (size_t i = 0; i < n && status == HUBTAIL_OK; i++) {
        bool missing = isnan(values[kept[i]]);
        if (missing && !rows->table->format.graph) /* whose writers leave out a weight of 1 */
            return refuse_missing(rows, kept[i], "weight", err);
        d->weights[d->count + i] = missing ? 1 : values[kept[i]];
    }
    return status;
}

static hubtail_status add_layers(hubtail_edge_details *d, const hubtail_rows *rows,
                                 const size_t *kept, size_t n, hubtail_error *err)
{
    if (!hubtail_reserve(&d->layers, &d->layers_capacity, d->count + n, sizeof *d->layers))
        return no_memory(d->count + n, err);
    hubtail_id ids[HUBTAIL_BATCH_ROWS];
    hubtail_status status = hubtail_rows_ids(rows, &d->layer_column, 1, ids, err);
    if (status != HUBTAIL_OK)
        return status;
    for (size_t i = 0; i < n; i++) {
        ids[i] = ids[kept[i]];
        if (ids[i].kind == HUBTAIL_ID_MISSING)
            return refuse_missing(rows, kept[i], "layer", err);
    }
    return hubtail_ids_number(&d->layer_ids, ids, n, d->layers + d->count, err);
}

hubtail_status hubtail_edge_details_add(hubtail_edge_details *d, const hubtail_rows *rows,
                                        const uint32_t *ends, hubtail_error *err)
{
    size_t kept[HUBTAIL_BATCH_ROWS], n = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (ends[2 * i] != HUBTAIL_NO_NODE && ends[2 * i + 1] != HUBTAIL_NO_NODE)
            kept[n++] = i;
    hubtail_status status = HUBTAIL_OK;
    if (n && d->weight_column != HUBTAIL_NO_COLUMN)
        status = add_weights(d, rows, kept, n, err);
    if (n && d->layer_column != HUBTAIL_NO_COLUMN && status == HUBTAIL_OK)
        status = add_layers(d, rows, kept, n, err);
    d->count += n;
    return status;
}

void hubtail_edge_details_clear(hubtail_edge_details *details)
{
    free(details->weights);
    free(details->layers);
    hubtail_ids_clear(&details->layer_ids);
    *details = (hubtail_edge_details){0};
}
