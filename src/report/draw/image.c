/* Figures to image files. */
#include "report/draw/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <pango/pangocairo.h>

#include <hubtail/figures.h>

#include "core/error.h"
#include "io/output.h"
#include "report/draw/draw.h"
#include "report/json.h"
#include "report/report.h"

enum { COLUMNS = 2, LETTERS = 26 };
static const double PIXELS_A_POINT = 300.0 / 72;

hubtail_status hubtail_image_format_of(const char *path, hubtail_image_format *format,
                                       hubtail_error *err)
{
    static const char *const extensions[] = {".svg", ".pdf", ".png", ".json"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(extensions); i++)
        if (g_ascii_strcasecmp(dot, extensions[i]) == 0) {
            *format = (hubtail_image_format)i;
            return HUBTAIL_OK;
        }
    return hubtail_fail(err, HUBTAIL_EINVAL,
                        "a plot's name must end in .svg, .pdf, .png or .json, unlike '%s'", path);
}

const char *hubtail_report_figure_name(const hubtail_report *report, size_t index)
{
    return index < report->figures->len ? ((hubtail_figure *)report->figures->pdata[index])->name
                                        : NULL;
}

hubtail_status hubtail_choose_figures(const hubtail_report *report, const char *names,
                                      GPtrArray *chosen, hubtail_error *err)
{
    if (report->figures->len == 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "this result has nothing to plot");
    if (!names || !*names) {
        g_ptr_array_extend(chosen, report->figures, NULL, NULL);
        return HUBTAIL_OK;
    }
    g_auto(GStrv) wanted = g_strsplit(names, ",", LETTERS);
    for (char **name = wanted; *name; name++) {
        g_autoptr(GString) known = g_string_new(NULL);
        size_t i = 0;
        for (const char *next;
             (next = hubtail_report_figure_name(report, i)) && strcmp(next, g_strstrip(*name)) != 0;
             i++)
            g_string_append_printf(known, i ? ", %s" : "%s", next);
        if (i == report->figures->len)
            return hubtail_fail(err, HUBTAIL_EINVAL, "there is no figure '%s'; this result has %s",
                                *name, known->str);
        g_ptr_array_add(chosen, report->figures->pdata[i]);
    }
    return HUBTAIL_OK;
}

/* Returns the sheet's height. */
static double draw_sheet(cairo_surface_t *surface, const GPtrArray *figures, double scale,
                         cairo_status_t *status)
{
    cairo_t *cr = cairo_create(surface);
    cairo_font_options_t *unhinted = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(unhinted, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(unhinted, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(unhinted, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cr, unhinted);
    cairo_font_options_destroy(unhinted);
    cairo_scale(cr, scale, scale);
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_paint(cr);
    double top = 0, bottom = 0;
    for (size_t i = 0; i < figures->len; i++) {
        top = i % COLUMNS ? top : bottom;
        cairo_save(cr);
        cairo_translate(cr, (double)(i % COLUMNS) * HUBTAIL_PANEL_WIDTH, top);
        bottom =
            fmax(bottom,
                 ceil(top + hubtail_draw_figure(cr, figures->pdata[i],
                                                figures->len > 1 ? (char)('A' + i % LETTERS) : 0)));
        cairo_restore(cr);
    }
    *status = cairo_status(cr);
    cairo_destroy(cr);
    return bottom;
}

/* The caller checks the stream. */
static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned size)
{
    fwrite(bytes, 1, size, stream);
    return CAIRO_STATUS_SUCCESS;
}

/* The height depends on the legends, so the sheet is first drawn only to measure it. */
static cairo_status_t draw_image(FILE *stream, const GPtrArray *figures,
                                 hubtail_image_format format)
{
    cairo_status_t status;
    cairo_surface_t *surface =
        cairo_recording_surface_create(CAIRO_CONTENT_COLOR, &(cairo_rectangle_t){0, 0, 1, 1});
    double height = draw_sheet(surface, figures, 1, &status),
           width = MIN(figures->len, COLUMNS) * HUBTAIL_PANEL_WIDTH;
    cairo_surface_destroy(surface);

    double scale = format == HUBTAIL_IMAGE_PNG ? PIXELS_A_POINT : 1;
    if (format == HUBTAIL_IMAGE_PNG) {
        surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(width * scale),
                                             (int)(height * scale));
    } else if (format == HUBTAIL_IMAGE_PDF) {
        surface = cairo_pdf_surface_create_for_stream(write_bytes, stream, width, height);
    } else {
        surface = cairo_svg_surface_create_for_stream(write_bytes, stream, width, height);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    }
    draw_sheet(surface, figures, scale, &status);
    if (status == CAIRO_STATUS_SUCCESS && format == HUBTAIL_IMAGE_PNG)
        status = cairo_surface_write_to_png_stream(surface, write_bytes, stream);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

static void print_description(FILE *stream, const GPtrArray *figures)
{
    json_t *tree = json_pack("{s:s, s:[]}", "version", hubtail_version(), "figures");
    for (size_t i = 0; i < figures->len; i++)
        json_array_append_new(hubtail_get(tree, "figures"), hubtail_figure_json(figures->pdata[i]));
    hubtail_print_json(stream, tree, NULL, 0);
    json_decref(tree);
}

static bool has_font(void)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    g_autoptr(PangoFont) font =
        pango_context_load_font(context, pango_context_get_font_description(context));
    g_object_unref(context);
    return font != NULL;
}

