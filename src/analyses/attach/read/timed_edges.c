#include <hubtail/read_attach.h>

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "analyses/attach/read/edge_times.h"
#include "analyses/attach/read/features.h"
#include "analyses/attach/read/history_end.h"
#include "io/graph/modes.h"
#include "io/graph/network.h"
#include "io/sample/sample_columns.h"

_Static_assert(HUBTAIL_NO_NODE == HUBTAIL_NO_TARGET, "a missing target is left as it is");

#define NONE HUBTAIL_NO_COLUMN

enum { KONECT_TIME_COLUMN = 3, MOST_DATE_CELLS = 7 };

static bool is_konect(const hubtail_table *t)
{
    return t->format.kind == HUBTAIL_FORMAT_KONECT;
}

/* Two neighbours with a time's name may be a day and its clock, which the first row will show.
 * Returns how many columns have such a name. */
static size_t guess_time(const hubtail_table *t, hubtail_times *times)
{
    size_t count = 0, last = NONE;
    for (size_t i = 0; i < t->width; i++)
        if (hubtail_column_has_role(t, i, HUBTAIL_ROLE_TIME)) {
            times->column = count++ ? times->column : i;
            last = i;
        }
    if (count == 2 && last == times->column + 1)
        times->cells = 2;
    else if (count > 1)
        times->column = NONE;
    if (is_konect(t) && t->width > KONECT_TIME_COLUMN)
        times->column = KONECT_TIME_COLUMN;
    return count;
}

static hubtail_status find_time(const hubtail_table *t, const hubtail_timed_options *options,
                                hubtail_times *times, hubtail_error *err)
{
    *times = (hubtail_times){.column = NONE, .cells = 1, .order = options->date_order};
    if (hubtail_column_declined(options->time))
        return HUBTAIL_OK;
    if (options->time) {
        hubtail_status status =
            hubtail_column_find(t, options->time, "--time", HUBTAIL_ROLE_TIME, &times->column, err);
        /* Between blanks, a date with a clock falls into several cells. */
        if (status == HUBTAIL_OK && t->separator == ' ' && !t->named)
            times->cells = MIN(t->width - times->column, MOST_DATE_CELLS);
        return status;
    }
    size_t candidates = guess_time(t, times);
    for (size_t i = 0; times->column != NONE && i < t->width; i++)
        if (hubtail_column_has_role(t, i, HUBTAIL_ROLE_PART_OF_YEAR) &&
            strcmp(hubtail_column_folded_name(t, times->column).text, "year") == 0)
            return hubtail_columns_fail(t,
                                        "the date is in several; join them in one, as 2024-03-31, "
                                        "or give --time year to go by the year alone",
                                        err);
    bool in_order = is_konect(t) || (t->format.graph && !candidates);
    if (times->column == NONE && hubtail_columns_in_use(t) > 2 && !in_order)
        return hubtail_columns_fail(t,
                                    "say which holds the times with --time COLUMN, or give --time "
                                    "none if the rows are in order of time",
                                    err);
    return HUBTAIL_OK;
}

/* The ends are found as for any edge list, among the columns that the time leaves. */
static hubtail_status find_ends(hubtail_table *t, const hubtail_timed_options *options,
                                const hubtail_times *times, size_t ends[2], hubtail_error *err)
{
    if (times->column != NONE)
        t->columns[times->column].idle = true;
    hubtail_status status =
        hubtail_edge_columns_find(t, options->source, options->target, ends, err);
    if (status != HUBTAIL_OK)
        return status;
    if (ends[0] == times->column || ends[1] == times->column)
        return hubtail_columns_fail(t, "--source, --target and --time take three different ones",
                                    err);
    return HUBTAIL_OK;
}

/* Only the whole file shows two modes by its ids, and a source is then no candidate. */
static void drop_lone_rows(hubtail_timed_input *input, uint32_t *ends, hubtail_times *times)
{
    size_t kept = 0;
    for (size_t i = 0; i < input->network.edges; i++) {
        if (ends[2 * i + 1] == HUBTAIL_NO_TARGET)
            continue;
        memmove(&ends[2 * kept], &ends[2 * i], 2 * sizeof *ends);
        if (times->values)
            times->values[kept] = times->values[i];
        if (times->rests)
            times->rests[kept] = times->rests[i];
        kept++;
    }
    input->network.edges = kept;
    times->count = times->values ? kept : 0;
    input->info.missing += input->info.entry_rows;
    input->info.entry_rows = 0;
}

static void take_network(hubtail_table *t, const hubtail_network *network,
                         hubtail_timed_input *input)
{
    hubtail_direction asked = input->options.direction;
    input->network =
        (hubtail_timed_edges){.nodes = network->edges.nodes,
                              .edges = network->edges.count,
                              .ends = network->edges.ends,
                              .directed = (asked ? asked : t->format.direction) == HUBTAIL_DIRECTED,
                              .bipartite = t->format.bipartite};
    input->info.declared = t->format.direction;
    input->info.missing = network->incomplete;
    input->info.entry_rows = network->lone;
}

