#include <math.h>
#include <string.h>

#include "render/draw/axis.h"
#include "render/draw/draw.h"
#include "render/draw/style.h"

static const double MARKER_RADIUS = 2, LINE_WIDTH = 1.2, THIN_WIDTH = 0.7;

typedef struct {
    hubtail_canvas *canvas;
    const hubtail_series *series;
    const hubtail_style *style;
    const hubtail_ruler *x, *y;
} pen;

/* Far enough out to be cut off, and near enough for cairo's fixed-point numbers. */
double hubtail_ruler_position(const hubtail_ruler *ruler, double place)
{
    double share =
        (place / 2 - ruler->places.low / 2) / (ruler->places.high / 2 - ruler->places.low / 2);
    return round(64 * (ruler->start + CLAMP(share, -20, 20) * (ruler->end - ruler->start))) / 64;
}

/* An interval's end that the axis cannot show, such as 0 on a log scale, runs off the edge. */
static double position(const hubtail_ruler *ruler, double value)
{
    double place = hubtail_axis_place(ruler->axis, value);
    return hubtail_ruler_position(
        ruler, isnan(place) && !isnan(value) ? (value > 0 ? INFINITY : -INFINITY) : place);
}

/* In the series' colour. Either the opacity of the fill or the width of the stroke may be 0. */
static hubtail_ink solid(const pen *with, double opacity, double width)
{
    unsigned colour = with->style->colour;
    return (hubtail_ink){.fill = colour, .stroke = colour, .opacity = opacity, .width = width};
}

static hubtail_ink dashed(const pen *with, double opacity, double width)
{
    hubtail_ink ink = solid(with, opacity, width);
    ink.num_dashes = with->style->num_dashes;
    ink.dashes = with->style->dashes;
    return ink;
}

static void add_marker(hubtail_canvas *canvas, const char *shape, double x, double y, double radius)
{
    int corners = strcmp(shape, "circle") == 0 ? 0 : strcmp(shape, "triangle") == 0 ? 3 : 4;
    double turn = strcmp(shape, "square") == 0 ? 0.5 : 0;
    if (corners == 0)
        hubtail_canvas_circle(canvas, x, y, radius);
    for (int i = 0; i < corners; i++) {
        double angle = 2 * G_PI * (i + turn) / corners;
        hubtail_canvas_trace(canvas, x + 1.25 * radius * sin(angle),
                             y - 1.25 * radius * cos(angle));
    }
    hubtail_canvas_close(canvas);
}

static void draw_points(const pen *with)
{
    const hubtail_series *series = with->series;
    for (size_t i = 0; series->low && series->high && i < series->size; i++) {
        double x = position(with->x, series->x[i]), y = position(with->y, series->y[i]);
        if (series->kind == HUBTAIL_RANGES)
            hubtail_canvas_segment(with->canvas, position(with->x, series->low[i]), y,
                                   position(with->x, series->high[i]), y);
        else
            hubtail_canvas_segment(with->canvas, x, position(with->y, series->low[i]), x,
                                   position(with->y, series->high[i]));
    }
    hubtail_canvas_paint(with->canvas, solid(with, 0, THIN_WIDTH));
    for (size_t i = 0; i < series->size; i++)
        add_marker(with->canvas, with->style->marker, position(with->x, series->x[i]),
                   position(with->y, series->y[i]), MARKER_RADIUS);
    /* Open markers let a line show through a crowd of them. */
    hubtail_canvas_paint(with->canvas,
                         series->low ? solid(with, 1, 0) : solid(with, 0, THIN_WIDTH));
}

static void draw_marks(const pen *with)
{
    for (size_t i = 0; i < with->series->size; i++)
        add_marker(with->canvas, "circle", position(with->x, with->series->x[i]),
                   position(with->y, with->series->y[i]), 3.2);
    hubtail_canvas_paint(with->canvas, (hubtail_ink){.fill = 0xFFFFFF, .opacity = 1, .width = 1});
}

static void add_path(const pen *with)
{
    for (size_t i = 0; i < with->series->size; i++) {
        double x = hubtail_axis_place(with->x->axis, with->series->x[i]),
               y = hubtail_axis_place(with->y->axis, with->series->y[i]);
        if (isnan(x + y))
            hubtail_canvas_lift(with->canvas);
        else
            hubtail_canvas_trace(with->canvas, hubtail_ruler_position(with->x, x),
                                 hubtail_ruler_position(with->y, y));
    }
}

static void draw_line(const pen *with)
{
    add_path(with);
    hubtail_canvas_paint(with->canvas, dashed(with, 0, LINE_WIDTH));
}

static void draw_area(const pen *with)
{
    add_path(with);
    hubtail_canvas_close(with->canvas);
    hubtail_canvas_paint(with->canvas, dashed(with, 0.18, LINE_WIDTH));
}

static void draw_band(const pen *with)
{
    const hubtail_series *series = with->series;
    for (size_t step = 0; step < 2 * series->size; step++) {
        size_t i = step < series->size ? step : 2 * series->size - 1 - step;
        hubtail_canvas_trace(with->canvas, position(with->x, series->x[i]),
                             position(with->y, (step == i ? series->low : series->high)[i]));
    }
    hubtail_canvas_paint(with->canvas, solid(with, 0.16, 0));
}

