#include "io/graph/network.h"

#include <inttypes.h>

#include "io/graph/edge_checks.h"
#include "io/graph/removals.h"
#include "io/table/read_rows.h"
#include "io/values/convert.h"
#include "io/values/lookalikes.h"
#include "io/values/number.h"
#include "io/values/odd_ids.h"

typedef struct {
    hubtail_table *table;
    const hubtail_network_plan *plan;
    hubtail_network *network;
    hubtail_ids ids[2]; /* the second is for the targets of a bipartite network */
    uint64_t rows;
    bool numbers_only; /* an id that is text would be a surprise */
    hubtail_removals removals;
    hubtail_id no_node;
} edge_reader;

/* Among numbers, text is most often a total, a second header or a slip. */
static hubtail_status check_numbers(const edge_reader *r, const hubtail_rows *rows,
                                    const hubtail_id *ids, hubtail_error *err)
{
    for (size_t i = 0; i < 2 * rows->count; i++) {
        if (ids[i].kind != HUBTAIL_ID_SHORT_TEXT && ids[i].kind != HUBTAIL_ID_LONG_TEXT)
            continue;
        hubtail_cell cell = hubtail_rows_cell(rows, i / 2, r->plan->columns[i % 2]);
        if (!hubtail_cell_is_number(cell))
            return hubtail_table_fail(
                r->table, rows->lines[i / 2], err,
                "\"%s\" is text among ids that are numbers; remove the row, "
                "give it to --no-node if it stands for no node, or give %-s if it names a node",
                hubtail_cell_excerpt(cell).text, r->plan->text_option);
    }
    return HUBTAIL_OK;
}

static hubtail_status check_matrix(const edge_reader *r, const hubtail_rows *rows,
                                   const hubtail_id *ids, hubtail_error *err)
{
    const uint64_t size[] = {r->table->format.sources, r->table->format.targets};
    for (size_t i = 0; i < 2 * rows->count; i++)
        if (ids[i].kind != HUBTAIL_ID_INTEGER ||
            ids[i].bits - 1 >= size[r->plan->columns[i % 2] > 0])
            return hubtail_table_fail(r->table, rows->lines[i / 2], err,
                                      "the entry is outside the %" PRIu64 " by %" PRIu64 " matrix",
                                      size[0], size[1]);
    return HUBTAIL_OK;
}

static hubtail_status number_sides(edge_reader *r, const hubtail_id *ids, size_t count,
                                   uint32_t *ends, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (size_t side = 0; side < 2 && status == HUBTAIL_OK; side++) {
        hubtail_id column[HUBTAIL_BATCH_ROWS];
        uint32_t nodes[HUBTAIL_BATCH_ROWS];
        for (size_t i = 0; i < count; i++)
            column[i] = ids[2 * i + side];
        status = hubtail_ids_number(&r->ids[side], column, count, nodes, err);
        for (size_t i = 0; i < count && status == HUBTAIL_OK; i++)
            ends[2 * i + side] = nodes[i];
    }
    return status;
}

/* Marks the rows to keep. Returns NULL, and marks nothing, if every row has both its ends. */
static const bool *choose_rows(const edge_reader *r, const hubtail_rows *rows, const uint32_t *ends,
                               bool *kept)
{
    uint32_t all_bits = 0;
    for (size_t i = 0; i < 2 * rows->count; i++)
        all_bits |= ends[i];
    if (all_bits != HUBTAIL_NO_NODE)
        return NULL;
    const hubtail_times *times = r->plan->times;
    for (size_t i = 0; i < rows->count; i++)
        kept[i] = ends[2 * i] != HUBTAIL_NO_NODE &&
                  (ends[2 * i + 1] != HUBTAIL_NO_NODE ||
                   (r->plan->keeps_lone && !(times && hubtail_time_is_missing(times, rows, i))));
    return kept;
}

static size_t keep_rows(hubtail_network *network, uint32_t *ends, const bool *kept, size_t count)
{
    size_t n = 0;
    for (size_t i = 0; i < count; i++)
        if (kept[i]) {
            network->lone += ends[2 * i + 1] == HUBTAIL_NO_NODE;
            memmove(&ends[2 * n++], &ends[2 * i], 2 * sizeof *ends);
        }
    return n;
}

