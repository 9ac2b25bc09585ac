/* `cascade simulate`: its options, and its steps from a law to a report. */
#include <hubtail/simulate_report.h>

#include "analyses/cascade/options.h"

typedef struct {
    hubtail_call call;
    hubtail_dialect dialect;
    hubtail_given_laws laws;
    hubtail_simulate_options options;
    hubtail_simulation *simulation;
    hubtail_simulation_summary summary;
} simulate_job;

#define FIELD(member) offsetof(simulate_job, member)

static const hubtail_option OPTIONS[] = {
    {"offspring", HUBTAIL_OPTION_INPUT, FIELD(laws.text), "LAW",
     "The offspring law, such as 5,3,2 or poisson:0.9",
     .more = "It is required. Give the weights of 0, 1, 2 and more children, a file of offspring "
             "counts, or one of `poisson:R`, `geometric:R`, `nbinom:R,k`, `binomial:d,q` and "
             "`zipf:exponent`."},
    {"root-offspring", HUBTAIL_OPTION_INPUT, FIELD(laws.root_text), "LAW",
     "A separate law for the root",
     .more = "It has the same forms as {offspring}, which is then the law of later nodes."},
    {"size", HUBTAIL_OPTION_RANGE, FIELD(options.size), "N|LOW:HIGH",
     "Keep only trees of this size, or in this range",
     .more = "Sizes go up to 1e9, and a range may leave out either end.", .otherwise = "any"},
    {"trees", HUBTAIL_OPTION_COUNT, FIELD(options.trees), "N", "Trees to draw",
     .more = "With one seed, more trees begin with the same ones.", .initial = "10000"},
    {"cap", HUBTAIL_OPTION_COUNT, FIELD(options.cap), "N",
     "With no upper size, the largest tree to build",
     .more = "A tree that would pass this size is only counted.", .initial = "1e6"},
    {"observe", HUBTAIL_OPTION_NUMBER, FIELD(options.observe), "P",
     "See only the paths to nodes sampled with this chance", .more = "The paths run from the root.",
     .most = 1, .positive = true},
    {"write-trees", HUBTAIL_OPTION_OUTPUT, FIELD(call.extra_path), "FILE", "Write the trees as CSV",
     .more = "The columns are `tree,child,parent`. They are written on one thread."},
    {0},
};

static void init(void *context)
{
    simulate_job *job = context;
    hubtail_simulate_options_init(&job->options);
    job->call.output_use = HUBTAIL_OUTPUT_ROWS;
}

static hubtail_status prepare(void *context)
{
    simulate_job *job = context;
    if (!job->laws.text)
        return hubtail_call_refuse(&job->call, "--offspring is missing, as in: %s",
                                   job->call.analysis->about.example);
    return hubtail_call_draw_seed(&job->call);
}

static hubtail_status run(void *context)
{
    simulate_job *job = context;
    hubtail_call *call = &job->call;
    hubtail_simulate_options *options = &job->options;
    hubtail_status status = hubtail_read_given_laws(call, &job->dialect, &job->laws);
    const hubtail_law *law = job->laws.law;
    options->root_law = job->laws.root_law;
    options->seed = call->seed;
    options->virality = call->rows != NULL;
    if (status == HUBTAIL_OK && call->extra)
        status = hubtail_simulation_write_trees(options, call->extra, call->err);
    if (status == HUBTAIL_OK)
        status = hubtail_simulate(law, options, &call->run, &job->simulation, call->err);
    if (status == HUBTAIL_OK)
        status = hubtail_simulation_summarise(law, options, job->simulation, &call->run,
                                              &job->summary, call->err);
    if (status == HUBTAIL_OK && call->rows)
        status = hubtail_simulation_write_rows(job->simulation, call->rows, call->err);
    if (status == HUBTAIL_OK)
        call->report = hubtail_simulation_report(law, options, job->simulation, &job->summary);
    return status;
}

static hubtail_status add_figures(void *context)
{
    simulate_job *job = context;
    return hubtail_simulation_figures(job->call.report, job->laws.law, &job->options,
                                      job->simulation, &job->call.run, job->call.err);
}

static void clear(void *context)
{
    simulate_job *job = context;
    hubtail_simulation_free(job->simulation);
    hubtail_given_laws_clear(&job->laws);
}

const hubtail_analysis_class hubtail_cascade_simulate_class = {
    {"cascade simulate", "", "What do cascades of this size look like under this law?",
     "hubtail cascade simulate --offspring 60,2326,53,3 --size 2442:3250", HUBTAIL_SHAPE_FIGURES,
     .more = "It draws Galton-Watson trees, conditioned exactly on their size, and summarises "
             "their shapes."},
    sizeof(simulate_job),
    {{OPTIONS},
     {HUBTAIL_DIALECT_OPTIONS, FIELD(dialect)},
     {HUBTAIL_TREE_ROWS_OPTION},
     {HUBTAIL_DRAWN_SEED_OPTION}},
    .init = init,
    .prepare = prepare,
    .run = run,
    .add_figures = add_figures,
    .clear = clear,
};
