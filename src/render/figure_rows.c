#include "render/figure_rows.h"

#include <math.h>

#include "core/memory.h"
#include "render/draw/axis.h"

/* Past KEPT_WHOLE rows, points are thinned on a grid as fine as a marker, and lines on one finer
 * than their own width. */
enum { KEPT_WHOLE = 300, POINT_CELLS = 130, LINE_COLUMNS = 400 };

static bool can_show(const hubtail_axis *axis, const double *column, size_t row)
{
    return !column || (isfinite(column[row]) && (axis->scale != HUBTAIL_LOG || column[row] > 0));
}

static bool shows(const hubtail_figure *figure, const hubtail_series *series, size_t row)
{
    return can_show(&figure->x, series->x, row) && can_show(&figure->y, series->y, row);
}

/* Cuts a column's own range into cells. A sorted column stays in one cell for many rows, so the
 * last cell's ends are kept, which spares a logarithm a row. */
typedef struct {
    const hubtail_axis *axis;
    double start, width, from, to;
    size_t cells, cell;
} grid;

static grid grid_over(const hubtail_axis *axis, const double *column, size_t size, size_t cells)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t row = 0; row < size; row++)
        if (can_show(axis, column, row)) {
            least = MIN(least, column[row]);
            most = MAX(most, column[row]);
        }
    double start = hubtail_axis_place(axis, least), end = hubtail_axis_place(axis, most);
    return (grid){.axis = axis,
                  .start = start,
                  .width = end > start ? end / (double)cells - start / (double)cells : 1,
                  .cells = cells};
}

static size_t cell_of(grid *cuts, double value)
{
    if (value >= cuts->from && value < cuts->to)
        return cuts->cell;
    double cell =
        floor(hubtail_axis_place(cuts->axis, value) / cuts->width - cuts->start / cuts->width);
    cuts->cell = (size_t)fmin(fmax(cell, 0), (double)cuts->cells - 1);
    cuts->from = cuts->start + (double)cuts->cell * cuts->width;
    cuts->to = cuts->from + cuts->width;
    if (cuts->axis->scale == HUBTAIL_LOG) {
        cuts->from = pow(10, cuts->from);
        cuts->to = pow(10, cuts->to);
    }
    return cuts->cell;
}

static void keep(hubtail_row_list *kept, size_t row)
{
    if (hubtail_reserve(&kept->rows, &kept->capacity, kept->size + 1, sizeof row))
        kept->rows[kept->size++] = row;
    else
        kept->failed = true;
}

/* The first point in each cell, and the last of all. */
static void thin_points(const hubtail_figure *figure, const hubtail_series *series,
                        hubtail_row_list *kept)
{
    grid across = grid_over(&figure->x, series->x, series->size, POINT_CELLS);
    grid up = grid_over(&figure->y, series->y, series->size, POINT_CELLS);
    bool filled[POINT_CELLS * POINT_CELLS] = {0};
    for (size_t row = 0; row < series->size; row++) {
        if (!shows(figure, series, row))
            continue;
        bool *cell =
            &filled[cell_of(&across, series->x[row]) * POINT_CELLS + cell_of(&up, series->y[row])];
        if (!*cell || row + 1 == series->size)
            keep(kept, row);
        *cell = true;
    }
}

/* The lowest and highest point in each column, in their order, and the line's two ends. */
static void thin_line(const hubtail_figure *figure, const hubtail_series *series,
                      hubtail_row_list *kept)
{
    grid across = grid_over(&figure->x, series->x, series->size, LINE_COLUMNS);
    const double *y = series->y ? series->y : series->high;
    for (size_t row = 0, end; row < series->size; row = end) {
        size_t lowest = row, highest = row;
        bool alone = row == 0 || !shows(figure, series, row);
        size_t column = alone ? 0 : cell_of(&across, series->x[row]);
        for (end = row + 1; !alone && end + 1 < series->size && shows(figure, series, end) &&
                            cell_of(&across, series->x[end]) == column;
             end++) {
            lowest = y[end] < y[lowest] ? end : lowest;
            highest = y[end] > y[highest] ? end : highest;
        }
        if (row > 0 && !shows(figure, series, row) && !shows(figure, series, row - 1))
            continue;
        keep(kept, MIN(lowest, highest));
        if (lowest != highest)
            keep(kept, MAX(lowest, highest));
    }
}

hubtail_row_list hubtail_visible_rows(const hubtail_figure *figure, const hubtail_series *series)
{
    hubtail_row_list kept = {0};
    bool is_line = series->kind == HUBTAIL_LINE || series->kind == HUBTAIL_BAND;
    if (series->size > KEPT_WHOLE && is_line)
        thin_line(figure, series, &kept);
    else if (series->size > KEPT_WHOLE &&
             (series->kind == HUBTAIL_POINTS || series->kind == HUBTAIL_MARKS))
        thin_points(figure, series, &kept);
    else
        for (size_t row = 0; row < series->size; row++)
            if (is_line || shows(figure, series, row))
                keep(&kept, row);
    return kept;
}
