/* `attach`: its options, and its steps from a file to a report. */
#include <hubtail/attach_report.h>

#include "api/shared_options.h"

typedef struct {
    hubtail_call call;
    hubtail_timed_options read;
    hubtail_timed_input input;
    hubtail_attach_options options;
    hubtail_attach_result *result;
} attach_job;

#define READ(member) offsetof(attach_job, read.member)
#define FIELD(member) offsetof(attach_job, options.member)

static const hubtail_option COLUMNS[] = {
    {"source", HUBTAIL_OPTION_COLUMN, READ(source), "COLUMN",
     "Who chose: a name, or a number from 1"},
    {"target", HUBTAIL_OPTION_COLUMN, READ(target), "COLUMN", "Who was chosen"},
    {"time", HUBTAIL_OPTION_COLUMN, READ(time), "COLUMN",
     "When, or none for the order of the rows"},
    {0},
};

static const hubtail_option OPTIONS[] = {
    {"history", HUBTAIL_OPTION_TEXT, READ(history), "END",
     "Score no edge up to this time, or in this share, such as 20%"},
    {"ends", HUBTAIL_OPTION_WORD, FIELD(ends), NULL, "Who chose, in an undirected edge",
     .initial = "both", .words = "both|source"},
    {"ties", HUBTAIL_OPTION_WORD, FIELD(ties), NULL, "Score tied edges together, or by row",
     .initial = "batch", .words = "batch|order"},
    {"offset", HUBTAIL_OPTION_NUMBER, FIELD(offset), "X", "Add to each degree",
     .otherwise = "0, or 1 if directed"},
    {"models", HUBTAIL_OPTION_WORDS, FIELD(models), "LIST",
     "The models to fit, which may also be logit and latent",
     .initial = "uniform,mixture,power,kernel,joint",
     .words = "uniform|mixture|power|kernel|logit|latent|joint"},
    {"fitness", HUBTAIL_OPTION_WORD, FIELD(fitness), NULL, "The law of the nodes' fitness",
     .initial = "auto", .words = "auto|gamma|lognormal|bounded|groups|none"},
    {"aging", HUBTAIL_OPTION_WORD, FIELD(aging), NULL, "Whether weights may change with age",
     .otherwise = "auto", .words = "auto|none"},
    {"features", HUBTAIL_OPTION_TEXT, READ(features), "LIST",
     "Fit a logit on degree, fof, common, reciprocity, age, COLUMN or same:COLUMN"},
    {"node-table", HUBTAIL_OPTION_INPUT, READ(node_table), "FILE",
     "A row a node, with those columns", .needs = "features|entry"},
    {"entry", HUBTAIL_OPTION_COLUMN, READ(entry), "COLUMN",
     "Of the node table: when a node becomes a candidate"},
    {"negatives", HUBTAIL_OPTION_COUNT, FIELD(negatives), "N",
     "Sample this many rivals to each choice", .otherwise = "only where needed", .least = 2,
     .needs = "features"},
    {"windows", HUBTAIL_OPTION_COUNT, FIELD(windows), "N",
     "Fit every model to this many spans of time"},
    {"hold-out", HUBTAIL_OPTION_FLAG, FIELD(hold_out), NULL, "Predict the last 20% of choices",
     .initial = "on", .opposite = "no-hold-out", .opposite_help = "Skip that"},
    {"write-nodes", HUBTAIL_OPTION_OUTPUT, offsetof(hubtail_call, extra_path), "FILE",
     "Write each node's fitness as CSV"},
    {0},
};

static void init(void *job)
{
    hubtail_attach_options_init(&((attach_job *)job)->options);
}

/* Refuses what no model that was asked for would use. */
static hubtail_status prepare(void *context)
{
    attach_job *job = context;
    hubtail_call *call = &job->call;
    hubtail_attach_options *options = &job->options;
    bool logit = job->read.features != NULL;
    if (options->models[HUBTAIL_ATTACH_LOGIT] && !logit)
        return hubtail_call_refuse(call, "the logit needs --features, such as degree,fof");
    options->models[HUBTAIL_ATTACH_LOGIT] = logit;
    options->seed = call->seed;
    job->read.keep_ids = call->extra_path != NULL;
    if (options->models[HUBTAIL_ATTACH_JOINT])
        return HUBTAIL_OK;
    if (call->extra_path)
        return hubtail_call_refuse(call, "--write-nodes needs joint among the --models");
    bool law = options->fitness && options->fitness != HUBTAIL_FITNESS_LAW_NONE;
    bool aging = hubtail_call_has(call, "aging") && options->aging == HUBTAIL_AGING_AUTO;
    if ((law || aging) && !logit)
        return hubtail_call_refuse(call, "--%s needs joint among the --models, or --features",
                                   law ? "fitness" : "aging");
    return HUBTAIL_OK;
}

static hubtail_status run(void *context)
{
    attach_job *job = context;
    hubtail_call *call = &job->call;
    hubtail_timed_input *input = &job->input;
    hubtail_status status =
        hubtail_read_timed_edges(call->paths[0], &job->read, &call->run, input, call->err);
    job->options.features = input->features;
    job->options.num_features = input->num_features;
    if (status == HUBTAIL_OK)
        status =
            hubtail_attach(&input->network, &job->options, &call->run, &job->result, call->err);
    if (status == HUBTAIL_OK && call->extra)
        status =
            hubtail_write_nodes(input, job->result, NULL, 0, call->extra, &call->run, call->err);
    if (status == HUBTAIL_OK)
        call->report = hubtail_attach_report(input, &job->options, job->result);
    return status;
}

static hubtail_status add_figures(void *context)
{
    attach_job *job = context;
    hubtail_attach_figures(job->call.report, &job->input, job->result);
    return HUBTAIL_OK;
}

static void clear(void *context)
{
    attach_job *job = context;
    hubtail_attach_result_free(job->result);
    hubtail_timed_input_clear(&job->input);
}

const hubtail_analysis_class hubtail_attach_class = {
    {"attach", "FILE", "By what rule did this network grow?",
     "hubtail attach edges.csv --features degree,fof --windows 3",
     "kernel, aging, fitness, coefficients, windows"},
    sizeof(attach_job),
    {{COLUMNS},
     {HUBTAIL_DATE_ORDER_OPTION, READ(date_order)},
     {HUBTAIL_DIRECTED_OPTION, READ(direction)},
     {HUBTAIL_BIPARTITE_OPTION, READ(modes)},
     {HUBTAIL_DIALECT_OPTIONS, READ(dialect)},
     {OPTIONS}},
    .init = init,
    .prepare = prepare,
    .run = run,
    .add_figures = add_figures,
    .clear = clear,
};
