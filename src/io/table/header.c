/* Tells titles, the header and the data apart. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "io/table/layout.h"
#include "io/values/number.h"

enum { MAX_TITLES = 20 }; /* where numbers do not show how far they go */

/* The first column goes up by one, in whole numbers, from row `first` on. */
static bool counts_rows(const hubtail_head *head, size_t first, uint64_t start)
{
    for (size_t i = first; i < head->count; i++) {
        hubtail_cell cell = hubtail_head_cell(head, &head->rows[i], 0);
        uint64_t index;
        if (!hubtail_parse_digits(cell.text, cell.length, &index) || index != start + i - first)
            return false;
    }
    return first < head->count;
}

/* R's write.table gives its row names no cell in the header. */
static bool omits_row_names(const hubtail_head *head, size_t i)
{
    const hubtail_head_row *row = &head->rows[i];
    if (i + 1 == head->count || row->split.count + 1 != head->table->width ||
        hubtail_head_census(head, row).numbers)
        return false;
    return (*row->text.text == '"' && *row[1].text.text == '"') ||
           (row->split.count > 1 && counts_rows(head, i + 1, 1));
}

/* An empty corner above a row index. pandas names columns 0, 1, ... when it knows no better. */
static bool heads_an_index(const hubtail_head *head, size_t i)
{
    const hubtail_head_row *row = &head->rows[i];
    if (row->split.count != head->table->width || row->split.count < 2 || row->cells[0].length ||
        head->table->columns[0].idle)
        return false;
    if (counts_rows(head, i + 1, 0) || counts_rows(head, i + 1, 1))
        return !hubtail_head_census(head, row).numbers || hubtail_cell_is(row->cells[1], "0");
    bool above_data = i + 1 < head->count && hubtail_head_is_data(head, row + 1) &&
                      hubtail_head_text_above_numbers(head, row);
    return (above_data || *row->text.text == '"') && !hubtail_head_census(head, row).numbers;
}

static bool could_be_header(const hubtail_head *head, size_t i, hubtail_census found)
{
    const hubtail_head_row *row = &head->rows[i];
    const hubtail_table *t = head->table;
    if (found.numbers || !found.texts)
        return false;
    if (row->split.used > t->width)
        return found.names > 1;
    if (row->split.count < t->width)
        return t->separator != ' ' && found.names > 1;
    return !hubtail_head_is_title(head, row) || (found.names && !row->cells[0].length);
}

/* Above numbers, the header is the row of text with the most known names, or else the last. */
static size_t header_above(const hubtail_head *head, size_t first_data)
{
    size_t best = head->count, most = 0;
    for (size_t i = 0; i < first_data; i++) {
        hubtail_census found = hubtail_head_census(head, &head->rows[i]);
        if (could_be_header(head, i, found) && found.names >= most &&
            (found.names || hubtail_head_text_above_numbers(head, &head->rows[i]))) {
            best = i;
            most = found.names;
        }
    }
    return best;
}

/* Two cells such as gene1 and gene2, unless the rows below share their stem. */
static bool is_numbered_pair(const hubtail_head *head, size_t i)
{
    hubtail_cell a = hubtail_head_cell(head, &head->rows[i], 0),
                 b = hubtail_head_cell(head, &head->rows[i], 1);
    size_t stem = a.length - 1;
    if (a.length < 2 || a.length != b.length || memcmp(a.text, b.text, stem) != 0)
        return false;
    char ends[] = {g_ascii_tolower(a.text[stem]), g_ascii_tolower(b.text[stem]), '\0'};
    return strcmp(ends, "12") == 0 || strcmp(ends, "ab") == 0;
}

/* Whether a row of text stands out from the text below it. A word such as "to" or "node1" may be a
 * name or an id, and is an id if the like of it comes again. */
