/* The head of a table, which is the text read before any row is handed over, and what its rows
 * look like. */
#ifndef HUBTAIL_IO_TABLE_HEAD_H
#define HUBTAIL_IO_TABLE_HEAD_H

#include "io/table/table.h"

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

/* Empty where the row has none. */
hubtail_cell hubtail_head_cell(const hubtail_head *head, const hubtail_head_row *row,
                               size_t column);

/* A cell that is a failed number, such as inf or <5, counts as a number. */
typedef struct {
    size_t numbers, texts;
    size_t names; /* the texts that are known names of columns */
} hubtail_census;

hubtail_census hubtail_head_census(const hubtail_head *head, const hubtail_head_row *row);

/* Marks the numeric and the empty columns by the later rows. Returns whether any is numeric. */
bool hubtail_head_classify_columns(const hubtail_head *head);

bool hubtail_head_text_above_numbers(const hubtail_head *head, const hubtail_head_row *row);

/* Fills a numeric column, and has text in none. */
bool hubtail_head_is_data(const hubtail_head *head, const hubtail_head_row *row);

/* A title leaves most of its row empty, or between blanks has its own number of words. */
bool hubtail_head_is_title(const hubtail_head *head, const hubtail_head_row *row);

/* Such as "about 26", "l2" or "two", above a lone column of numbers: a slip as likely as a name. */
bool hubtail_head_is_damaged_number(const hubtail_head *head, const hubtail_head_row *row);

/* Whether a row among text is all words, which may be names that we do not know. */
bool hubtail_head_could_be_names(const hubtail_head *head, const hubtail_head_row *row);

#endif
