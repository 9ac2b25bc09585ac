/* The chapter's network: its degrees, its tail, and its alpha from the degrees and the history. */
#include <hubtail/attach_report.h>
#include <hubtail/degree_law_report.h>
#include <hubtail/offspring.h>

#include "analyses/demo/demo.h"
#include "core/error.h"
#include "core/memory.h"

enum { STEPS = 10000, EDGES = STEPS + 1, NODES = STEPS + 2, LISTED_DEGREES = 10 };

static const double ALPHA = 0.8, EXPONENT = 3.5;

static double share_of(const hubtail_histogram *degrees, unsigned degree)
{
    for (size_t i = 0; i < degrees->size; i++)
        if (degrees->values[i] == degree)
            return (double)degrees->counts[i] / (double)degrees->total;
    return 0;
}

static hubtail_status list_shares(const hubtail_demo_job *job, const hubtail_grow_options *model,
                                  const hubtail_histogram *degrees)
{
    const hubtail_law random_graph = {.family = HUBTAIL_LAW_POISSON,
                                      .parameters = {2.0 * EDGES / NODES}};
    double poisson[LISTED_DEGREES + 1];
    hubtail_degree_law *law;
    hubtail_status status =
        hubtail_law_masses(&random_graph, LISTED_DEGREES + 1, poisson, job->err);
    if (status == HUBTAIL_OK)
        status = hubtail_degree_law_new(model, &law, job->err);
    if (status != HUBTAIL_OK)
        return status;
    static const unsigned LISTED[] = {1, 2, 3, 5, LISTED_DEGREES};
    json_t *rows = hubtail_put(job->report->tree, "chapter.shares", json_array());
    for (size_t i = 0; i < G_N_ELEMENTS(LISTED); i++) {
        unsigned k = LISTED[i];
        json_array_append_new(rows, json_pack("{s:i, s:f, s:f, s:f}", "degree", (int)k, "observed",
                                              share_of(degrees, k), "exact",
                                              hubtail_degree_law_probability(law, k), "poisson",
                                              poisson[k]));
    }
    hubtail_degree_law_free(law);
    return HUBTAIL_OK;
}

static hubtail_status draw_degrees(const hubtail_demo_job *job, const hubtail_grow_options *model,
                                   const hubtail_histogram *degrees)
{
    hubtail_report *part = hubtail_grown_degrees_report(model, degrees);
    hubtail_status status = hubtail_grown_degrees_figures(part, model, degrees, job->run, job->err);
    hubtail_demo_absorb(job->report, NULL, part,
                        (const hubtail_demo_figure[]){
                            {"ccdf", "degrees", "The chapter's network."},
                            {"density", "density", "The chapter's network."},
                            {0},
                        });
    return status;
}

static hubtail_status fit_degrees(const hubtail_demo_job *job, hubtail_histogram *degrees)
{
    const hubtail_sample_input sample = {.histogram = degrees};
    hubtail_resampled_fits resampled;
    hubtail_fit_options options;
    hubtail_fit_options_init(&options);
    options.seed = job->seed;
    options.growth_model = true;
    options.resampled = &resampled;
    hubtail_fit_result result;
    hubtail_status status = hubtail_fit(degrees, &options, job->run, &result, job->err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_report *part = hubtail_fit_report(&sample, &options, &result);
    status = hubtail_fit_figures(part, &sample, &options, &result, job->run, job->err);
    hubtail_demo_absorb(
        job->report, "chapter.fit", part,
        (const hubtail_demo_figure[]){{"ccdf", "tail", "The tail of its degrees."}, {0}});
    return status;
}

static hubtail_status fit_history(const hubtail_demo_job *job, const uint32_t *ends)
{
    const hubtail_timed_input input = {.network = {.nodes = NODES, .edges = EDGES, .ends = ends}};
    hubtail_attach_options options;
    hubtail_attach_options_init(&options);
    options.seed = job->seed;
    hubtail_attach_result *result;
    hubtail_status status = hubtail_attach(&input.network, &options, job->run, &result, job->err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_report *part = hubtail_attach_report(&input, &options, result);
    hubtail_attach_figures(part, &input, result);
    hubtail_demo_absorb(
        job->report, "chapter.attach", part,
        (const hubtail_demo_figure[]){{"kernel", "kernel", "The rule, from its history."}, {0}});
    hubtail_attach_result_free(result);
    return status;
}

static void compare(json_t *chapter)
{
    const json_t *degrees = hubtail_get(chapter, "fit.growth_model"),
                 *history = hubtail_get(chapter, "attach.models.mixture");
    double alpha = hubtail_number_at(degrees, "alpha"), se = hubtail_number_at(degrees, "se");
    hubtail_demo_compare(chapter, "comparison", "alpha, from the degrees", ALPHA, alpha, se, 0);
    hubtail_demo_compare(chapter, "comparison", "alpha, from the history", ALPHA,
                         hubtail_number_at(history, "alpha"), hubtail_number_at(history, "se"), 0);
    /* The exponent is 1 + 2 / alpha, whose slope is -2 / alpha^2. */
    hubtail_demo_compare(chapter, "comparison", "exponent of the growth model", EXPONENT,
                         hubtail_number_at(degrees, "exponent"), 2 * se / (alpha * alpha), 0);
}

hubtail_status hubtail_demo_chapter(const hubtail_demo_job *job)
{
    hubtail_grow_options model;
    hubtail_grow_options_init(&model);
    model.nodes = NODES;
    model.alpha = ALPHA;
    model.seed = job->seed;
    hubtail_put_count(job->report->tree, "chapter.steps", STEPS);

    g_autofree uint32_t *ends = hubtail_allocate(EDGES, 2 * sizeof *ends);
    if (!ends)
        return hubtail_fail(job->err, HUBTAIL_ENOMEM, "no memory for the chapter's network");
    hubtail_histogram *degrees = NULL;
    hubtail_status status =
        hubtail_grow_into(&model, job->run, ends, sizeof *ends, EDGES, &(uint64_t){0}, job->err);
    if (status == HUBTAIL_OK)
        status = hubtail_grow_degrees(&model, job->run, &degrees, job->err);
    if (status == HUBTAIL_OK)
        status = list_shares(job, &model, degrees);
    if (status == HUBTAIL_OK)
        status = draw_degrees(job, &model, degrees);
    if (status == HUBTAIL_OK)
        status = fit_degrees(job, degrees);
    if (status == HUBTAIL_OK)
        status = fit_history(job, ends);
    if (status == HUBTAIL_OK)
        compare(hubtail_get(job->report->tree, "chapter"));
    hubtail_histogram_free(degrees);
    return status;
}