static hubtail_status add_others(const hubtail_network_plan *plan, const hubtail_rows *rows,
                                 const uint32_t *ends, const bool *kept, hubtail_error *err)
{
    hubtail_status status =
        plan->times ? hubtail_times_add(plan->times, rows, kept, err) : HUBTAIL_OK;
    return status == HUBTAIL_OK && plan->details
               ? hubtail_edge_details_add(plan->details, rows, ends, err)
               : status;
}

static hubtail_status convert_ends(const void *context, const hubtail_rows *rows, void *converted,
                                   hubtail_error *err)
{
    const edge_reader *r = context;
    hubtail_id *ids = converted;
    hubtail_status status = hubtail_rows_ids(rows, r->plan->columns, 2, ids, err);
    for (size_t i = 0; r->table->no_node && status == HUBTAIL_OK && i < 2 * rows->count; i++)
        if (!hubtail_ids_differ(&ids[i], &r->no_node))
            ids[i] = (hubtail_id){.kind = HUBTAIL_ID_MISSING};
    return status;
}

static hubtail_status add_rows(void *context, const hubtail_rows *rows, const void *converted,
                               hubtail_error *err)
{
    edge_reader *r = context;
    hubtail_edges *edges = &r->network->edges;
    const hubtail_id *ids = converted;
    hubtail_status status = r->table->format.matrix ? check_matrix(r, rows, ids, err) : HUBTAIL_OK;
    if (status == HUBTAIL_OK)
        status = hubtail_edges_reserve(edges, rows->count, err);
    if (status != HUBTAIL_OK)
        return status;
    uint32_t *ends = edges->ends + 2 * edges->count;
    status = r->table->format.bipartite
                 ? number_sides(r, ids, rows->count, ends, err)
                 : hubtail_ids_number(&r->ids[0], ids, 2 * rows->count, ends, err);
    if (status == HUBTAIL_OK)
        status = hubtail_removals_check(&r->removals, rows, edges, err);
    if (status != HUBTAIL_OK)
        return status;
    bool marks[HUBTAIL_BATCH_ROWS];
    const bool *kept = choose_rows(r, rows, ends, marks);
    status = add_others(r->plan, rows, ends, kept, err);
    if (status != HUBTAIL_OK)
        return status;
    edges->count += kept ? keep_rows(r->network, ends, kept, rows->count) : rows->count;
    r->rows += rows->count;
    bool all_integers = r->ids[0].largest < UINT64_MAX && r->ids[1].largest < UINT64_MAX;
    return r->numbers_only && !all_integers ? check_numbers(r, rows, ids, err) : HUBTAIL_OK;
}

hubtail_status hubtail_check_first_pair(const hubtail_table *table, const uint32_t *ends,
                                        size_t count, hubtail_error *err)
{
    if (!table->doubtful || count < 2)
        return HUBTAIL_OK;
    for (size_t i = 2; i < 2 * count; i++)
        if (ends[i] == ends[0] || ends[i] == ends[1])
            return HUBTAIL_OK;
    return hubtail_table_fail(table, table->first_line, err,
                              "the first row may be a header, since neither of its ids comes "
                              "again; give --header if it is one, or --no-header if it is data");
}

static hubtail_status check_edges(const edge_reader *r, hubtail_error *err)
{
    const hubtail_table *t = r->table;
    const hubtail_edges *edges = &r->network->edges;
    hubtail_status status = hubtail_check_first_pair(t, edges->ends, edges->count, err);
    if (status == HUBTAIL_OK)
        status = hubtail_check_declared_rows(t, r->ids, r->rows, err);
    if (status == HUBTAIL_OK && r->plan->may_be_histogram && !t->named && !t->format.edges &&
        t->columns[r->plan->columns[0]].numeric)
        status = hubtail_check_not_values(t, r->plan->columns, edges, err);
    for (size_t side = 0; side < 2 && status == HUBTAIL_OK; side++) {
        status = hubtail_check_lookalikes(t, &r->ids[side], err);
        if (status == HUBTAIL_OK)
            status = hubtail_check_id_lists(t, &r->ids[side], err);
        if (status == HUBTAIL_OK && !t->anyway)
            status =
                hubtail_check_placeholders(t, &r->ids[side], side * r->ids[0].count, edges, err);
    }
    return status;
}