static bool stands_out(const hubtail_head *head, size_t i, hubtail_census found, bool first)
{
    hubtail_cell a = hubtail_head_cell(head, &head->rows[i], 0),
                 b = hubtail_head_cell(head, &head->rows[i], 1);
    bool pair = is_numbered_pair(head, i), recurs = false, digits_below = i + 1 < head->count;
    size_t compared = a.length - pair;
    for (size_t j = i + 1; j < head->count; j++)
        for (size_t column = 0; column < MIN(head->table->width, 2); column++) {
            hubtail_cell cell = hubtail_head_cell(head, &head->rows[j], column);
            recurs |= (pair ? cell.length >= compared : cell.length == compared) &&
                      memcmp(cell.text, a.text, compared) == 0;
            recurs |= cell.length == b.length && memcmp(cell.text, b.text, b.length) == 0;
            digits_below &= hubtail_cell_has_digit(cell) || hubtail_cell_is_missing(cell);
        }
    if (first && !pair && found.names > 1)
        return true;
    return !recurs && (pair || found.names ||
                       (digits_below && !hubtail_cell_has_digit(a) && !hubtail_cell_has_digit(b)));
}

/* Where all is text, the header is the first full row, unless a later one has more known names and
 * either has several or follows a blank line. */
static size_t header_among_text(const hubtail_head *head)
{
    size_t best = head->count, most = 0;
    bool first = true;
    for (size_t i = 0; i < MIN(head->count, MAX_TITLES); i++) {
        const hubtail_head_row *row = &head->rows[i];
        hubtail_census found = hubtail_head_census(head, row);
        if (!could_be_header(head, i, found))
            continue;
        bool placed =
            first || (found.names > most && (found.names > 1 || row->line > row[-1].line + 1));
        if (placed && stands_out(head, i, found, first)) {
            best = i;
            most = found.names;
        }
        first = false;
    }
    return best;
}

/* Without a header, the data start at the first row that is not a title, unless a blank line sets
 * them off from a block of text. */
static size_t first_below_titles(const hubtail_head *head, size_t first_data)
{
    if (first_data && first_data < head->count &&
        head->rows[first_data].line > head->rows[first_data - 1].line + 1)
        return first_data;
    size_t i = 0;
    while (i + 1 < head->count && hubtail_head_is_title(head, &head->rows[i]))
        i++;
    return i;
}

/* No digits, and each cell that is not above numbers is empty, a dash or in brackets. A lone word
 * above numbers could be a slip, so at least one cell must be such a dash or bracket. */
static bool is_units_row(const hubtail_head *head, const hubtail_head_row *row)
{
    bool any = false;
    for (size_t column = 0; column < head->table->width; column++) {
        hubtail_cell cell = hubtail_head_cell(head, row, column);
        bool unit = hubtail_cell_is(cell, "-") || (cell.length > 1 && strchr("([", *cell.text) &&
                                                   strchr(")]", cell.text[cell.length - 1]));
        if (hubtail_cell_has_digit(cell) ||
            (cell.length && !unit && !head->table->columns[column].numeric))
            return false;
        any |= unit;
    }
    return any;
}

/* PowerShell, Markdown and psql draw a line under the header. */
static bool is_rule(hubtail_cell line)
{
    return strspn(line.text, "-=+|: \t") >= line.length &&
           (memmem(line.text, line.length, "---", 3) || memmem(line.text, line.length, "===", 3));
}

/* R and pandas give a row index no name, or one of these once they have read it back. */
static bool is_index_name(hubtail_cell name)
{
    return !name.length || (name.length > 9 && memcmp(name.text, "Unnamed: ", 9) == 0) ||
           hubtail_cell_equals(name, "...1");
}

static void take_names(const hubtail_head *head, const hubtail_head_row *row, bool shifted)
{
    hubtail_table *t = head->table;
    for (size_t column = shifted; column < t->width; column++) {
        hubtail_cell cell = hubtail_head_cell(head, row, column - shifted);
        if (cell.length && !hubtail_cell_is_number(cell)) {
            t->columns[column].name = g_strndup(cell.text, cell.length);
            t->named = true;
        }
    }
    t->columns->row_index =
        t->width > 1 && (shifted || is_index_name(hubtail_head_cell(head, row, 0)));
    t->first_line = row->line;
}

