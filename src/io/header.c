/* Tells titles, the header and the data apart, and describes the columns. */
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/columns.h"
#include "io/layout.h"
#include "io/number.h"

static hubtail_cell cell_of(const hubtail_head *head, const hubtail_head_row *row, size_t column)
{
    if (column < MIN(row->split.count, head->max_cells))
        return row->cells[column];
    return (hubtail_cell){.text = row->start};
}

static bool is_text(hubtail_cell cell)
{
    return !hubtail_cell_is_missing(cell) && !hubtail_cell_is_number(cell);
}

static bool has_digit(hubtail_cell cell)
{
    for (size_t i = 0; i < cell.length; i++)
        if (g_ascii_isdigit(cell.text[i]))
            return true;
    return false;
}

typedef struct {
    size_t numbers, texts, names;
} census;

static census census_of(const hubtail_head *head, const hubtail_head_row *row)
{
    census found = {0};
    for (size_t i = 0; i < MIN(row->split.count, head->max_cells); i++) {
        bool text = is_text(row->cells[i]);
        found.texts += text;
        found.numbers += !text && !hubtail_cell_is_missing(row->cells[i]);
        found.names += text && hubtail_is_column_name(row->cells[i], head->options);
    }
    return found;
}

/* Marks the numeric and the empty columns by the later rows. Returns whether any is numeric. */
static bool classify_columns(const hubtail_head *head)
{
    bool any = false;
    for (size_t column = 0; column < head->table->width; column++) {
        size_t numbers = 0, texts = 0, filled = 0;
        for (size_t i = head->count / 2; i < head->count; i++) {
            hubtail_cell cell = cell_of(head, &head->rows[i], column);
            bool number = hubtail_cell_is_number(cell);
            numbers += number;
            texts += !number && !hubtail_cell_is_missing(cell);
            filled += cell.length > 0;
        }
        head->table->columns[column].numeric = numbers && numbers >= texts;
        head->table->columns[column].idle = !filled;
        any |= head->table->columns[column].numeric;
    }
    return any;
}

/* Has a number, or is missing, in each numeric column. */
static bool is_data(const hubtail_head *head, const hubtail_head_row *row)
{
    bool any = false;
    for (size_t column = 0; column < head->table->width; column++) {
        hubtail_cell cell = cell_of(head, row, column);
        if (head->table->columns[column].numeric && is_text(cell))
            return false;
        any |= head->table->columns[column].numeric && cell.length;
    }
    return any;
}

/* A title leaves most of its row empty, or between blanks has its own number of words. */
static bool is_title(const hubtail_head *head, const hubtail_head_row *row)
{
    const hubtail_table *t = head->table;
    census found = census_of(head, row);
    if (t->separator == ' ' || row->split.count > t->width)
        return found.texts && row->split.count != t->width && !is_data(head, row);
    size_t filled = 0;
    for (size_t column = 0; column < t->width; column++)
        filled += cell_of(head, row, column).length > 0;
    return found.texts && filled == 1 && hubtail_columns_in_use(t) > 1;
}

/* The first column goes up by one, in whole numbers, from row `first` on. */
static bool counts_rows(const hubtail_head *head, size_t first, uint64_t start)
{
    for (size_t i = first; i < head->count; i++) {
        hubtail_cell cell = cell_of(head, &head->rows[i], 0);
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
        census_of(head, row).numbers)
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
        return !census_of(head, row).numbers || hubtail_cell_is(row->cells[1], "0");
    return *row->text.text == '"' && !census_of(head, row).numbers;
}

static bool could_be_header(const hubtail_head *head, size_t i, census found)
{
    const hubtail_head_row *row = &head->rows[i];
    const hubtail_table *t = head->table;
    if (found.numbers || !found.texts)
        return false;
    if (row->split.used > t->width)
        return found.names > 1;
    if (row->split.count < t->width)
        return t->separator != ' ' && found.names > 1;
    return !is_title(head, row) || (found.names && !row->cells[0].length);
}

/* Above numbers, the header is the row of text with the most known names, or else the last. */
static size_t header_above(const hubtail_head *head, size_t first_data)
{
    size_t best = head->count, most = 0;
    for (size_t i = 0; i < first_data; i++) {
        census found = census_of(head, &head->rows[i]);
        if (could_be_header(head, i, found) && found.names >= most) {
            best = i;
            most = found.names;
        }
    }
    return best;
}

/* Two cells such as gene1 and gene2, unless the rows below share their stem. */
static bool is_numbered_pair(const hubtail_head *head, size_t i)
{
    hubtail_cell a = cell_of(head, &head->rows[i], 0), b = cell_of(head, &head->rows[i], 1);
    size_t stem = a.length - 1;
    if (a.length < 2 || a.length != b.length || memcmp(a.text, b.text, stem) != 0)
        return false;
    char ends[] = {g_ascii_tolower(a.text[stem]), g_ascii_tolower(b.text[stem]), '\0'};
    return strcmp(ends, "12") == 0 || strcmp(ends, "ab") == 0;
}

/* Whether a row of text stands out from the text below it. A word such as "to" or "node1" may be a
 * name or an id, and is an id if the like of it comes again. */
