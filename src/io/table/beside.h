/* The columns beside a column of values. One that could say how often each value occurs, or
 * otherwise change the answer, is never passed over in silence. */
#ifndef HUBTAIL_IO_TABLE_BESIDE_H
#define HUBTAIL_IO_TABLE_BESIDE_H

#include "io/table/columns.h"

/* `taken` lists the n columns in use, of which the first holds the values and the second their
 * counts, if any. This fills in the second where a name such as "n" or "clusters" shows it. Returns
 * a column that is left in doubt, or HUBTAIL_NO_COLUMN. Beside the sizes of
 * clusters, so are flags, and numbers that could be their index cases. */
size_t hubtail_columns_beside(const hubtail_table *table, size_t *taken, size_t n,
                              bool of_clusters);

/* Whether the column is named as an id, a rank or the like, and so measures nothing. */
bool hubtail_column_is_label(const hubtail_table *table, size_t column);

#endif
