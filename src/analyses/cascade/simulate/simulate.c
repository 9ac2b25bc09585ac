#include <hubtail/simulate.h>

#include <math.h>
#include <stdlib.h>

#include "analyses/cascade/laws/micromodel.h"
#include "analyses/cascade/simulate/figure_data.h"
#include "analyses/cascade/simulate/forest_plan.h"
#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"

enum { NODES_A_TASK = 1 << 18, TREE_OVERHEAD = 64 /* in nodes' worth of time */ };

void hubtail_simulate_options_init(hubtail_simulate_options *options)
{
    *options = (hubtail_simulate_options){.size = {1, INFINITY}, .cap = 1000000, .trees = 10000};
}

typedef struct {
    hubtail_grower grower;
    hubtail_classes classes;
    char padding[128]; /* keeps workers off each other's cache lines */
} worker_state;

typedef struct {
    const hubtail_law *law;
    const hubtail_simulate_options *options;
    hubtail_tree_laws laws;
    hubtail_forest_plan plan;
    uint64_t trees_a_task;
    worker_state *workers;
    hubtail_simulation *result;
} simulation_job;

static void record(hubtail_simulation *result, uint64_t index, const hubtail_shape *shape,
                   hubtail_true_tree whole)
{
    for (size_t i = 0; i < HUBTAIL_NUM_STATISTICS; i++)
        result->statistics[i][index] = shape ? shape->statistics[i] : NAN;
    if (result->true_size) {
        result->true_size[index] = whole.size;
        result->true_width[index] = whole.width;
    }
}

/* Leaves `rng` where the tree's own draws end. */
static hubtail_status build_tree(const simulation_job *job, worker_state *state, uint64_t index,
                                 hubtail_rng *rng, hubtail_tree *tree, hubtail_error *err)
{
    hubtail_rng_init(rng, job->options->seed, HUBTAIL_STREAM_TREE, job->options->first + index);
    if (!hubtail_forest_plan_grow(&job->plan, index, rng, &state->grower, &state->classes, tree))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for a tree of %u nodes",
                            job->plan.trees[index].size);
    return hubtail_cut_short(job->plan.trees[index].size) ? HUBTAIL_ECANCELLED : HUBTAIL_OK;
}