static bool stands_out(const hubtail_head *head, size_t i, census found)
{
    hubtail_cell a = cell_of(head, &head->rows[i], 0), b = cell_of(head, &head->rows[i], 1);
    bool pair = is_numbered_pair(head, i), recurs = false, digits_below = i + 1 < head->count;
    size_t compared = a.length - pair;
    for (size_t j = i + 1; j < head->count; j++)
        for (size_t column = 0; column < MIN(head->table->width, 2); column++) {
            hubtail_cell cell = cell_of(head, &head->rows[j], column);
            recurs |= (pair ? cell.length >= compared : cell.length == compared) &&
                      memcmp(cell.text, a.text, compared) == 0;
            recurs |= cell.length == b.length && memcmp(cell.text, b.text, b.length) == 0;
            digits_below &= has_digit(cell) || hubtail_cell_is_missing(cell);
        }
    if (!pair && found.names > 1)
        return true;
    return !recurs && (pair || found.names || (digits_below && !has_digit(a) && !has_digit(b)));
}

/* Where all is text, the header is the first full row, or one that follows a blank line. */
static size_t header_among_text(const hubtail_head *head)
{
    size_t best = head->count, most = 0;
    bool first = true;
    for (size_t i = 0; i < MIN(head->count, 20); i++) {
        const hubtail_head_row *row = &head->rows[i];
        census found = census_of(head, row);
        if (!could_be_header(head, i, found))
            continue;
        bool placed = first || (row->line > row[-1].line + 1 && found.names > most);
        if (placed && stands_out(head, i, found)) {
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
    while (i + 1 < head->count && is_title(head, &head->rows[i]))
        i++;
    return i;
}

static bool is_units_row(const hubtail_head *head, const hubtail_head_row *row)
{
    for (size_t column = 0; column < row->split.count; column++) {
        hubtail_cell cell = cell_of(head, row, column);
        if (cell.length &&
            (!strchr("([", *cell.text) || !strchr(")]", cell.text[cell.length - 1]) ||
             has_digit((hubtail_cell){.text = cell.text, .length = 2})))
            return false;
    }
    return true;
}

static void take_names(const hubtail_head *head, const hubtail_head_row *row, bool shifted)
{
    hubtail_table *t = head->table;
    for (size_t column = shifted; column < t->width; column++) {
        hubtail_cell cell = cell_of(head, row, column - shifted);
        if (cell.length && !hubtail_cell_is_number(cell)) {
            t->columns[column].name = g_strndup(cell.text, cell.length);
            t->named = true;
        }
    }
    t->first_line = row->line;
}

/* What R and pandas call a row index once they have read it back. */
static bool is_index_name(const char *name)
{
    return !name || g_str_has_prefix(name, "Unnamed: ") || strcmp(name, "...1") == 0;
}

static void describe_column(const hubtail_head *head, size_t first, size_t index, bool headed)
{
    hubtail_table *t = head->table;
    hubtail_column *column = &t->columns[index];
    double previous = -INFINITY;
    bool filled = false;
    column->increasing = true;
    for (size_t i = first; i < head->count; i++) {
        hubtail_cell cell = cell_of(head, &head->rows[i], index);
        double value = NAN;
        bool point = hubtail_parse_grouped(cell, '.', &value);
        bool comma = hubtail_parse_grouped(cell, ',', point ? &(double){0} : &value);
        if (point != comma && !t->decimal_mark && column->numeric)
            t->decimal_mark = point ? '.' : ',';
        column->fractional |= (point || comma) && value != floor(value);
        column->increasing &= value > previous;
        previous = value;
        filled |= cell.length > 0;
    }
    column->idle = headed && index == 0 && t->width > 1 ? is_index_name(column->name)
                                                        : !filled && !column->name;
}

hubtail_status hubtail_header_find(hubtail_head *head, const char **first_row, hubtail_error *err)
{
    hubtail_table *t = head->table;
    t->columns = calloc(t->width, sizeof *t->columns);
    if (!t->columns)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to read %s", t->name);
    bool numeric = classify_columns(head), shifted = false;
    size_t first_data = 0, header = head->count;
    while (first_data < head->count && !is_data(head, &head->rows[first_data]))
        first_data++;
    for (size_t i = 0; i <= MIN(first_data, 20) && i < head->count && header == head->count; i++) {
        shifted = omits_row_names(head, i);
        if (shifted || heads_an_index(head, i))
            header = i;
    }
    if (header == head->count && !t->format.ragged)
        header = numeric ? header_above(head, first_data) : header_among_text(head);

    bool headed = header < head->count;
    size_t first = headed ? header + 1 : first_below_titles(head, first_data);
    if (headed && numeric && first < MIN(first_data, head->count) &&
        is_units_row(head, &head->rows[first]))
        first++;
    const hubtail_head_row *above = first ? &head->rows[first - 1] : NULL;
    if (headed) {
        take_names(head, &head->rows[header], shifted);
    } else if (!above && head->comment.start && head->comment.split.count == t->width &&
               census_of(head, &head->comment).names >= MIN(t->width, 2)) {
        above = &head->comment;
        take_names(head, above, false);
    } else {
        t->first_line = head->rows[first].line;
    }
    for (size_t column = 0; column < t->width; column++)
        describe_column(head, first, column, headed);
    bool below_start = above && above->split.next > head->start;
    *first_row = below_start ? above->split.next : head->start;
    t->line = below_start ? above->line + above->split.lines : head->start_line;
    return HUBTAIL_OK;
}
