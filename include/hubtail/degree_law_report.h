/* Reports on the degrees of a grown network. The text of each is one CSV table. */
#ifndef HUBTAIL_DEGREE_LAW_REPORT_H
#define HUBTAIL_DEGREE_LAW_REPORT_H

#include <hubtail/degree_law.h>
#include <hubtail/report.h>

HUBTAIL_BEGIN_API

/* Describes the result of hubtail_grow_degrees(), which it borrows until it is freed. */
hubtail_report *hubtail_grown_degrees_report(const hubtail_grow_options *options,
                                             const hubtail_histogram *histogram);

/* Borrows the law until it is freed. */
hubtail_report *hubtail_degree_law_report(const hubtail_degree_law *law);

/* What the law of such a report is, in words. The JSON holds them too; the CSV does not. */
const char *hubtail_degree_law_words(const hubtail_report *report);

HUBTAIL_END_API
#endif