static hubtail_status grow_tree(const simulation_job *job, worker_state *state, uint64_t index,
                                hubtail_error *err)
{
    const hubtail_simulate_options *options = job->options;
    hubtail_true_tree whole = {NAN, NAN};
    if (job->plan.trees[index].size == 0) {
        record(job->result, index, NULL, whole);
        return HUBTAIL_OK;
    }
    hubtail_rng rng;
    hubtail_tree tree;
    hubtail_status status = build_tree(job, state, index, &rng, &tree, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_shape shape = hubtail_grower_shape(&state->grower, tree, options->virality);
    record(job->result, index, &shape,
           job->laws.seen ? hubtail_draw_true_tree(job->laws.seen, job->laws.seen_root, tree, &rng)
                          : whole);
    return options->on_tree ? options->on_tree(options->user, index, tree, err) : HUBTAIL_OK;
}

static hubtail_status grow_trees(void *context, unsigned worker, uint64_t task, hubtail_error *err)
{
    const simulation_job *job = context;
    hubtail_status status = HUBTAIL_OK;
    for (uint64_t index = task * job->trees_a_task, end = index + job->trees_a_task;
         status == HUBTAIL_OK && index < end && index < job->options->trees; index++)
        status = grow_tree(job, &job->workers[worker], index, err);
    return status;
}

static hubtail_simulation *allocate_result(uint64_t trees, bool with_true_trees)
{
    hubtail_simulation *result = calloc(1, sizeof *result);
    double *columns =
        hubtail_allocate(trees, (HUBTAIL_NUM_STATISTICS + 2 * with_true_trees) * sizeof *columns);
    if (!result || !columns) {
        free(result);
        free(columns);
        return NULL;
    }
    result->trees = trees;
    for (size_t i = 0; i < HUBTAIL_NUM_STATISTICS; i++)
        result->statistics[i] = columns + i * trees;
    if (with_true_trees) {
        result->true_size = columns + HUBTAIL_NUM_STATISTICS * trees;
        result->true_width = result->true_size + trees;
    }
    return result;
}

static hubtail_status grow_forest(simulation_job *job, const hubtail_run *run, hubtail_error *err)
{
    uint64_t trees = job->options->trees;
    job->trees_a_task =
        1 + (uint64_t)(NODES_A_TASK / (TREE_OVERHEAD + job->plan.nodes / (double)trees));
    uint64_t tasks = (trees - 1) / job->trees_a_task + 1;
    unsigned workers = job->options->on_tree ? 1 : hubtail_num_workers(run, tasks);
    uint32_t largest = 0;
    for (uint64_t i = 0; i < trees; i++)
        largest = job->plan.trees[i].size > largest ? job->plan.trees[i].size : largest;
    hubtail_status status = hubtail_check_memory(
        9 * fmin((double)largest * workers, job->plan.nodes), "the simulation", err);
    if (status != HUBTAIL_OK)
        return status;

    job->workers = calloc(workers, sizeof *job->workers);
    job->result = allocate_result(trees, job->laws.seen);
    status = job->workers && job->result
                 ? hubtail_parallel_for(run, "trees", tasks, workers, grow_trees, job, err)
                 : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the simulation");
    for (unsigned i = 0; job->workers && i < workers; i++) {
        hubtail_grower_release(&job->workers[i].grower);
        free(job->workers[i].classes.items);
    }
    free(job->workers);
    return status;
}

static hubtail_status plan_forest(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    simulation_job *job = context;
    const hubtail_simulate_options *options = job->options;
    hubtail_status status =
        hubtail_check_memory(80 * (double)options->trees, "the simulation", err);
    if (status == HUBTAIL_OK)
        status = hubtail_tree_laws_init(&job->laws, job->law, options, err);
    if (status == HUBTAIL_OK)
        status =
            hubtail_forest_plan_init(&job->plan, job->laws.root, job->laws.others, options, err);
    return status;
}

hubtail_status hubtail_simulate(const hubtail_law *law, const hubtail_simulate_options *options,
                                const hubtail_run *run, hubtail_simulation **simulation,
                                hubtail_error *err)
{
    hubtail_simulate_options defaults;
    hubtail_simulate_options_init(&defaults);
    simulation_job job = {.law = law, .options = options = options ? options : &defaults};
    if (options->trees == 0)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the number of trees must be at least 1");
    hubtail_status status = hubtail_parallel_for(run, "sizes", 1, 1, plan_forest, &job, err);
    if (status == HUBTAIL_OK)
        status = grow_forest(&job, run, err);
    if (status == HUBTAIL_OK) {
        job.result->capped = job.plan.capped;
        job.result->probability = job.plan.probability;
        *simulation = job.result;
    } else {
        hubtail_simulation_free(job.result);
    }
    hubtail_forest_plan_release(&job.plan);
    hubtail_tree_laws_release(&job.laws);
    return status;
}

typedef struct {
    const simulation_job *job;
    uint64_t index;
    hubtail_drawing *drawing;
} drawing_job;

static hubtail_status draw_tree(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    const drawing_job *wanted = context;
    worker_state state = {0};
    hubtail_rng rng;
    hubtail_tree tree;
    hubtail_status status = build_tree(wanted->job, &state, wanted->index, &rng, &tree, err);
    if (status == HUBTAIL_OK)
        status = hubtail_drawing_init(wanted->drawing, tree, err);
    hubtail_grower_release(&state.grower);
    free(state.classes.items);
    return status;
}

hubtail_status hubtail_draw_simulated(const hubtail_law *law,
                                      const hubtail_simulate_options *options, uint64_t index,
                                      const hubtail_run *run, hubtail_drawing *drawing,
                                      hubtail_error *err)
{
    simulation_job job = {.law = law, .options = options};
    hubtail_drawing drawn = {0};
    hubtail_status status = hubtail_parallel_for(run, "sizes", 1, 1, plan_forest, &job, err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "trees", 1, 1, draw_tree,
                                      &(drawing_job){&job, index, &drawn}, err);
    if (status == HUBTAIL_OK)
        *drawing = drawn;
    else
        hubtail_drawing_release(&drawn);
    hubtail_forest_plan_release(&job.plan);
    hubtail_tree_laws_release(&job.laws);
    return status;
}

void hubtail_simulation_free(hubtail_simulation *simulation)
{
    if (simulation)
        free(simulation->statistics[0]);
    free(simulation);
}
