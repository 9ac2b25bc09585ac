#include "io/table/layout.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "io/values/number.h"

enum { SPARE_CELLS = 8 }; /* a header may be wider than the rows */

size_t hubtail_layout_count_rows(const hubtail_table *t)
{
    size_t count = 0;
    for (const char *at = t->text; at < t->text + t->end && count < HUBTAIL_HEAD_ROWS;) {
        hubtail_cell line = hubtail_line_at(at);
        count += line.length && !hubtail_is_comment(line);
        at = hubtail_next_line(line.text + line.length);
    }
    return count;
}

/* The separator that Excel's "sep=;" names, or 0. A tab there is not trimmed from the line. */
static char declared_separator(hubtail_cell line)
{
    const char *text = line.text + (*line.text == '"');
    bool declares = g_ascii_strncasecmp(text, "sep=", 4) == 0;
    return declares && text[4] && strchr(",;\t |:", text[4]) ? text[4] : '\0';
}

/* The end of the row that starts at `at`: quotes that open a cell may hold line ends. */
static const char *row_end(const hubtail_table *t, const char *at, uint64_t *line)
{
    const char *first_end = at + strcspn(at, "\r\n");
    bool quoted = false;
    for (const char *c = at; c < t->text + t->end; c++) {
        if (*c == '"' && (quoted || strchr(",;\t |\"\r\n", c[-1])))
            quoted = !quoted;
        if (!quoted && hubtail_is_line_end(*c)) {
            *line += hubtail_count_lines(at, c);
            return c;
        }
    }
    return first_end;
}

static hubtail_status collect_rows(hubtail_head *head, hubtail_error *err)
{
    hubtail_table *t = head->table;
    bool sized = false;
    uint64_t number = 1;
    for (const char *at = t->text, *next; at < t->text + t->end && head->count < HUBTAIL_HEAD_ROWS;
         at = next, number++) {
        hubtail_cell line = hubtail_line_at(at);
        hubtail_head_row row = {.start = at, .line = number, .text = line};
        next = hubtail_next_line(line.text + line.length);
        if (hubtail_is_comment(line)) {
            if (head->count)
                continue;
            hubtail_format_note_comment(&t->format, line);
            head->comment = row;
            head->comment.start = line.text + strspn(line.text, "#%");
        } else if (line.length <= strspn(line.text, ",;\t \"")) {
            continue;
        } else if (head->count == 0 && !sized && (t->format.matrix || declared_separator(line))) {
            if (t->format.matrix && !hubtail_format_note_sizes(&t->format, line))
                return hubtail_table_fail(t, number, err,
                                          "\"%s\" is not a matrix's rows, columns and entries",
                                          hubtail_cell_excerpt(line).text);
            sized = true;
            t->separator = t->separator ? t->separator : declared_separator(line);
            head->start = next;
            head->start_line = number + 1;
        } else {
            next = hubtail_next_line(row_end(t, at, &number));
            head->rows[head->count++] = row;
        }
    }
    return HUBTAIL_OK;
}

static hubtail_status reserve_cells(hubtail_head *head, size_t max_cells, hubtail_error *err)
{
    free(head->cells);
    head->max_cells = max_cells;
    head->cells = hubtail_allocate((head->count + 1) * max_cells, sizeof *head->cells);
    if (!head->cells)
        return hubtail_table_no_memory(head->table, err);
    return HUBTAIL_OK;
}

static void split_row(hubtail_head *head, hubtail_head_row *row, size_t index, char separator)
{
    hubtail_table *t = head->table;
    row->cells = head->cells + index * head->max_cells;
    row->split =
        hubtail_split_row(&t->parser, row->start, t->text + t->end, separator,
                          t->scratch + (row->start - t->text), row->cells, head->max_cells);
    if (row->split.state != HUBTAIL_ROW_WHOLE) { /* a title, or an error for later */
        row->cells[0] = row->text;
        row->split = (hubtail_split){.next = hubtail_next_line(row->text.text + row->text.length),
                                     .lines = 1,
                                     .count = 1,
                                     .used = 1};
    }
    if (row->split.count - 1 < head->max_cells) {
        hubtail_cell *last = &row->cells[row->split.count - 1], bare = hubtail_before_remark(*last);
        if (bare.length < last->length && hubtail_cell_is_number(bare))
            *last = bare;
    }
}

