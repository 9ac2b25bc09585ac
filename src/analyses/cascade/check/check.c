#include <hubtail/cascade_check.h>

#include <math.h>
#include <stdlib.h>

#include "analyses/cascade/check/exact.h"
#include "analyses/cascade/check/roots.h"
#include "analyses/cascade/check/sizes.h"
#include "analyses/cascade/laws/law.h"
#include "analyses/cascade/simulate/figure_data.h"
#include "core/error.h"
#include "core/memory.h"

enum { MIN_REPLICATES = 40, TREE_OVERHEAD = 16 /* in nodes' worth of time */ };
static const double DEFAULT_NODES = 2e8; /* built in all, where the replicates are ours to choose */
static const double PLAINLY = 0.01;      /* the level at which roots get their own counts */

void hubtail_check_options_init(hubtail_check_options *options)
{
    *options = (hubtail_check_options){0};
}

const char *hubtail_check_verdict_name(hubtail_check_verdict verdict)
{
    static const char *const names[] = {"rejected", "other_law", "too_little_data", "selection",
                                        "consistent"};
    return (unsigned)verdict <= HUBTAIL_CHECK_CONSISTENT ? names[verdict] : NULL;
}

static uint64_t default_replicates(const hubtail_exact_plan *plan, uint64_t largest)
{
    static const uint64_t choices[] = {10000, 5000, 2000, 1000, 500, 200};
    double nodes = (double)(plan->nodes + TREE_OVERHEAD * plan->num_trees + 2 * largest);
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (nodes * choices[i] <= DEFAULT_NODES)
            return choices[i];
    return 100;
}

static void observe_largest(const hubtail_exact_plan *plan, hubtail_check_result *result)
{
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++) {
        double observed = hubtail_forest_statistic(plan->forest, s)[plan->largest];
        result->given_counts.statistics[s] = (hubtail_placement){.observed = observed, .p = NAN};
        result->pooled.statistics[s] = (hubtail_placement){.observed = NAN, .p = NAN};
    }
    result->unconditional = result->given_size = result->given_counts;
    result->size = hubtail_forest_tree(plan->forest, plan->largest).size;
    result->cap = (uint64_t)fmin(fmax(1e6, 4.0 * result->size), HUBTAIL_MAX_TREE_SIZE);
    result->free_trees = plan->num_trees;
    for (size_t i = 0; i < plan->num_trees; i++)
        result->largest_is_free |= plan->trees[i].index == plan->largest;
}

static hubtail_status place_largest(const hubtail_simulation *simulation, double level,
                                    const hubtail_run *run, hubtail_comparison *comparison,
                                    hubtail_error *err)
{
    hubtail_tested tested[HUBTAIL_NUM_STATISTICS];
    size_t n = 0;
    for (hubtail_statistic s = HUBTAIL_SIZE + 1; s < HUBTAIL_NUM_STATISTICS; s++)
        tested[n++] = (hubtail_tested){simulation->statistics[s], &comparison->statistics[s]};
    hubtail_joint_test test = {NAN, NAN};
    hubtail_status status =
        hubtail_test_jointly(tested, n, simulation->trees, level, run, &test, err);
    comparison->p = test.p;
    return status;
}

/* The laws to compare with: each is the one that was given, or else the counts' frequencies. */
typedef struct {
    hubtail_law root, others;
    double *weights; /* of both; release with free() */
} compared_laws;

static void add_counts(const hubtail_histogram *offspring, double sign, double *weights)
{
    for (size_t i = 0; i < offspring->size; i++)
        weights[(size_t)offspring->values[i]] += sign * (double)offspring->counts[i];
}

static hubtail_law law_of_counts(const double *weights, size_t n)
{
    while (weights[n - 1] == 0)
        n--;
    return (hubtail_law){.family = HUBTAIL_LAW_WEIGHTS, .weights = weights, .num_weights = n};
}

/* The statistics of a tree that the law cannot give may well look ordinary. */
static hubtail_status check_support(const hubtail_law *law, hubtail_law counts, const char *whose,
                                    hubtail_error *err)
{
    for (size_t k = 0; k < counts.num_weights; k++)
        if (counts.weights[k] > 0 && !hubtail_law_allows(law, (double)k))
            return hubtail_fail(err, HUBTAIL_EDATA,
                                "this law cannot give these trees: its chance of %zu %s is 0, but "
                                "a %s has that many",
                                k, k == 1 ? "child" : "children", whose);
    return HUBTAIL_OK;
}

