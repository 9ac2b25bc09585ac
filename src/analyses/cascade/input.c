#include "analyses/cascade/input.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analyses/cascade/facts.h"
#include "api/data.h"
#include "core/memory.h"
#include "core/parallel.h"

#define ROOT_RULES "no-parent|first-parent"
#define DATING "end|date-order"

enum { EDGES_A_POLL = 1 << 20 };

static hubtail_status read_table(hubtail_call *call, const char *name,
                                 hubtail_given_cascades *given)
{
    given->read.keep_labels = call->rows || !call->command_line;
    hubtail_status status =
        hubtail_read_cascades(name, &given->read, &call->run, &given->input, call->err);
    if (hubtail_call_data(call, NULL))
        given->input.path = NULL;
    return status;
}

static hubtail_status read_columns(hubtail_call *call, const char *name, const char *first,
                                   const char *second, hubtail_given_cascades *given)
{
    hubtail_status status =
        hubtail_call_frame(call, (const char *[]){first, second}, &given->read.dialect);
    return status == HUBTAIL_OK ? read_table(call, name, given) : status;
}

static hubtail_status allow(hubtail_call *call, const char *arrays, const char *forbidden,
                            const char *what)
{
    hubtail_status status = hubtail_call_forbid(call, forbidden, what);
    if (status == HUBTAIL_OK)
        status = hubtail_call_forbid_reading(call, arrays, what);
    return status == HUBTAIL_OK ? hubtail_call_need_array(call, arrays, what) : status;
}

/* Counting integers first spares converting them all. */
static hubtail_status take_tally(hubtail_call *call, const int64_t *integers, size_t n,
                                 const hubtail_cascade_read_options *options,
                                 hubtail_cascade_input *input)
{
    hubtail_histogram *tally = NULL;
    hubtail_status status =
        hubtail_histogram_count_integers(integers, NULL, n, &call->run, &tally, call->err);
    if (status == HUBTAIL_OK)
        status = hubtail_take_cascade_numbers(tally->values, NULL, tally->counts, tally->size,
                                              options, &call->run, input, call->err);
    hubtail_histogram_free(tally);
    return status;
}

static hubtail_status take_exact(hubtail_call *call, const hubtail_data *data,
                                 hubtail_given_cascades *given)
{
    const hubtail_cascade_read_options options = {.kind = given->read.kind,
                                                  .unlinked = given->read.unlinked,
                                                  .dialect.anyway = given->read.dialect.anyway};
    const hubtail_data *seeds = hubtail_call_data(call, "index-cases");
    size_t n = data->frame.rows;
    const double *values = NULL, *index_cases = NULL;
    const uint64_t *counts = NULL;
    if (!seeds && !given->read.count && hubtail_data_integers(data))
        return take_tally(call, hubtail_data_integers(data), n, &options, &given->input);
    if (seeds && seeds->frame.rows != n)
        return hubtail_fail(call->err, HUBTAIL_EDATA,
                            "there are %zu sizes, but --index-cases has %" PRIu64, n,
                            seeds->frame.rows);
    hubtail_status status = hubtail_data_doubles(call, data, "the values", &values);
    if (status == HUBTAIL_OK)
        status = hubtail_call_counts(call, n, &counts);
    if (status == HUBTAIL_OK && seeds)
        status = hubtail_data_doubles(call, seeds, "the index cases", &index_cases);
    return status == HUBTAIL_OK
               ? hubtail_take_cascade_numbers(values, index_cases, counts, n, &options, &call->run,
                                              &given->input, call->err)
               : status;
}

