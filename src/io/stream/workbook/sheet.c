#include "io/stream/workbook/sheet.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "io/values/number.h"

/* Excel has 2^20 rows, and LibreOffice up to 2^24. */
enum { MAX_ROWS = 1 << 24, MAX_COLUMNS = 1 << 14, LETTERS = 26 };

hubtail_status hubtail_sheet_refuse(const hubtail_sheet *s, const char *words, hubtail_error *err)
{
    char letters[8] = "", *first = letters + sizeof letters - 1;
    for (uint32_t column = s->at.column; column; column = (column - 1) / LETTERS)
        *--first = (char)('A' + (column - 1) % LETTERS);
    hubtail_cell name = hubtail_cell_of(hubtail_string_at(&s->book->names, s->index));
    return hubtail_fail(err, HUBTAIL_EDATA, "%s, sheet \"%s\", cell %s%u: %s",
                        s->book->package.layer->origin->name, hubtail_cell_excerpt(name).text,
                        first, s->at.row, words);
}

static hubtail_status damaged(const hubtail_sheet *s, const char *what)
{
    g_autofree char *words = g_strconcat("the workbook is corrupt (", what, ")", NULL);
    return hubtail_sheet_refuse(s, words, s->part.err);
}

/* A reference is such as 12 for a row and C12 for a cell. Without one, `at` stays as it is. */
static hubtail_status move_to(hubtail_sheet *s, const char *reference, bool is_cell)
{
    hubtail_place at = *reference ? (hubtail_place){0} : s->at;
    const char *c = reference;
    for (; is_cell && g_ascii_isalpha(*c) && at.column <= MAX_COLUMNS; c++)
        at.column = LETTERS * at.column + (g_ascii_toupper(*c) - 'A' + 1);
    if ((*reference && !hubtail_parse_index(c, &at.row)) || !at.row || at.row > MAX_ROWS ||
        at.column < is_cell || at.column > MAX_COLUMNS)
        return hubtail_package_damaged(
            s->part.package, s->part.err, "%s has a row or cell \"%s\" that lies outside any sheet",
            s->part.path, hubtail_cell_excerpt(hubtail_cell_of(reference)).text);
    s->at = at;
    return HUBTAIL_OK;
}

static hubtail_status start_cell(hubtail_sheet *s, const char **attributes)
{
    const char *type = hubtail_attribute(attributes, "t");
    s->type = !*type || strcmp(type, "n") == 0 ? HUBTAIL_NUMBER_CELL
              : strcmp(type, "s") == 0         ? HUBTAIL_SHARED_CELL
              : strcmp(type, "b") == 0         ? HUBTAIL_BOOLEAN_CELL
              : strcmp(type, "d") == 0         ? HUBTAIL_DATE_CELL
                                               : HUBTAIL_TEXT_CELL;
    hubtail_parse_index(hubtail_attribute(attributes, "s"), &s->style);
    s->has_formula = s->has_value = false;
    s->part.length = 0;
    s->at.column++;
    return move_to(s, hubtail_attribute(attributes, "r"), true);
}

static hubtail_status start(hubtail_part *part, const char *name, const char **attributes)
{
    hubtail_sheet *s = (hubtail_sheet *)part;
    if (part->depth == 2)
        s->in_data = strcmp(name, "sheetData") == 0;
    if (!s->in_data)
        return HUBTAIL_OK;
    if (part->depth == 3 && strcmp(name, "row") == 0) {
        s->at = (hubtail_place){s->at.row + 1, 0};
        return move_to(s, hubtail_attribute(attributes, "r"), false);
    }
    if (part->depth == 4 && strcmp(name, "c") == 0)
        return start_cell(s, attributes);
    if (part->depth == 5 && (strcmp(name, "v") == 0 || strcmp(name, "is") == 0)) {
        s->has_value = true;
        part->length = 0;
    }
    s->has_formula |= part->depth == 5 && strcmp(name, "f") == 0;
    return HUBTAIL_OK;
}

/* What is no number, such as the NaN that some libraries write, is left to the table reader. */
static const char *show_number(hubtail_sheet *s, const char *value)
{
    const hubtail_book *book = s->book;
    double x;
    if (!hubtail_parse_decimal(hubtail_cell_of(value), '.', &x) || !isfinite(x))
        return value;
    hubtail_number_format format = s->style < book->styles.count
                                       ? book->styles.each[s->style].format
                                       : (hubtail_number_format){0};
    s->shown = format.date ? hubtail_show_date(x, book->from_1904)
                           : hubtail_show_number(x, format.zeros, book->decimal_mark);
    s->is_string = *s->shown.text == '#';
    return s->shown.text;
}

static const char *without_midnight(hubtail_sheet *s, const char *date)
{
    size_t day = strcspn(date, "T");
    if (day != strlen("2024-03-31") || !date[day] || date[day + 1 + strspn(date + day + 1, "0:.Z")])
        return date;
    g_strlcpy(s->shown.text, date, day + 1);
    return s->shown.text;
}

/* NULL for a shared string that does not exist. */
static const char *show(hubtail_sheet *s, const char *value)
{
    uint32_t index;
    s->is_string = true;
    if (!*value || s->type == HUBTAIL_TEXT_CELL)
        return value;
    if (s->type == HUBTAIL_NUMBER_CELL)
        return show_number(s, value);
    if (s->type == HUBTAIL_DATE_CELL)
        return without_midnight(s, value);
    if (s->type == HUBTAIL_BOOLEAN_CELL)
        return strchr("0fF", *value) ? "FALSE" : "TRUE";
    return hubtail_parse_index(value, &index) && index < s->book->shared.count
               ? hubtail_string_at(&s->book->shared, index)
               : NULL;
}

/* A formula may give empty text. XlsxWriter stores 0 for each that it has not worked out. */
static bool lacks_result(const hubtail_sheet *s, const char *value)
{
    if (s->type == HUBTAIL_TEXT_CELL)
        return !s->has_value;
    bool zero = s->type == HUBTAIL_NUMBER_CELL && !value[strspn(value, "0.")];
    return !*value || (zero && s->book->uncalculated);
}

static hubtail_status end(hubtail_part *part, const char *name)
{
    hubtail_sheet *s = (hubtail_sheet *)part;
    if (!s->in_data || part->depth != 4 || strcmp(name, "c") != 0)
        return HUBTAIL_OK;
    const char *value = hubtail_part_take_text(part);
    bool unknown = s->has_formula && lacks_result(s, value);
    const char *text = unknown ? "" : show(s, value);
    if (!text)
        return damaged(s, "the cell's text is lost");
    if (!*text && !unknown)
        return HUBTAIL_OK;
    if (s->at.row < s->place.row || (s->at.row == s->place.row && s->at.column <= s->place.column))
        return damaged(s, "the cell is out of order");
    s->text = text;
    s->place = s->at;
    hubtail_part_pause(part);
    return HUBTAIL_OK;
}

hubtail_status hubtail_sheet_open(hubtail_sheet *s, const hubtail_book *book, size_t index,
                                  hubtail_error *err)
{
    *s = (hubtail_sheet){
        {&book->package, s->path.text, .start = start, .end = end}, .book = book, .index = index};
    return hubtail_book_find_sheet(book, index, &s->path, err);
}

hubtail_status hubtail_sheet_next(hubtail_sheet *s, hubtail_error *err)
{
    s->text = NULL;
    return hubtail_part_read(&s->part, err);
}
