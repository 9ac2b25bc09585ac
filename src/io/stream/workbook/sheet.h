/* The cells of a sheet that are not empty, row by row. */
#ifndef HUBTAIL_IO_STREAM_WORKBOOK_SHEET_H
#define HUBTAIL_IO_STREAM_WORKBOOK_SHEET_H

#include "io/stream/workbook/book.h"
#include "io/stream/workbook/part.h"

typedef struct {
    uint32_t row, column; /* from 1 */
} hubtail_place;

typedef struct {
    hubtail_part part;
    /* The latest cell. Its text is NULL after the last, and empty for a formula without a value. */
    const char *text;
    hubtail_place place;
    bool is_string;

    /* The rest is for the reader itself. */
    const hubtail_book *book;
    size_t index;
    hubtail_part_path path;
    hubtail_place at;
    enum {
        HUBTAIL_NUMBER_CELL,
        HUBTAIL_SHARED_CELL,
        HUBTAIL_BOOLEAN_CELL,
        HUBTAIL_DATE_CELL,
        HUBTAIL_TEXT_CELL
    } type;
    uint32_t style;
    bool in_data, has_formula, has_value;
    hubtail_number_text shown;
} hubtail_sheet;

/* Close its part even after a failure. */
hubtail_status hubtail_sheet_open(hubtail_sheet *sheet, const hubtail_book *book, size_t index,
                                  hubtail_error *err);
hubtail_status hubtail_sheet_next(hubtail_sheet *sheet, hubtail_error *err);

/* Fails with the names of the file, the sheet and the latest cell, and then the words. */
hubtail_status hubtail_sheet_refuse(const hubtail_sheet *sheet, const char *words,
                                    hubtail_error *err);

/* The index of the sheet with that name or number. For NULL, of the only visible one with data. */
hubtail_status hubtail_choose_sheet(const hubtail_book *book, const char *asked, size_t *index,
                                    hubtail_error *err);

#endif