static hubtail_status choose_laws(const hubtail_cascades *cascades,
                                  const hubtail_check_options *options, bool separate,
                                  compared_laws *laws, hubtail_error *err)
{
    const hubtail_histogram *all = cascades->offspring;
    size_t n = (size_t)all->values[all->size - 1] + 1;
    double *weights = laws->weights = hubtail_allocate_zeros(n, (1 + separate) * sizeof *weights);
    if (!weights)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for a law of %zu weights", n);
    add_counts(all, 1, weights);
    if (separate) {
        add_counts(cascades->root_offspring, -1, weights);
        add_counts(cascades->root_offspring, 1, weights + n);
        laws->root = law_of_counts(weights + n, n);
    }
    laws->others = law_of_counts(weights, n);
    hubtail_status status = HUBTAIL_OK;
    if (options->law && (status = hubtail_law_check(options->law, err)) == HUBTAIL_OK)
        status = check_support(options->law, laws->others, "case", err);
    if (status == HUBTAIL_OK && options->root_law &&
        (status = hubtail_root_law_check(options->root_law, err)) == HUBTAIL_OK)
        status = check_support(options->root_law, laws->root, "root", err);
    laws->others = options->law ? *options->law : laws->others;
    laws->root = options->root_law ? *options->root_law : laws->root;
    return status;
}

static hubtail_simulate_options given_size(const compared_laws *laws,
                                           const hubtail_check_result *result, uint64_t seed)
{
    return (hubtail_simulate_options){.size = {(double)result->size, (double)result->size},
                                      .cap = result->cap,
                                      .trees = result->replicates,
                                      .virality = true,
                                      .seed = seed,
                                      .root_law = result->roots.separate ? &laws->root : NULL};
}

/* The paper's two comparisons, and that of the sizes. */
static hubtail_status compare_with_law(const hubtail_cascades *cascades, const compared_laws *laws,
                                       uint64_t seed, double level, const hubtail_run *run,
                                       hubtail_check_result *result, hubtail_error *err)
{
    const hubtail_law *law = &laws->others;
    hubtail_simulate_options sized = given_size(laws, result, seed), any = sized;
    any.size = (hubtail_interval){1, INFINITY};
    hubtail_simulation *of_size = NULL, *all = NULL;
    hubtail_status status = hubtail_simulate(law, &sized, run, &of_size, err);
    if (status == HUBTAIL_OK)
        status = hubtail_simulate(law, &any, run, &all, err);
    if (status == HUBTAIL_OK) {
        result->log_at_least = of_size->probability.log_at_least;
        result->capped = all->capped;
        status = place_largest(of_size, level, run, &result->given_size, err);
    }
    if (status == HUBTAIL_OK)
        status = place_largest(all, 0, run, &result->unconditional, err);
    if (status == HUBTAIL_OK)
        status = hubtail_compare_sizes(cascades, sized.root_law, law, run, &result->sizes, err);
    hubtail_simulation_free(of_size);
    hubtail_simulation_free(all);
    return status;
}

/* This describes and does not test. */
static void mark_outer_tenths(hubtail_comparison *comparison)
{
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++) {
        hubtail_placement *placement = &comparison->statistics[s];
        if (placement->p <= 0.2)
            placement->departure =
                placement->observed > placement->draws.quantiles[HUBTAIL_MEDIAN] ? 1 : -1;
    }
}

/* One tree's own counts always give a law near the critical one, under which it cannot be very
 * rare: the paper's has a chance of 6.4%. So for one tree, an outer tenth is enough. */
static bool shows_selection(const hubtail_check_result *result, uint64_t trees)
{
    return result->sizes.p <= (trees == 1 ? 0.1 : HUBTAIL_CHECK_LEVEL);
}

