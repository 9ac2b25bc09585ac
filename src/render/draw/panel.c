/* Lays out one figure: its title, axes and legend. */
#include <math.h>

#include "render/draw/axis.h"
#include "render/draw/draw.h"
#include "render/draw/line_breaks.h"

static const double EDGE = 8, TOP = 20, PLOT_HEIGHT = 165, LEAST_LEFT = 46, RIGHT = 14;
static const double TICK = 3.5, GAP = 3, WIDEST_CATEGORY = 120;
static const double LINE_HEIGHT = 9.3, ASCENT = 7.4, LETTER_WIDTH = 14;
static const hubtail_ink AXIS_INK = {.width = 0.6};

/* `line` places the first line. Returns how far down the last one reaches. */
static double put_text(hubtail_canvas *canvas, const hubtail_text_block *block,
                       hubtail_text_line line)
{
    for (int i = 0; i < block->num_lines; i++) {
        line.text = block->lines[i];
        hubtail_canvas_text(canvas, line);
        line.at.y += LINE_HEIGHT;
    }
    return line.at.y - ASCENT;
}

static hubtail_text_block tick_text(hubtail_tick tick, double width, int lines)
{
    hubtail_text_block block = hubtail_break_lines(tick.label, width, lines);
    block.width += hubtail_break_lines(tick.exponent, width, 1).width * HUBTAIL_EXPONENT_SIZE /
                   HUBTAIL_FONT_SIZE;
    return block;
}

static hubtail_ruler ruler_for(const hubtail_figure *figure, bool upright)
{
    const hubtail_axis *axis = upright ? &figure->y : &figure->x;
    hubtail_interval range = hubtail_axis_range(figure, upright);
    return (hubtail_ruler){
        .axis = axis,
        .places = {hubtail_axis_place(axis, range.low), hubtail_axis_place(axis, range.high)}};
}

static void place_ruler(hubtail_ruler *ruler, double from, double to)
{
    ruler->start = ruler->axis->reversed ? to : from;
    ruler->end = ruler->axis->reversed ? from : to;
}

static double widest_label(const GArray *ticks)
{
    double widest = 0;
    for (size_t i = 0; i < ticks->len; i++)
        widest = fmax(widest,
                      tick_text(g_array_index(ticks, hubtail_tick, i), WIDEST_CATEGORY, 1).width);
    return widest;
}

static void draw_axis_line(hubtail_canvas *canvas, const hubtail_ruler *ruler, const GArray *ticks,
                           bool upright, double across)
{
    if (upright)
        hubtail_canvas_segment(canvas, across, ruler->start, across, ruler->end);
    else
        hubtail_canvas_segment(canvas, ruler->start, across, ruler->end, across);
    for (size_t i = 0; i < ticks->len; i++) {
        hubtail_tick tick = g_array_index(ticks, hubtail_tick, i);
        double at = hubtail_ruler_position(ruler, tick.place),
               length = tick.label ? TICK : TICK / 2;
        if (upright)
            hubtail_canvas_segment(canvas, across, at, across - length, at);
        else
            hubtail_canvas_segment(canvas, at, across, at, across + length);
    }
    hubtail_canvas_paint(canvas, AXIS_INK);
}

static void draw_y_axis(hubtail_canvas *canvas, const hubtail_ruler *y, const GArray *ticks,
                        double left)
{
    if (!y->axis->label && !y->axis->categories)
        return;
    draw_axis_line(canvas, y, ticks, true, left);
    for (size_t i = 0; i < ticks->len; i++) {
        hubtail_tick tick = g_array_index(ticks, hubtail_tick, i);
        hubtail_text_block text = tick_text(tick, WIDEST_CATEGORY, 1);
        hubtail_point at = {left - TICK - GAP, hubtail_ruler_position(y, tick.place) + 3};
        put_text(
            canvas, &text,
            (hubtail_text_line){.exponent = tick.exponent, .at = at, .anchor = HUBTAIL_AT_END});
    }
    hubtail_text_block label = hubtail_break_lines(y->axis->label, PLOT_HEIGHT + TOP, 1);
    hubtail_point at = {EDGE / 2 + ASCENT, (y->start + y->end) / 2};
    put_text(canvas, &label,
             (hubtail_text_line){.at = at, .anchor = HUBTAIL_AT_MIDDLE, .upwards = true});
}

/* Long labels need to be fewer. */
static GArray *ticks_that_fit(const hubtail_ruler *x, double length)
{
    g_autoptr(GArray) trial = hubtail_axis_ticks(x->axis, x->places, 6);
    return hubtail_axis_ticks(x->axis, x->places,
                              (int)CLAMP(length / (widest_label(trial) + 10), 3, 6));
}

