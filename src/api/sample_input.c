#include "api/sample_input.h"

#include "api/data.h"
#include "api/option_values.h"
#include "data/noise.h"
#include "data/totals.h"

static bool is_table(const hubtail_data *data)
{
    return !data || data->kind == HUBTAIL_DATA_TABLE;
}

static hubtail_status count_values(hubtail_call *call, const hubtail_data *data,
                                   hubtail_sample_input *sample)
{
    size_t n = data->frame.rows;
    const int64_t *integers = hubtail_data_integers(data);
    const double *values = NULL;
    const uint64_t *counts = NULL;
    hubtail_status status =
        integers ? HUBTAIL_OK : hubtail_data_doubles(call, data, "the values", &values);
    if (status == HUBTAIL_OK)
        status = hubtail_call_counts(call, n, &counts);
    if (status != HUBTAIL_OK)
        return status;
    sample->options.count = NULL;
    sample->info.kind = counts ? HUBTAIL_SAMPLE_COUNTS : HUBTAIL_SAMPLE_VALUES;
    hubtail_histogram **made = &sample->histogram;
    status = integers ? hubtail_histogram_count_integers(integers, counts, n, &call->run, made,
                                                         call->err)
                      : hubtail_histogram_count(values, counts, n, &call->run, made, call->err);
    if (status == HUBTAIL_OK)
        hubtail_histogram_drop_noise(*made);
    return status;
}

static hubtail_status check_values(hubtail_call *call, const hubtail_sample_options *options)
{
    if (options->direction || options->degree || options->modes || options->side ||
        options->kind == HUBTAIL_SAMPLE_EDGES)
        return hubtail_call_refuse(
            call, "--directed, --degree, --bipartite, --side and --as edges are for networks");
    hubtail_status status = hubtail_call_forbid_reading(call, "count", "values");
    return status == HUBTAIL_OK ? hubtail_call_need_array(call, "count", "values") : status;
}

static hubtail_status take_degrees(hubtail_call *call, const hubtail_data *data,
                                   hubtail_sample_input *sample)
{
    hubtail_status status = count_values(call, data, sample);
    if (status != HUBTAIL_OK)
        return status;
    sample->histogram->missing = data->missing;
    sample->info = (hubtail_sample_info){
        .kind = HUBTAIL_SAMPLE_EDGES, .degree = sample->options.degree, .graph = *data->counted_in};
    return HUBTAIL_OK;
}

static hubtail_status settle_sides(hubtail_call *call, const hubtail_data *data,
                                   hubtail_sample_input *sample, hubtail_graph_options *graph)
{
    const hubtail_sample_options *options = &sample->options;
    hubtail_sample_info *info = &sample->info;
    if (options->modes == HUBTAIL_TWO_MODES)
        info->bipartite_by = HUBTAIL_BIPARTITE_BY_OPTION;
    else if (data->sides && options->modes != HUBTAIL_ONE_MODE)
        info->bipartite_by = HUBTAIL_BIPARTITE_BY_FORMAT;
    graph->bipartite = info->bipartite_by != HUBTAIL_NOT_BIPARTITE;
    graph->nodes = graph->bipartite && !data->sides ? 0 : data->nodes;
    if (!options->side)
        return HUBTAIL_OK;
    if (!graph->bipartite)
        return hubtail_fail(call->err, HUBTAIL_EDATA,
                            "--side is for two kinds of node, and this was read as one; add "
                            "--bipartite if sources and targets are different things");
    int side = hubtail_place_of_word("both|source|target", options->side);
    if (side < 0)
        return hubtail_call_refuse(call, "--side takes 'both', 'source' or 'target', not '%s'",
                                   options->side);
    graph->side = info->side = side;
    for (size_t node = 0; side && data->sides && node < data->nodes; node++)
        graph->side_nodes += data->sides[node] == side - 1;
    return HUBTAIL_OK;
}

/* Edges that are not plain integers have the rules of a file, but no columns to tell of. So have
 * pairs that may be no edges, which go without names. */
static hubtail_status read_pairs(hubtail_call *call, bool directed, bool in_doubt,
                                 hubtail_sample_input *sample)
{
    hubtail_sample_options options = sample->options;
    if (!in_doubt) {
        options.kind = HUBTAIL_SAMPLE_EDGES;
        options.direction = directed ? HUBTAIL_DIRECTED : HUBTAIL_UNDIRECTED;
    }
    const char *const names[][2] = {{"source", "target"}, {NULL, NULL}};
    hubtail_status status = hubtail_call_frame(call, names[in_doubt], &options.dialect);
    if (status == HUBTAIL_OK)
        status = hubtail_read_sample(call->paths[0], &options, &call->run, &sample->histogram,
                                     &sample->info, call->err);
    if (status != HUBTAIL_OK)
        return status;
    memset(sample->info.columns, 0, sizeof sample->info.columns);
    /* A pair that lacks both ends is missing too, where a file's would be a blank line. */
    const hubtail_graph_summary *graph = &sample->info.graph;
    sample->histogram->missing =
        options.dialect.frame->rows - graph->edges - graph->loops - graph->repeats;
    return HUBTAIL_OK;
}

/* -1 may stand for no node, which the reader judges. Such a habit shows early. */
static bool has_minus_one(const hubtail_edge_array *ends)
{
    const int64_t all_ones = -1;
    for (size_t i = 0; !ends->is_unsigned && i < MIN(ends->edges, 4096); i++)
        for (int end = 0; end < 2; end++) {
            const char *id = (const char *)ends->first + (ptrdiff_t)i * ends->strides[0] +
                             end * ends->strides[1];
            if (ends->id_bytes == 8 ? !memcmp(id, &all_ones, 8) : !memcmp(id, &all_ones, 4))
                return true;
        }
    return false;
}