static hubtail_status finish(const edge_reader *r, hubtail_error *err)
{
    hubtail_file_format *format = &r->table->format;
    hubtail_edges *edges = &r->network->edges;
    if (r->rows && edges->count == r->network->lone)
        return hubtail_table_fail(r->table, 0, err,
                                  "no row has both ends of an edge, in columns %zu and %zu",
                                  r->plan->columns[0] + 1, r->plan->columns[1] + 1);
    edges->nodes = r->ids[0].count + r->ids[1].count;
    for (size_t i = 0; format->bipartite && i < edges->count; i++)
        edges->ends[2 * i + 1] += r->ids[0].count;
    r->network->first_side = r->ids[0].count;
    r->network->incomplete = r->rows - edges->count;
    hubtail_status status = check_edges(r, err);
    if (status != HUBTAIL_OK)
        return status;
    if (format->rows == r->rows) /* otherwise the sizes have gone stale */
        r->network->declared_nodes = format->sources + (format->bipartite ? format->targets : 0);
    if (r->plan->folds_mirrored && format->kind == HUBTAIL_FORMAT_SNAP &&
        hubtail_fold_mirrored(edges))
        format->direction = HUBTAIL_UNDIRECTED;
    return HUBTAIL_OK;
}

static hubtail_status take_graph(hubtail_table *table, const hubtail_network_plan *plan,
                                 hubtail_network *network, hubtail_error *err)
{
    hubtail_graph_file *graph = table->format.graph;
    hubtail_edges *edges = &network->edges;
    *edges = graph->edges;
    graph->edges = (hubtail_edges){0};
    /* The other formats join nodes by number, so a name cannot split one. */
    hubtail_status status = table->format.kind == HUBTAIL_FORMAT_GRAPHML
                                ? hubtail_check_lookalikes(table, &graph->ids, err)
                                : HUBTAIL_OK;
    for (size_t done = 0; (plan->times || plan->details) && done < edges->count && !status;) {
        hubtail_rows rows = hubtail_graph_file_rows(table, done, edges->count);
        status = add_others(plan, &rows, edges->ends + 2 * done, NULL, err);
        done += rows.count;
    }
    if (!plan->ids)
        return status;
    *plan->ids = graph->ids;
    graph->ids = (hubtail_ids){0};
    return status == HUBTAIL_OK
               ? hubtail_ids_fill(plan->ids, table->format.first_id, edges->nodes, table->run, err)
               : status;
}

hubtail_status hubtail_network_read(hubtail_table *table, const hubtail_network_plan *plan,
                                    hubtail_network *network, hubtail_error *err)
{
    if (table->format.graph && table->no_node)
        return hubtail_table_fail(table, 0, err, "--no-node is for an edge list, and this is %s",
                                  hubtail_network_format_name(table->format.kind));
    if (table->format.graph)
        return take_graph(table, plan, network, err);
    if (table->format.sources > HUBTAIL_MAX_COUNT / 2 ||
        table->format.targets > HUBTAIL_MAX_COUNT / 2)
        return hubtail_table_refuse(table, 0, err, "it declares more nodes than the limit of 2^52");
    edge_reader r = {table, plan, network, .removals = hubtail_removals_find(table, plan->columns)};
    if (table->no_node)
        r.no_node = hubtail_id_of_text(table->no_node);
    r.numbers_only = plan->text_option && table->columns[plan->columns[0]].numeric &&
                     table->columns[plan->columns[1]].numeric;
    const hubtail_row_reader reader = {convert_ends, 2 * sizeof(hubtail_id), add_rows, &r};
    hubtail_status status =
        hubtail_edges_reserve(&network->edges, table->frame ? table->frame->given->rows : 0, err);
    if (status == HUBTAIL_OK)
        status = hubtail_read_rows(table, &reader, err);
    if (status == HUBTAIL_OK)
        status = finish(&r, err);
    hubtail_ids *wanted[] = {table->format.bipartite ? plan->source_ids : plan->ids,
                             table->format.bipartite ? plan->ids : NULL};
    for (size_t side = 0; side < 2; side++)
        if (wanted[side])
            *wanted[side] = r.ids[side];
        else
            hubtail_ids_clear(&r.ids[side]);
    return status;
}
