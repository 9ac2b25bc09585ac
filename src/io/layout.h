/* Works out a table's layout from its head: the text that is read before any row is handed over. */
#ifndef HUBTAIL_IO_LAYOUT_H
#define HUBTAIL_IO_LAYOUT_H

#include "io/table.h"

enum { HUBTAIL_HEAD_ROWS = 100 };

/* A line that is neither blank nor a comment, as the table's separator splits it. */
typedef struct {
    const char *start;
    uint64_t line;
    hubtail_cell text;
    hubtail_split split;
    hubtail_cell *cells;
} hubtail_head_row;

/* Titles are at the top, so the later half of the rows shows what the data look like. */
typedef struct {
    hubtail_table *table;
    const hubtail_table_options *options;
    hubtail_head_row rows[HUBTAIL_HEAD_ROWS];
    size_t count;
    hubtail_head_row comment; /* the last above the rows, without its sign; `start` may be NULL */
    const char *start;        /* of the text below any line that is not part of the table */
    uint64_t start_line;
    hubtail_cell *cells;
    size_t max_cells; /* that are stored for a row */
} hubtail_head;

/* The lines at hand that are neither blank nor comments, up to HUBTAIL_HEAD_ROWS. */
size_t hubtail_layout_count_rows(const hubtail_table *table);

/* Sets the table's format, separator and columns, and its line to that of *first_row. */
hubtail_status hubtail_layout_find(hubtail_table *table, const hubtail_table_options *options,
                                   const char **first_row, hubtail_error *err);

/* The second half of that, in header.c, once the rows are split. */
hubtail_status hubtail_header_find(hubtail_head *head, const char **first_row, hubtail_error *err);

#endif
