/* The cells of a table of clusters that are more than counts. A failure names the line and cell. */
#ifndef HUBTAIL_ANALYSES_CASCADE_READ_CLUSTER_CELLS_H
#define HUBTAIL_ANALYSES_CASCADE_READ_CLUSTER_CELLS_H

#include "io/values/convert.h"

/* Sizes as hubtail_rows_counts() gives them, or the least of 5-9, 50+, <5 or Inf. `more` is as in
 * hubtail_cluster_class. */
hubtail_status hubtail_rows_sizes(const hubtail_rows *rows, size_t column, uint64_t *sizes,
                                  uint64_t *more, hubtail_error *err);

/* Opens the end of each size that is flagged with 1, TRUE, yes or the like. A missing one is no. */
hubtail_status hubtail_rows_ongoing(const hubtail_rows *rows, size_t column, uint64_t *more,
                                    hubtail_error *err);

/* Chances above 0, which may be percentages or fractions; or NaN for a missing one. */
hubtail_status hubtail_rows_chances(const hubtail_rows *rows, size_t column, double *chances,
                                    hubtail_error *err);

#endif
