/* What was read, for every report on observed cascades. */
#ifndef HUBTAIL_ANALYSES_CASCADE_REPORT_INPUT_H
#define HUBTAIL_ANALYSES_CASCADE_REPORT_INPUT_H

#include <hubtail/read_cascades.h>

#include "render/report.h"

/* Fills in `input`, the reader's `options` and, for trees, `forest`. Warns of what was left out. */
void hubtail_describe_cascades(hubtail_report *report, const hubtail_cascade_input *input);

/* The paragraph below the heading "Data". */
void hubtail_print_cascades(hubtail_page *page, const json_t *tree);

#endif
