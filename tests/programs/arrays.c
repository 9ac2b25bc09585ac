#include "arrays.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <hubtail/hubtail.h>

enum { N = 40000, EDGES = 299, SAMPLES = 70 };
static const hubtail_run RUN = {.threads = 2};
static hubtail_error err;
static double values[N];
static uint64_t ends[2 * EDGES];

static hubtail_status draw_from_each_family(void)
{
    hubtail_status status = HUBTAIL_OK;
    for (int family = HUBTAIL_NUM_FAMILIES - 1; family >= 0 && status == HUBTAIL_OK; family--) {
        const hubtail_distribution law = {
            .family = family, .discrete = true, .xmin = 1, .xmax = INFINITY, .parameters = {2, 1}};
        status = hubtail_distribution_sample(&law, N, 1, &RUN, values, &err);
        printf("%g\n", values[N - 1]);
    }
    return status;
}

static hubtail_status bootstrap(const hubtail_histogram *data)
{
    hubtail_fit_options options;
    hubtail_fit_options_init(&options);
    const hubtail_power_law_options *how = &options.power_law;
    double exponent[SAMPLES], xmin[SAMPLES], n_tail[SAMPLES];
    hubtail_bootstrap_part part = {.replicates = SAMPLES,
                                   .resamples = SAMPLES,
                                   .exponent = exponent,
                                   .xmin = xmin,
                                   .n_tail = n_tail};
    hubtail_power_law fit;
    hubtail_goodness_of_fit test;
    hubtail_power_law_intervals intervals;
    hubtail_status status = hubtail_power_law_fit(data, how, &RUN, &fit, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_power_law_test(data, how, &fit, SAMPLES, 1, &RUN, &test, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_power_law_resample(data, how, SAMPLES, 1, &RUN, &intervals, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_bootstrap_draw(data, &options, 5, 5, &RUN, &part, &err);
    if (status == HUBTAIL_OK)
        printf("%g %g %g\n", test.p, intervals.exponent.low, exponent[SAMPLES - 1]);
    return status;
}

static hubtail_status report_in_memory(hubtail_histogram *data)
{
    const hubtail_sample_input sample = {.histogram = data};
    const hubtail_degrees_options options = {0};
    hubtail_report *report = hubtail_degrees_report(&sample, &options, &(hubtail_degrees){0});
    char *fragment = NULL, *page = NULL, *series = NULL;
    hubtail_status status = hubtail_degrees_figures(report, &sample, &options, &RUN, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_report_string(report, HUBTAIL_FORMAT_HTML, &fragment, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_report_html(report, NULL, NULL, &page, &err);
    if (status == HUBTAIL_OK)
        status =
            hubtail_report_image(report, NULL, HUBTAIL_IMAGE_JSON, &series, &(size_t){0}, &err);
    if (status == HUBTAIL_OK)
        printf("%s%s%s", fragment, page, series);
    free(fragment);
    free(page);
    free(series);
    hubtail_report_free(report);
    return status;
}

static hubtail_status grow_and_fit(void)
{
    hubtail_grow_options model;
    hubtail_grow_options_init(&model);
    model.nodes = EDGES + 1;
    hubtail_histogram *degrees = NULL;
    hubtail_status status =
        hubtail_grow_into(&model, &RUN, ends, sizeof *ends, EDGES, &(uint64_t){0}, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_graph_degrees(ends, EDGES, NULL, &RUN, &degrees,
                                       &(hubtail_graph_summary){0}, &err);
    if (status == HUBTAIL_OK)
        status = bootstrap(degrees);
    if (status == HUBTAIL_OK)
        status = report_in_memory(degrees);
    hubtail_histogram_free(degrees);
    return status;
}

static hubtail_status take_cascades(void)
{
    static const int64_t pairs[] = {1, 2, 1, 3, 7, 8, HUBTAIL_NO_ID, 9};
    const hubtail_data trees = {
        .kind = HUBTAIL_DATA_PAIRS,
        .name = "the pairs",
        .ends = {pairs, 4, {2 * sizeof *pairs, sizeof *pairs}, sizeof *pairs, false}};
    const hubtail_cascade_read_options as_sizes = {.kind = HUBTAIL_CASCADE_SIZES};
    hubtail_cascade_input sizes = {0};
    hubtail_result_column roots = {0};
    hubtail_call *call = NULL;
    hubtail_status status = hubtail_call_new("cascade fit", &call, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_call_add_data(call, NULL, &trees, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_call_run(call, &RUN, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_call_column(call, "rows", 1, &RUN, &roots, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_take_cascade_numbers(values, NULL, NULL, N, &as_sizes, &RUN, &sizes, &err);
    if (status == HUBTAIL_OK)
        printf("%s %zu %zu\n", roots.name, roots.bytes, sizes.cascades->num_clusters);
    free(roots.values);
    hubtail_call_free(call);
    hubtail_cascade_input_clear(&sizes);
    return status;
}

static hubtail_status read_frame(void)
{
    static const char
        from[] = "a\0a long name\0c",
        to[] = "c\0a\0a name so long that its cell needs a copy, since it comes at the very end";
    const hubtail_frame_column columns[] = {{"source", HUBTAIL_FRAME_TEXTS, .values = from},
                                            {"target", HUBTAIL_FRAME_TEXTS, .values = to}};
    const hubtail_sample_options options = {.dialect.frame = &(hubtail_frame){3, 2, columns}};
    hubtail_histogram *degrees = NULL;
    uint32_t numbers[3];
    hubtail_status status =
        hubtail_read_sample("frame", &options, &RUN, &degrees, &(hubtail_sample_info){0}, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_number_texts(from, 3, &RUN, numbers, &err);
    if (status == HUBTAIL_OK)
        printf("%zu %u\n", degrees->size, numbers[2]);
    hubtail_histogram_free(degrees);
    return status;
}

static hubtail_status survey_arrays(void)
{
    const hubtail_network_arrays arrays = {.network.edges = EDGES,
                                           .ids = {ends, ends + 1},
                                           .strides = {2 * sizeof *ends, 2 * sizeof *ends},
                                           .id_bytes = sizeof *ends,
                                           .bipartite = true};
    hubtail_survey_files_options options = {0};
    hubtail_survey_options_init(&options.survey);
    options.survey.replicates = SAMPLES;
    hubtail_report *report = NULL;
    char *text = NULL;
    hubtail_status status = hubtail_survey_items(&(hubtail_survey_item){"a", .arrays = &arrays}, 1,
                                                 &options, &RUN, &report, &(size_t){0}, &err);
    if (status == HUBTAIL_OK)
        status = hubtail_report_string(report, HUBTAIL_FORMAT_JSON, &text, &err);
    if (status == HUBTAIL_OK)
        puts(text);
    free(text);
    hubtail_report_free(report);
    return status;
}

int use_arrays(void)
{
    bool failed = draw_from_each_family() || grow_and_fit() || take_cascades() || read_frame() ||
                  survey_arrays();
    if (failed)
        fprintf(stderr, "hubtail: %s\n", err.message);
    return fflush(stdout) != 0 || failed;
}
