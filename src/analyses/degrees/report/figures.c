#include "analyses/degrees/report/figures.h"

#include <math.h>

#include "core/binary_search.h"

enum { MOST_BARS = 300 }; /* more bins than this are drawn as bare points, and thinned */

const char *hubtail_degree_noun(const hubtail_sample_info *info)
{
    return info->kind != HUBTAIL_SAMPLE_EDGES   ? NULL
           : info->degree == HUBTAIL_DEGREE_IN  ? "In-degree"
           : info->degree == HUBTAIL_DEGREE_OUT ? "Out-degree"
                                                : "Degree";
}

hubtail_shape_figures hubtail_shape_add(hubtail_report *report, const char *noun, bool integers)
{
    g_autofree char *label = noun ? g_strconcat(noun, " k", NULL) : g_strdup("Value x");
    hubtail_axis x = {.label = label, .scale = HUBTAIL_LOG};
    hubtail_figure ccdf = {
        .name = "ccdf",
        .title = "Complementary distribution",
        .caption = noun ? "The share of nodes with a degree of at least k, on logarithmic axes."
                        : "The share of values that are at least x, on logarithmic axes.",
        .x = x,
        .y = {.label = noun ? "P(K ≥ k)" : "P(X ≥ x)", .scale = HUBTAIL_LOG}};
    const char *mass = noun ? "P(K = k)" : "P(X = x)";
    hubtail_figure density = {.name = "density",
                              .title = "Density",
                              .caption = noun ? "The share of nodes with each degree k, on "
                                                "logarithmic axes."
                                              : "The density of the values, on logarithmic axes.",
                              .x = x,
                              .y = {.label = integers ? mass : "p(x)", .scale = HUBTAIL_LOG}};
    hubtail_shape_figures shape = {.ccdf = hubtail_figure_add(report, ccdf)};
    shape.density = hubtail_figure_add(report, density);
    return shape;
}

static void extend_caption(hubtail_figure *figure, const char *sentence)
{
    hubtail_figure_recaption(figure, figure->caption, sentence);
}

void hubtail_shape_explain(const hubtail_shape_figures *shape, const char *sentence)
{
    extend_caption(shape->ccdf, sentence);
    extend_caption(shape->density, sentence);
}

/* An integer k stands for the stretch from k - 1/2 to k + 1/2. */
static void add_bins(hubtail_figure *figure, const hubtail_log_bins *bins, bool integers)
{
    g_autofree double *low = hubtail_figure_scratch(figure, 2 * bins->size);
    if (!low)
        return;
    double *high = low + bins->size;
    for (size_t i = 0; i < bins->size; i++) {
        low[i] = bins->low[i] - (integers ? 0.5 : 0);
        high[i] = bins->high[i] - (integers ? 0.5 : 0);
    }
    bool crowded = bins->size > MOST_BARS;
    hubtail_series_add(figure, (hubtail_series){.kind = crowded ? HUBTAIL_POINTS : HUBTAIL_RANGES,
                                                .label = "Data",
                                                .size = bins->size,
                                                .x = bins->centre,
                                                .y = bins->density,
                                                .low = crowded ? NULL : low,
                                                .high = crowded ? NULL : high});
    extend_caption(figure, "Each point is a bin's share of the sample divided by its width. Empty "
                           "bins are not shown.");
}

static void add_own_bins(hubtail_figure *figure, const hubtail_bins *bins)
{
    g_autofree double *centre = hubtail_figure_scratch(figure, 2 * bins->size);
    if (!centre)
        return;
    double *density = centre + bins->size;
    hubtail_bin_densities(bins, centre, density);
    hubtail_log_bins given = {.size = bins->size,
                              .low = bins->edges,
                              .high = bins->edges + 1,
                              .centre = centre,
                              .density = density};
    add_bins(figure, &given, bins->discrete);
}

hubtail_status hubtail_shape_data(hubtail_shape_figures *shape, const hubtail_sample_input *sample,
                                  uint64_t log_bins, const hubtail_run *run, hubtail_error *err)
{
    const hubtail_histogram *data = sample->histogram;
    hubtail_degrees_options options = {false, log_bins ? log_bins : HUBTAIL_DEFAULT_BINS};
    hubtail_degrees *degrees;
    hubtail_status status = hubtail_degrees_new(data, &options, run, &degrees, err);
    if (status != HUBTAIL_OK)
        return status;
    size_t first = hubtail_count_up_to(data->values, data->size, 0);
    shape->range = (hubtail_interval){first < data->size ? data->values[first] : 1,
                                      data->values[data->size - 1]};
    shape->poisson_mean = degrees->has_poisson ? degrees->mean : NAN;
    double x[HUBTAIL_CCDF_POINTS], ccdf[HUBTAIL_CCDF_POINTS];
    size_t size = hubtail_spread_ccdf(data, first, x, ccdf);
    hubtail_series_add(
        shape->ccdf,
        (hubtail_series){.kind = HUBTAIL_POINTS, .label = "Data", .size = size, .x = x, .y = ccdf});
    if (sample->bins)
        add_own_bins(shape->density, sample->bins);
    else
        add_bins(shape->density, &degrees->bins, data->integers);
    if (first > 0)
        hubtail_shape_explain(shape, "Values of 0 or less count in the shares but are not shown.");
    hubtail_degrees_free(degrees);
    return HUBTAIL_OK;
}

void hubtail_shape_curve(const hubtail_shape_figures *shape, const hubtail_curve *curve,
                         const char *label, unsigned style)
{
    hubtail_series line = {.kind = HUBTAIL_LINE,
                           .label = label,
                           .style = style,
                           .size = curve->size,
                           .x = curve->x,
                           .y = curve->ccdf,
                           .follows = true};
    hubtail_series_add(shape->ccdf, line);
    line.y = curve->density;
    hubtail_series_add(shape->density, line);
}

hubtail_status hubtail_shape_poisson(const hubtail_shape_figures *shape, hubtail_error *err)
{
    if (!(shape->poisson_mean > 0))
        return HUBTAIL_OK;
    hubtail_curve curve;
    hubtail_status status = hubtail_poisson_curve(shape->poisson_mean, shape->range, &curve, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_shape_curve(shape, &curve, "Poisson, same mean", HUBTAIL_STYLE_GUIDE);
    hubtail_shape_explain(shape, "The dotted line is the Poisson law of the same mean, which the "
                                 "degrees of a random graph would follow.");
    return HUBTAIL_OK;
}

hubtail_status hubtail_degrees_figures(hubtail_report *report, const hubtail_sample_input *sample,
                                       const hubtail_degrees_options *options,
                                       const hubtail_run *run, hubtail_error *err)
{
    hubtail_shape_figures shape =
        hubtail_shape_add(report, hubtail_degree_noun(&sample->info), sample->histogram->integers);
    hubtail_status status = hubtail_shape_data(&shape, sample, options->log_bins, run, err);
    return status == HUBTAIL_OK ? hubtail_shape_poisson(&shape, err) : status;
}
