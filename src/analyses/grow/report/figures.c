/* The figures of grown degrees and of their exact law. */
#include <math.h>

#include <hubtail/degree_law_report.h>

#include "analyses/degrees/report/figures.h"

static const char *noun_of(const hubtail_grow_options *model)
{
    return model->directed ? "In-degree" : "Degree";
}

static const char *law_sentence(const hubtail_degree_law *law)
{
    return law->kind == HUBTAIL_DEGREES_BINOMIAL
               ? "The exact law is the binomial law of G(n, p)."
               : "The law of the growth model is the exact limit for a large network.";
}

hubtail_status hubtail_shape_growth(const hubtail_shape_figures *shape,
                                    const hubtail_grow_options *model, double share,
                                    const char *label, unsigned style, hubtail_error *err)
{
    hubtail_degree_law *law;
    hubtail_status status = hubtail_degree_law_new(model, &law, err);
    if (status != HUBTAIL_OK)
        return status == HUBTAIL_ENOMEM ? status : HUBTAIL_OK;
    hubtail_curve curve;
    curve.size = hubtail_log_grid(MAX(shape->range.low, law->least), shape->range.high, true,
                                  HUBTAIL_CURVE_POINTS, curve.x);
    for (size_t i = 0; i < curve.size; i++) {
        curve.ccdf[i] = share * hubtail_degree_law_ccdf(law, (uint64_t)curve.x[i]);
        curve.density[i] = share * hubtail_degree_law_probability(law, (uint64_t)curve.x[i]);
    }
    hubtail_shape_curve(shape, &curve, label, style);
    hubtail_shape_explain(shape, law_sentence(law));
    hubtail_degree_law_free(law);
    return HUBTAIL_OK;
}

hubtail_status hubtail_grown_degrees_figures(hubtail_report *report,
                                             const hubtail_grow_options *options,
                                             const hubtail_histogram *histogram,
                                             const hubtail_run *run, hubtail_error *err)
{
    hubtail_shape_figures shape = hubtail_shape_add(report, noun_of(options), true);
    hubtail_histogram degrees = *histogram;
    hubtail_status status =
        hubtail_shape_data(&shape, &(hubtail_sample_input){.histogram = &degrees}, 0, run, err);
    if (status == HUBTAIL_OK)
        status = hubtail_shape_growth(&shape, options, 1, "Exact law", HUBTAIL_STYLE_FIT, err);
    return status == HUBTAIL_OK ? hubtail_shape_poisson(&shape, err) : status;
}

hubtail_status hubtail_degree_law_figures(hubtail_report *report, const hubtail_degree_law *law,
                                          const hubtail_run *run, hubtail_error *err)
{
    (void)run;
    hubtail_shape_figures shape = hubtail_shape_add(report, noun_of(&law->model), true);
    /* The table may start with degrees that are rarer than any at its end. */
    size_t first = 0;
    while (first < law->rows && (law->degree[first] == 0 ||
                                 law->probability[first] < fmin(law->probability[law->rows - 1],
                                                                0.01 / (double)law->model.nodes)))
        first++;
    hubtail_series line = {.kind = law->rows - first > 1 ? HUBTAIL_LINE : HUBTAIL_POINTS,
                           .label = "Exact law",
                           .style = HUBTAIL_STYLE_FIT,
                           .size = law->rows - first,
                           .x = law->degree + first,
                           .y = law->ccdf + first};
    hubtail_series_add(shape.ccdf, line);
    line.y = law->probability + first;
    hubtail_series_add(shape.density, line);
    hubtail_shape_explain(&shape, law_sentence(law));
    if (line.size == 0)
        return HUBTAIL_OK;
    shape.range = (hubtail_interval){law->degree[first], law->degree[law->rows - 1]};
    shape.poisson_mean = law->mean;
    return hubtail_shape_poisson(&shape, err);
}
