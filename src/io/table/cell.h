/* One cell of a table, without its quotes and the blanks around it. */
#ifndef HUBTAIL_IO_TABLE_CELL_H
#define HUBTAIL_IO_TABLE_CELL_H

#include <hubtail/core.h>
#include <string.h>

/* The text is not terminated, but 8 bytes may be read from any place in it or from its end. */
typedef struct {
    const char *text;
    uint32_t length;
    bool absent; /* the row ended before this column */
} hubtail_cell;

/* A terminated text as a cell. It lacks the 8 bytes, so it is not for the parsers of numbers. */
static inline hubtail_cell hubtail_cell_of(const char *text)
{
    return (hubtail_cell){.text = text, .length = strlen(text)};
}

static inline bool hubtail_cell_equals(hubtail_cell cell, const char *word)
{
    return cell.length == strlen(word) && memcmp(cell.text, word, strlen(word)) == 0;
}

static inline bool hubtail_cells_equal(hubtail_cell a, hubtail_cell b)
{
    return a.length == b.length && (!a.length || (a.text[a.length - 1] == b.text[a.length - 1] &&
                                                  memcmp(a.text, b.text, a.length) == 0));
}

/* Whether the cell is this word, or one of these with | between, in any letter case. */
bool hubtail_cell_is(hubtail_cell cell, const char *word);
bool hubtail_cell_is_among(hubtail_cell cell, const char *words);

/* Empty, NA, NaN or the like. */
bool hubtail_cell_is_missing(hubtail_cell cell);

bool hubtail_cell_has_digit(hubtail_cell cell);

/* "8" of "8 # checked twice". */
hubtail_cell hubtail_before_remark(hubtail_cell cell);

/* Text fit for a message: valid UTF-8, without control characters, and cut short if long. */
typedef struct {
    char text[128];
} hubtail_excerpt;

hubtail_excerpt hubtail_cell_excerpt(hubtail_cell cell);

#endif
