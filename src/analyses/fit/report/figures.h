/* What the figures of a fit are made from. */
#ifndef HUBTAIL_ANALYSES_FIT_REPORT_FIGURES_H
#define HUBTAIL_ANALYSES_FIT_REPORT_FIGURES_H

#include "render/figure.h"

typedef struct {
    const hubtail_sample_input *sample;
    const hubtail_fit_options *options;
    const hubtail_fit_result *result;
} hubtail_fit_parts;

/* `scan-ks` and `scan-exponent`, unless xmin was fixed. */
hubtail_status hubtail_scan_figures(hubtail_report *report, const hubtail_fit_parts *fit,
                                    const hubtail_run *run, hubtail_error *err);

/* `hill`, unless the sample is binned. */
hubtail_status hubtail_hill_figure(hubtail_report *report, const hubtail_fit_parts *fit,
                                   const hubtail_run *run, hubtail_error *err);

#endif
