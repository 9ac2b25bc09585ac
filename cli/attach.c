#include <string.h>

#include <glib.h>

#include <hubtail/attach_report.h>

#include "call.h"

static const char *parse_models(const cli_option *option, const char *text)
{
    static const char expected[] = "a list from uniform,mixture,power,kernel,logit,latent,joint";
    bool *models = option->target;
    memset(models, 0, HUBTAIL_NUM_ATTACH_MODELS * sizeof *models);
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    for (char **name = names; *name; name++) {
        hubtail_attach_model model = 0;
        while (g_ascii_strcasecmp(g_strstrip(*name), hubtail_attach_model_name(model)) != 0)
            if (++model == HUBTAIL_NUM_ATTACH_MODELS)
                return expected;
        models[model] = true;
    }
    return *names ? NULL : expected;
}

static const char *parse_negatives(const cli_option *option, const char *text)
{
    const uint64_t *count = option->target;
    return !cli_count(option, text) && *count >= 2 ? NULL : "a whole number of 2 or more";
}

/* What was given that nothing would use. */
static hubtail_status check_needs(cli_call *call, const hubtail_timed_options *read,
                                  const hubtail_attach_options *options, bool asks_aging)
{
    const char *asker = options->models[HUBTAIL_ATTACH_LOGIT] ? "the logit"
                        : options->negatives                  ? "--negatives"
                                                              : NULL;
    if (asker && !read->features)
        return cli_usage_error(&call->err, "%s needs --features, such as degree,fof", asker);
    if (read->node_table && !read->features && !read->entry)
        return cli_usage_error(&call->err, "--node-table needs --features or --entry");
    if (options->models[HUBTAIL_ATTACH_JOINT])
        return HUBTAIL_OK;
    if (read->keep_ids)
        return cli_usage_error(&call->err, "--write-nodes needs joint among the --models");
    bool law = options->fitness && options->fitness != HUBTAIL_FITNESS_LAW_NONE;
    if ((law || asks_aging) && !read->features)
        return cli_usage_error(&call->err, "%s needs joint among the --models, or --features",
                               law ? "--fitness" : "--aging");
    return HUBTAIL_OK;
}

static hubtail_status begin(cli_call *call, hubtail_timed_options *read,
                            hubtail_attach_options *options)
{
    bool no_hold_out = false;
    enum { AGING_UNSAID, AGING_AUTO, AGING_NONE } aging = AGING_UNSAID;
    const char *nodes_path = NULL;
    const cli_option table[] = {
        {"source", cli_string, &read->source, "COLUMN", "Who chose: a name, or a number from 1"},
        {"target", cli_string, &read->target, "COLUMN", "Who was chosen"},
        {"time", cli_string, &read->time, "COLUMN", "When, or none for the order of the rows"},
        {"date-order", cli_keyword, &read->date_order, "dmy|mdy|ymd",
         "Of dates such as 01/02/03 (detected)", HUBTAIL_DATE_DMY},
        {"directed", cli_choice, &read->direction, NULL, "Edges have a direction",
         HUBTAIL_DIRECTED},
        {"undirected", cli_choice, &read->direction, NULL,
         "Edges have none, whatever the file says", HUBTAIL_UNDIRECTED},
        CLI_MODES_OPTIONS(&read->modes),
        CLI_DIALECT_OPTIONS(&read->dialect),
        {"history", cli_string, &read->history, "END",
         "Score no edge up to this time, or in this share, such as 20%"},
        {"ends", cli_keyword, &options->ends, "both|source",
         "Who chose, in an undirected edge (both)"},
        {"ties", cli_keyword, &options->ties, "batch|order",
         "Score tied edges together, or by row (batch)"},
        {"offset", cli_number, &options->offset, "X", "Add to each degree (0, or 1 if directed)"},
        {"models", parse_models, options->models, "LIST",
         "From uniform,mixture,power,kernel,logit,latent,joint (all but logit and latent)"},
        {"fitness", cli_keyword, &options->fitness, "auto|gamma|lognormal|bounded|groups|none",
         "The law of the nodes' fitness (auto)"},
        {"aging", cli_keyword, &aging, "auto|none", "Whether weights may change with age (auto)",
         AGING_AUTO},
        {"features", cli_string, &read->features, "LIST",
         "Fit a logit on degree, fof, common, reciprocity, age, COLUMN or same:COLUMN"},
        {"node-table", cli_string, &call->other_input, "FILE", "A row a node, with those columns"},
        {"entry", cli_string, &read->entry, "COLUMN",
         "Of the node table: when a node becomes a candidate"},
        {"negatives", parse_negatives, &options->negatives, "N",
         "Sample this many rivals to each choice (only where needed)"},
        {"windows", cli_count, &options->windows, "N",
         "Fit every model to this many spans of time"},
        {"no-hold-out", cli_flag, &no_hold_out, NULL, "Skip predicting the last 20% of choices"},
        {"write-nodes", cli_string, &nodes_path, "FILE", "Write each node's fitness as CSV"},
        {0},
    };
    hubtail_status status = cli_begin(call, table, NULL);
    read->node_table = call->other_input;
    options->hold_out = !no_hold_out;
    options->seed = call->seed;
    options->aging = aging == AGING_NONE ? HUBTAIL_AGING_NONE : HUBTAIL_AGING_AUTO;
    read->keep_ids = nodes_path != NULL;
    if (status == HUBTAIL_OK)
        status = check_needs(call, read, options, aging == AGING_AUTO);
    options->models[HUBTAIL_ATTACH_LOGIT] = read->features != NULL;
    return status == HUBTAIL_OK ? cli_open_table(call, nodes_path, &call->extra) : status;
}

hubtail_status cli_attach(cli_call *call)
{
    hubtail_timed_options read = {0};
    hubtail_timed_input input = {0};
    hubtail_attach_options options;
    hubtail_attach_options_init(&options);
    hubtail_attach_result *result = NULL;
    hubtail_status status = begin(call, &read, &options);
    if (status == HUBTAIL_OK)
        status = hubtail_read_timed_edges(call->arguments.operands[0], &read, &call->run, &input,
                                          &call->err);
    options.features = input.features;
    options.num_features = input.num_features;
    if (status == HUBTAIL_OK)
        status = hubtail_attach(&input.network, &options, &call->run, &result, &call->err);
    if (status == HUBTAIL_OK && call->extra)
        status = hubtail_write_nodes(&input, result, NULL, 0, call->extra, &call->run, &call->err);
    if (status == HUBTAIL_OK) {
        hubtail_report *report = hubtail_attach_report(&input, &options, result);
        if (cli_wants_figures(call))
            hubtail_attach_figures(report, &input, result);
        status = cli_print_after(call, report, status);
    }
    hubtail_attach_result_free(result);
    hubtail_timed_input_clear(&input);
    return status;
}
