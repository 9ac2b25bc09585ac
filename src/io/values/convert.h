/* A column of a batch as numbers, counts or nodes. A failure names the line and the cell. */
#ifndef HUBTAIL_IO_VALUES_CONVERT_H
#define HUBTAIL_IO_VALUES_CONVERT_H

#include "data/ids.h"
#include "io/table/frame_table.h"

/* A column's first cell. The others follow, each the table's width after the one before. */
static inline const hubtail_cell *hubtail_rows_column(const hubtail_rows *rows, size_t column)
{
    if (rows->table->frame && !rows->table->frame->cursors[column].has_cells)
        hubtail_frame_make_cells(rows->table, column);
    return rows->cells + column;
}

static inline hubtail_cell hubtail_rows_cell(const hubtail_rows *rows, size_t row, size_t column)
{
    return hubtail_rows_column(rows, column)[row * rows->table->width];
}

/* One row as a batch of its own. */
static inline hubtail_rows hubtail_rows_one(const hubtail_rows *rows, size_t row)
{
    return (hubtail_rows){rows->table, 1, rows->cells + row * rows->table->width,
                          rows->lines + row};
}

/* Whether the cell is one that a frame holds as a date, and so needs no parsing. */
static inline bool hubtail_rows_typed_date(const hubtail_rows *rows, size_t row, size_t column,
                                           hubtail_date *date)
{
    uint64_t first;
    const hubtail_chunk *chunk = hubtail_rows_chunk(rows, column, &first);
    return chunk && hubtail_chunk_date(chunk, first + row, date);
}

/* Fails with the line, the cell and its column, and then this fault: "is not a number". */
hubtail_status hubtail_rows_refuse(const hubtail_rows *rows, size_t row, size_t column,
                                   const char *fault, hubtail_error *err);

/* Finite numbers, or NaN for a missing one. */
hubtail_status hubtail_rows_numbers(const hubtail_rows *rows, size_t column, double *values,
                                    hubtail_error *err);

#define HUBTAIL_NO_COUNT UINT64_MAX

/* Whole numbers from 0 to HUBTAIL_MAX_COUNT, or HUBTAIL_NO_COUNT for a missing one. */
hubtail_status hubtail_rows_counts(const hubtail_rows *rows, size_t column, uint64_t *counts,
                                   hubtail_error *err);

/* The ids in one or two columns, row by row, ready for hubtail_ids_number(). 12, 12.0 and 1.2e+01
 * are one id, and 012 is another. */
hubtail_status hubtail_rows_ids(const hubtail_rows *rows, const size_t *columns, size_t num_columns,
                                hubtail_id *ids, hubtail_error *err);

/* A column's cells as they are written, so that 12 and 12.0 are two texts. */
void hubtail_rows_texts(const hubtail_rows *rows, size_t column, hubtail_id *ids);

/* One cell's id, which is missing if hubtail_rows_ids() would refuse it; its text as an id, even if
 * it is a number or empty; and the id of a cell with this text. A long text is borrowed. */
hubtail_id hubtail_id_of_cell(hubtail_cell cell);
hubtail_id hubtail_id_as_written(hubtail_cell cell);
hubtail_id hubtail_id_of_text(const char *text);

/* The id that a node was given for, to put in a message. */
hubtail_excerpt hubtail_label_excerpt(const hubtail_ids *ids, uint32_t label);

/* Spreadsheets show a long integer as 1.23457E+17, and save only that. */
bool hubtail_cell_lost_digits(hubtail_cell cell);

#endif
