/* A simulation's law, the summary of each statistic, and its table of depth against width. */
#include <hubtail/summary.h>

#include <math.h>

#include "analyses/cascade/laws/micromodel.h"
#include "core/parallel.h"

/* The finest bins of 1, 2, 5, 10, 20, ... that span the middle 95%. */
static hubtail_joint_axis choose_axis(const hubtail_summary *summary)
{
    if (summary->count == 0)
        return (hubtail_joint_axis){0, 1, 0};
    static const uint64_t multiples[] = {1, 2, 5};
    uint64_t low = (uint64_t)summary->quantiles[HUBTAIL_LOW];
    uint64_t high = (uint64_t)summary->quantiles[HUBTAIL_HIGH];
    for (uint64_t decade = 1;; decade *= 10) {
        for (size_t i = 0; i < 3; i++) {
            uint64_t step = decade * multiples[i], first = low / step, last = high / step;
            if (last - first < HUBTAIL_MAX_JOINT_BINS)
                return (hubtail_joint_axis){(double)(first * step), (double)step, last - first + 1};
        }
    }
}

static size_t bin_of(const hubtail_joint_axis *axis, double value)
{
    int64_t bin = (int64_t)((value - axis->first) / axis->step), last = (int64_t)axis->bins - 1;
    return bin < 0 ? 0 : bin > last ? last : bin;
}

static void tabulate(const hubtail_simulation *simulation, hubtail_simulation_summary *summary)
{
    hubtail_joint_table *table = &summary->joint;
    table->median_depth = choose_axis(&summary->statistics[HUBTAIL_MEDIAN_DEPTH]);
    table->width = choose_axis(&summary->statistics[HUBTAIL_WIDTH]);
    const double *depth = simulation->statistics[HUBTAIL_MEDIAN_DEPTH];
    const double *width = simulation->statistics[HUBTAIL_WIDTH];
    for (uint64_t i = 0; i < simulation->trees; i++)
        if (!isnan(depth[i]))
            table
                ->counts[bin_of(&table->median_depth, depth[i])][bin_of(&table->width, width[i])]++;
}

static hubtail_status summarise_law(const hubtail_law *law, hubtail_law_summary *summary,
                                    double *masses, size_t *num_masses, hubtail_error *err)
{
    hubtail_status status = hubtail_law_summarise(law, summary, err);
    if (status == HUBTAIL_OK)
        status = hubtail_law_masses(law, HUBTAIL_MAX_MASSES, masses, err);
    for (double left = 1; left >= 1e-12 && *num_masses < HUBTAIL_MAX_MASSES;)
        left -= masses[(*num_masses)++];
    return status;
}

/* A tree ends if the tree of each of the root's children does. */
static void end_with_root(const hubtail_tree_laws *laws, hubtail_law_summary *summary)
{
    double escape = fmin(hubtail_law_escape(laws->others, 0), 1e4), log_ends = 0;
    hubtail_closed_law closed;
    if (hubtail_law_is_closed(laws->root, &closed))
        log_ends = hubtail_closed_log_mass(
            (hubtail_closed_law){closed.mean * -expm1(-escape), closed.k}, 0);
    else if (escape > 0)
        log_ends = fmin(hubtail_law_log_beyond(laws->root, 0, escape), 0);
    summary->extinction = exp(log_ends);
    summary->survival = fabs(expm1(log_ends));
}

static hubtail_status summarise_laws(const hubtail_law *law,
                                     const hubtail_simulate_options *options,
                                     hubtail_simulation_summary *to, hubtail_error *err)
{
    hubtail_tree_laws laws;
    hubtail_status status = hubtail_tree_laws_init(&laws, law, options, err);
    to->reach = laws.seen_root ? laws.seen_root->reach : laws.seen ? laws.seen->reach : 1;
    if (status == HUBTAIL_OK)
        status = summarise_law(laws.others, &to->law, to->masses, &to->num_masses, err);
    if (status == HUBTAIL_OK && laws.root)
        status =
            summarise_law(laws.root, &to->root_law, to->root_masses, &to->num_root_masses, err);
    if (status == HUBTAIL_OK && laws.root)
        end_with_root(&laws, &to->root_law);
    hubtail_tree_laws_release(&laws);
    return status;
}

typedef struct {
    const hubtail_law *law;
    const hubtail_simulate_options *options;
    const hubtail_simulation *simulation;
    hubtail_simulation_summary *summary;
} summary_job;

enum { TRUE_SIZE = HUBTAIL_NUM_STATISTICS, TRUE_WIDTH, LAW, NUM_PARTS };

static hubtail_status summarise_part(void *context, unsigned worker, uint64_t column,
                                     hubtail_error *err)
{
    (void)worker;
    const summary_job *job = context;
    const hubtail_simulation *from = job->simulation;
    hubtail_simulation_summary *to = job->summary;
    if (column == LAW)
        return summarise_laws(job->law, job->options, to, err);
    if (column < HUBTAIL_NUM_STATISTICS)
        return hubtail_summarise(from->statistics[column], from->trees, &to->statistics[column],
                                 err);
    size_t n = from->true_size ? from->trees : 0;
    return column == TRUE_SIZE ? hubtail_summarise(from->true_size, n, &to->true_size, err)
                               : hubtail_summarise(from->true_width, n, &to->true_width, err);
}

hubtail_status hubtail_simulation_summarise(const hubtail_law *law,
                                            const hubtail_simulate_options *options,
                                            const hubtail_simulation *simulation,
                                            const hubtail_run *run,
                                            hubtail_simulation_summary *summary, hubtail_error *err)
{
    hubtail_simulation_summary result = {0};
    hubtail_simulate_options defaults;
    hubtail_simulate_options_init(&defaults);
    summary_job job = {law, options ? options : &defaults, simulation, &result};
    hubtail_status status =
        hubtail_parallel_for(run, "summaries", NUM_PARTS, hubtail_num_workers(run, NUM_PARTS),
                             summarise_part, &job, err);
    if (status != HUBTAIL_OK)
        return status;
    tabulate(simulation, &result);
    *summary = result;
    return HUBTAIL_OK;
}
