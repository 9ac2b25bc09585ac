/* What was read, for every report on a sample. */
#ifndef HUBTAIL_REPORT_SAMPLE_H
#define HUBTAIL_REPORT_SAMPLE_H

#include "report/report.h"

/* Fills in `input` and the reader's `options`, and warns of missing values. */
void hubtail_describe_sample(hubtail_report *report, const hubtail_sample_input *sample);

/* These three serve every reader. The first fills in its part of `options`. */
void hubtail_describe_dialect(json_t *tree, const hubtail_dialect *dialect);
/* Fills in `input.columns.ROLE.{number,name}` for each of the n columns that was read. */
void hubtail_describe_columns(json_t *input, const char *const *roles,
                              const hubtail_column_used *columns, size_t n);
/* The "Data" paragraph: the file, then `pattern` filled from `values`, then the columns. */
void hubtail_print_input(hubtail_page *page, const json_t *input, const json_t *values,
                         const char *pattern);

void hubtail_print_sample(hubtail_page *page, const json_t *tree);

#endif
