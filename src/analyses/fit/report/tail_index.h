/* The tail index's part of the report on a fit. */
#ifndef HUBTAIL_ANALYSES_FIT_REPORT_TAIL_INDEX_H
#define HUBTAIL_ANALYSES_FIT_REPORT_TAIL_INDEX_H

#include <hubtail/fit.h>

#include "render/report.h"

/* Adds tail_index, with its warnings and its words, which say where it differs from the verdict. */
void hubtail_describe_tail_index(hubtail_report *report, const hubtail_fit_result *fit);

/* Prints nothing for a report that has no tail_index. */
void hubtail_print_tail_index(hubtail_page *page, const json_t *report_tree);

#endif
