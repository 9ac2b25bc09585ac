/* The two figures of a distribution, which the reports on degrees, fits and growth share. */
#ifndef HUBTAIL_ANALYSES_DEGREES_REPORT_FIGURES_H
#define HUBTAIL_ANALYSES_DEGREES_REPORT_FIGURES_H

#include <hubtail/degree_law.h>

#include "analyses/fit/curves.h"
#include "render/figure.h"

typedef struct {
    hubtail_figure *ccdf, *density;
    /* Set with the data. */
    hubtail_interval range; /* of the positive values; low > high if there are none */
    double poisson_mean;    /* NaN unless the values are counts */
} hubtail_shape_figures;

/* "Degree", "In-degree" or "Out-degree"; NULL if the sample is not known to hold degrees. */
const char *hubtail_degree_noun(const hubtail_sample_info *info);

/* Adds `ccdf` and `density`, empty. `noun` is as above. */
hubtail_shape_figures hubtail_shape_add(hubtail_report *report, const char *noun, bool integers);

/* Ends the captions with one more sentence. */
void hubtail_shape_explain(const hubtail_shape_figures *shape, const char *sentence);

/* Draws the sample. Its density is in its own bins, or else in `log_bins` (0 for the default). */
hubtail_status hubtail_shape_data(hubtail_shape_figures *shape, const hubtail_sample_input *sample,
                                  uint64_t log_bins, const hubtail_run *run, hubtail_error *err);

/* These draw a law, which does not widen the axes. */
void hubtail_shape_curve(const hubtail_shape_figures *shape, const hubtail_curve *curve,
                         const char *label, unsigned style);
hubtail_status hubtail_shape_poisson(const hubtail_shape_figures *shape, hubtail_error *err);

/* The same for a growth model's law, times `share`. Does nothing if the model has no exact law. */
hubtail_status hubtail_shape_growth(const hubtail_shape_figures *shape,
                                    const hubtail_grow_options *model, double share,
                                    const char *label, unsigned style, hubtail_error *err);

#endif
