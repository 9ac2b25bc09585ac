/* What the first rows show about each column, and about the table as a whole. */
#include <glib.h>
#include <math.h>

#include "io/table/layout.h"
#include "io/values/date.h"
#include "io/values/number.h"

static bool is_flag(hubtail_cell cell)
{
    return hubtail_cell_is_among(cell, "0|1|0.0|1.0|true|false|t|f|yes|no|y|n|x|ongoing|finished|"
                                       "ended|open|closed|active|inactive");
}

static bool is_change(hubtail_cell cell)
{
    return hubtail_cell_is_among(cell,
                                 "+|-|1|+1|-1|add|added|create|created|insert|form|formed|join|"
                                 "follow|connect|up|" HUBTAIL_REMOVING_WORDS);
}

static bool comes_before(const hubtail_head *head, size_t first, size_t row, size_t column)
{
    hubtail_cell cell = hubtail_head_cell(head, &head->rows[row], column);
    for (size_t i = first; i < row; i++)
        if (hubtail_cells_equal(cell, hubtail_head_cell(head, &head->rows[i], column)))
            return true;
    return false;
}

/* NaN if the cell is no number. The first that has a mark shows which is decimal. */
static double value_of(hubtail_table *t, const hubtail_column *column, hubtail_cell cell)
{
    double value = NAN;
    bool point = hubtail_parse_grouped(cell, '.', &value);
    bool comma = hubtail_parse_grouped(cell, ',', point ? &(double){0} : &value);
    if (point != comma && !t->decimal_mark && column->numeric)
        t->decimal_mark = point ? '.' : ',';
    return point || comma ? value : NAN;
}

static void describe_column(const hubtail_head *head, size_t first, size_t index)
{
    hubtail_table *t = head->table;
    hubtail_column *c = &t->columns[index];
    double top = NAN, previous = -INFINITY;
    bool filled = false, known = false, varies = false;
    c->increasing = c->consecutive = c->largest_first = c->distinct = c->flag = c->changes = true;
    c->least = INFINITY;
    c->most = -INFINITY;
    for (size_t i = first; i < head->count; i++) {
        hubtail_cell cell = hubtail_head_cell(head, &head->rows[i], index);
        double value = value_of(t, c, cell);
        top = i == first ? value : top;
        c->fractional |= value > floor(value);
        c->increasing &= value > previous;
        c->consecutive &= i == first ? value == 0 || value == 1 : value == previous + 1;
        c->largest_first &= value <= top;
        c->least = fmin(c->least, value);
        c->most = fmax(c->most, value);
        previous = value;
        filled |= cell.length > 0;
        varies = varies ||
                 !hubtail_cells_equal(cell, hubtail_head_cell(head, &head->rows[first], index));
        if (hubtail_cell_is_missing(cell))
            continue;
        c->distinct = c->distinct && (c->increasing || !comes_before(head, first, i, index));
        c->flag = c->flag && is_flag(cell);
        c->changes = c->changes && is_change(cell);
        if (!known && !c->numeric)
            c->dated = hubtail_cell_has_digit(cell) && hubtail_parse_date(cell, &(hubtail_date){0});
        known = true;
    }
    c->flag &= known;
    c->changes &= known;
    c->distinct &= known;
    c->largest_first &= varies;
    c->constant = !varies && head->count > first + 1;
    c->row_index &= filled;
    c->idle = c->row_index || g_strcmp0(c->name, "__index_level_0__") == 0 /* pyarrow's */ ||
              (!filled && !c->name);
}

/* As many rows as columns of numbers, which are all 0 or 1, or 0 on the diagonal. */
static bool is_square(const hubtail_head *head, size_t first)
{
    const hubtail_table *t = head->table;
    /* Labels that are numbers pass for a row and a column, and leave the corner empty. */
    bool labelled =
        !t->named && first < head->count && !hubtail_head_cell(head, &head->rows[first], 0).length;
    first += labelled;
    size_t side = 0, rows = head->count - first;
    bool flags = true, zeros = true;
    for (size_t i = labelled; i < t->width; i++) {
        if (t->columns[i].idle || !t->columns[i].numeric)
            continue;
        flags &= t->columns[i].flag;
        double value = 0;
        if (side < rows)
            zeros &= hubtail_parse_grouped(hubtail_head_cell(head, &head->rows[first + side], i),
                                           '.', &value) &&
                     value == 0;
        side++;
    }
    return side > 2 && (flags || zeros) &&
           (head->count == HUBTAIL_HEAD_ROWS ? side >= rows : side == rows);
}

static void keep_first_rows(const hubtail_head *head, size_t first)
{
    enum { ROWS = 3, CELLS = 5 };
    hubtail_table *t = head->table;
    char *out = t->first_rows, *end = out + sizeof t->first_rows - 4;
    for (size_t i = first; i < MIN(head->count, first + ROWS); i++)
        for (size_t k = 0; k < MIN(t->width, CELLS); k++) {
            hubtail_cell cell = hubtail_head_cell(head, &head->rows[i], k);
            const char *gap = k ? ", " : i > first ? " / " : "";
            if (strlen(gap) + cell.length > (size_t)(end - out)) {
                strcpy(out, "..."); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
                return;
            }
            out = (char *)memcpy(g_stpcpy(out, gap), cell.text, cell.length) + cell.length;
        }
}

void hubtail_head_describe(const hubtail_head *head, size_t first)
{
    for (size_t column = 0; column < head->table->width; column++)
        describe_column(head, first, column);
    head->table->square = is_square(head, first);
    keep_first_rows(head, first);
}
