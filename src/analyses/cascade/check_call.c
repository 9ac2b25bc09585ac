/* `cascade check`: its options, and its steps from a file to a report. */
#include <hubtail/simulate_report.h>

#include "analyses/cascade/input.h"
#include "analyses/cascade/options.h"

typedef struct {
    hubtail_call call;
    hubtail_given_cascades given;
    hubtail_given_laws laws;
    hubtail_check_options options;
    hubtail_check_result result;
} check_job;

#define FIELD(member) offsetof(check_job, member)

static const hubtail_option OPTIONS[] = {
    {"offspring", HUBTAIL_OPTION_INPUT, FIELD(laws.text), "LAW",
     "Compare with this law, such as poisson:0.9",
     .more = "It has the same forms as in cascade simulate. A law that rules out some case's "
             "number of children is an error.",
     .otherwise = "the trees' own counts"},
    {"root-offspring", HUBTAIL_OPTION_INPUT, FIELD(laws.root_text), "LAW",
     "A separate law for the roots",
     .more = "{offspring} is then the law of later nodes. With neither law, roots that plainly "
             "differ from later nodes get their own counts.",
     .otherwise = "their own counts, if they plainly differ"},
    {"trees", HUBTAIL_OPTION_COUNT, FIELD(options.replicates), "N", "Draws from each distribution",
     .more = "There must be at least 40, and 0 means the default.",
     .otherwise = "10000, or fewer for a large forest"},
    {0},
};

static void init(void *job)
{
    hubtail_check_options_init(&((check_job *)job)->options);
}

static hubtail_status run(void *context)
{
    check_job *job = context;
    hubtail_call *call = &job->call;
    hubtail_status status = hubtail_read_given_laws(call, NULL, &job->laws);
    if (status == HUBTAIL_OK)
        status = hubtail_call_cascades(call, &job->given);
    job->options.law = job->laws.law;
    job->options.root_law = job->laws.root_law;
    job->options.seed = call->seed;
    if (status == HUBTAIL_OK)
        status = hubtail_cascade_check(job->given.input.cascades, &job->options, &call->run,
                                       &job->result, call->err);
    if (status == HUBTAIL_OK)
        call->report = hubtail_check_report(&job->given.input, &job->options, &job->result);
    return status;
}

static hubtail_status add_figures(void *context)
{
    check_job *job = context;
    return hubtail_check_figures(job->call.report, &job->given.input, &job->options, &job->result,
                                 &job->call.run, job->call.err);
}

static hubtail_status column(void *context, const char *table, size_t index,
                             hubtail_result_column *made)
{
    check_job *job = context;
    return hubtail_given_cascades_column(&job->call, &job->given, table, index, made);
}

static void clear(void *context)
{
    check_job *job = context;
    hubtail_given_cascades_clear(&job->given);
    hubtail_given_laws_clear(&job->laws);
}

const hubtail_analysis_class hubtail_cascade_check_class = {
    {"cascade check", "FILE", "Does branching plus selection explain these trees' shapes?",
     "hubtail cascade check pairs.csv", HUBTAIL_SHAPE_FIGURES ", largest_tree, exact_test",
     .more = "It tests whether a branching process, with selection on size, explains the shapes of "
             "observed trees."},
    sizeof(check_job),
    {HUBTAIL_CASCADE_GROUPS(FIELD(given.read)), {OPTIONS}},
    .init = init,
    .run = run,
    .add_figures = add_figures,
    .column = column,
    .clear = clear,
};
