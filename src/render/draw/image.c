/* Figures to image files. */
#include "render/draw/image.h"

#include <string.h>

#include "core/error.h"
#include "io/write/file_name.h"
#include "io/write/output.h"
#include "render/draw/draw.h"
#include "render/draw/pdf_png.h"
#include "render/draw/svg.h"
#include "render/json.h"
#include "render/report.h"

hubtail_status hubtail_image_format_of(const char *path, hubtail_image_format *format,
                                       hubtail_error *err)
{
    static const char *const extensions[] = {".svg", ".pdf", ".png", ".json"};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        if (hubtail_has_extension(path, extensions[i])) {
            *format = (hubtail_image_format)i;
            return hubtail_check_image_format(*format, err);
        }
    return hubtail_fail(err, HUBTAIL_EINVAL,
                        "a plot's name must end in .svg, .pdf, .png or .json, unlike '%s'", path);
}

const char *hubtail_report_figure_name(const hubtail_report *report, size_t index)
{
    return index < report->figures->len ? ((hubtail_figure *)report->figures->pdata[index])->name
                                        : NULL;
}

static hubtail_status check_figures(const hubtail_report *report, hubtail_error *err)
{
    hubtail_status status = hubtail_report_check(report, err);
    if (status == HUBTAIL_OK && report->figures->len == 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "this result has nothing to plot");
    for (size_t i = 0; i < report->figures->len; i++) {
        const hubtail_figure *figure = report->figures->pdata[i];
        if (figure->incomplete)
            return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the figure '%s'", figure->name);
    }
    return status;
}

hubtail_status hubtail_choose_figures(const hubtail_report *report, const char *names,
                                      GPtrArray *chosen, hubtail_error *err)
{
    hubtail_status status = check_figures(report, err);
    if (status != HUBTAIL_OK)
        return status;
    if (!names || !*names) {
        g_ptr_array_extend(chosen, report->figures, NULL, NULL);
        return HUBTAIL_OK;
    }
    g_auto(GStrv) wanted = g_strsplit(names, ",", HUBTAIL_LETTERS);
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

static void print_description(FILE *stream, const GPtrArray *figures)
{
    json_t *tree = json_pack("{s:s, s:[]}", "version", hubtail_version(), "figures");
    for (size_t i = 0; i < figures->len; i++)
        json_array_append_new(hubtail_get(tree, "figures"), hubtail_figure_json(figures->pdata[i]));
    hubtail_print_json(stream, tree, NULL, 0);
    json_decref(tree);
}

static hubtail_status print_svg(FILE *stream, const void *figure, G_GNUC_UNUSED hubtail_error *err)
{
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    g_ptr_array_add(figures, (void *)figure);
    hubtail_print_svg(stream, figures);
    return HUBTAIL_OK;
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
    if (plot->format == HUBTAIL_IMAGE_JSON)
        print_description(stream, figures);
    else if (plot->format == HUBTAIL_IMAGE_SVG)
        hubtail_print_svg(stream, figures);
    else
        status = hubtail_print_pdf_or_png(stream, figures, plot->format, err);
    return status == HUBTAIL_OK ? hubtail_report_check(plot->report, err) : status;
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
