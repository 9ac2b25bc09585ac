/* Lays out one figure: its title, axes and legend. */
#include <math.h>

#include <pango/pangocairo.h>

#include "report/draw/axis.h"
#include "report/draw/draw.h"

static const double EDGE = 8, TOP = 20, PLOT_HEIGHT = 165, LEAST_LEFT = 46, RIGHT = 14;
static const double TICK = 3.5, GAP = 3, WIDEST_CATEGORY = 100;

typedef struct {
    PangoLayout *layout;
    double width, height;
} text_block;

static text_block measure(PangoLayout *layout)
{
    int width, height;
    pango_layout_get_size(layout, &width, &height);
    return (text_block){layout, pango_units_to_double(width), pango_units_to_double(height)};
}

/* Text past `lines` lines of this width ends in an ellipsis. Unhinted, so that it measures the same
 * on every surface. */
static text_block set_text(cairo_t *cr, const char *markup, double width, int lines)
{
    PangoLayout *layout = pango_cairo_create_layout(cr);
    pango_context_set_round_glyph_positions(pango_layout_get_context(layout), FALSE);
    PangoFontDescription *font = pango_font_description_from_string("Helvetica,Arial,sans");
    pango_font_description_set_absolute_size(font, 8 * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_markup(layout, markup, -1);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_width(layout, pango_units_from_double(width));
    pango_layout_set_height(layout, -lines);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    return measure(layout);
}

static text_block set_plain_text(cairo_t *cr, const char *text, double width, int lines)
{
    g_autofree char *markup = g_markup_escape_text(text ? text : "", -1);
    return set_text(cr, markup, width, lines);
}

/* Draws the text with its top left corner here, and frees it. */
static void put_text(cairo_t *cr, text_block text, double x, double y)
{
    cairo_move_to(cr, x, y);
    pango_cairo_show_layout(cr, text.layout);
    cairo_new_path(cr);
    g_object_unref(text.layout);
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

static double widest_label(cairo_t *cr, const GArray *ticks)
{
    double widest = 0;
    for (size_t i = 0; i < ticks->len; i++) {
        const char *markup = g_array_index(ticks, hubtail_tick, i).markup;
        text_block text = set_text(cr, markup ? markup : "", WIDEST_CATEGORY, 1);
        widest = fmax(widest, text.width);
        g_object_unref(text.layout);
    }
    return widest;
}

static void add_line(cairo_t *cr, double x, double y, double right, double down)
{
    cairo_move_to(cr, x, y);
    cairo_rel_line_to(cr, right, down);
    cairo_stroke(cr);
}

static void draw_y_axis(cairo_t *cr, const hubtail_ruler *y, const GArray *ticks, double left)
{
    if (!y->axis->label && !y->axis->categories)
        return;
    add_line(cr, left, y->start, 0, y->end - y->start);
    for (size_t i = 0; i < ticks->len; i++) {
        hubtail_tick tick = g_array_index(ticks, hubtail_tick, i);
        double at = hubtail_ruler_position(y, tick.place);
        add_line(cr, left, at, tick.markup ? -TICK : -TICK / 2, 0);
        if (!tick.markup)
            continue;
        text_block text = set_text(cr, tick.markup, WIDEST_CATEGORY, 1);
        put_text(cr, text, left - TICK - GAP - text.width,
                 at + 3 - pango_units_to_double(pango_layout_get_baseline(text.layout)));
    }
    cairo_save(cr);
    text_block label = set_plain_text(cr, y->axis->label, PLOT_HEIGHT + TOP, 1);
    cairo_translate(cr, EDGE / 2, (y->start + y->end + label.width) / 2);
    cairo_rotate(cr, -G_PI / 2);
    pango_cairo_update_layout(cr, label.layout);
    put_text(cr, label, 0, 0);
    cairo_restore(cr);
}

/* Long labels need to be fewer. */
static GArray *ticks_that_fit(cairo_t *cr, const hubtail_ruler *x, double length)
{
    g_autoptr(GArray) trial = hubtail_axis_ticks(x->axis, x->places, 6);
    return hubtail_axis_ticks(x->axis, x->places,
                              (int)CLAMP(length / (widest_label(cr, trial) + 10), 3, 6));
}

/* Returns how far down it reaches. */
static double draw_x_axis(cairo_t *cr, const hubtail_ruler *x, double bottom)
{
    if (!x->axis->label && !x->axis->categories)
        return bottom;
    double length = fabs(x->end - x->start), lowest = bottom;
    g_autoptr(GArray) ticks = ticks_that_fit(cr, x, length);
    add_line(cr, x->start, bottom, x->end - x->start, 0);
    for (size_t i = 0; i < ticks->len; i++) {
        hubtail_tick tick = g_array_index(ticks, hubtail_tick, i);
        double at = hubtail_ruler_position(x, tick.place);
        add_line(cr, at, bottom, 0, tick.markup ? TICK : TICK / 2);
        if (!tick.markup)
            continue;
        text_block text =
            set_text(cr, tick.markup, x->axis->categories ? length / ticks->len : length, 3);
        double top =
            bottom + TICK + 10 - pango_units_to_double(pango_layout_get_baseline(text.layout));
        lowest = fmax(lowest, top + text.height);
        put_text(cr, text, fmin(at - text.width / 2, HUBTAIL_PANEL_WIDTH - text.width), top);
    }
    text_block label = set_plain_text(cr, x->axis->label, length, 2);
    put_text(cr, label, (x->start + x->end - label.width) / 2, lowest + GAP);
    return lowest + GAP + (x->axis->label ? label.height : 0);
}

/* Entries flow like words. Returns how far down they reach. */
static double draw_legend(cairo_t *cr, const hubtail_figure *figure, double left, double top)
{
    const double right = HUBTAIL_PANEL_WIDTH - EDGE / 2, key = HUBTAIL_KEY_WIDTH + GAP;
    double x = left, bottom = top;
    for (size_t i = 0; i < figure->series->len; i++) {
        const hubtail_series *series = &g_array_index(figure->series, hubtail_series, i);
        if (!series->label)
            continue;
        text_block text = set_plain_text(cr, series->label, right - left - key, 2);
        if (x > left && x + key + text.width > right) {
            x = left;
            top = bottom;
        }
        hubtail_draw_key(cr, series, x + HUBTAIL_KEY_WIDTH / 2.0, top + 5);
        put_text(cr, text, x + key, top);
        x += key + text.width + 9;
        bottom = fmax(bottom, top + text.height + 2);
    }
    return bottom;
}

static void draw_title(cairo_t *cr, const char *title, char letter)
{
    g_autofree char *markup = g_markup_printf_escaped("<b>%.1s</b>%s%s", (char[]){letter, 0},
                                                      letter ? "   " : "", title ? title : "");
    put_text(cr, set_text(cr, markup, HUBTAIL_PANEL_WIDTH - EDGE, 1), EDGE / 2, EDGE / 2);
}

double hubtail_draw_figure(cairo_t *cr, const hubtail_figure *figure, char letter)
{
    cairo_set_source_rgb(cr, 0, 0, 0);
    cairo_set_line_width(cr, 0.6);
    hubtail_ruler x = ruler_for(figure, false), y = ruler_for(figure, true);
    g_autoptr(GArray) ticks = hubtail_axis_ticks(y.axis, y.places, 7);
    double left =
        fmax(LEAST_LEFT, EDGE + (y.axis->label ? 11 : 0) + widest_label(cr, ticks) + GAP + TICK);
    double bottom = TOP + fmax(PLOT_HEIGHT, y.axis->categories ? 11.0 * ticks->len : 0);
    place_ruler(&x, left, HUBTAIL_PANEL_WIDTH - RIGHT);
    place_ruler(&y, bottom, TOP);

    draw_title(cr, figure->title, letter);
    draw_y_axis(cr, &y, ticks, left);
    bottom = draw_x_axis(cr, &x, bottom);
    for (size_t i = 0; i < figure->series->len; i++)
        hubtail_draw_series(cr, &g_array_index(figure->series, hubtail_series, i), &x, &y);
    return draw_legend(cr, figure, 2 * EDGE, bottom + 2 * GAP) + EDGE / 2;
}