static hubtail_status take_numbers(hubtail_call *call, const hubtail_data *data,
                                   hubtail_given_cascades *given)
{
    static const struct {
        const char *name, *arrays, *forbidden;
    } KINDS[] = {
        {"the offspring", "count", "index-cases|ongoing|detection-column|" ROOT_RULES "|" DATING},
        {"the sizes", "count|index-cases|ongoing|detection-column", ROOT_RULES "|" DATING},
        {"the lengths", "count|ongoing", "index-cases|detection-column|" ROOT_RULES "|" DATING},
    };
    const hubtail_cascade_read_options *read = &given->read;
    if (read->kind == HUBTAIL_CASCADE_GENERATIONS)
        return hubtail_fail(call->err, HUBTAIL_EDATA,
                            "totals by generation are (parents, children) pairs");
    if (read->kind < HUBTAIL_CASCADE_OFFSPRING)
        return hubtail_call_refuse(call,
                                   "say what these numbers are: --as offspring or --as sizes");
    size_t kind = read->kind - HUBTAIL_CASCADE_OFFSPRING;
    const char *name = KINDS[kind].name;
    hubtail_status status = allow(call, KINDS[kind].arrays, KINDS[kind].forbidden, name);
    if (status != HUBTAIL_OK)
        return status;
    bool exact = hubtail_data_are_numbers(data) || read->kind == HUBTAIL_CASCADE_OFFSPRING;
    return exact && !read->ongoing && !read->detection_column
               ? take_exact(call, data, given)
               : read_columns(call, name, name + strlen("the "), NULL, given);
}

static hubtail_status take_totals(hubtail_call *call, hubtail_given_cascades *given)
{
    hubtail_status status = allow(call, "count", ROOT_RULES "|" DATING, "totals by generation");
    return status == HUBTAIL_OK ? read_columns(call, "the totals", "parents", "children", given)
                                : status;
}

static hubtail_status take_pairs(hubtail_call *call, const hubtail_edge_array *ends,
                                 hubtail_given_cascades *given)
{
    hubtail_status status = allow(call, "onset", "", "the pairs");
    if (status != HUBTAIL_OK)
        return status;
    if (!ends->first || given->read.onset || (ends->is_unsigned && ends->id_bytes == 8))
        return read_columns(call, "the pairs", "parent", "child", given);
    const void *ids;
    status = hubtail_data_ends(call, ends, sizeof(int64_t), &ids);
    return status == HUBTAIL_OK ? hubtail_take_pairs(ids, ends->edges, &given->read, &call->run,
                                                     &given->input, call->err)
                                : status;
}

static hubtail_status refuse_two_parents(hubtail_call *call, const hubtail_data *graph,
                                         uint32_t child)
{
    g_autofree char *number = g_strdup_printf("%" PRIu32, child);
    const char *label = graph->label ? graph->label(graph->user, child) : NULL;
    return hubtail_fail(call->err, HUBTAIL_EDATA,
                        "'%s' has two parents; edges run from parent to child",
                        label ? label : number);
}

static hubtail_status find_parents(hubtail_call *call, const hubtail_data *graph, uint32_t *parents)
{
    const uint32_t *ends = NULL;
    uint64_t span;
    hubtail_status status = hubtail_ends_span(call, &graph->ends, &span);
    if (status == HUBTAIL_OK && graph->ends.edges && span > graph->nodes)
        return hubtail_fail(call->err, HUBTAIL_EDATA,
                            "an edge ends at a node that the graph lacks");
    if (status == HUBTAIL_OK)
        status = hubtail_data_ends(call, &graph->ends, sizeof *ends, (const void **)&ends);
    memset(parents, 0xff, graph->nodes * sizeof *parents);
    hubtail_progress progress = {.run = &call->run, .stage = "reading", .total = graph->ends.edges};
    for (size_t i = 0; i < graph->ends.edges && status == HUBTAIL_OK; i++) {
        uint32_t parent = ends[2 * i], child = ends[2 * i + 1];
        if (parents[child] != HUBTAIL_NO_PARENT && parents[child] != parent)
            return refuse_two_parents(call, graph, child);
        parents[child] = parent;
        if ((i + 1) % EDGES_A_POLL == 0)
            status = hubtail_progress_report(&progress, i, call->err);
    }
    return status;
}

/* The reader takes the onsets, beside a row for each node. */
static hubtail_status read_dated(hubtail_call *call, const uint32_t *parents, size_t nodes,
                                 hubtail_given_cascades *given)
{
    int64_t *ids = hubtail_call_scratch(call, nodes, 2 * sizeof *ids);
    bool *is_root = hubtail_call_scratch(call, nodes, sizeof *is_root);
    if (!ids || !is_root)
        return HUBTAIL_ENOMEM;
    for (size_t node = 0; node < nodes; node++) {
        ids[node] = parents[node];
        ids[nodes + node] = (int64_t)node;
        is_root[node] = parents[node] == HUBTAIL_NO_PARENT;
    }
    const hubtail_frame_column columns[] = {
        {.name = "parent", .kind = HUBTAIL_FRAME_INTEGERS, .values = ids, .missing = is_root},
        {.name = "child", .kind = HUBTAIL_FRAME_INTEGERS, .values = ids + nodes}};
    const hubtail_data table = {.name = "the nodes, numbered from 0",
                                .frame = {.rows = nodes, .width = 2, .columns = columns}};
    hubtail_status status = hubtail_data_frame(call, &table, NULL, &given->read.dialect);
    return status == HUBTAIL_OK ? read_table(call, table.name, given) : status;
}