/* Only a law that did not come from these trees makes the test given the size valid. */
static void judge(hubtail_joint_test exact, bool law_given, double level, uint64_t trees,
                  hubtail_check_result *result)
{
    mark_outer_tenths(&result->unconditional);
    double sized_p = result->given_size.p;
    result->given_counts.p = result->pooled.p = exact.p;
    result->p = law_given ? fmin(1, 2 * fmin(exact.p, sized_p)) : exact.p;
    if (exact.p <= level)
        result->verdict = HUBTAIL_CHECK_REJECTED;
    else if (law_given && sized_p <= level)
        result->verdict = HUBTAIL_CHECK_OTHER_LAW;
    else if (exact.least_p > level)
        result->verdict = HUBTAIL_CHECK_TOO_LITTLE_DATA;
    else if (shows_selection(result, trees) && sized_p > level)
        result->verdict = HUBTAIL_CHECK_SELECTION;
    else
        result->verdict = HUBTAIL_CHECK_CONSISTENT;
}

static hubtail_status check(const hubtail_cascades *cascades, const hubtail_exact_plan *plan,
                            const hubtail_check_options *options, const hubtail_run *run,
                            hubtail_check_result *result, hubtail_error *err)
{
    observe_largest(plan, result);
    result->replicates =
        options->replicates ? options->replicates : default_replicates(plan, result->size);
    double level = options->law ? HUBTAIL_CHECK_LEVEL / 2 : HUBTAIL_CHECK_LEVEL;
    compared_laws laws;
    hubtail_status status = choose_laws(cascades, options, result->roots.separate, &laws, err);
    if (status == HUBTAIL_OK)
        status = compare_with_law(cascades, &laws, options->seed, level, run, result, err);
    free(laws.weights);
    hubtail_joint_test exact;
    if (status == HUBTAIL_OK)
        status = hubtail_exact_test(plan, options->seed, level, run, result, &exact, err);
    if (status == HUBTAIL_OK)
        judge(exact, options->law != NULL, level, hubtail_forest_num_trees(plan->forest), result);
    return status;
}

hubtail_status hubtail_cascade_check(const hubtail_cascades *cascades,
                                     const hubtail_check_options *options, const hubtail_run *run,
                                     hubtail_check_result *result, hubtail_error *err)
{
    hubtail_check_options defaults;
    hubtail_check_options_init(&defaults);
    options = options ? options : &defaults;
    if (options->replicates && options->replicates < MIN_REPLICATES)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "a test at the 5%% level needs at least %d simulated trees, not %llu",
                            MIN_REPLICATES, (unsigned long long)options->replicates);
    const hubtail_forest *forest = cascades->forest;
    if (!forest)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "%s have no shape to check: that takes each case's parent",
                            cascades->offspring ? "offspring counts" : "final sizes");
    if (hubtail_forest_num_nodes(forest) == hubtail_forest_num_trees(forest))
        return hubtail_fail(err, HUBTAIL_EDATA, "no node has a child: there is no shape to check");

    hubtail_check_result checked = {0};
    hubtail_status status = hubtail_compare_roots(forest, run, &checked.roots, err);
    if (status != HUBTAIL_OK)
        return status;
    checked.roots.separate = options->root_law || (!options->law && checked.roots.p <= PLAINLY);

    hubtail_exact_plan plan;
    status = hubtail_exact_plan_init(&plan, forest, checked.roots.separate, run, err);
    if (status == HUBTAIL_OK)
        status = check(cascades, &plan, options, run, &checked, err);
    if (status == HUBTAIL_OK)
        *result = checked;
    hubtail_exact_plan_release(&plan);
    return status;
}

hubtail_status hubtail_check_gallery(const hubtail_cascades *cascades,
                                     const hubtail_check_options *options,
                                     const hubtail_check_result *result, const hubtail_run *run,
                                     hubtail_gallery *gallery, hubtail_error *err)
{
    compared_laws laws;
    hubtail_simulation *simulation = NULL;
    hubtail_status status = choose_laws(cascades, options, result->roots.separate, &laws, err);
    hubtail_simulate_options sized = given_size(&laws, result, options->seed);
    sized.virality = false;
    if (status == HUBTAIL_OK)
        status = hubtail_simulate(&laws.others, &sized, run, &simulation, err);
    if (status == HUBTAIL_OK)
        status = hubtail_simulation_gallery(&laws.others, &sized, simulation, run, gallery, err);
    hubtail_simulation_free(simulation);
    free(laws.weights);
    return status;
}
