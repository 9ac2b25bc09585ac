#include "io/table/non_data_rows.h"

#include "io/values/convert.h"

/* A spreadsheet's total, in the last row, would pass for the largest value or for one more node. */
static void watch_for_total(const hubtail_rows *rows)
{
    hubtail_table *t = rows->table;
    size_t last = rows->count - 1;
    if (hubtail_column_is_typed(t, 0))
        return;
    hubtail_cell label = hubtail_rows_cell(rows, last, 0);
    bool total = hubtail_cell_is(label, "total") || hubtail_cell_is(label, "totals") ||
                 hubtail_cell_is(label, "grand total") || hubtail_cell_is(label, "sum");
    t->total_line = total ? rows->lines[last] : 0;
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
    watch_for_total(rows);
    const hubtail_table *t = rows->table;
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
