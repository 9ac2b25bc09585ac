/* Golub and Jackson, "Using selection bias to explain the observed structure of Internet
 * diffusions": Table 1, the conditioned trees and the micromodel. */
#include <math.h>

#include <hubtail/cascade_fit_report.h>
#include <hubtail/simulate_report.h>

#include "analyses/demo/demo.h"

enum { CLASSES = 4, TREES = 10000, MICROMODEL_TREES = 2000, CONTACTS = 30 };

/* The petition's nodes with 0 to 3 children: the whole numbers behind Table 1. */
static const double COUNTS[CLASSES] = {60, 2326, 53, 3};
static const hubtail_interval OBSERVED_SIZES = {2442, 3250};

static hubtail_status fit_table(const hubtail_demo_job *job, hubtail_cascade_fit_result *result)
{
    double children[CLASSES];
    uint64_t counts[CLASSES];
    for (unsigned k = 0; k < CLASSES; k++) {
        children[k] = k;
        counts[k] = (uint64_t)COUNTS[k];
    }
    hubtail_cascade_fit_options options;
    hubtail_cascade_fit_options_init(&options);
    options.contacts = CONTACTS;
    options.seed = job->seed;
    hubtail_cascade_input input = {0};
    hubtail_status status =
        hubtail_cascades_from_offspring(children, counts, CLASSES, &input.cascades, job->err);
    if (status == HUBTAIL_OK)
        status = hubtail_cascade_fit(input.cascades, &options, job->run, result, job->err);
    if (status == HUBTAIL_OK)
        hubtail_demo_absorb(job->report, "paper.fit",
                            hubtail_cascade_fit_report(&input, &options, result), NULL);
    hubtail_cascades_free(input.cascades);
    return status;
}

static hubtail_status simulate(const hubtail_demo_job *job, const char *path,
                               const hubtail_law *law, double observe,
                               const hubtail_demo_figure *figures)
{
    hubtail_simulate_options options;
    hubtail_simulate_options_init(&options);
    options.size = OBSERVED_SIZES;
    options.trees = observe > 0 ? MICROMODEL_TREES : TREES;
    options.observe = observe;
    options.seed = job->seed;
    hubtail_simulation *trees = NULL;
    hubtail_simulation_summary summary;
    hubtail_status status = hubtail_simulate(law, &options, job->run, &trees, job->err);
    if (status == HUBTAIL_OK)
        status = hubtail_simulation_summarise(law, &options, trees, job->run, &summary, job->err);
    if (status == HUBTAIL_OK) {
        hubtail_report *part = hubtail_simulation_report(law, &options, trees, &summary);
        status = hubtail_simulation_figures(part, law, &options, trees, job->run, job->err);
        hubtail_demo_absorb(job->report, path, part, figures);
    }
    hubtail_simulation_free(trees);
    return status;
}

/* The paper gives four decimals, and its simulations have as many trees as ours. */
static void compare(json_t *paper)
{
    static const double ROUNDING = 0.00005, TABLE_1[CLASSES] = {0.0246, 0.9525, 0.0217, 0.0012};
    const json_t *offspring = hubtail_get(paper, "fit.offspring"),
                 *trees = hubtail_get(paper, "simulation");
    for (unsigned k = 0; k < CLASSES; k++) {
        g_autofree char *name = g_strdup_printf("Table 1, p(%u)", k);
        double share = hubtail_number_of(json_array_get(hubtail_get(offspring, "shares"), k));
        hubtail_demo_compare(paper, "comparison", name, TABLE_1[k], share, 0, ROUNDING);
    }
    hubtail_demo_compare(paper, "comparison", "mean children", 0.9996,
                         hubtail_number_at(offspring, "mean"), 0, ROUNDING);

    double large = hubtail_number_at(trees, "probability.at_least"),
           within = hubtail_number_at(trees, "probability.window");
    hubtail_demo_compare(paper, "comparison", "P(size >= 2442)", 0.0654, large,
                         sqrt(large * (1 - large) / TREES), 0);
    hubtail_demo_compare(paper, "comparison", "P(2442 <= size <= 3250)", 0.0110, within,
                         sqrt(within * (1 - within) / TREES), 0);

    const json_t *single = hubtail_get(trees, "statistics.one_child_fraction");
    double sd = hubtail_number_at(single, "sd");
    hubtail_demo_compare(paper, "comparison", "share with one child, mean", 0.9527,
                         hubtail_number_at(single, "mean"), sd * sqrt(2.0 / TREES), ROUNDING);
    hubtail_demo_compare(paper, "comparison", "share with one child, sd", 0.0040, sd,
                         sd / sqrt(TREES), ROUNDING);
}

hubtail_status hubtail_demo_paper(const hubtail_demo_job *job)
{
    static const hubtail_demo_figure FIGURES[] = {
        {"median_depth", "median_depth", "After the paper's Figure 1."},
        {"median_depth_given_size", "median_depth_given_size", "After the paper's Figure 1."},
        {"width", "width", "After the paper's Figure 1."},
        {"width_given_size", "width_given_size", "After the paper's Figure 1."},
        {"joint", "joint", "After the paper's Figure 2."},
        {"tree", "tree", "After the paper's Figure 3."},
        {0},
    };
    static const hubtail_demo_figure MICROMODEL_FIGURES[] = {
        {"joint", "micromodel", "The micromodel's seen trees."}, {0}};
    const hubtail_law table = {
        .family = HUBTAIL_LAW_WEIGHTS, .weights = COUNTS, .num_weights = CLASSES};

    hubtail_cascade_fit_result fit;
    hubtail_status status = fit_table(job, &fit);
    if (status == HUBTAIL_OK)
        status = simulate(job, "paper.simulation", &table, 0, FIGURES);
    if (status != HUBTAIL_OK)
        return status;
    compare(hubtail_get(job->report->tree, "paper"));
    const hubtail_law contacts = {.family = HUBTAIL_LAW_BINOMIAL,
                                  .parameters = {CONTACTS, fit.contacts.q.value}};
    return simulate(job, "paper.micromodel", &contacts, fit.contacts.rate.value,
                    MICROMODEL_FIGURES);
}
