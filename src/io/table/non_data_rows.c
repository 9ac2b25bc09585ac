#include "io/table/non_data_rows.h"

#include <glib.h>

#include "io/values/convert.h"
#include "io/values/number.h"

/* Such as "Total", "Total:" or "Total (all ages)". pandas calls its margin "All". */
static bool is_total(hubtail_cell label)
{
    size_t word = 0;
    while (word < label.length && (g_ascii_isalpha(label.text[word]) || label.text[word] == ' ' ||
                                   label.text[word] == '-'))
        word++;
    if (word < label.length && !strchr(":(*", label.text[word]))
        return false;
    while (word && label.text[word - 1] == ' ')
        word--;
    label.length = word;
    return hubtail_cell_equals(label, "All") ||
           hubtail_cell_is_among(label, "total|totals|grand total|subtotal|sub-total|sum|overall");
}

/* A table of the first three letters of those words spares most labels a closer look. */
static inline uint32_t start_of(const char *text)
{
    return (hubtail_load_word(text) | 0x202020) & 0xFFFFFF;
}

static inline size_t slot_of(uint32_t start)
{
    return start * 0x9E3779B1 >> 26; /* another for each word */
}

static double number_at(const hubtail_rows *rows, size_t row, size_t column)
{
    double value = 0;
    hubtail_cell cell = hubtail_rows_cell(rows, row, column);
    return hubtail_parse_grouped(cell, rows->table->decimal_mark == ',' ? ',' : '.', &value) ||
                   hubtail_parse_grouped(cell, rows->table->decimal_mark == ',' ? '.' : ',', &value)
               ? value
               : 0;
}

/* A total is no less than any row above it, or than two of them together. At the top of the batch
 * the rows below take their place. The word "total" in a list of words is seldom so large. */
static bool could_be_sum(const hubtail_rows *rows, size_t row, size_t column)
{
    double own = number_at(rows, row, column), largest = 0, second = 0;
    for (size_t i = 0; i < MAX(row, MIN(rows->count, 3)) && largest <= own; i++) {
        double value = i == row ? 0 : number_at(rows, i, column);
        second = MAX(second, MIN(value, largest));
        largest = MAX(largest, value);
    }
    return own > 0 && own >= largest + second;
}

/* A spreadsheet's total would pass for the largest value, or for one more node. */
static hubtail_status watch_for_totals(const hubtail_rows *rows, hubtail_error *err)
{
    hubtail_table *t = rows->table;
    size_t first = 0, numbers = 0;
    while (first + 1 < t->width && t->columns[first].idle && !t->columns[first].row_index)
        first++;
    if (!hubtail_column_is_typed(t, first))
        t->total_line = is_total(hubtail_rows_cell(rows, rows->count - 1, first))
                            ? rows->lines[rows->count - 1]
                            : 0;
    size_t labels = first;
    while (labels < t->width && (t->columns[labels].numeric || t->columns[labels].dated ||
                                 hubtail_column_is_typed(t, labels)))
        labels++;
    while (numbers < t->width && (!t->columns[numbers].numeric || t->columns[numbers].idle))
        numbers++;
    if (labels == t->width || numbers == t->width)
        return HUBTAIL_OK;
    const size_t width = t->width, count = rows->count;
    uint32_t starts[64] = {0};
    for (const char *word = "totsumsubgraoveall     "; *word != ' '; word += 3)
        starts[slot_of(start_of(word))] = start_of(word);
    const hubtail_cell *cell = hubtail_rows_column(rows, labels);
    for (size_t i = 0; i < count; i++, cell += width) {
        uint32_t start = start_of(cell->text);
        if (__builtin_expect(starts[slot_of(start)] != start, 1) || !is_total(*cell))
            continue;
        for (size_t column = numbers; column < t->width; column++)
            if (t->columns[column].numeric && !t->columns[column].idle &&
                could_be_sum(rows, i, column))
                return hubtail_table_fail(t, rows->lines[i], err,
                                          "the row looks like a total; remove it, or give --anyway "
                                          "if it is data");
    }
    return HUBTAIL_OK;
}

static bool repeats_header(const hubtail_rows *rows, size_t row)
{
    const hubtail_table *t = rows->table;
    for (size_t column = 0; column < t->width; column++)
        if (t->columns[column].name &&
            (hubtail_column_is_typed(t, column) ||
             !hubtail_cell_is(hubtail_rows_cell(rows, row, column), t->columns[column].name)))
            return false;
    return true;
}

hubtail_status hubtail_watch_for_strays(const hubtail_rows *rows, hubtail_error *err)
{
    const hubtail_table *t = rows->table;
    if (!t->anyway && watch_for_totals(rows, err) != HUBTAIL_OK)
        return HUBTAIL_EDATA;
    const size_t width = t->width;
    size_t column = 0;
    while (column < width && !t->columns[column].name)
        column++;
    if (width == 1 || column == width) /* a lone name fails as a number */
        return HUBTAIL_OK;
    if (hubtail_column_is_typed(t, column))
        return HUBTAIL_OK;
    const char initial = *t->columns[column].name;
    const hubtail_cell *cells = hubtail_rows_column(rows, column);
    for (size_t i = 0; i < rows->count; i++, cells += width)
        if (*cells->text == initial && repeats_header(rows, i))
            return hubtail_table_fail(t, rows->lines[i], err,
                                      "the header comes again; remove the row");
    return HUBTAIL_OK;
}