static hubtail_status print_figures(FILE *stream, const GPtrArray *figures,
                                    hubtail_image_format format, hubtail_error *err)
{
    cairo_status_t drawn = CAIRO_STATUS_SUCCESS;
    if (format == HUBTAIL_IMAGE_JSON)
        print_description(stream, figures);
    else if (!has_font())
        return hubtail_fail(
            err, HUBTAIL_EIO,
            "figures need a font, and none is installed; on Debian, install fonts-dejavu-core");
    else
        drawn = draw_image(stream, figures, format);
    return drawn ? hubtail_fail(err, HUBTAIL_ENOMEM, "cannot draw the plot: %s",
                                cairo_status_to_string(drawn))
                 : HUBTAIL_OK;
}

static hubtail_status print_svg(FILE *stream, const void *figure, hubtail_error *err)
{
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    g_ptr_array_add(figures, (void *)figure);
    return print_figures(stream, figures, HUBTAIL_IMAGE_SVG, err);
}

hubtail_status hubtail_figure_svg(const hubtail_figure *figure, char **bytes, size_t *size,
                                  hubtail_error *err)
{
    return hubtail_print_to_memory(print_svg, figure, bytes, size, err);
}

typedef struct {
    const hubtail_report *report;
    const char *names;
    hubtail_image_format format;
} plot_request;

static hubtail_status print_plot(FILE *stream, const void *context, hubtail_error *err)
{
    const plot_request *plot = context;
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    hubtail_status status = hubtail_choose_figures(plot->report, plot->names, figures, err);
    if (status != HUBTAIL_OK)
        return status;
    return print_figures(stream, figures, plot->format, err);
}

hubtail_status hubtail_report_plot(const hubtail_report *report, const char *names,
                                   hubtail_image_format format, hubtail_output *output,
                                   hubtail_error *err)
{
    hubtail_status status =
        print_plot(hubtail_output_stream(output), &(plot_request){report, names, format}, err);
    return status == HUBTAIL_OK ? hubtail_output_check(output, err) : status;
}

hubtail_status hubtail_report_image(const hubtail_report *report, const char *names,
                                    hubtail_image_format format, char **bytes, size_t *size,
                                    hubtail_error *err)
{
    return hubtail_print_to_memory(print_plot, &(plot_request){report, names, format}, bytes, size,
                                   err);
}