static hubtail_status read_rows(hubtail_table *t, const size_t ends[2], hubtail_times *times,
                                hubtail_timed_input *input, hubtail_error *err)
{
    const hubtail_timed_options *options = &input->options;
    const hubtail_network_plan plan = {
        .columns = {ends[0], ends[1]},
        .text_option = options->source || options->target ? NULL : "--source and --target",
        .times = times->column == NONE ? NULL : times,
        .ids = input->ids ? &input->ids->others : NULL,
        .source_ids = input->ids ? &input->ids->sources : NULL,
        .keeps_lone = !t->format.bipartite};
    hubtail_network network = {0};
    hubtail_status status = hubtail_network_read(t, &plan, &network, err);
    take_network(t, &network, input);
    if (status != HUBTAIL_OK)
        return status;
    if (network.edges.count == 0)
        return hubtail_table_fail(t, 0, err, "there are no edges below the header");
    hubtail_modes_orient(t, &network.edges);
    status = hubtail_times_settle(times, t, err);
    if (status == HUBTAIL_OK)
        status = hubtail_detect_two_modes(input, t->run, err);
    if (status == HUBTAIL_OK && input->network.bipartite && network.lone)
        drop_lone_rows(input, network.edges.ends, times);
    return status;
}

/* What must outlast the table. */
static void note_table(hubtail_table *t, const size_t ends[2], const hubtail_times *times,
                       hubtail_timed_input *input)
{
    for (size_t i = 0; i < 3; i++)
        input->info.columns[i] = hubtail_column_describe(t, i < 2 ? ends[i] : times->column);
    input->info.time_kind = times->kind;
    input->info.date_order = times->order;
    if (input->ids && t->format.graph && t->format.graph->sides) {
        input->ids->sides = g_steal_pointer(&t->format.graph->sides);
        input->ids->num_sides = input->network.nodes;
    }
}

static hubtail_status read_edges(hubtail_timed_input *input, const hubtail_run *run,
                                 hubtail_times *times, hubtail_error *err)
{
    const hubtail_timed_options *options = &input->options;
    const char *names[] = {options->source, options->target, options->time};
    const hubtail_table_options hints = {names, 3, HUBTAIL_EXPECT_SEVERAL, options->dialect};
    hubtail_table *table = NULL;
    size_t ends[2];
    hubtail_status status = hubtail_network_open(input->path, &hints, run, &table, err);
    if (status == HUBTAIL_OK)
        status = find_time(table, options, times, err);
    if (status == HUBTAIL_OK && options->entry && times->column == NONE)
        status = hubtail_fail(err, HUBTAIL_EINVAL,
                              "--entry needs the edges' times, and there is no column of them");
    if (status == HUBTAIL_OK)
        status = find_ends(table, options, times, ends, err);
    if (status == HUBTAIL_OK)
        status = hubtail_modes_settle(table, ends, options->modes, &input->info.bipartite_by, err);
    if (status == HUBTAIL_OK)
        status = read_rows(table, ends, times, input, err);
    if (status == HUBTAIL_OK)
        note_table(table, ends, times, input);
    return hubtail_network_close(table, status, err);
}

/* The entries and the history's end follow the edges' times in one array, and so share ranks. */
static hubtail_status finish_times(hubtail_timed_input *input, hubtail_times *times,
                                   const hubtail_run *run, hubtail_error *err)
{
    bool history = input->options.history;
    hubtail_status status = history ? hubtail_history_end_read(input, times, err) : HUBTAIL_OK;
    if (status == HUBTAIL_OK)
        status = hubtail_times_finish(times, input, err);
    if (status != HUBTAIL_OK)
        return status;
    double *entries = (double *)input->network.entries;
    for (size_t node = 0; entries && node < input->network.nodes; node++)
        if (!isnan(entries[node]))
            entries[node] = input->network.times[(size_t)entries[node]];
    return history ? hubtail_history_end_settle(input, times->count, run, err) : HUBTAIL_OK;
}

static void free_ids(hubtail_node_ids *ids)
{
    if (!ids)
        return;
    hubtail_ids_clear(&ids->sources);
    hubtail_ids_clear(&ids->others);
    free(ids->sides);
    free(ids);
}

static hubtail_status read_tables(hubtail_timed_input *input, const hubtail_node_table *nodes,
                                  hubtail_error *err)
{
    if (nodes->table || input->options.keep_ids) {
        input->ids = calloc(1, sizeof *input->ids);
        if (!input->ids)
            return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the ids");
    }
    hubtail_times times = {0};
    hubtail_status status = read_edges(input, nodes->run, &times, err);
    if (status == HUBTAIL_OK && nodes->table)
        status = hubtail_node_table_read(nodes, input->ids, &times, input, err);
    if (!input->options.keep_ids)
        free_ids(g_steal_pointer(&input->ids));
    if (status == HUBTAIL_OK)
        status = finish_times(input, &times, nodes->run, err);
    hubtail_times_clear(&times);
    return status;
}

hubtail_status hubtail_read_timed_edges(const char *path, const hubtail_timed_options *options,
                                        const hubtail_run *run, hubtail_timed_input *input,
                                        hubtail_error *err)
{
    hubtail_timed_input found = {.path = path};
    if (options)
        found.options = *options;
    if ((unsigned)found.options.direction > HUBTAIL_UNDIRECTED ||
        (unsigned)found.options.date_order >= HUBTAIL_NUM_DATE_ORDERS ||
        (unsigned)found.options.modes > HUBTAIL_ONE_MODE)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the direction, date order or number of modes is not a known one");
    hubtail_node_table nodes = {0};
    hubtail_status status = hubtail_features_find(&found, run, &nodes, err);
    if (status == HUBTAIL_OK)
        status = read_tables(&found, &nodes, err);
    hubtail_table_close(nodes.table);
    if (status == HUBTAIL_OK)
        *input = found;
    else
        hubtail_timed_input_clear(&found);
    return status;
}

void hubtail_timed_input_clear(hubtail_timed_input *input)
{
    free((void *)input->network.ends);
    free((void *)input->network.times);
    free((void *)input->network.entries);
    hubtail_features_clear(input);
    hubtail_exact_times_free(input->exact);
    free_ids(input->ids);
    *input = (hubtail_timed_input){0};
}