/* The header's row, or head->count. *shifted says that its names start at the second column. */
static size_t locate_header(const hubtail_head *head, bool numeric, size_t first_data,
                            bool *shifted)
{
    if (head->table->format.ragged || head->options->dialect.header == HUBTAIL_NO_HEADER)
        return head->count;
    for (size_t i = 0; i <= MIN(first_data, MAX_TITLES) && i < head->count; i++) {
        *shifted = omits_row_names(head, i);
        if (*shifted || heads_an_index(head, i))
            return i;
        if (!hubtail_head_is_title(head, &head->rows[i]))
            break;
    }
    return numeric ? header_above(head, first_data) : header_among_text(head);
}

/* SNAP and NumPy put the header in a comment. */
static bool comment_names_columns(const hubtail_head *head)
{
    size_t width = head->table->width;
    return head->comment.start && head->comment.split.count == width &&
           hubtail_head_census(head, &head->comment).names >= MIN(width, 2);
}

/* The user's word settles what the rows leave open. */
static hubtail_status settle_header(const hubtail_head *head, size_t first_data, size_t *header,
                                    hubtail_error *err)
{
    const hubtail_head_row *row = &head->rows[*header];
    if (head->options->dialect.header == HUBTAIL_HEADER && *header == head->count &&
        !comment_names_columns(head))
        *header = first_below_titles(head, first_data);
    else if (!head->options->dialect.header && *header + 1 < head->count &&
             row[1].line == row->line + 1 && hubtail_head_is_damaged_number(head, row))
        return hubtail_table_fail(head->table, row->line, err,
                                  "\"%s\" may be a header or a mistyped number; correct it, or "
                                  "give --header if it is a header",
                                  hubtail_cell_excerpt(row->cells[0]).text);
    return HUBTAIL_OK;
}

hubtail_status hubtail_header_find(hubtail_head *head, const char **first_row, hubtail_error *err)
{
    hubtail_table *t = head->table;
    t->columns = calloc(t->width, sizeof *t->columns);
    if (!t->columns)
        return hubtail_table_no_memory(t, err);
    bool numeric = hubtail_head_classify_columns(head), shifted = false;
    size_t first_data = 0;
    while (first_data < head->count && !hubtail_head_is_data(head, &head->rows[first_data]))
        first_data++;
    size_t header = locate_header(head, numeric, first_data, &shifted);
    hubtail_status status = settle_header(head, first_data, &header, err);
    if (status != HUBTAIL_OK)
        return status;
    bool headed = header < head->count;
    size_t first = headed ? header + 1 : first_below_titles(head, first_data);
    if (headed && first < head->count && is_rule(head->rows[first].text))
        first++;
    if (headed && numeric && first < first_data && is_units_row(head, &head->rows[first]))
        first++;

    const hubtail_head_row *above = first ? &head->rows[first - 1] : NULL;
    if (headed)
        take_names(head, &head->rows[header], shifted);
    else if (!above && comment_names_columns(head))
        take_names(head, above = &head->comment, false);
    else
        t->first_line = head->rows[first].line;
    hubtail_head_describe(head, first);
    t->doubtful = !t->named && !head->options->dialect.header && first < head->count &&
                  hubtail_head_could_be_names(head, &head->rows[first]);
    bool below_start = above && above->split.next > head->start;
    *first_row = below_start ? above->split.next : head->start;
    t->line = below_start ? above->line + above->split.lines : head->start_line;
    return HUBTAIL_OK;
}

hubtail_status hubtail_header_of_frame(hubtail_head *head, bool named, hubtail_error *err)
{
    hubtail_table *t = head->table;
    t->columns = calloc(t->width, sizeof *t->columns);
    if (!t->columns)
        return hubtail_table_no_memory(t, err);
    bool numeric = hubtail_head_classify_columns(head);
    size_t first = named;
    if (named && numeric && first < head->count && !hubtail_head_is_data(head, &head->rows[first]))
        first += is_units_row(head, &head->rows[first]);
    if (named)
        take_names(head, head->rows, false);
    hubtail_head_describe(head, first);
    t->first_line = head->rows->line;
    t->line = first ? head->rows[first - 1].line + 1 : 1;
    return HUBTAIL_OK;
}
