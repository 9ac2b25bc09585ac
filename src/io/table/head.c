#include "io/table/head.h"

#include <glib.h>
#include <string.h>

#include "io/table/columns.h"
#include "io/values/number.h"
#include "io/values/pattern.h"

hubtail_cell hubtail_head_cell(const hubtail_head *head, const hubtail_head_row *row, size_t column)
{
    if (column < MIN(row->split.count, head->max_cells))
        return row->cells[column];
    return (hubtail_cell){.text = row->start};
}

static bool is_text(hubtail_cell cell)
{
    return !hubtail_cell_is_missing(cell) && !hubtail_cell_is_number(cell);
}

static bool has_letter(hubtail_cell cell)
{
    for (size_t i = 0; i < cell.length; i++)
        if (g_ascii_isalpha(cell.text[i]) || cell.text[i] & 0x80)
            return true;
    return false;
}

/* Such as inf, <5, 12x or #REF!: a fault to report, which must not pass for a title or a name. */
static bool is_failed_number(hubtail_cell cell)
{
    size_t sign = *cell.text == '-';
    hubtail_cell size = {.text = cell.text + sign, .length = cell.length - sign};
    return hubtail_cell_is(size, "inf") || hubtail_cell_is(size, "infinity") ||
           (*cell.text == '#' && !hubtail_is_comment(cell)) ||
           (hubtail_cell_has_digit(cell) && !has_letter(cell)) ||
           (g_ascii_isdigit(*cell.text) && !memchr(cell.text, ' ', cell.length));
}

hubtail_census hubtail_head_census(const hubtail_head *head, const hubtail_head_row *row)
{
    hubtail_census found = {0};
    for (size_t i = 0; i < MIN(row->split.count, head->max_cells); i++) {
        hubtail_cell cell = row->cells[i];
        if (hubtail_cell_is_missing(cell))
            continue;
        bool text = !hubtail_cell_is_number(cell);
        bool name = text && hubtail_is_column_name(cell, head->options);
        text &= name || !is_failed_number(cell);
        found.texts += text;
        found.numbers += !text;
        found.names += name;
    }
    return found;
}

bool hubtail_head_classify_columns(const hubtail_head *head)
{
    bool any = false;
    for (size_t column = 0; column < head->table->width; column++) {
        size_t numbers = 0, texts = 0, filled = 0;
        for (size_t i = head->count / 2; i < head->count; i++) {
            hubtail_cell cell = hubtail_head_cell(head, &head->rows[i], column);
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

bool hubtail_head_text_above_numbers(const hubtail_head *head, const hubtail_head_row *row)
{
    for (size_t column = 0; column < head->table->width; column++)
        if (head->table->columns[column].numeric && is_text(hubtail_head_cell(head, row, column)))
            return true;
    return false;
}

bool hubtail_head_is_data(const hubtail_head *head, const hubtail_head_row *row)
{
    bool any = false;
    for (size_t column = 0; column < head->table->width; column++)
        any |= head->table->columns[column].numeric && hubtail_head_cell(head, row, column).length;
    return any && !hubtail_head_text_above_numbers(head, row);
}

bool hubtail_head_is_title(const hubtail_head *head, const hubtail_head_row *row)
{
    const hubtail_table *t = head->table;
    hubtail_census found = hubtail_head_census(head, row);
    if (t->separator == ' ' || row->split.count > t->width)
        return found.texts && row->split.count != t->width && !hubtail_head_is_data(head, row);
    size_t filled = 0;
    for (size_t column = 0; column < t->width; column++)
        filled += hubtail_head_cell(head, row, column).length > 0;
    return found.texts && filled == 1 && hubtail_columns_in_use(t) > 1;
}

bool hubtail_head_is_damaged_number(const hubtail_head *head, const hubtail_head_row *row)
{
    /* Digits that end no word, as they do in V1 or pop_2020; letters that look like digits; or a
     * number in words. */
    static const char pattern[] =
        "(^|[^[:alnum:]_\\x80-\\xff])[0-9]|^[lIOo]+[0-9][lIOo0-9.,]*$|^(?i)(about|approx|ca|circa)["
        "0-9]|"
        "^(?i)(zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)$";
    if (head->table->width > 1 || hubtail_head_census(head, row).names)
        return false;
    g_autofree char *text = g_strndup(row->cells[0].text, row->cells[0].length);
    return hubtail_matches(pattern, text);
}

bool hubtail_head_could_be_names(const hubtail_head *head, const hubtail_head_row *row)
{
    bool any_word = false, only_letters = true;
    for (size_t column = 0; column < head->table->width; column++) {
        if (head->table->columns[column].idle)
            continue;
        hubtail_cell cell = hubtail_head_cell(head, row, column);
        if (!is_text(cell))
            return false;
        any_word |= !hubtail_cell_has_digit(cell);
        for (const hubtail_head_row *other = row; other < head->rows + head->count; other++)
            only_letters &= hubtail_head_cell(head, other, column).length <= 1;
    }
    return any_word && !only_letters;
}
