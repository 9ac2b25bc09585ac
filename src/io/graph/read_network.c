#include <hubtail/read_network.h>

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "io/graph/modes.h"
#include "io/graph/network.h"
#include "io/sample/sample_columns.h"
#include "io/values/convert.h"

#define NONE HUBTAIL_NO_COLUMN

const char *hubtail_network_format_name(hubtail_network_format format)
{
    static const char *const names[] = {"table", "SNAP",    "KONECT", "Matrix Market",
                                        "GML",   "GraphML", "Pajek"};
    return (unsigned)format < HUBTAIL_NUM_NETWORK_FORMATS ? names[format] : NULL;
}

static hubtail_status find_details(const hubtail_table *t, const hubtail_network_options *o,
                                   hubtail_edge_details *d, hubtail_error *err)
{
    *d = (hubtail_edge_details){.weight_column = NONE, .layer_column = NONE};
    hubtail_status status = HUBTAIL_OK;
    if (!hubtail_column_declined(o->layer))
        status =
            hubtail_column_find(t, o->layer, "--layer", HUBTAIL_ROLE_LAYER, &d->layer_column, err);
    if (status != HUBTAIL_OK || hubtail_column_declined(o->weight))
        return status;
    status =
        hubtail_column_find(t, o->weight, "--weight", HUBTAIL_ROLE_WEIGHT, &d->weight_column, err);
    if (d->weight_column == NONE && t->format.weight_column && t->format.weight_column < t->width)
        d->weight_column = t->format.weight_column;
    if (!o->weight && d->weight_column == d->layer_column)
        d->weight_column = NONE;
    return status;
}

static bool is_measure(const hubtail_table *t, size_t column)
{
    return t->columns[column].fractional ||
           hubtail_column_has_role(t, column, HUBTAIL_ROLE_VALUE) ||
           hubtail_column_has_role(t, column, HUBTAIL_ROLE_COUNT);
}

/* The ends are found as for any edge list, among the columns that the details leave. */
static hubtail_status find_ends(hubtail_table *t, const hubtail_network_options *o,
                                const hubtail_edge_details *d, size_t ends[2], hubtail_error *err)
{
    for (size_t i = 0; i < t->width; i++)
        t->columns[i].idle |= i == d->weight_column || i == d->layer_column;
    hubtail_status status = hubtail_edge_columns_find(t, o->source, o->target, ends, err);
    for (size_t i = 0; i < 2 && status == HUBTAIL_OK; i++) {
        if (ends[i] == d->weight_column || ends[i] == d->layer_column)
            return hubtail_columns_fail(
                t, "the source, the target, the weight and the layer take different ones", err);
        if (!o->source && !o->target && is_measure(t, ends[i]))
            return hubtail_columns_fail(
                t, "they look like values, not edges; give --source and --target if they are edges",
                err);
    }
    return status;
}

static hubtail_status count_unread(const hubtail_table *t, const hubtail_network_options *o,
                                   const size_t ends[2], size_t *unread, hubtail_error *err)
{
    if (t->named || o->weight || t->format.ragged)
        return HUBTAIL_OK;
    for (size_t i = 0; i < t->width; i++)
        *unread += !t->columns[i].idle && i != ends[0] && i != ends[1];
    if (*unread && !t->format.edges)
        return hubtail_columns_fail(
            t, "say which holds the weights with --weight COLUMN, or give --weight none", err);
    return HUBTAIL_OK;
}

/* The nodes that edges name come first, by side, and then the others that the file declares. */
static uint8_t *list_sides(const hubtail_table *t, const hubtail_network *read, uint64_t nodes)
{
    if (t->format.graph)
        return g_steal_pointer(&t->format.graph->sides);
    uint8_t *sides = hubtail_allocate_zeros(nodes, sizeof *sides);
    if (!sides)
        return NULL;
    size_t named = read->edges.nodes, second = named - read->first_side;
    memset(sides + read->first_side, 1, second);
    if (t->format.targets > second)
        memset(sides + named, 1, MIN(t->format.targets - second, nodes - named));
    return sides;
}

static const char *const *name_layers(const hubtail_ids *ids)
{
    char **names = g_try_new0(char *, ids->count + 1);
    for (size_t i = 0; names && i < ids->count; i++)
        names[i] = g_strdup(hubtail_label_excerpt(ids, (uint32_t)i).text);
    return (const char *const *)names;
}

