/* `attach`: its options, and its steps from a file to a report. */
#include <hubtail/attach_report.h>

#include "analyses/attach/input.h"
#include "api/data.h"
#include "api/shared_options.h"

typedef struct {
    hubtail_call call;
    hubtail_given_edges given;
    hubtail_attach_options options;
    hubtail_attach_result *result;
} attach_job;

#define READ(member) offsetof(attach_job, given.read.member)
#define FIELD(member) offsetof(attach_job, options.member)

static const hubtail_option COLUMNS[] = {
    {"source", HUBTAIL_OPTION_COLUMN, READ(source), "COLUMN",
     "The column of who chose: a name, or a number from 1",
     .more = "A row with no target makes its source enter."},
    {"target", HUBTAIL_OPTION_COLUMN, READ(target), "COLUMN", "The column of who was chosen"},
    {"time", HUBTAIL_OPTION_COLUMN, READ(time), "COLUMN", "The column of times",
     .more = "They are numbers or dates, in any order. With `none`, or no such column, the order "
             "of the rows is the time.",
     .otherwise = "detected"},
    {0},
};

static const hubtail_option OPTIONS[] = {
    {"history", HUBTAIL_OPTION_TEXT, READ(history), "END",
     "Take the edges up to here as given, not as choices",
     .more = "Give a number or a date, a row's number if there are no times, or a share of the "
             "edges such as `20%`."},
    {"ends", HUBTAIL_OPTION_WORD, FIELD(ends), NULL, "Who chose, in an undirected edge",
     .more = "It matters only between two nodes that are not new.", .initial = "both",
     .words = "both|source"},
    {"ties", HUBTAIL_OPTION_WORD, FIELD(ties), NULL, "How edges of one time are scored",
     .more = "`batch` scores them against the network before them, and `order` one by one in the "
             "order of the rows.",
     .initial = "batch", .words = "batch|order"},
    {"offset", HUBTAIL_OPTION_NUMBER, FIELD(offset), "X", "Add this to each degree",
     .more = "By default the joint model fits it where needed, and it is also 1 if a candidate has "
             "no edge. It must be above minus the candidates' least degree. If only a starting "
             "clique forbids it, it holds for the joint model alone.",
     .otherwise = "0, or 1 if directed"},
    {"models", HUBTAIL_OPTION_WORDS, FIELD(models), "LIST",
     "The models to fit, which may also be logit and latent", .more = "`uniform` is always fitted.",
     .initial = "uniform,mixture,power,kernel,joint",
     .words = "uniform|mixture|power|kernel|logit|latent|joint"},
    {"fitness", HUBTAIL_OPTION_WORD, FIELD(fitness), NULL, "The law of the nodes' fitness",
     .more = "It applies to the joint model and the logit.", .initial = "auto",
     .words = "auto|gamma|lognormal|bounded|groups|none"},
    {"aging", HUBTAIL_OPTION_WORD, FIELD(aging), NULL, "Whether weights may change with age",
     .more = "It applies to the joint model and the logit.", .otherwise = "auto",
     .words = "auto|none"},
    {"features", HUBTAIL_OPTION_TEXT, READ(features), "LIST",
     "Also fit a logit on these, such as degree,fof",
     .more = "Give up to 16 of `degree`, `fof`, `common`, `reciprocity` and `age`, and `COLUMN` or "
             "`same:COLUMN` for a column of the node table.",
     .words = "degree|fof|common|reciprocity|age"},
    {"node-table", HUBTAIL_OPTION_INPUT, READ(node_table), "FILE",
     "A table with a row for each node",
     .more = "It has the columns that {features} and {entry} name.", .needs = "features|entry"},
    {"node-sheet", HUBTAIL_OPTION_TEXT, READ(node_sheet), "NAME",
     "The node table's sheet, if it is in a workbook", .needs = "node-table"},
    {"entry", HUBTAIL_OPTION_COLUMN, READ(entry), "COLUMN",
     "The node table's column of when nodes become candidates",
     .more = "They are candidates from then on, whether or not they ever get an edge."},
    {"negatives", HUBTAIL_OPTION_COUNT, FIELD(negatives), "N",
     "Fit the logit on this many sampled rivals to each choice",
     .more = "There may be up to 10,000 of them.", .otherwise = "only where needed", .least = 2,
     .needs = "features"},
    {"windows", HUBTAIL_OPTION_COUNT, FIELD(windows), "N",
     "Fit every model to this many spans of time",
     .more = "There may be up to 1,000, and each is listed. Without them, the best model is still "
             "tested for a change."},
    {"hold-out", HUBTAIL_OPTION_FLAG, FIELD(hold_out), NULL,
     "Also fit the first 80% of choices to predict the rest", .initial = "on",
     .opposite = "no-hold-out", .opposite_help = "Skip that prediction"},
    {"write-nodes", HUBTAIL_OPTION_OUTPUT, offsetof(hubtail_call, extra_path), "FILE",
     "Write each node's fitness as CSV",
     .more = "It is each candidate's fitness under the joint model, with its 95% interval."},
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
    bool logit = job->given.read.features != NULL;
    if (options->models[HUBTAIL_ATTACH_LOGIT] && !logit)
        return hubtail_call_refuse(call, "the logit needs --features, such as degree,fof");
    options->models[HUBTAIL_ATTACH_LOGIT] = logit;
    options->seed = call->seed;
    job->given.read.keep_ids = call->extra_path != NULL;
    if (options->models[HUBTAIL_ATTACH_JOINT])
        return HUBTAIL_OK;
    if (call->extra_path)
        return hubtail_call_refuse(call, "--write-nodes needs joint among the --models");
    bool law = options->fitness && options->fitness != HUBTAIL_FITNESS_LAW_NONE;
    bool aging = hubtail_call_has(call, "aging") && options->aging == HUBTAIL_AGING_AUTO;
    if ((law || aging) && !logit)
        return hubtail_call_refuse(call, "--%-s needs joint among the --models, or --features",
                                   law ? "fitness" : "aging");
    return HUBTAIL_OK;
}

