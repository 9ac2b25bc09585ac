#include <glib.h>
#include <hubtail/read.h>
#include <math.h>
#include <stdlib.h>

#include "data/noise.h"
#include "data/tally.h"
#include "io/graph/modes.h"
#include "io/graph/network.h"
#include "io/sample/sample_columns.h"
#include "io/table/read_rows.h"
#include "io/values/convert.h"

typedef struct {
    size_t column, count_column;
    hubtail_tally tally;
} value_reader;

/* A batch's values, and after them any counts. */
static hubtail_status convert_values(const void *context, const hubtail_rows *rows, void *converted,
                                     hubtail_error *err)
{
    const value_reader *r = context;
    double *values = converted;
    uint64_t *counts = (uint64_t *)converted + rows->count;
    hubtail_status status = hubtail_rows_numbers(rows, r->column, values, err);
    if (status != HUBTAIL_OK || r->count_column == HUBTAIL_NO_COLUMN)
        return status;
    status = hubtail_rows_counts(rows, r->count_column, counts, err);
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++)
        if (counts[i] == HUBTAIL_NO_COUNT) {
            values[i] = NAN;
            counts[i] = 1;
        }
    return status;
}

static hubtail_status take_values(void *context, const hubtail_rows *rows, const void *converted,
                                  hubtail_error *err)
{
    value_reader *r = context;
    const uint64_t *counts =
        r->count_column == HUBTAIL_NO_COLUMN ? NULL : (const uint64_t *)converted + rows->count;
    hubtail_error cause;
    hubtail_status status = hubtail_tally_add(&r->tally, converted, counts, rows->count, &cause);
    if (status != HUBTAIL_OK)
        hubtail_table_message(rows->table, 0, err, "%-s", cause.marked);
    return status;
}

static hubtail_status read_values(hubtail_table *table, const size_t columns[2],
                                  hubtail_histogram **histogram, hubtail_error *err)
{
    value_reader r = {.column = columns[0], .count_column = columns[1]};
    size_t bytes = sizeof(double) + (columns[1] == HUBTAIL_NO_COLUMN ? 0 : sizeof(uint64_t));
    hubtail_status status = hubtail_read_rows(
        table, &(hubtail_row_reader){convert_values, bytes, take_values, &r}, err);
    if (status == HUBTAIL_OK)
        status = hubtail_tally_finish(&r.tally, table->run, histogram, err);
    if (status == HUBTAIL_OK)
        hubtail_histogram_drop_noise(*histogram);
    hubtail_tally_clear(&r.tally);
    return status;
}

static hubtail_status find_side(const hubtail_table *t, const size_t ends[2], const char *asked,
                                hubtail_side *side, hubtail_error *err)
{
    static const char *const words[] = {"both", "source", "target"};
    if (!t->format.bipartite)
        return hubtail_table_fail(t, 0, err,
                                  "--side is for two kinds of node, and this was read as one; add "
                                  "--bipartite if sources and targets are different things");
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(asked, words[i]) == 0) {
            *side = i;
            return HUBTAIL_OK;
        }
    size_t column;
    if (hubtail_column_find(t, asked, "--side", 0, &column, err) != HUBTAIL_OK ||
        (column != ends[0] && column != ends[1]))
        return hubtail_columns_fail(t, "--side takes source, target, or the column of either", err);
    *side = column == ends[0] ? HUBTAIL_SIDE_SOURCE : HUBTAIL_SIDE_TARGET;
    return HUBTAIL_OK;
}

/* With those that have no edge. */
static uint64_t count_side(const hubtail_table *t, const size_t ends[2],
                           const hubtail_network *network, hubtail_side side)
{
    bool second = side == HUBTAIL_SIDE_TARGET;
    uint64_t sources = network->first_side;
    for (size_t node = 0; t->format.graph && node < network->edges.nodes; node++)
        sources += !t->format.graph->sides[node];
    uint64_t declared = ends[second] ? t->format.targets : t->format.sources;
    return MAX(second ? network->edges.nodes - sources : sources,
               network->declared_nodes ? declared : 0);
}