static hubtail_status hand_over(const hubtail_table *t, hubtail_network *read,
                                hubtail_edge_details *d, hubtail_full_network *network,
                                hubtail_error *err)
{
    uint64_t nodes = MAX(read->edges.nodes, read->declared_nodes);
    if (nodes == 0)
        return hubtail_table_fail(t, 0, err, "the network has no nodes");
    if (nodes > HUBTAIL_MAX_NODES)
        return hubtail_table_refuse(t, 0, err, "%" PRIu64 " nodes are more than the limit of 1e9",
                                    nodes);
    *network = (hubtail_full_network){.nodes = nodes,
                                      .edges = read->edges.count,
                                      .ends = g_steal_pointer(&read->edges.ends),
                                      .weights = g_steal_pointer(&d->weights),
                                      .layers = g_steal_pointer(&d->layers),
                                      .num_layers = d->layer_ids.count};
    if (network->layers)
        network->layer_names = name_layers(&d->layer_ids);
    if (t->format.bipartite)
        network->sides = list_sides(t, read, nodes);
    if ((network->layers && !network->layer_names) || (t->format.bipartite && !network->sides))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the network of %s", t->name);
    return HUBTAIL_OK;
}

static hubtail_status read_rows(hubtail_table *t, const hubtail_network_options *o,
                                hubtail_edge_details *d, hubtail_network_input *input,
                                hubtail_error *err)
{
    hubtail_network_plan plan = {
        .text_option = o->source || o->target ? NULL : "--source and --target",
        .details = d,
        .folds_mirrored = o->direction != HUBTAIL_DIRECTED && d->weight_column == NONE &&
                          d->layer_column == NONE};
    hubtail_network read = {0};
    hubtail_status status = find_ends(t, o, d, plan.columns, err);
    if (status == HUBTAIL_OK)
        status = hubtail_modes_settle(t, plan.columns, o->bipartite ? HUBTAIL_TWO_MODES : o->modes,
                                      &input->bipartite_by, err);
    if (status == HUBTAIL_OK)
        status = count_unread(t, o, plan.columns, &input->unread_columns, err);
    if (status == HUBTAIL_OK)
        status = hubtail_network_read(t, &plan, &read, err);
    if (status == HUBTAIL_OK)
        status = hand_over(t, &read, d, &input->network, err);
    free(read.edges.ends);
    if (status != HUBTAIL_OK)
        return status;
    const size_t used[] = {plan.columns[0], plan.columns[1], d->weight_column, d->layer_column};
    for (size_t i = 0; i < G_N_ELEMENTS(used); i++)
        input->columns[i] = hubtail_column_describe(t, used[i]);
    input->network.directed =
        (o->direction ? o->direction : t->format.direction) == HUBTAIL_DIRECTED;
    input->format = t->format.kind;
    input->missing = read.incomplete;
    return HUBTAIL_OK;
}

hubtail_status hubtail_read_network(const char *path, const hubtail_network_options *options,
                                    const hubtail_run *run, hubtail_network_input *input,
                                    hubtail_error *err)
{
    static const hubtail_network_options defaults;
    const hubtail_network_options *o = options ? options : &defaults;
    if ((unsigned)o->direction > HUBTAIL_UNDIRECTED || (unsigned)o->modes > HUBTAIL_ONE_MODE)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the direction or number of modes is not a known one");
    const char *names[] = {o->source, o->target, o->weight, o->layer};
    const hubtail_table_options hints = {names, 4, HUBTAIL_EXPECT_SEVERAL, o->dialect};
    hubtail_table *table = NULL;
    hubtail_edge_details details = {0};
    hubtail_network_input found = {0};
    hubtail_status status = hubtail_network_open(path, &hints, run, &table, err);
    if (status == HUBTAIL_OK)
        status = find_details(table, o, &details, err);
    if (status == HUBTAIL_OK)
        status = read_rows(table, o, &details, &found, err);
    hubtail_edge_details_clear(&details);
    status = hubtail_network_close(table, status, err);
    if (status == HUBTAIL_OK)
        *input = found;
    else
        hubtail_network_input_clear(&found);
    return status;
}

void hubtail_network_input_clear(hubtail_network_input *input)
{
    const hubtail_full_network *network = &input->network;
    free((void *)network->ends);
    free((void *)network->weights);
    free((void *)network->layers);
    free((void *)network->sides);
    g_strfreev((char **)network->layer_names);
    *input = (hubtail_network_input){0};
}
