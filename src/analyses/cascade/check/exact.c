#include "analyses/cascade/check/exact.h"

#include <math.h>
#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"

/* Those that the counts do not fix. */
static const hubtail_statistic SHAPE[] = {HUBTAIL_HEIGHT, HUBTAIL_MEDIAN_DEPTH, HUBTAIL_WIDTH,
                                          HUBTAIL_VIRALITY};
enum { NUM_SHAPE = sizeof SHAPE / sizeof *SHAPE, NUM_TESTED = 2 * NUM_SHAPE };

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the exact test");
}

/* Adds the classes from node `first` on, in increasing order, so that they tell nothing of the
 * shape. `tally` is all zeros before and after. */
static bool add_classes(hubtail_classes *classes, hubtail_tree tree, uint32_t first,
                        uint32_t *tally)
{
    for (uint32_t i = first; i < tree.size; i++)
        tally[tree.first_child[i + 1] - tree.first_child[i]]++;
    for (uint32_t children = 0, left = tree.size - first; left > 0; children++) {
        if (tally[children] && !hubtail_classes_add(classes, children, tally[children]))
            return false;
        left -= tally[children];
        tally[children] = 0;
    }
    return true;
}

/* Parents that are all alike leave no choice in a chain, or if there are at most two. Below a root
 * with several children, two are enough for a choice. */
static bool is_free(const hubtail_node_class *classes, size_t num_classes, uint32_t under_root)
{
    if (num_classes != 2)
        return num_classes > 2;
    return under_root > 1 ? classes[1].nodes > 1 : classes[1].children > 1 && classes[1].nodes > 2;
}

static bool add_if_free(hubtail_exact_plan *plan, uint64_t index, uint32_t *tally)
{
    hubtail_tree tree = hubtail_forest_tree(plan->forest, index);
    size_t first = plan->classes.size;
    uint32_t under_root = plan->keeps_roots ? tree.first_child[1] - tree.first_child[0] : 0;
    if (!add_classes(&plan->classes, tree, under_root > 0, tally))
        return false;
    size_t num_classes = plan->classes.size - first;
    if (!is_free(plan->classes.items + first, num_classes, under_root)) {
        plan->classes.size = first;
        return true;
    }
    if (!hubtail_reserve(&plan->trees, &plan->capacity, plan->num_trees + 1, sizeof *plan->trees))
        return false;
    plan->trees[plan->num_trees++] = (hubtail_free_tree){index, first, num_classes, under_root};
    plan->nodes += tree.size;
    return true;
}

static hubtail_status find_free_trees(void *context, unsigned worker, uint64_t item,
                                      hubtail_error *err)
{
    (void)worker, (void)item;
    hubtail_exact_plan *plan = context;
    const double *size = hubtail_forest_statistic(plan->forest, HUBTAIL_SIZE);
    uint64_t trees = hubtail_forest_num_trees(plan->forest);
    uint32_t *tally = hubtail_allocate_zeros((size_t)size[plan->largest], sizeof *tally);
    bool added = tally != NULL;
    for (size_t i = 0, unpolled = 0; added && i < trees && !hubtail_stops_after(&unpolled); i++) {
        added = add_if_free(plan, i, tally);
        unpolled += (size_t)size[i];
    }
    free(tally);
    return added ? HUBTAIL_OK : no_memory(err);
}

hubtail_status hubtail_exact_plan_init(hubtail_exact_plan *plan, const hubtail_forest *forest,
                                       bool keeps_roots, const hubtail_run *run, hubtail_error *err)
{
    *plan = (hubtail_exact_plan){
        .forest = forest, .keeps_roots = keeps_roots, .largest = hubtail_forest_largest(forest)};
    return hubtail_parallel_for(run, "exact test", 1, 1, find_free_trees, plan, err);
}

void hubtail_exact_plan_release(hubtail_exact_plan *plan)
{
    free(plan->trees);
    free(plan->classes.items);
}

typedef struct {
    const hubtail_exact_plan *plan;
    const hubtail_check_result *result;
    uint64_t seed;
    hubtail_grower *growers;
    double *draws; /* a column for each statistic of the largest tree, and then for each mean */
} exact_job;