typedef struct {
    char separator;
    size_t width;         /* the commonest, or the greater of two as common */
    size_t numbers, text; /* cells */
} trial;

typedef struct {
    size_t rows;  /* of the whole head that have the commonest width */
    size_t names; /* the most known ones in such a row, above the first that has a number */
    bool spaced;  /* a space follows each separator, as in prose */
} agreement;

static trial try_separator(hubtail_head *head, char separator)
{
    trial result = {.separator = separator};
    size_t first = head->count / 2 - (head->count == 2), most = 0;
    for (size_t i = first; i < head->count; i++) {
        hubtail_head_row *row = &head->rows[i];
        split_row(head, row, i, separator);
        size_t alike = 0, width = row->split.count, numbers = 0, text = 0;
        for (size_t j = 0; j < MIN(width, head->max_cells); j++) {
            bool number = hubtail_cell_is_number(row->cells[j]);
            numbers += number;
            text += !number && !hubtail_cell_is_missing(row->cells[j]);
        }
        if (i == 0 && head->count == 2 && !numbers)
            row->split.count = 0; /* a title or a header has no say */
        for (size_t j = first; j <= i; j++)
            alike += head->rows[j].split.count == width;
        if (alike > most || (alike == most && alike && width > result.width)) {
            most = alike;
            result.width = width;
        }
        result.numbers += numbers;
        result.text += row->split.count ? text : 0;
    }
    return result;
}

static agreement agreement_of(hubtail_head *head, trial tried)
{
    agreement found = {.spaced = true};
    bool above_data = true;
    for (size_t i = 0; i < head->count; i++) {
        hubtail_head_row *row = &head->rows[i];
        split_row(head, row, i, tried.separator);
        if (row->split.count != tried.width)
            continue;
        hubtail_census census = above_data ? hubtail_head_census(head, row) : (hubtail_census){0};
        found.names = MAX(found.names, census.numbers ? 0 : census.names);
        above_data = ++found.rows < 3 && !census.numbers;
        const char *mark = memchr(row->text.text, tried.separator, row->text.length);
        found.spaced &= !mark || mark[1] == ' ';
    }
    return found;
}

/* Between two separators that both split the rows: a header of known names decides. Then the later
 * one needs more numbers, and against a tab, or for a space, nothing but numbers. Among text alone
 * it needs more rows that fit, and *tie says that nothing tells the two apart. */
static bool is_better(hubtail_head *head, trial next, trial best, bool *tie)
{
    bool blank = next.separator == ' ' || best.separator == '\t';
    agreement of_next = agreement_of(head, next), of_best = agreement_of(head, best);
    if ((of_next.names > 1) != (of_best.names > 1) && (next.separator != ' ' || !of_best.names))
        return of_next.names > 1;
    if (blank)
        return best.text && !next.text;
    if (next.numbers || best.numbers)
        return next.numbers > best.numbers;
    if (of_next.rows != of_best.rows)
        return of_next.rows > of_best.rows;
    *tie |= of_next.spaced == of_best.spaced;
    return of_best.spaced && !of_next.spaced;
}

/* The earlier separators are the less likely inside a cell. */
static trial choose_separator(hubtail_head *head, bool *tie)
{
    const hubtail_table *t = head->table;
    if (t->separator || t->format.ragged)
        return try_separator(head, t->separator ? t->separator : ' ');
    trial best = {.separator = '\n', .width = 1};
    const hubtail_cell last = head->rows[head->count - 1].text;
    size_t span = last.text + last.length - t->text;
    for (const char *separator = "\t;,| "; *separator; separator++) {
        if (!memchr(t->text, *separator, span))
            continue;
        trial next = try_separator(head, *separator);
        if (next.width > 1 && (best.width == 1 || is_better(head, next, best, tie)))
            best = next;
    }
    return best;
}

