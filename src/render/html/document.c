/* A report as one HTML file. */
#include <hubtail/figures.h>

#include <stdlib.h>
#include <string.h>

#include "io/write/output.h"
#include "render/draw/image.h"
#include "render/html/markup.h"
#include "render/report.h"

/* The empty icon keeps a browser from asking for one. */
static void print_head(FILE *stream, const hubtail_report *report)
{
    const json_t *tree = report->tree;
    g_autoptr(GString) title = g_string_new(report->kind->title);
    if (hubtail_has(tree, "input.file") && !hubtail_is(tree, "input.file", "-"))
        hubtail_say(g_string_append_c(title, ':'), tree, "{input.file}");
    hubtail_print_markup(
        stream,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n",
        title->str);
    fprintf(stream, "<style>\n%s%s</style>\n</head>\n", HUBTAIL_TABLE_STYLE,
            HUBTAIL_DOCUMENT_STYLE);
    hubtail_print_markup(stream, "<body class=\"hubtail\">\n<h1>%s</h1>\n", title->str);
}

static void print_verdict(hubtail_page *page, const json_t *tree)
{
    if (!hubtail_has(tree, "verdict"))
        return;
    fputs("<section id=\"verdict\">\n", page->stream);
    hubtail_print_verdict(page, tree);
    fputs("</section>\n", page->stream);
}

/* Each SVG is an image of its own, so that a reader can save it, and its ids meet no others. */
static hubtail_status print_figure(FILE *stream, const hubtail_figure *figure, unsigned number,
                                   hubtail_error *err)
{
    char *svg;
    size_t size;
    hubtail_status status = hubtail_figure_svg(figure, &svg, &size, err);
    if (status != HUBTAIL_OK)
        return status;
    g_autofree char *encoded = g_base64_encode((const guchar *)svg, size);
    free(svg);
    g_autoptr(GString) alt = g_string_new(figure->title ? figure->title : figure->name);
    if (figure->x.label && figure->y.label)
        g_string_append_printf(alt, ": %s against %s", figure->y.label, figure->x.label);
    hubtail_print_markup(stream, "<figure><img alt=\"%s\"", alt->str);
    fprintf(stream, " src=\"data:image/svg+xml;base64,%s\">\n", encoded);
    hubtail_print_markup(stream, "<figcaption><b>Figure %u.</b> %s</figcaption></figure>\n", number,
                         figure->caption ? figure->caption : "");
    return HUBTAIL_OK;
}

static hubtail_status print_figures(FILE *stream, const GPtrArray *figures, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    fputs("<div id=\"figures\">", stream);
    for (unsigned i = 0; i < figures->len && status == HUBTAIL_OK; i++)
        status = print_figure(stream, figures->pdata[i], i + 1, err);
    fputs("</div>\n", stream);
    return status;
}

static void print_warnings(FILE *stream, const hubtail_report *report)
{
    const json_t *warnings = hubtail_get(report->tree, "warnings");
    if (!json_array_size(warnings))
        return;
    fputs("<section id=\"warnings\">\n<h2>Warnings</h2>\n<ul>\n", stream);
    const char *warning;
    for (size_t i = 0; (warning = json_string_value(json_array_get(warnings, i))); i++)
        hubtail_print_markup(stream, "<li>%s</li>\n", warning);
    fputs("</ul>\n</section>\n", stream);
}

static void print_methods(FILE *stream, const hubtail_report *report)
{
    g_autoptr(GString) text = g_string_new(NULL);
    report->kind->say_methods(text, report->tree);
    hubtail_say(text, report->tree, "The computations used hubtail {version}.");
    hubtail_print_markup(stream, "<h2>Methods</h2>\n<p id=\"methods\">%s</p>\n", text->str);
    g_autoptr(GPtrArray) works = hubtail_cited_works(text->str);
    if (!works->len)
        return;
    fputs("<h2>References</h2>\n<ul id=\"references\">\n", stream);
    for (size_t i = 0; i < works->len; i++)
        hubtail_print_markup(stream, "<li>%s</li>\n", (const char *)works->pdata[i]);
    fputs("</ul>\n", stream);
}

static void print_provenance(hubtail_page *page, const json_t *tree, const char *command)
{
    fputs("<section id=\"reproduce\">\n<h2>To reproduce</h2>\n", page->stream);
    if (command) {
        g_autofree char *valid = g_utf8_make_valid(command, -1);
        hubtail_print_markup(page->stream, "<pre id=\"command\">%s</pre>\n", valid);
    }
    g_autoptr(GString) text = g_string_new("Made by hubtail {version}");
    g_string_append(text,
                    json_is_number(hubtail_get(tree, "seed")) ? " with seed {seed:exact}." : ".");
    if (hubtail_is(tree, "input.file", "-"))
        g_string_append(text, " The data came from standard input.");
    hubtail_print_paragraph(page, tree, text->str);
    fputs("</section>\n", page->stream);
}

typedef struct {
    const hubtail_report *report;
    const char *names, *command;
} document_request;

static hubtail_status print_document(FILE *stream, const void *context, hubtail_error *err)
{
    const document_request *request = context;
    const hubtail_report *report = request->report;
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    hubtail_status status = hubtail_report_check(report, err);
    if (status == HUBTAIL_OK && (report->figures->len || request->names))
        status = hubtail_choose_figures(report, request->names, figures, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_page page = {.medium = &HUBTAIL_HTML, .stream = stream};
    print_head(stream, report);
    print_verdict(&page, report->tree);
    status = print_figures(stream, figures, err);
    report->print_text(&page, report);
    print_warnings(stream, report);
    print_methods(stream, report);
    print_provenance(&page, report->tree, request->command);
    fputs("</body>\n</html>\n", stream);
    return status == HUBTAIL_OK ? hubtail_report_check(report, err) : status;
}

hubtail_status hubtail_report_write_html(const hubtail_report *report, const char *names,
                                         const char *command, hubtail_output *output,
                                         hubtail_error *err)
{
    hubtail_status status = print_document(hubtail_output_stream(output),
                                           &(document_request){report, names, command}, err);
    return status == HUBTAIL_OK ? hubtail_output_check(output, err) : status;
}

hubtail_status hubtail_report_html(const hubtail_report *report, const char *names,
                                   const char *command, char **string, hubtail_error *err)
{
    return hubtail_print_to_memory(print_document, &(document_request){report, names, command},
                                   string, &(size_t){0}, err);
}
