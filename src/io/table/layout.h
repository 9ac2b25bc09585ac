/* Works out a table's layout from its head. */
#ifndef HUBTAIL_IO_TABLE_LAYOUT_H
#define HUBTAIL_IO_TABLE_LAYOUT_H

#include "io/table/head.h"

/* The lines at hand that are neither blank nor comments, up to HUBTAIL_HEAD_ROWS. */
size_t hubtail_layout_count_rows(const hubtail_table *table);

/* Sets the table's format, separator and columns, and its line to that of *first_row. */
hubtail_status hubtail_layout_find(hubtail_table *table, const hubtail_table_options *options,
                                   const char **first_row, hubtail_error *err);

/* The second half of that, in header.c, once the rows are split. */
hubtail_status hubtail_header_find(hubtail_head *head, const char **first_row, hubtail_error *err);

/* The same for a frame, whose first row is its header if it is `named`, and which has no titles. */
hubtail_status hubtail_header_of_frame(hubtail_head *head, bool named, hubtail_error *err);

/* In traits.c: fills in what the rows from `first` on show about the columns. */
void hubtail_head_describe(const hubtail_head *head, size_t first);

#endif