/* Returns how far down it reaches. */
static double draw_x_axis(hubtail_canvas *canvas, const hubtail_ruler *x, double bottom)
{
    if (!x->axis->label && !x->axis->categories)
        return bottom;
    double length = fabs(x->end - x->start), lowest = bottom;
    g_autoptr(GArray) ticks = ticks_that_fit(x, length);
    draw_axis_line(canvas, x, ticks, false, bottom);
    for (size_t i = 0; i < ticks->len; i++) {
        hubtail_tick tick = g_array_index(ticks, hubtail_tick, i);
        if (!tick.label)
            continue;
        hubtail_text_block text =
            tick_text(tick, x->axis->categories ? length / ticks->len : length, HUBTAIL_MOST_LINES);
        hubtail_point at = {
            fmin(hubtail_ruler_position(x, tick.place), HUBTAIL_PANEL_WIDTH - text.width / 2),
            bottom + TICK + 10};
        hubtail_text_line line = {.exponent = tick.exponent, .at = at, .anchor = HUBTAIL_AT_MIDDLE};
        lowest = fmax(lowest, put_text(canvas, &text, line));
    }
    if (!x->axis->label)
        return lowest + GAP;
    hubtail_text_block label = hubtail_break_lines(x->axis->label, length, 2);
    hubtail_point at = {(x->start + x->end) / 2, lowest + GAP + ASCENT};
    return put_text(canvas, &label, (hubtail_text_line){.at = at, .anchor = HUBTAIL_AT_MIDDLE});
}

/* Entries flow like words. Returns how far down they reach. */
static double draw_legend(hubtail_canvas *canvas, const hubtail_figure *figure, double left,
                          double top)
{
    const double right = HUBTAIL_PANEL_WIDTH - EDGE / 2, key = HUBTAIL_KEY_WIDTH + GAP;
    double x = left, bottom = top;
    for (size_t i = 0; i < figure->series->len; i++) {
        const hubtail_series *series = &g_array_index(figure->series, hubtail_series, i);
        if (!series->label)
            continue;
        hubtail_text_block text = hubtail_break_lines(series->label, right - left - key, 2);
        if (x > left && x + key + text.width > right) {
            x = left;
            top = bottom;
        }
        hubtail_draw_key(canvas, series, x + HUBTAIL_KEY_WIDTH / 2.0, top + 5);
        hubtail_text_line line = {.at = {x + key, top + ASCENT}};
        bottom = fmax(bottom, put_text(canvas, &text, line) + 2);
        x += key + text.width + 9;
    }
    return bottom;
}

static void draw_title(hubtail_canvas *canvas, const char *title, char letter)
{
    hubtail_point at = {EDGE / 2, EDGE / 2 + ASCENT};
    hubtail_canvas_text(canvas,
                        (hubtail_text_line){.text = (char[]){letter, 0}, .at = at, .bold = true});
    at.x += letter ? LETTER_WIDTH : 0;
    hubtail_text_block text = hubtail_break_lines(title, HUBTAIL_PANEL_WIDTH - EDGE / 2 - at.x, 1);
    put_text(canvas, &text, (hubtail_text_line){.at = at});
}

double hubtail_draw_figure(hubtail_canvas *canvas, const hubtail_figure *figure, char letter)
{
    hubtail_ruler x = ruler_for(figure, false), y = ruler_for(figure, true);
    g_autoptr(GArray) ticks = hubtail_axis_ticks(y.axis, y.places, 7);
    double left =
        fmax(LEAST_LEFT, EDGE + (y.axis->label ? 11 : 0) + widest_label(ticks) + GAP + TICK);
    double bottom = TOP + fmax(PLOT_HEIGHT, y.axis->categories ? 11.0 * ticks->len : 0);
    place_ruler(&x, left, HUBTAIL_PANEL_WIDTH - RIGHT);
    place_ruler(&y, bottom, TOP);

    draw_title(canvas, figure->title, letter);
    draw_y_axis(canvas, &y, ticks, left);
    bottom = draw_x_axis(canvas, &x, bottom);
    for (size_t i = 0; i < figure->series->len; i++)
        hubtail_draw_series(canvas, &g_array_index(figure->series, hubtail_series, i), &x, &y);
    return draw_legend(canvas, figure, 2 * EDGE, bottom + 2 * GAP) + EDGE / 2;
}
