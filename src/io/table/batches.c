/* A table's text as batches of rows. */
#include <glib.h>
#include <string.h>

#include "io/table/frame_table.h"
#include "io/table/non_data_rows.h"
#include "io/table/table.h"

static hubtail_split split_here(hubtail_table *t, char separator, hubtail_cell *cells)
{
    return hubtail_split_row(&t->parser, t->scan.at, t->text + t->end, separator,
                             t->scratch + (t->scan.at - t->text), cells, t->width);
}

static void move_on(hubtail_table *t, const char *next, size_t lines)
{
    t->scan.at = next;
    t->line += lines;
    while (t->scan.mark < t->scan.marks_end && t->text + *t->scan.mark < next)
        t->scan.mark++;
}

/* Among ids that are text, "#tag,bob" is as likely a row as a comment. */
static hubtail_status skip_comment(hubtail_table *t, hubtail_cell line, hubtail_cell *cells,
                                   hubtail_error *err)
{
    if (t->width > 1 && !t->columns[0].numeric && !strchr(" \t\r\n#%", line.text[1])) {
        hubtail_split split = split_here(t, t->separator, cells);
        if (split.state == HUBTAIL_ROW_WHOLE && split.count == t->width)
            return hubtail_table_fail(t, t->line, err,
                                      "\"%s\" may be a row or a comment; put the first cell in "
                                      "quotes, or a space after the %c",
                                      hubtail_cell_excerpt(line).text, *line.text);
    }
    move_on(t, hubtail_next_line(line.text + line.length), 1);
    return HUBTAIL_OK;
}

/* Two stray quotes, as in a list of words, make one cell of all the rows between them. */
static bool swallows_rows(const hubtail_table *t, hubtail_split split)
{
    if (split.lines < (t->separator == '\t' ? 2 : 3) || t->width < 2 || t->anyway)
        return false;
    for (const char *at = t->scan.at; at < split.next; at = hubtail_next_line(at)) {
        size_t cells = 1;
        for (const char *start = at; !hubtail_is_line_end(*at); at++)
            cells += t->separator == ' '
                         ? at > start && hubtail_is_blank(*at) && !hubtail_is_blank(at[-1])
                         : *at == t->separator;
        if (cells != t->width)
            return false;
    }
    return true;
}

/* Between blanks, a cell that is left out moves the others, so a short row cannot be trusted. */
static hubtail_status check_row(const hubtail_table *t, hubtail_split split, hubtail_error *err)
{
    if (split.state == HUBTAIL_ROW_OPEN_QUOTE)
        return hubtail_table_fail(t, t->line, err, "a quote opens here and is never closed");
    if (split.state == HUBTAIL_ROW_STRAY_QUOTE)
        return hubtail_table_fail(t, t->line, err,
                                  "a quote is out of place; quote the whole cell, and double "
                                  "each quote inside it");
    if (swallows_rows(t, split))
        return hubtail_table_fail(t, t->line, err,
                                  "a quote opens here and makes one row of %zu whole rows; remove "
                                  "or double the quotes, or give --anyway if it is one row",
                                  split.lines);
    bool too_few = t->separator == ' ' && split.used && split.count < t->width;
    if ((split.used > t->width || too_few) && !t->format.ragged)
        return hubtail_table_fail(t, t->line, err, "\"%s\" has %zu cell%s, but the table has %zu",
                                  hubtail_cell_excerpt(hubtail_line_at(t->scan.at)).text,
                                  split.count, split.count == 1 ? "" : "s", t->width);
    return HUBTAIL_OK;
}

/* The end of the lines from here on that hold nothing but separators and blanks. */
static const char *past_blank_rows(const hubtail_table *t)
{
    const char filler[] = {' ', '\t', '\r', '\n', t->separator, '\0'};
    const char *past = t->scan.at + strspn(t->scan.at, filler);
    past = MIN(past, t->text + t->end);
    while (past > t->scan.at && !hubtail_is_line_end(past[-1]))
        past--;
    return past;
}

/* Deals with a line that is not a plain row. Stays put if its row runs past the text at hand. */
static hubtail_status take_odd_line(hubtail_table *t, size_t *count, hubtail_error *err)
{
    const char *past = past_blank_rows(t);
    if (past > t->scan.at) {
        move_on(t, past, hubtail_count_lines(t->scan.at, past));
        return HUBTAIL_OK;
    }
    hubtail_cell *cells = t->cells + *count * t->width, line = hubtail_line_at(t->scan.at);
    if (hubtail_is_comment(line))
        return skip_comment(t, line, cells, err);
    hubtail_split split = split_here(t, t->separator, cells);
    if (split.state == HUBTAIL_ROW_OPEN_QUOTE && !t->finished)
        return HUBTAIL_OK;
    if (t->separator == '\t' && split.count == 1 && t->columns[0].numeric) /* typed with spaces */
        split = split_here(t, ' ', cells);
    hubtail_status status = check_row(t, split, err);
    if (status != HUBTAIL_OK)
        return status;
    for (size_t column = split.count; column < t->width; column++)
        cells[column] = (hubtail_cell){.text = line.text, .absent = true};
    if (split.used || (t->width == 1 && *line.text == '"')) /* pandas writes "" for a lone NaN */
        t->lines[(*count)++] = t->line;
    move_on(t, split.next, split.lines);
    return HUBTAIL_OK;
}

void hubtail_table_number_lines(hubtail_table *t, size_t first, size_t count)
{
    const uint64_t line = t->line;
    for (size_t i = 0; i < count; i++)
        t->lines[first + i] = line + i;
    t->line += count;
}

static hubtail_status take_batch(hubtail_table *t, size_t *count, hubtail_error *err)
{
    for (;;) {
        size_t plain = hubtail_split_plain(&t->scan, t->separator, t->width, t->max_rows - *count,
                                           t->cells + *count * t->width);
        hubtail_table_number_lines(t, *count, plain);
        *count += plain;
        const char *at = t->scan.at;
        if (*count == t->max_rows || at == t->text + t->end)
            return HUBTAIL_OK;
        hubtail_status status = take_odd_line(t, count, err);
        if (status != HUBTAIL_OK || t->scan.at == at)
            return status;
    }
}

hubtail_status hubtail_table_next_at_hand(hubtail_table *t, hubtail_rows *rows, hubtail_error *err)
{
    *rows = (hubtail_rows){t, 0, t->cells, t->lines};
    hubtail_status status =
        (t->frame ? hubtail_frame_take_batch : take_batch)(t, &rows->count, err);
    if (rows->count) /* a fault in these rows comes first; the line that failed fails again */
        return hubtail_watch_for_strays(rows, err);
    if (status == HUBTAIL_OK && t->finished && t->total_line)
        return hubtail_table_fail(t, t->total_line, err,
                                  "the row looks like a total; remove it, or give --anyway if it "
                                  "is data");
    return status;
}

hubtail_status hubtail_table_next(hubtail_table *t, hubtail_rows *rows, hubtail_error *err)
{
    for (;;) {
        hubtail_status status = hubtail_table_next_at_hand(t, rows, err);
        if (status == HUBTAIL_OK && t->frame)
            status = hubtail_progress_report(&t->frame->progress, t->frame->row, err);
        if (status != HUBTAIL_OK || rows->count || t->finished)
            return status;
        status = t->frame ? HUBTAIL_OK : hubtail_table_add_text(t, NULL, err);
        if (status != HUBTAIL_OK)
            return status;
    }
}
