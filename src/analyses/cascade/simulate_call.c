/* `cascade simulate`: its options, and its steps from a law to a report. */
#include <stdlib.h>

#include <hubtail/simulate_report.h>

#include "analyses/cascade/input.h"
#include "analyses/cascade/options.h"
#include "core/memory.h"

typedef struct {
    hubtail_call call;
    hubtail_dialect dialect;
    hubtail_given_laws laws;
    hubtail_simulate_options options;
    bool virality, keep_trees;
    int32_t *kept; /* each parent and its child in turn */
    size_t num_kept, capacity;
    hubtail_simulation *simulation; /* borrowed if the call was spread */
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
    {"keep-trees", HUBTAIL_OPTION_FLAG, FIELD(keep_trees), NULL,
     "Keep the trees in the result's forest, at 8 bytes a node", .excludes = "write-trees",
     .package_only = true},
    {"virality", HUBTAIL_OPTION_FLAG, FIELD(virality), NULL,
     "Also find each tree's mean distance between nodes, which is slower", .package_only = true},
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

static hubtail_status keep_tree(void *user, G_GNUC_UNUSED uint64_t index, hubtail_tree tree,
                                hubtail_error *err)
{
    simulate_job *job = user;
    if (!hubtail_reserve(&job->kept, &job->capacity, job->num_kept + 2 * (size_t)tree.size,
                         sizeof *job->kept))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to keep the trees");
    for (uint32_t parent = 0; parent < tree.size; parent++)
        for (uint32_t child = tree.first_child[parent]; child < tree.first_child[parent + 1];
             child++) {
            job->kept[job->num_kept++] = (int32_t)parent;
            job->kept[job->num_kept++] = (int32_t)child;
        }
    return HUBTAIL_OK;
}

static hubtail_status draw_trees(simulate_job *job)
{
    hubtail_call *call = &job->call;
    hubtail_simulate_options *options = &job->options;
    if (call->spread && (call->extra || job->keep_trees))
        return hubtail_call_refuse(call, "--keep-trees and --write-trees need one machine");
    if (call->spread)
        return hubtail_call_spread(call, job->laws.law, options, (void **)&job->simulation);
    if (job->keep_trees) {
        options->on_tree = keep_tree;
        options->user = job;
    }
    hubtail_status status =
        call->extra ? hubtail_simulation_write_trees(options, call->extra, call->err) : HUBTAIL_OK;
    if (status == HUBTAIL_OK)
        status = hubtail_simulate(job->laws.law, options, &call->run, &job->simulation, call->err);
    options->on_tree = NULL;
    return status;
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
    options->virality = job->virality || call->rows;
    if (status == HUBTAIL_OK)
        status = draw_trees(job);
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

static hubtail_status column(void *context, const char *table, size_t index,
                             hubtail_result_column *made)
{
    simulate_job *job = context;
    const hubtail_simulation *drawn = job->simulation;
    if (strcmp(table, "trees") == 0 && job->keep_trees && index == 0) {
        *made = (hubtail_result_column){"ends", HUBTAIL_CELLS_INT32, g_steal_pointer(&job->kept),
                                        job->num_kept * sizeof *job->kept};
        job->keep_trees = false;
    }
    if (strcmp(table, "rows") != 0)
        return HUBTAIL_OK;
    if (index-- == 0)
        return hubtail_tree_number_column(&job->call, drawn->trees, made);
    bool own = index < HUBTAIL_NUM_STATISTICS, size = index == HUBTAIL_NUM_STATISTICS;
    if (!own && (!drawn->true_size || index > HUBTAIL_NUM_STATISTICS + 1))
        return HUBTAIL_OK;
    const char *name = own ? hubtail_statistic_name(index) : size ? "true_size" : "true_width";
    const double *values = own    ? drawn->statistics[index]
                           : size ? drawn->true_size
                                  : drawn->true_width;
    return hubtail_column_new(&job->call, name, HUBTAIL_CELLS_DOUBLE, drawn->trees, values, made);
}

static void clear(void *context)
{
    simulate_job *job = context;
    if (!job->call.spread)
        hubtail_simulation_free(job->simulation);
    free(job->kept);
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
    .column = column,
    .clear = clear,
};