static hubtail_status run(void *context)
{
    attach_job *job = context;
    hubtail_call *call = &job->call;
    const hubtail_timed_input *input = &job->given.input;
    const hubtail_data *data = hubtail_call_data(call, NULL);
    hubtail_status status =
        hubtail_call_timed_edges(call, job->options.ends != HUBTAIL_ENDS_BOTH, &job->given);
    job->options.features = input->features;
    job->options.num_features = input->num_features;
    if (status == HUBTAIL_OK)
        status =
            hubtail_attach(&input->network, &job->options, &call->run, &job->result, call->err);
    if (status == HUBTAIL_OK && call->extra)
        status = hubtail_write_nodes(input, job->result, data ? data->label : NULL,
                                     data ? data->user : NULL, call->extra, &call->run, call->err);
    if (status == HUBTAIL_OK)
        call->report = hubtail_attach_report(input, &job->options, job->result);
    return status;
}

static hubtail_status add_figures(void *context)
{
    attach_job *job = context;
    hubtail_attach_figures(job->call.report, &job->given.input, job->result);
    return HUBTAIL_OK;
}

static void clear(void *context)
{
    attach_job *job = context;
    hubtail_attach_result_free(job->result);
    hubtail_given_edges_clear(&job->given);
}

const hubtail_analysis_class hubtail_attach_class = {
    {"attach", "FILE", "By what rule did this network grow?",
     "hubtail attach edges.csv --features degree,fof --windows 3",
     "kernel, aging, fitness, coefficients, windows",
     .more = "It fits rules of attachment to an edge list with times, ranks them, and says what "
             "the best one means. Each edge is scored as a choice among the nodes that entered "
             "earlier. Ids that are never in both columns show two kinds of node."},
    sizeof(attach_job),
    {{COLUMNS},
     {HUBTAIL_DATE_ORDER_OPTION, READ(date_order)},
     {HUBTAIL_DIRECTED_OPTION, READ(direction)},
     {HUBTAIL_BIPARTITE_OPTION, READ(modes)},
     {HUBTAIL_NO_NODE_OPTION, READ(dialect)},
     {HUBTAIL_DIALECT_OPTIONS, READ(dialect)},
     {OPTIONS}},
    .init = init,
    .prepare = prepare,
    .run = run,
    .add_figures = add_figures,
    .clear = clear,
};
