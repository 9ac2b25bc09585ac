/* Reports on the degrees of a grown network. The text of each is one CSV table. */
#ifndef HUBTAIL_DEGREE_LAW_REPORT_H
#define HUBTAIL_DEGREE_LAW_REPORT_H

#include <hubtail/degree_law.h>
#include <hubtail/report.h>

HUBTAIL_BEGIN_API

/* Describes the result of hubtail_grow_degrees(), which it borrows until it is freed. */
hubtail_report *hubtail_grown_degrees_report(const hubtail_grow_options *options,
                                             const hubtail_histogram *histogram);

/* Adds ccdf and density, with the exact law if the model has one. */
hubtail_status hubtail_grown_degrees_figures(hubtail_report *report,
                                             const hubtail_grow_options *options,
                                             const hubtail_histogram *histogram,
                                             const hubtail_run *run, hubtail_error *err);

/* Borrows the law until it is freed. */
hubtail_report *hubtail_degree_law_report(const hubtail_degree_law *law);

/* Adds ccdf and density. */
hubtail_status hubtail_degree_law_figures(hubtail_report *report, const hubtail_degree_law *law,
                                          const hubtail_run *run, hubtail_error *err);

/* What the law of such a report is, in words. The JSON holds them too; the CSV does not. */
const char *hubtail_degree_law_words(const hubtail_report *report);

HUBTAIL_END_API
#endif