static hubtail_status split_rows(hubtail_head *head, trial chosen, hubtail_error *err)
{
    hubtail_table *t = head->table;
    if (chosen.width > HUBTAIL_MAX_COLUMNS)
        return hubtail_table_refuse(
            t, head->rows[head->count - 1].line, err,
            "%zu columns are more than the limit of %d; give each value a row", chosen.width,
            HUBTAIL_MAX_COLUMNS);
    t->separator = chosen.separator;
    t->width = MAX(chosen.width, t->format.ragged ? 2 : 1);
    hubtail_status status = reserve_cells(head, t->width + SPARE_CELLS, err);
    if (status != HUBTAIL_OK)
        return status;
    if (head->comment.start)
        split_row(head, &head->comment, head->count, t->separator == '\t' ? ' ' : t->separator);
    for (size_t i = 0; i < head->count; i++)
        split_row(head, &head->rows[i], i, t->separator);
    return HUBTAIL_OK;
}

/* Rows such as 1,05 or 12 000 may be one number each. Counts the signs that they are: a header of
 * one cell, and cells that two columns would not have. Returns -1 if they cannot be. */
static int signs_of_one_column(const hubtail_head *head, const hubtail_head_row **example)
{
    const hubtail_table *t = head->table;
    if ((t->separator != ',' && t->separator != ' ') || t->format.edges)
        return -1;
    size_t first = head->count;
    bool odd_cells = false;
    for (; first > 0; first--) {
        const hubtail_head_row *row = &head->rows[first - 1];
        if (!hubtail_cell_is_number(row->text) && !hubtail_cell_is_missing(row->text))
            break;
        if (row->split.count > 1)
            *example = row;
        odd_cells |=
            row->split.count != t->width ||
            (row->split.count > 1 && row->cells[1].length > 1 && *row->cells[1].text == '0' &&
             (*row->cells[0].text != '0' || row->cells[0].length == 1));
    }
    if (!*example || first > head->count / 2)
        return -1;
    const hubtail_head_row *above = first ? &head->rows[first - 1] : NULL;
    bool headed = above && above->line + above->split.lines == head->rows[first].line;
    if (headed && above->split.count > 1)
        return t->separator == ' ' && odd_cells ? 1 : -1;
    return odd_cells + headed;
}

static hubtail_status find_separator(hubtail_head *head, hubtail_error *err)
{
    hubtail_table *t = head->table;
    bool declared = t->separator, tie = false;
    hubtail_status status = reserve_cells(head, SPARE_CELLS, err);
    if (status == HUBTAIL_OK)
        status = split_rows(head, choose_separator(head, &tie), err);
    if (status == HUBTAIL_OK && tie)
        return hubtail_table_fail(t, head->rows->line, err,
                                  "\"%s\" and the rows below split alike at two marks; say which "
                                  "sets the cells apart with --separator",
                                  hubtail_cell_excerpt(head->rows->text).text);
    if (status != HUBTAIL_OK || declared || head->options->expect == HUBTAIL_EXPECT_SEVERAL)
        return status;
    const hubtail_head_row *example = NULL;
    int signs = signs_of_one_column(head, &example);
    bool one = head->options->expect == HUBTAIL_EXPECT_ONE || t->decimal_mark == t->separator;
    if (signs == 2 || (signs >= 0 && one))
        return split_rows(head, (trial){.separator = '\n', .width = 1}, err);
    if (signs == 1)
        return hubtail_table_fail(t, example->line, err,
                                  "\"%s\" may be one number or several cells; say which with "
                                  "--as values, --as counts or --as edges",
                                  hubtail_cell_excerpt(example->text).text);
    return HUBTAIL_OK;
}

hubtail_status hubtail_layout_find(hubtail_table *t, const hubtail_table_options *options,
                                   const char **first_row, hubtail_error *err)
{
    hubtail_head head = {.table = t, .options = options, .start = t->text, .start_line = 1};
    hubtail_status status = collect_rows(&head, err);
    if (status == HUBTAIL_OK && head.count == 0 && t->format.matrix && t->format.sources) {
        t->separator = ' ';
        t->width = 2;
        *first_row = t->text + t->end;
        t->columns = calloc(t->width, sizeof *t->columns);
        return t->columns ? HUBTAIL_OK : hubtail_table_no_memory(t, err);
    }
    if (status == HUBTAIL_OK && head.count == 0)
        status = hubtail_table_fail(t, 0, err, "%s",
                                    t->size ? "there are no rows of data" : "the file is empty");
    if (status == HUBTAIL_OK)
        status = find_separator(&head, err);
    if (status == HUBTAIL_OK)
        status = hubtail_header_find(&head, first_row, err);
    free(head.cells);
    return status;
}
