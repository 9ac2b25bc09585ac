#include "render/draw/cairo_image.h"

#include <math.h>

#include <cairo-pdf.h>

#include "core/error.h"
#include "core/fork_guard.h"
#include "render/draw/cairo_text.h"
#include "render/draw/draw.h"

static const double PIXELS_A_POINT = 300.0 / 72;

typedef struct {
    hubtail_canvas canvas;
    cairo_t *cr;
    hubtail_fonts *regular, *bold;
    bool incomplete; /* for lack of memory */
} cairo_canvas;

static cairo_t *context_of(hubtail_canvas *canvas)
{
    return ((cairo_canvas *)canvas)->cr;
}

static void move(hubtail_canvas *canvas, hubtail_point to)
{
    cairo_move_to(context_of(canvas), to.x, to.y);
}

static void line(hubtail_canvas *canvas, hubtail_point to)
{
    cairo_line_to(context_of(canvas), to.x, to.y);
}

static void close_path(hubtail_canvas *canvas)
{
    cairo_close_path(context_of(canvas));
}

static void circle(hubtail_canvas *canvas, hubtail_point centre, double radius)
{
    cairo_new_sub_path(context_of(canvas));
    cairo_arc(context_of(canvas), centre.x, centre.y, radius, 0, 2 * G_PI);
    close_path(canvas);
}

static void set_colour(cairo_t *cr, unsigned colour, double opacity)
{
    cairo_set_source_rgba(cr, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                          (colour & 255) / 255.0, opacity);
}

static void paint(hubtail_canvas *canvas, const hubtail_ink *ink)
{
    cairo_t *cr = context_of(canvas);
    if (ink->opacity > 0) {
        set_colour(cr, ink->fill, ink->opacity);
        cairo_fill_preserve(cr);
    }
    if (ink->width > 0) {
        set_colour(cr, ink->stroke, 1);
        cairo_set_line_width(cr, ink->width);
        cairo_set_line_cap(cr, ink->round_ends ? CAIRO_LINE_CAP_ROUND : CAIRO_LINE_CAP_BUTT);
        cairo_set_dash(cr, ink->dashes, ink->num_dashes, 0);
        cairo_stroke_preserve(cr);
    }
    cairo_new_path(cr);
}

/* Returns the width, and draws from the origin unless cr is NULL. */
static double show_line(cairo_t *cr, hubtail_fonts *fonts, const hubtail_text_line *words)
{
    double width = hubtail_show_text(cr, fonts, words->text, HUBTAIL_FONT_SIZE, 0, 0);
    if (words->exponent)
        width += hubtail_show_text(cr, fonts, words->exponent, HUBTAIL_EXPONENT_SIZE, width,
                                   -HUBTAIL_EXPONENT_RISE);
    return width;
}

static void text(hubtail_canvas *canvas, const hubtail_text_line *words)
{
    static const double share_before[] = {0, 0.5, 1};
    cairo_canvas *c = (cairo_canvas *)canvas;
    hubtail_fonts *fonts = words->bold ? c->bold : c->regular;
    double width = show_line(NULL, fonts, words);
    c->incomplete |= isnan(width);
    if (c->incomplete)
        return;
    cairo_save(c->cr);
    cairo_translate(c->cr, words->at.x, words->at.y);
    cairo_rotate(c->cr, words->upwards ? -G_PI / 2 : 0);
    cairo_translate(c->cr, -share_before[words->anchor] * width, 0);
    set_colour(c->cr, 0, 1);
    c->incomplete |= isnan(show_line(c->cr, fonts, words));
    cairo_restore(c->cr);
}

static void begin_group(hubtail_canvas *canvas, hubtail_point shift, const hubtail_box *clip)
{
    cairo_t *cr = context_of(canvas);
    cairo_save(cr);
    cairo_translate(cr, shift.x, shift.y);
    if (clip) {
        cairo_rectangle(cr, clip->left, clip->top, clip->width, clip->height);
        cairo_clip(cr);
    }
}

static void end_group(hubtail_canvas *canvas)
{
    cairo_restore(context_of(canvas));
}

static cairo_status_t draw_on(cairo_surface_t *surface, double scale, cairo_canvas *c,
                              const GPtrArray *figures)
{
    cairo_t *cr = c->cr = cairo_create(surface);
    cairo_font_options_t *unhinted = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(unhinted, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(unhinted, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(unhinted, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cr, unhinted);
    cairo_font_options_destroy(unhinted);
    cairo_scale(cr, scale, scale);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    set_colour(cr, 0xFFFFFF, 1);
    cairo_paint(cr);
    hubtail_draw_sheet(&c->canvas, figures);
    cairo_status_t status = c->incomplete ? CAIRO_STATUS_NO_MEMORY : cairo_status(cr);
    cairo_destroy(cr);
    return status;
}

static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned size)
{
    return fwrite(bytes, 1, size, stream) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY;
}

/* cairo 1.16 crashes if memory runs out while it turns a path into pixels. */
static bool has_room_to_rasterise(void)
{
    void *room = g_try_malloc(8 << 20);
    bool found = room != NULL;
    g_free(room);
    return found;
}

static cairo_status_t write_image(FILE *stream, cairo_canvas *c, const GPtrArray *figures, bool png)
{
    hubtail_box sheet = hubtail_sheet_box(figures);
    double scale = png ? PIXELS_A_POINT : 1;
    cairo_surface_t *surface =
        png ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(sheet.width * scale),
                                         (int)(sheet.height * scale))
            : cairo_pdf_surface_create_for_stream(write_bytes, stream, sheet.width, sheet.height);
    cairo_status_t status = png && !has_room_to_rasterise() ? CAIRO_STATUS_NO_MEMORY
                                                            : draw_on(surface, scale, c, figures);
    if (status == CAIRO_STATUS_SUCCESS && png)
        status = cairo_surface_write_to_png_stream(surface, write_bytes, stream);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

hubtail_status hubtail_cairo_image(FILE *stream, const GPtrArray *figures,
                                   hubtail_image_format format, hubtail_error *err)
{
    static const hubtail_back_end back_end = {move,  line, close_path,  circle,
                                              paint, text, begin_group, end_group};
    cairo_canvas c = {.canvas.back_end = &back_end};
    hubtail_delay_forks(); /* cairo and Fontconfig have locks of their own */
    hubtail_status status = hubtail_find_fonts(&c.regular, &c.bold, err);
    cairo_status_t drawn = status == HUBTAIL_OK
                               ? write_image(stream, &c, figures, format == HUBTAIL_IMAGE_PNG)
                               : CAIRO_STATUS_SUCCESS;
    hubtail_fonts_free(c.regular);
    hubtail_fonts_free(c.bold);
    hubtail_allow_forks();
    return drawn ? hubtail_fail(err, HUBTAIL_ENOMEM, "cannot draw the plot: %s",
                                cairo_status_to_string(drawn))
                 : status;
}
