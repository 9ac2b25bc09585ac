#include "analyses/attach/input.h"

#include <inttypes.h>

#include "analyses/attach/facts.h"
#include "api/data.h"
#include "io/values/times.h"

static hubtail_status read_table(hubtail_call *call, hubtail_given_edges *given)
{
    hubtail_status status =
        hubtail_call_frame(call, (const char *[]){"source", "target"}, &given->read.dialect);
    if (status == HUBTAIL_OK)
        status = hubtail_read_timed_edges(call->paths[0], &given->read, &call->run, &given->input,
                                          call->err);
    if (hubtail_call_data(call, NULL))
        given->input.path = NULL;
    return status;
}

/* Leaves the network empty if the reader must number the ids, or take the times. */
static hubtail_status borrow(hubtail_call *call, const hubtail_data *data, const hubtail_data *time,
                             hubtail_timed_edges *network)
{
    const hubtail_edge_array *ends = &data->ends;
    uint64_t nodes;
    const double *times = NULL;
    hubtail_status status = hubtail_ends_span(call, ends, &nodes);
    if (status != HUBTAIL_OK || nodes > MIN(4 * ends->edges + data->nodes + 1, 1 << 30))
        return status;
    if (time && ((status = hubtail_data_times(call, time, &times)) != HUBTAIL_OK || !times))
        return status;
    if (times && ends->edges && time->frame.columns->kind != HUBTAIL_FRAME_DATES &&
        hubtail_may_be_packed_date(*times) && hubtail_may_be_packed_date(times[ends->edges - 1]))
        return HUBTAIL_OK;
    *network = (hubtail_timed_edges){.nodes = nodes, .edges = ends->edges, .times = times};
    return hubtail_data_ends(call, ends, sizeof *network->ends, (const void **)&network->ends);
}

static hubtail_status take_edges(hubtail_call *call, const hubtail_data *data,
                                 hubtail_given_edges *given)
{
    const hubtail_timed_options *read = &given->read;
    const hubtail_data *time = hubtail_call_data(call, "time");
    hubtail_timed_input *input = &given->input;
    uint64_t edges = data->ends.first ? data->ends.edges : data->frame.rows;
    if (time && time->frame.rows != edges)
        return hubtail_fail(call->err, HUBTAIL_EDATA,
                            "there are %" PRIu64 " edges, but %" PRIu64 " times", edges,
                            time->frame.rows);
    hubtail_status status = HUBTAIL_OK;
    if (data->ends.first && !read->entry && !read->history && !read->dialect.no_node &&
        read->modes != HUBTAIL_TWO_MODES)
        status = borrow(call, data, time, &input->network);
    given->borrowed = input->network.nodes > 0;
    if (status != HUBTAIL_OK || !given->borrowed)
        return status == HUBTAIL_OK ? read_table(call, given) : status;
    input->options = *read;
    input->network.directed = read->direction == HUBTAIL_DIRECTED;
    if (time && time->frame.columns->kind == HUBTAIL_FRAME_DATES)
        input->info.time_kind = HUBTAIL_TIME_DATES;
    status = hubtail_detect_two_modes(input, &call->run, call->err);
    return status == HUBTAIL_OK ? hubtail_read_features(input, &call->run, call->err) : status;
}

static hubtail_status check_edges(hubtail_call *call, const hubtail_data *data, bool first_chose)
{
    if (data->kind != HUBTAIL_DATA_PAIRS && data->kind != HUBTAIL_DATA_GRAPH)
        return hubtail_call_refuse(
            call, "attach takes a table, an edges x 2 array or a graph, in order or timed");
    if (first_chose && data->kind == HUBTAIL_DATA_GRAPH && data->direction != HUBTAIL_DIRECTED &&
        !data->sides)
        return hubtail_call_refuse(call, "an undirected graph does not record which end chose: "
                                         "leave out --ends source, or give its edges as an array");
    hubtail_status status = hubtail_call_forbid_reading(
        call, data->kind == HUBTAIL_DATA_PAIRS ? "time|entry|no-node" : "time|entry",
        "edges in no table");
    return status == HUBTAIL_OK ? hubtail_call_need_array(call, "time", "edges in no table")
                                : status;
}

static hubtail_status take_input(hubtail_call *call, bool first_chose, hubtail_given_edges *given)
{
    const hubtail_data *data = hubtail_call_data(call, NULL);
    const hubtail_data *nodes = hubtail_call_data(call, "node-table");
    hubtail_timed_options *read = &given->read;
    if (nodes && nodes->kind != HUBTAIL_DATA_TABLE)
        return hubtail_fail(call->err, HUBTAIL_EDATA, "--node-table must be a path or a table");
    read->node_frame = nodes ? &nodes->frame : NULL;
    if (!data || data->kind == HUBTAIL_DATA_TABLE)
        return read_table(call, given);
    hubtail_status status = check_edges(call, data, first_chose);
    if (status != HUBTAIL_OK)
        return status;
    bool declared = data->sides && read->modes == HUBTAIL_MODES_AUTO;
    read->time = NULL; /* the reader finds the array by its name */
    read->direction = read->direction ? read->direction : data->direction;
    read->modes = declared ? HUBTAIL_TWO_MODES : read->modes;
    status = take_edges(call, data, given);
    if (declared) {
        given->input.options.modes = HUBTAIL_MODES_AUTO;
        given->input.info.bipartite_by = HUBTAIL_BIPARTITE_BY_FORMAT;
    }
    if (!given->borrowed)
        hubtail_call_drop_scratch(call);
    return status;
}

hubtail_status hubtail_call_timed_edges(hubtail_call *call, bool first_chose,
                                        hubtail_given_edges *given)
{
    hubtail_status status = take_input(call, first_chose, given);
    return status == HUBTAIL_OK
               ? hubtail_check_growth(&given->input, hubtail_call_input_name(call), call->err)
               : status;
}

void hubtail_given_edges_clear(hubtail_given_edges *given)
{
    if (given->borrowed)
        given->input.network = (hubtail_timed_edges){0};
    hubtail_timed_input_clear(&given->input);
}
