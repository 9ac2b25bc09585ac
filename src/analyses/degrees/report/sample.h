/* What was read, for every report on a sample. */
#ifndef HUBTAIL_ANALYSES_DEGREES_REPORT_SAMPLE_H
#define HUBTAIL_ANALYSES_DEGREES_REPORT_SAMPLE_H

#include "render/report.h"

/* Fills in `input` and the reader's `options`, and warns of missing values. */
void hubtail_describe_sample(hubtail_report *report, const hubtail_sample_input *sample);

/* The paragraph below the heading "Data". */
void hubtail_print_sample(hubtail_page *page, const json_t *tree);

/* The sentence that opens the methods. */
void hubtail_say_sample(GString *text, const json_t *tree);

#endif