static hubtail_status make_forest(hubtail_call *call, const uint32_t *parents, size_t nodes,
                                  hubtail_given_cascades *given)
{
    hubtail_forest *forest = NULL;
    uint64_t unlinked = given->input.options.unlinked = given->read.unlinked;
    hubtail_status status =
        hubtail_forest_new(parents, nodes, unlinked, &call->run, &forest, call->err);
    if (status == HUBTAIL_OK)
        status =
            hubtail_cascades_from_forest(forest, &call->run, &given->input.cascades, call->err);
    if (status != HUBTAIL_OK)
        return status;
    size_t trees = hubtail_forest_num_trees(forest), tree = 0;
    given->roots = hubtail_allocate(trees, sizeof *given->roots);
    if (!given->roots)
        return hubtail_fail(call->err, HUBTAIL_ENOMEM, "no memory for %zu roots", trees);
    for (size_t node = 0; node < nodes; node++)
        if (parents[node] == HUBTAIL_NO_PARENT)
            given->roots[tree++] = (int64_t)node;
    while (tree < trees)
        given->roots[tree++] = -1;
    return HUBTAIL_OK;
}

/* A graph's nodes are numbered already, and none is a mark for a root. */
static hubtail_status take_graph(hubtail_call *call, const hubtail_data *graph,
                                 hubtail_given_cascades *given)
{
    hubtail_status status = allow(call, "onset", ROOT_RULES, "a graph");
    if (status != HUBTAIL_OK)
        return status;
    if (graph->ends.edges && graph->direction != HUBTAIL_DIRECTED)
        return hubtail_fail(call->err, HUBTAIL_EDATA,
                            "a tree must be a directed graph, with edges from parent to child");
    if (graph->nodes > HUBTAIL_MAX_NODES)
        return hubtail_fail(call->err, HUBTAIL_ELIMIT, "a forest may have at most 10^9 nodes");
    uint32_t *parents = hubtail_call_scratch(call, graph->nodes, sizeof *parents);
    status = parents ? find_parents(call, graph, parents) : HUBTAIL_ENOMEM;
    if (status != HUBTAIL_OK)
        return status;
    return hubtail_call_has(call, "onset|" DATING)
               ? read_dated(call, parents, graph->nodes, given)
               : make_forest(call, parents, graph->nodes, given);
}

static hubtail_status take_cascades(hubtail_call *call, hubtail_given_cascades *given)
{
    const hubtail_data *data = hubtail_call_data(call, NULL);
    hubtail_cascade_kind kind = given->read.kind;
    if (!data || data->kind == HUBTAIL_DATA_TABLE)
        return read_columns(call, call->paths[0], NULL, NULL, given);
    if (data->kind == HUBTAIL_DATA_VALUES)
        return take_numbers(call, data, given);
    if (data->kind == HUBTAIL_DATA_PAIRS && kind == HUBTAIL_CASCADE_GENERATIONS)
        return take_totals(call, given);
    if (kind > HUBTAIL_CASCADE_TREES)
        return hubtail_call_refuse(call, "pairs and graphs are trees, whatever --as says");
    return data->kind == HUBTAIL_DATA_PAIRS ? take_pairs(call, &data->ends, given)
                                            : take_graph(call, data, given);
}

hubtail_status hubtail_call_cascades(hubtail_call *call, hubtail_given_cascades *given)
{
    hubtail_status status = take_cascades(call, given);
    hubtail_call_drop_scratch(call);
    if (status != HUBTAIL_OK || given->read.dialect.anyway)
        return status;
    return hubtail_check_counts(&given->input, hubtail_call_has(call, "unlinked"),
                                hubtail_call_input_name(call), call->err);
}

void hubtail_given_cascades_clear(hubtail_given_cascades *given)
{
    hubtail_cascade_input_clear(&given->input);
    free(given->roots);
}