static hubtail_status count_degrees(hubtail_call *call, const hubtail_data *data,
                                    hubtail_sample_input *sample)
{
    hubtail_graph_options graph = {.degree = sample->options.degree};
    hubtail_status status = hubtail_call_forbid_reading(
        call, data->kind == HUBTAIL_DATA_PAIRS ? "side|no-node" : "side", "a network in memory");
    bool in_doubt = data->kind == HUBTAIL_DATA_PAIRS && !data->direction && !data->nodes &&
                    !hubtail_call_has(call, "as|directed|degree|bipartite|anyway");
    if (status == HUBTAIL_OK)
        status = hubtail_data_directed(call, data, sample->options.direction, &graph.directed);
    if (status == HUBTAIL_OK)
        status = settle_sides(call, data, sample, &graph);
    if (status == HUBTAIL_OK && (!data->ends.first || sample->options.dialect.no_node ||
                                 (!data->nodes && has_minus_one(&data->ends))))
        return read_pairs(call, graph.directed, in_doubt, sample);
    const void *ends = NULL;
    if (status == HUBTAIL_OK)
        status = hubtail_data_ends(call, &data->ends, sizeof(uint64_t), &ends);
    if (status != HUBTAIL_OK)
        return status;
    sample->info.kind = HUBTAIL_SAMPLE_EDGES;
    sample->info.degree = graph.degree;
    status = hubtail_graph_degrees(ends, data->ends.edges, &graph, &call->run, &sample->histogram,
                                   &sample->info.graph, call->err);
    /* Values beside their ids or counts would make at least a node for each row. */
    if (status != HUBTAIL_OK || !in_doubt || sample->info.graph.nodes < data->ends.edges)
        return status;
    hubtail_histogram_free(g_steal_pointer(&sample->histogram));
    return read_pairs(call, false, true, sample);
}

static hubtail_status take_sample(hubtail_call *call, const hubtail_data *data,
                                  hubtail_sample_input *sample)
{
    hubtail_sample_kind kind = sample->options.kind;
    if (kind == HUBTAIL_SAMPLE_BINS)
        return hubtail_call_refuse(call, "--as bins is for fit: this needs single values");
    if (data->kind != HUBTAIL_DATA_VALUES)
        return kind == HUBTAIL_SAMPLE_AUTO || kind == HUBTAIL_SAMPLE_EDGES
                   ? count_degrees(call, data, sample)
                   : hubtail_fail(call->err, HUBTAIL_EDATA,
                                  "the data are a network, and not one column of numbers");
    if (data->counted_in)
        return take_degrees(call, data, sample);
    hubtail_status status = check_values(call, &sample->options);
    return status == HUBTAIL_OK ? count_values(call, data, sample) : status;
}

hubtail_status hubtail_call_sample(hubtail_call *call, hubtail_sample_input *sample)
{
    const hubtail_data *data = hubtail_call_data(call, NULL);
    sample->path = data ? NULL : call->paths[0];
    hubtail_status status = is_table(data)
                                ? hubtail_call_frame(call, NULL, &sample->options.dialect)
                                : take_sample(call, data, sample);
    if (status == HUBTAIL_OK && is_table(data))
        status = hubtail_read_sample(call->paths[0], &sample->options, &call->run,
                                     &sample->histogram, &sample->info, call->err);
    hubtail_call_drop_scratch(call);
    const hubtail_histogram *read = sample->histogram;
    if (status == HUBTAIL_OK && sample->info.kind == HUBTAIL_SAMPLE_VALUES &&
        !sample->options.dialect.anyway && hubtail_largest_is_total(read))
        return hubtail_fail(call->err, HUBTAIL_EDATA,
                            "%s: the largest value, %.15g, is the sum of the others, and so looks "
                            "like a total; remove it, or give --anyway if it is data",
                            hubtail_call_input_name(call), read->values[read->size - 1]);
    return status;
}

static hubtail_status take_bins(hubtail_call *call, const hubtail_data *data, bool discrete,
                                hubtail_bins **bins)
{
    const hubtail_data *given = hubtail_call_data(call, "count");
    const double *edges = NULL;
    const uint64_t *counts = NULL;
    hubtail_status status = hubtail_call_forbid_reading(call, "count", "the edges of bins");
    if (status == HUBTAIL_OK)
        status = hubtail_data_doubles(call, data, "the edges of the bins", &edges);
    if (status != HUBTAIL_OK)
        return status;
    if (!given || given->frame.rows + 1 != data->frame.rows)
        return hubtail_fail(call->err, HUBTAIL_EDATA,
                            "--as bins takes the edges of the bins, and one count fewer");
    status = hubtail_call_counts(call, given->frame.rows, &counts);
    return status == HUBTAIL_OK
               ? hubtail_bins_new(edges, counts, given->frame.rows, discrete, bins, call->err)
               : status;
}

hubtail_status hubtail_call_bins(hubtail_call *call, hubtail_support support,
                                 hubtail_sample_input *sample, hubtail_bins **bins)
{
    const hubtail_data *data = hubtail_call_data(call, NULL);
    sample->path = data ? NULL : call->paths[0];
    hubtail_status status = is_table(data)
                                ? hubtail_call_frame(call, NULL, &sample->options.dialect)
                                : take_bins(call, data, support == HUBTAIL_SUPPORT_DISCRETE, bins);
    if (!is_table(data))
        sample->options.count = NULL;
    else if (status == HUBTAIL_OK)
        status = hubtail_read_bins(call->paths[0], &sample->options, support, &call->run, bins,
                                   &sample->info, call->err);
    sample->bins = *bins;
    sample->histogram = *bins ? (*bins)->starts : NULL;
    return status;
}
