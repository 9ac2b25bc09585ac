/* A cascade fit as JSON and as text. */
#ifndef HUBTAIL_CASCADE_FIT_REPORT_H
#define HUBTAIL_CASCADE_FIT_REPORT_H

#include <hubtail/cascade_fit.h>
#include <hubtail/read_cascades.h>
#include <hubtail/report.h>

HUBTAIL_BEGIN_API

/* Describes the result of hubtail_cascade_fit(). options may be NULL for the defaults. */
hubtail_report *hubtail_cascade_fit_report(const hubtail_cascade_input *input,
                                           const hubtail_cascade_fit_options *options,
                                           const hubtail_cascade_fit_result *result);

/* Adds those of "offspring", "sizes", "serial_interval", "region" and "largest_tree" that the data
 * allow. */
hubtail_status hubtail_cascade_fit_figures(hubtail_report *report,
                                           const hubtail_cascade_input *input,
                                           const hubtail_cascade_fit_options *options,
                                           const hubtail_cascade_fit_result *result,
                                           const hubtail_run *run, hubtail_error *err);

HUBTAIL_END_API
#endif
