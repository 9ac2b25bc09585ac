/* The graph that growth starts from. Unlike a network that is read for its degrees, it keeps its
 * ids and the order of its rows. */
#include <hubtail/grow_files.h>

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/sort.h"
#include "io/convert.h"
#include "io/network.h"
#include "io/sample_columns.h"

typedef struct {
    hubtail_start_input found;
    hubtail_table *table;
    hubtail_ids ids;
    hubtail_edges edges; /* one for each row */
} start_reader;

static hubtail_status read_rows(start_reader *r, const size_t columns[2], hubtail_error *err)
{
    hubtail_rows rows;
    hubtail_status status;
    while ((status = hubtail_table_next(r->table, &rows, err)) == HUBTAIL_OK && rows.count) {
        hubtail_id ids[HUBTAIL_ID_BATCH];
        status = hubtail_rows_ids(&rows, columns, 2, ids, err);
        if (status == HUBTAIL_OK)
            status = hubtail_edges_reserve(&r->edges, rows.count, err);
        if (status == HUBTAIL_OK)
            status = hubtail_ids_number(&r->ids, ids, 2 * rows.count,
                                        r->edges.ends + 2 * r->edges.count, err);
        if (status != HUBTAIL_OK)
            return status;
        r->edges.count += rows.count;
    }
    return status == HUBTAIL_OK
               ? hubtail_check_first_pair(r->table, r->edges.ends, r->edges.count, err)
               : status;
}

/* Declared nodes count, with or without edges, if the declared number of rows is right too. */
static hubtail_status settle_ids(start_reader *r, hubtail_error *err)
{
    const hubtail_file_format *format = &r->table->format;
    bool declared = format->rows == r->edges.count;
    uint64_t nodes = MAX(r->ids.count, declared ? format->sources : 0), first = format->matrix;
    bool from_first = !first || hubtail_ids_find(&r->ids, (hubtail_id){0}) == HUBTAIL_NO_NODE;
    r->found.renumbered = !from_first || r->ids.largest >= nodes + first;
    if (format->matrix && (!declared || r->found.renumbered || nodes > format->sources))
        return hubtail_table_fail(r->table, 0, err,
                                  "the matrix does not hold the %" PRIu64
                                  " entries, from 1 to %" PRIu64 ", that it declares",
                                  format->rows, format->sources);
    if (nodes == 0 || nodes > HUBTAIL_MAX_NODES)
        return hubtail_table_fail(r->table, 0, err,
                                  "a starting graph has from 1 to 1e9 nodes, not %" PRIu64, nodes);
    r->edges.nodes = nodes;
    uint32_t *ends = r->edges.ends;
    for (size_t i = 0; !r->found.renumbered && i < 2 * r->edges.count; i++)
        if (ends[i] != HUBTAIL_NO_NODE)
            ends[i] = (uint32_t)(hubtail_ids_get(&r->ids, ends[i]).bits - first);
    return HUBTAIL_OK;
}

/* Keeps the edges that have two different ends, and returns how many were loops. */
static uint64_t drop_loops(hubtail_edges *edges)
{
    size_t kept = 0, loops = 0;
    for (size_t i = 0; i < edges->count; i++) {
        uint32_t source = edges->ends[2 * i], target = edges->ends[2 * i + 1];
        bool complete = source != HUBTAIL_NO_NODE && target != HUBTAIL_NO_NODE;
        edges->ends[2 * kept] = source;
        edges->ends[2 * kept + 1] = target;
        kept += complete && source != target;
        loops += complete && source == target;
    }
    edges->count = kept;
    return loops;
}

/* Turns each copy of an edge, after the first, into a loop. */
static bool mark_repeats(hubtail_edges *edges, bool directed)
{
    size_t n = edges->count;
    uint64_t *keys = hubtail_allocate(2 * n, sizeof *keys);
    if (!keys)
        return false;
    uint64_t *rows = keys + n;
    for (size_t i = 0; i < n; i++) {
        uint64_t source = edges->ends[2 * i], target = edges->ends[2 * i + 1];
        keys[i] = directed || source > target ? source << 32 | target : target << 32 | source;
        rows[i] = i;
    }
    bool sorted = hubtail_sort(keys, rows, n);
    for (size_t i = 1; sorted && i < n; i++)
        if (keys[i] == keys[i - 1])
            edges->ends[2 * rows[i]] = edges->ends[2 * rows[i] + 1];
    free(keys);
    return sorted;
}

static hubtail_status simplify(start_reader *r, hubtail_error *err)
{
    size_t rows = r->edges.count;
    r->found.loops = drop_loops(&r->edges);
    r->found.incomplete = rows - r->found.loops - r->edges.count;
    if (!mark_repeats(&r->edges, r->found.directed))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu starting edges", rows);
    r->found.repeats = drop_loops(&r->edges);
    r->found.graph = (hubtail_start_graph){r->edges.nodes, r->edges.count, r->edges.ends};
    r->found.declared = r->table->format.direction;
    return HUBTAIL_OK;
}

hubtail_status hubtail_read_start_graph(hubtail_start_input *input, const hubtail_run *run,
                                        hubtail_error *err)
{
    const char *names[] = {input->source, input->target};
    const hubtail_table_options hints = {names, 2, HUBTAIL_EXPECT_SEVERAL, input->header};
    const hubtail_sample_options asked = {.source = input->source, .target = input->target};
    hubtail_sample_columns columns;
    start_reader r = {.found = *input};
    hubtail_status status = hubtail_table_open(input->path, &hints, run, &r.table, err);
    if (status == HUBTAIL_OK && r.table->format.bipartite)
        status = hubtail_table_fail(r.table, 0, err,
                                    "the network is bipartite, and growth knows one kind of node");
    if (status == HUBTAIL_OK)
        status = hubtail_sample_columns_find(r.table, &asked, HUBTAIL_SAMPLE_EDGES, &columns, err);
    if (status == HUBTAIL_OK)
        status = read_rows(&r, columns.columns, err);
    if (status == HUBTAIL_OK)
        status = settle_ids(&r, err);
    hubtail_ids_clear(&r.ids);
    if (status == HUBTAIL_OK)
        status = simplify(&r, err);
    if (status == HUBTAIL_OK)
        *input = r.found;
    else
        free(r.edges.ends);
    hubtail_table_close(r.table);
    return status;
}

void hubtail_start_input_clear(hubtail_start_input *input)
{
    free((void *)input->graph.ends);
    input->graph = (hubtail_start_graph){0};
}
