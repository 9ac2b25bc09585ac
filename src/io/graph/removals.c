#include "io/graph/removals.h"

#include "io/table/columns.h"
#include "io/values/convert.h"
#include "io/values/number.h"

enum { MOST_SEARCHES = 8 };

/* goldfish lowers a tie by an `increment` below 0, and ends it by a `replace` of 0. */
hubtail_removals hubtail_removals_find(const hubtail_table *t, const size_t ends[2])
{
    hubtail_removals found = {HUBTAIL_NO_COLUMN, HUBTAIL_SIGNS, 0};
    if (t->anyway)
        return found;
    if (t->format.change_column && t->format.change_column < t->width)
        return (hubtail_removals){t->format.change_column, HUBTAIL_INCREMENTS, 0};
    for (size_t i = 0; i < t->width; i++) {
        if (i == ends[0] || i == ends[1])
            continue;
        if (hubtail_column_has_role(t, i, HUBTAIL_ROLE_INCREMENT))
            return (hubtail_removals){i, HUBTAIL_INCREMENTS, 0};
        if (hubtail_column_has_role(t, i, HUBTAIL_ROLE_STATE))
            return (hubtail_removals){i, HUBTAIL_STATES, 0};
        if (hubtail_column_has_role(t, i, HUBTAIL_ROLE_REMOVED) && t->columns[i].flag)
            return (hubtail_removals){i, HUBTAIL_REMOVED_FLAGS, 0};
        if (found.column == HUBTAIL_NO_COLUMN && !t->format.edges &&
            (t->columns[i].changes || hubtail_column_has_role(t, i, HUBTAIL_ROLE_CHANGE)))
            found.column = i;
    }
    return found;
}

/* In a signed network a negative row is an edge of its own, and has no twin above it. */
static bool came_before(hubtail_removals *r, const hubtail_edges *edges, size_t row)
{
    const uint32_t *own = edges->ends + 2 * (edges->count + row);
    if (r->searches == MOST_SEARCHES)
        return false;
    r->searches++;
    for (const uint32_t *ends = edges->ends; ends < own; ends += 2)
        if (ends[0] == own[0] && ends[1] == own[1])
            return true;
    return false;
}

static bool removes(hubtail_removals *r, hubtail_cell cell, const hubtail_edges *edges, size_t row)
{
    if (r->meaning == HUBTAIL_REMOVED_FLAGS)
        return hubtail_cell_is_among(cell, "1|1.0|true|t|yes|y|x");
    if (r->meaning == HUBTAIL_STATES)
        return hubtail_cell_is_among(cell, "0|0.0|false|f|no|n");
    if (hubtail_cell_is_among(cell, HUBTAIL_REMOVING_WORDS))
        return true;
    bool negative =
        cell.length && *cell.text == '-' && (cell.length == 1 || hubtail_cell_is_number(cell));
    return negative && (r->meaning == HUBTAIL_INCREMENTS || came_before(r, edges, row));
}

hubtail_status hubtail_removals_check(hubtail_removals *r, const hubtail_rows *rows,
                                      const hubtail_edges *edges, hubtail_error *err)
{
    hubtail_cell last = {0};
    for (size_t i = 0; r->column != HUBTAIL_NO_COLUMN && i < rows->count; i++) {
        hubtail_cell cell = hubtail_rows_cell(rows, i, r->column);
        if (!hubtail_cells_equal(cell, last) && removes(r, cell, edges, i))
            return hubtail_rows_refuse(rows, i, r->column,
                                       "seems to remove an edge, or to say that there is none; "
                                       "keep the rows of the edges that you want, or give --anyway "
                                       "to read every row as an edge",
                                       err);
        last = cell;
    }
    return HUBTAIL_OK;
}
