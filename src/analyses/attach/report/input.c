/* What was read, for the report on how a network grew. */
#include "render/input.h"
#include "analyses/attach/report/report.h"

static void describe_options(json_t *tree, const hubtail_timed_options *options)
{
    hubtail_put_string(tree, "options.source", options->source);
    hubtail_put_string(tree, "options.target", options->target);
    hubtail_put_string(tree, "options.time", options->time);
    hubtail_put_string(tree, "options.date_order", hubtail_date_order_name(options->date_order));
    hubtail_describe_direction(tree, options->direction);
    hubtail_describe_modes(tree, options->modes);
    hubtail_describe_dialect(tree, &options->dialect);
    hubtail_put_string(tree, "options.features", options->features);
    hubtail_put_string(tree, "options.node_table", options->node_table);
    hubtail_put_string(tree, "options.entry", options->entry);
    hubtail_put_string(tree, "options.history", options->history);
}

static void warn_of_nodes(hubtail_report *report, const hubtail_timed_input *input)
{
    json_auto_t *values = json_object();
    hubtail_put_count(values, "unused", input->info.unused_node_rows);
    if (input->info.unused_node_rows)
        hubtail_warn(report, values,
                     "left out {unused|row} of the node table, whose ids are in no edge");
    hubtail_warn_if(report, "input.without_entry",
                    "the node table gives no entry for {input.without_entry|node}; each enters at "
                    "its first row");
    for (size_t i = 0; i < input->num_features; i++) {
        hubtail_put_string(values, "name", input->features[i].name);
        hubtail_put_count(values, "ungrouped", input->info.ungrouped[i]);
        if (input->info.ungrouped[i])
            hubtail_warn(report, values, "{name} puts {ungrouped|node} in no group");
    }
}

static void describe_history(hubtail_report *report, const hubtail_timed_input *input)
{
    if (input->network.has_history)
        hubtail_put_time(report->tree, "input.history_end", input, input->network.history_end);
    if (input->options.history && !input->info.history_edges)
        hubtail_warn(report, NULL, "--history ends before the first edge, so it changes nothing");
}

void hubtail_describe_timed_input(hubtail_report *report, const hubtail_timed_input *input)
{
    static const char *const roles[] = {"source", "target", "time"};
    describe_options(report->tree, &input->options);
    json_t *read = hubtail_put(report->tree, "input", json_object());
    hubtail_put_string(read, "file", input->path);
    hubtail_describe_columns(read, roles, input->info.columns, G_N_ELEMENTS(roles));
    hubtail_put_flag(read, "directed", input->network.directed);
    hubtail_bipartite_by by = input->info.bipartite_by; /* unset for a network from no file */
    hubtail_describe_bipartite(read,
                               input->network.bipartite && !by ? HUBTAIL_BIPARTITE_BY_OPTION : by);
    hubtail_put_string(read, "time",
                       !input->network.times                         ? "rows"
                       : input->info.time_kind == HUBTAIL_TIME_DATES ? "dates"
                                                                     : "numbers");
    const char *order = hubtail_date_order_name(input->info.date_order);
    if (order)
        hubtail_put_string(read, "date_order", order);
    hubtail_put_count(read, "missing", input->info.missing);
    hubtail_warn_if(report, "input.missing", "left out {input.missing|row} with a missing end");
    hubtail_put_count(read, "entry_rows", input->info.entry_rows);
    hubtail_put_count(read, "added_nodes", input->info.added_nodes);
    hubtail_put_count(read, "without_entry", input->info.without_entry);
    warn_of_nodes(report, input);
    describe_history(report, input);
}

void hubtail_put_time(json_t *tree, const char *path, const hubtail_timed_input *input, double time)
{
    if (input->exact || input->info.time_kind == HUBTAIL_TIME_DATES) {
        hubtail_time_text written = hubtail_time_format(input, time);
        hubtail_put_string(tree, path, written.text);
    } else {
        hubtail_put_number(tree, path, time);
    }
}