/* One replicate rearranges every free tree. */
static hubtail_status rearrange(void *context, unsigned worker, uint64_t replicate,
                                hubtail_error *err)
{
    const exact_job *job = context;
    const hubtail_exact_plan *plan = job->plan;
    hubtail_grower *grower = &job->growers[worker];
    if (!hubtail_grower_reserve(grower, job->result->size))
        return no_memory(err);
    hubtail_rng rng;
    hubtail_rng_init(&rng, job->seed, HUBTAIL_STREAM_TREE_CHECK, replicate);
    double largest[NUM_SHAPE], sums[NUM_SHAPE] = {0};
    for (size_t s = 0; s < NUM_SHAPE; s++)
        largest[s] = job->result->given_counts.statistics[SHAPE[s]].observed;
    for (size_t i = 0, unpolled = 0; i < plan->num_trees; i++) {
        if (hubtail_stops_after(&unpolled))
            return HUBTAIL_ECANCELLED;
        const hubtail_free_tree *free_tree = &plan->trees[i];
        hubtail_tree tree =
            hubtail_grow_from_classes(grower, plan->classes.items + free_tree->first_class,
                                      free_tree->num_classes, free_tree->under_root, &rng);
        unpolled += tree.size;
        hubtail_shape shape = hubtail_grower_shape(grower, tree, true);
        for (size_t s = 0; s < NUM_SHAPE; s++)
            sums[s] += shape.statistics[SHAPE[s]];
        for (size_t s = 0; s < NUM_SHAPE && free_tree->index == plan->largest; s++)
            largest[s] = shape.statistics[SHAPE[s]];
    }
    uint64_t stride = job->result->replicates;
    for (size_t s = 0; s < NUM_SHAPE; s++) {
        job->draws[s * stride + replicate] = largest[s];
        job->draws[(NUM_SHAPE + s) * stride + replicate] = sums[s] / plan->num_trees;
    }
    return HUBTAIL_OK;
}

/* Adds in the same order as rearrange(), so that equal shapes tie exactly. */
static double observed_mean(const hubtail_exact_plan *plan, hubtail_statistic statistic)
{
    const double *values = hubtail_forest_statistic(plan->forest, statistic);
    double sum = 0;
    for (size_t i = 0; i < plan->num_trees; i++)
        sum += values[plan->trees[i].index];
    return sum / plan->num_trees;
}

static hubtail_status rank(const exact_job *job, double level, const hubtail_run *run,
                           hubtail_check_result *result, hubtail_joint_test *test,
                           hubtail_error *err)
{
    hubtail_tested tested[NUM_TESTED];
    for (size_t i = 0; i < NUM_TESTED; i++) {
        hubtail_comparison *comparison = i < NUM_SHAPE ? &result->given_counts : &result->pooled;
        tested[i] = (hubtail_tested){job->draws + i * result->replicates,
                                     &comparison->statistics[SHAPE[i % NUM_SHAPE]]};
    }
    for (size_t s = 0; s < NUM_SHAPE; s++)
        result->pooled.statistics[SHAPE[s]].observed = observed_mean(job->plan, SHAPE[s]);
    return hubtail_test_jointly(tested, job->plan->num_trees ? NUM_TESTED : NUM_SHAPE,
                                result->replicates, level, run, test, err);
}

hubtail_status hubtail_exact_test(const hubtail_exact_plan *plan, uint64_t seed, double level,
                                  const hubtail_run *run, hubtail_check_result *result,
                                  hubtail_joint_test *test, hubtail_error *err)
{
    unsigned workers = hubtail_num_workers(run, result->replicates);
    hubtail_status status = hubtail_check_memory(
        9.0 * result->size * workers + 128.0 * result->replicates, "the exact test", err);
    if (status != HUBTAIL_OK)
        return status;
    exact_job job = {plan, result, seed, calloc(workers, sizeof *job.growers),
                     hubtail_allocate(result->replicates, NUM_TESTED * sizeof *job.draws)};
    status = job.growers && job.draws ? hubtail_parallel_for(run, "exact test", result->replicates,
                                                             workers, rearrange, &job, err)
                                      : no_memory(err);
    if (status == HUBTAIL_OK)
        status = rank(&job, level, run, result, test, err);
    for (unsigned i = 0; job.growers && i < workers; i++)
        hubtail_grower_release(&job.growers[i]);
    free(job.growers);
    free(job.draws);
    return status;
}
