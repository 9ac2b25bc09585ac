/* The graph that growth starts from. Unlike a network that is read for its degrees, it keeps its
 * ids and the order of its rows. */
#include <hubtail/grow_files.h>

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/sort.h"
#include "io/graph/modes.h"
#include "io/graph/network.h"
#include "io/sample/sample_columns.h"

typedef struct {
    hubtail_start_input found;
    hubtail_table *table;
    hubtail_ids ids;
    hubtail_network network;
} start_reader;

/* Declared nodes count, with or without edges. */
static hubtail_status settle_ids(start_reader *r, hubtail_error *err)
{
    uint64_t nodes = MAX(r->ids.count, r->network.declared_nodes),
             first = r->table->format.first_id;
    r->found.renumbered = r->ids.largest >= nodes + first;
    if (nodes == 0 || nodes > HUBTAIL_MAX_NODES)
        return hubtail_table_fail(r->table, 0, err,
                                  "a starting graph has from 1 to 1e9 nodes, not %" PRIu64, nodes);
    r->network.edges.nodes = nodes;
    uint32_t *ends = r->network.edges.ends;
    for (size_t i = 0; !r->found.renumbered && i < 2 * r->network.edges.count; i++)
        ends[i] = (uint32_t)(hubtail_ids_get(&r->ids, ends[i]).bits - first);
    return HUBTAIL_OK;
}

/* Keeps the edges that have two different ends, and returns how many were loops. */
static uint64_t drop_loops(hubtail_edges *edges)
{
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++) {
        uint32_t source = edges->ends[2 * i], target = edges->ends[2 * i + 1];
        edges->ends[2 * kept] = source;
        edges->ends[2 * kept + 1] = target;
        kept += source != target;
    }
    size_t loops = edges->count - kept;
    edges->count = kept;
    return loops;
}

/* Turns each copy of an edge, after the first, into a loop. */
static hubtail_status mark_repeats(hubtail_edges *edges, bool directed, const hubtail_run *run,
                                   hubtail_error *err)
{
    size_t n = edges->count;
    uint64_t *keys = hubtail_allocate(2 * n, sizeof *keys);
    if (!keys)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu starting edges", n);
    uint64_t *rows = keys + n;
    for (size_t i = 0; i < n; i++) {
        uint64_t source = edges->ends[2 * i], target = edges->ends[2 * i + 1];
        keys[i] = directed || source > target ? source << 32 | target : target << 32 | source;
        rows[i] = i;
    }
    hubtail_status status = hubtail_parallel_sort(keys, rows, n, run, err);
    for (size_t i = 1; status == HUBTAIL_OK && i < n; i++)
        if (keys[i] == keys[i - 1])
            edges->ends[2 * rows[i]] = edges->ends[2 * rows[i] + 1];
    free(keys);
    return status;
}

static hubtail_status simplify(start_reader *r, const hubtail_run *run, hubtail_error *err)
{
    r->found.loops = drop_loops(&r->network.edges);
    r->found.incomplete = r->network.incomplete;
    hubtail_status status = mark_repeats(&r->network.edges, r->found.directed, run, err);
    if (status != HUBTAIL_OK)
        return status;
    r->found.repeats = drop_loops(&r->network.edges);
    r->found.graph = (hubtail_start_graph){r->network.edges.nodes, r->network.edges.count,
                                           r->network.edges.ends};
    r->found.declared = r->table->format.direction;
    return HUBTAIL_OK;
}

hubtail_status hubtail_read_start_graph(hubtail_start_input *input, const hubtail_run *run,
                                        hubtail_error *err)
{
    const char *names[] = {input->source, input->target};
    const hubtail_table_options hints = {names, 2, HUBTAIL_EXPECT_SEVERAL, input->dialect};
    const hubtail_sample_options asked = {.source = input->source, .target = input->target};
    hubtail_sample_columns columns = {0};
    start_reader r = {.found = *input};
    hubtail_status status = hubtail_network_open(input->path, &hints, run, &r.table, err);
    if (status == HUBTAIL_OK)
        status = hubtail_sample_columns_find(r.table, &asked, HUBTAIL_SAMPLE_EDGES, &columns, err);
    hubtail_bipartite_by by = HUBTAIL_NOT_BIPARTITE;
    if (status == HUBTAIL_OK)
        status = hubtail_modes_settle(r.table, columns.columns, HUBTAIL_MODES_AUTO, &by, err);
    if (by)
        status = hubtail_table_fail(r.table, 0, err,
                                    "the network is bipartite, and growth knows one kind of node");
    const hubtail_network_plan plan = {{columns.columns[0], columns.columns[1]}, .ids = &r.ids};
    if (status == HUBTAIL_OK)
        status = hubtail_network_read(r.table, &plan, &r.network, err);
    if (status == HUBTAIL_OK)
        status = settle_ids(&r, err);
    hubtail_ids_clear(&r.ids);
    if (status == HUBTAIL_OK)
        status = simplify(&r, run, err);
    if (status == HUBTAIL_OK)
        *input = r.found;
    else
        free(r.network.edges.ends);
    return hubtail_network_close(r.table, status, err);
}

void hubtail_start_input_clear(hubtail_start_input *input)
{
    free((void *)input->graph.ends);
    input->graph = (hubtail_start_graph){0};
}
