/* Rows that have the shape of data, and are not. */
#ifndef HUBTAIL_IO_TABLE_NON_DATA_ROWS_H
#define HUBTAIL_IO_TABLE_NON_DATA_ROWS_H

#include "io/table/table.h"

/* Refuses a second header or a total among the batch's rows, and sets the table's `total_line`. */
hubtail_status hubtail_watch_for_strays(const hubtail_rows *rows, hubtail_error *err);

#endif