/* Settles which degrees to take, before any row is read. */
static hubtail_status plan_degrees(hubtail_table *table, const size_t columns[2],
                                   const hubtail_sample_options *options, hubtail_sample_info *info,
                                   hubtail_error *err)
{
    hubtail_status status =
        hubtail_modes_settle(table, columns, options->modes, &info->bipartite_by, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_direction direction = options->direction ? options->direction : table->format.direction;
    info->graph.directed = direction == HUBTAIL_DIRECTED;
    if (options->degree != HUBTAIL_DEGREE_TOTAL && !info->graph.directed)
        return hubtail_table_fail(table, 0, err,
                                  "in- and out-degrees need a directed network, and the file does "
                                  "not say that it is one; add --directed if it is");
    return options->side ? find_side(table, columns, options->side, &info->side, err) : HUBTAIL_OK;
}

static hubtail_status read_degrees(hubtail_table *table, const size_t columns[2],
                                   const hubtail_sample_options *options,
                                   hubtail_histogram **histogram, hubtail_sample_info *info,
                                   hubtail_error *err)
{
    bool confirmed = options->kind == HUBTAIL_SAMPLE_EDGES ||
                     (!table->named &&
                      (options->source || options->target || options->direction || options->modes));
    const hubtail_network_plan plan = {.columns = {columns[0], columns[1]},
                                       .text_option = confirmed ? NULL : "--as edges",
                                       .may_be_histogram = !confirmed && !table->anyway,
                                       .folds_mirrored = options->direction != HUBTAIL_DIRECTED &&
                                                         !options->degree};
    hubtail_network network = {0};
    hubtail_status status = plan_degrees(table, columns, options, info, err);
    if (status == HUBTAIL_OK)
        status = hubtail_network_read(table, &plan, &network, err);
    info->graph.directed &= options->direction || table->format.direction == HUBTAIL_DIRECTED;
    hubtail_graph_options graph = {info->graph.directed, options->degree, network.declared_nodes,
                                   .side = info->side};
    if (status == HUBTAIL_OK && info->side) {
        hubtail_modes_orient(table, &network.edges);
        graph.side_nodes = count_side(table, columns, &network, info->side);
    }
    if (status == HUBTAIL_OK)
        status =
            hubtail_edges_degrees(&network.edges, &graph, table->run, histogram, &info->graph, err);
    if (status == HUBTAIL_OK)
        (*histogram)->missing = network.incomplete;
    free(network.edges.ends);
    return status;
}

static hubtail_status open_table(const char *path, const hubtail_sample_options *options,
                                 hubtail_sample_kind kind, const hubtail_run *run,
                                 hubtail_table **table, hubtail_error *err)
{
    const char *names[] = {options->column, options->count, options->source, options->target};
    hubtail_table_options hints = {names, G_N_ELEMENTS(names), HUBTAIL_EXPECT_ANY,
                                   options->dialect};
    bool by_position = options->column && g_ascii_isdigit(*options->column);
    if (by_position || kind == HUBTAIL_SAMPLE_COUNTS || kind == HUBTAIL_SAMPLE_EDGES)
        hints.expect = HUBTAIL_EXPECT_SEVERAL;
    else if (kind == HUBTAIL_SAMPLE_VALUES || options->column)
        hints.expect = HUBTAIL_EXPECT_ONE;
    return hubtail_network_open(path, &hints, run, table, err);
}

hubtail_status hubtail_read_sample(const char *path, const hubtail_sample_options *options,
                                   const hubtail_run *run, hubtail_histogram **histogram,
                                   hubtail_sample_info *info, hubtail_error *err)
{
    static const hubtail_sample_options defaults;
    options = options ? options : &defaults;
    hubtail_table *table = NULL;
    hubtail_histogram *sample = NULL;
    hubtail_sample_kind asked;
    hubtail_sample_columns found;
    hubtail_sample_info read = {.degree = options->degree};

    hubtail_status status = hubtail_sample_kind_asked(options, &asked, err);
    if (status == HUBTAIL_OK)
        status = open_table(path, options, asked, run, &table, err);
    if (status == HUBTAIL_OK)
        status = hubtail_sample_columns_find(table, options, asked, &found, err);
    if (status == HUBTAIL_OK)
        status = found.kind == HUBTAIL_SAMPLE_EDGES
                     ? read_degrees(table, found.columns, options, &sample, &read, err)
                     : read_values(table, found.columns, &sample, err);
    if (status == HUBTAIL_OK && sample->size == 0)
        status = hubtail_table_fail(
            table, 0, err, "%s",
            sample->missing ? "every value is missing"
                            : "there are no data below the header, or every count is 0");
    if (status == HUBTAIL_OK) {
        *histogram = sample;
        read.kind = found.kind;
        for (size_t i = 0; i < 2; i++)
            read.columns[i] = hubtail_column_describe(table, found.columns[i]);
        *info = read;
    } else {
        hubtail_histogram_free(sample);
    }
    return hubtail_network_close(table, status, err);
}
