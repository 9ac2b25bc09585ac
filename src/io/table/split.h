/* Text to cells: a vector scan for plain rows, and libcsv for the others. A separator of ' ' means
 * any run of spaces and tabs, and '\n' means that a row is one cell. */
#ifndef HUBTAIL_IO_TABLE_SPLIT_H
#define HUBTAIL_IO_TABLE_SPLIT_H

#include <csv.h>

#include "io/table/cell.h"

/* Text has this much readable room on each side, and the byte before it is a line end. */
enum { HUBTAIL_TEXT_MARGIN = 128 };

static inline bool hubtail_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool hubtail_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* The start of the line after the line end at `at`. */
static inline const char *hubtail_next_line(const char *at)
{
    return at + 1 + (at[0] == '\r' && at[1] == '\n');
}

/* How many lines end from `at` up to `end`. */
uint64_t hubtail_count_lines(const char *at, const char *end);

/* The first from `at` up to `end`, or NULL. */
char *hubtail_find_byte_order_mark(const char *at, const char *end);

/* The line that starts at `at`, which must have a line end, without its leading blanks. */
hubtail_cell hubtail_line_at(const char *at);

/* Starts with # or %, and is not one of a spreadsheet's error values. */
bool hubtail_is_comment(hubtail_cell line);

/* Writes the offset of each byte that ends a cell. `marks` has room for size + 64 of them. */
void hubtail_find_marks(const char *text, size_t size, char separator, uint32_t *marks,
                        size_t *count);

/* Where the scan of a text stands. */
typedef struct {
    const char *text, *at;
    const uint32_t *mark, *marks_end;
} hubtail_scan;

/* Takes up to max_rows rows, each one line of exactly `width` cells whose quotes hide nothing.
 * Stops before any other line. Returns how many it took. */
size_t hubtail_split_plain(hubtail_scan *scan, char separator, size_t width, size_t max_rows,
                           hubtail_cell *cells);

typedef struct {
    enum { HUBTAIL_ROW_WHOLE, HUBTAIL_ROW_OPEN_QUOTE, HUBTAIL_ROW_STRAY_QUOTE } state;
    const char *next; /* the line after the row */
    size_t lines;
    size_t count; /* of cells, which may be more than were stored */
    size_t used;  /* the count without the empty cells at the end */
} hubtail_split;

void hubtail_splitter_init(struct csv_parser *parser);

/* Splits any one row of the whole lines from `at` to `end`, and stores up to max_cells cells. Their
 * text goes to `scratch`, and takes no more room than the row. */
hubtail_split hubtail_split_row(struct csv_parser *parser, const char *at, const char *end,
                                char separator, char *scratch, hubtail_cell *cells,
                                size_t max_cells);

#endif