static void add_box(const pen *with, double left, double right, double bottom, double top)
{
    for (int corner = 0; corner < 4; corner++)
        hubtail_canvas_trace(with->canvas, position(with->x, corner % 3 ? right : left),
                             position(with->y, corner < 2 ? bottom : top));
    hubtail_canvas_close(with->canvas);
}

static void draw_bars(const pen *with)
{
    for (size_t i = 0; i < with->series->size; i++)
        if (with->series->y[i] != 0)
            add_box(with, with->series->low[i], with->series->high[i], 0, with->series->y[i]);
    hubtail_canvas_paint(with->canvas, dashed(with, 0.35, 0.5));
}

/* One path for each shade, so that neighbours join without a seam. */
static void draw_cells(const pen *with)
{
    enum { SHADES = 12 };
    const hubtail_series *series = with->series;
    double most = 0, across = series->cell_width / 2, up = series->cell_height / 2;
    for (size_t i = 0; i < series->size; i++)
        most = fmax(most, series->low[i]);
    for (int shade = 1; shade <= SHADES; shade++) {
        for (size_t i = 0; i < series->size; i++)
            if (ceil(SHADES * (series->low[i] / most)) == shade)
                add_box(with, series->x[i] - across, series->x[i] + across, series->y[i] - up,
                        series->y[i] + up);
        hubtail_canvas_paint(with->canvas, solid(with, (double)shade / SHADES, 0));
    }
}

static void draw_segments(const pen *with)
{
    const hubtail_series *series = with->series;
    for (size_t i = 0; i < series->size; i++)
        hubtail_canvas_segment(with->canvas, position(with->x, series->x[i]),
                               position(with->y, series->y[i]), position(with->x, series->low[i]),
                               position(with->y, series->high[i]));
    hubtail_ink ink = dashed(with, 0, series->size < 40 ? LINE_WIDTH : 0.5);
    ink.round_ends = true;
    hubtail_canvas_paint(with->canvas, ink);
}

static void draw_rules(const pen *with)
{
    for (size_t i = 0; i < with->series->size; i++) {
        double at = with->series->x ? position(with->x, with->series->x[i])
                                    : position(with->y, with->series->y[i]);
        if (with->series->x)
            hubtail_canvas_segment(with->canvas, at, with->y->start, at, with->y->end);
        else
            hubtail_canvas_segment(with->canvas, with->x->start, at, with->x->end, at);
    }
    hubtail_canvas_paint(with->canvas, dashed(with, 0, 0.9));
}

void hubtail_draw_series(hubtail_canvas *canvas, const hubtail_series *series,
                         const hubtail_ruler *x, const hubtail_ruler *y)
{
    static void (*const draw[])(const pen *) = {draw_points, draw_points, draw_line,  draw_band,
                                                draw_area,   draw_bars,   draw_cells, draw_segments,
                                                draw_marks,  draw_rules};
    hubtail_box plot = {fmin(x->start, x->end), fmin(y->start, y->end), fabs(x->end - x->start),
                        fabs(y->end - y->start)};
    hubtail_canvas_begin_group(canvas, (hubtail_point){0},
                               series->kind == HUBTAIL_MARKS ? NULL : &plot);
    draw[series->kind](&(pen){canvas, series, &HUBTAIL_STYLES[series->style], x, y});
    hubtail_canvas_end_group(canvas);
}

/* The key is the series itself, with made-up rows, in a small square from 0 to 1. */
void hubtail_draw_key(hubtail_canvas *canvas, const hubtail_series *series, double x, double y)
{
    static const double middle[] = {0.5, 0.5, 0.5, 0.5}, ends[] = {0, 1}, low[] = {0.1, 0.1},
                        high[] = {0.9, 0.9};
    static const double quarters[] = {0.125, 0.375, 0.625, 0.875},
                        corners[] = {0.1, 0.1, 0.9, 0.9, 0.1};
    const hubtail_series keys[] = {
        [HUBTAIL_POINTS] =
            {.size = 1, .x = middle, .y = middle, .low = series->low ? low : NULL, .high = high},
        [HUBTAIL_RANGES] = {.size = 1, .x = middle, .y = middle, .low = low, .high = high},
        [HUBTAIL_LINE] = {.size = 2, .x = ends, .y = middle},
        [HUBTAIL_BAND] = {.size = 2, .x = ends, .low = low, .high = high},
        [HUBTAIL_AREA] = {.size = 4, .x = corners, .y = corners + 1},
        [HUBTAIL_BARS] = {.size = 1, .y = high, .low = low, .high = high},
        [HUBTAIL_CELLS] = {.size = 4,
                           .x = quarters,
                           .y = middle,
                           .low = quarters,
                           .cell_width = 0.25,
                           .cell_height = 0.8},
        [HUBTAIL_SEGMENTS] = {.size = 1, .x = ends, .y = middle, .low = ends + 1, .high = middle},
        [HUBTAIL_MARKS] = {.size = 1, .x = middle, .y = middle},
        [HUBTAIL_RULES] = {.size = 1, .y = middle},
    };
    hubtail_series key = keys[series->kind];
    key.kind = series->kind;
    key.style = series->style;
    const hubtail_axis plain = {0};
    hubtail_draw_series(
        canvas, &key,
        &(hubtail_ruler){&plain, {0, 1}, x - HUBTAIL_KEY_WIDTH / 2.0, x + HUBTAIL_KEY_WIDTH / 2.0},
        &(hubtail_ruler){&plain, {0, 1}, y + 4.5, y - 4.5});
}
