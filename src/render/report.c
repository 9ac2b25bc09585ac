#include "render/report.h"

#include <stdlib.h>

#include "core/error.h"
#include "io/write/output.h"
#include "render/figure.h"
#include "render/html/markup.h"
#include "render/json.h"

hubtail_report *hubtail_report_new(const hubtail_report_kind *kind, hubtail_print_fn *print_text)
{
    hubtail_report *report = g_new0(hubtail_report, 1);
    report->failures = hubtail_tree_failures();
    report->kind = kind;
    report->print_text = print_text;
    report->figures = g_ptr_array_new_with_free_func(hubtail_figure_free);
    report->tree = json_pack("{s:s, s:[]}", "version", hubtail_version(), "warnings");
    return report;
}

void hubtail_report_free(hubtail_report *report)
{
    if (!report)
        return;
    json_decref(report->tree);
    g_ptr_array_unref(report->figures);
    g_strfreev(report->spelt_warnings);
    g_free(report);
}

hubtail_status hubtail_report_check(const hubtail_report *report, hubtail_error *err)
{
    return report->failures == hubtail_tree_failures()
               ? HUBTAIL_OK
               : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the report");
}

void hubtail_warn(hubtail_report *report, const json_t *values, const char *pattern)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) marked = g_string_new(NULL);
    hubtail_fill(text, values, pattern);
    hubtail_fill_marked(marked, values, pattern);
    json_array_append_new(hubtail_get(report->tree, "warnings"),
                          json_marked(text->str, marked->str));
}

void hubtail_warn_if(hubtail_report *report, const char *path, const char *pattern)
{
    if (hubtail_has(report->tree, path))
        hubtail_warn(report, report->tree, pattern);
}

const char *hubtail_report_warning(const hubtail_report *report, size_t index)
{
    const json_t *warning = json_array_get(hubtail_get(report->tree, "warnings"), index);
    return warning && report->spelt_warnings ? report->spelt_warnings[index]
                                             : json_string_value(warning);
}

typedef struct {
    const hubtail_report *report;
    hubtail_format format;
} print_request;

static hubtail_status print_report(FILE *stream, const void *context, hubtail_error *err)
{
    const print_request *request = context;
    const hubtail_report *report = request->report;
    hubtail_status status = hubtail_report_check(report, err);
    if (status != HUBTAIL_OK)
        return status;
    if (request->format == HUBTAIL_FORMAT_JSON)
        hubtail_print_json(stream, report->tree, report->tables, report->num_tables);
    else if (request->format == HUBTAIL_FORMAT_HTML)
        hubtail_print_fragment(stream, report);
    else
        report->print_text(&(hubtail_page){.medium = &HUBTAIL_PLAIN_TEXT,
                                           .stream = stream,
                                           .speller = report->speller},
                           report);
    return hubtail_report_check(report, err);
}

hubtail_status hubtail_report_write(const hubtail_report *report, hubtail_format format,
                                    hubtail_output *output, hubtail_error *err)
{
    hubtail_status status =
        print_report(hubtail_output_stream(output), &(print_request){report, format}, err);
    return status == HUBTAIL_OK ? hubtail_output_check(output, err) : status;
}

hubtail_status hubtail_print_to_memory(hubtail_status print(FILE *, const void *, hubtail_error *),
                                       const void *context, char **bytes, size_t *size,
                                       hubtail_error *err)
{
    char *made = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&made, &length);
    hubtail_status status = stream ? print(stream, context, err) : HUBTAIL_OK;
    /* glibc sets no error when the buffer cannot grow, but then one more byte fails too. */
    bool failed = !stream || fputc(0, stream) == EOF || ferror(stream);
    if ((stream && fclose(stream) != 0) || failed || !made)
        status = hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the report");
    if (status != HUBTAIL_OK) {
        free(made);
        return status;
    }
    *bytes = made;
    *size = length - 1;
    return HUBTAIL_OK;
}

hubtail_status hubtail_report_string(const hubtail_report *report, hubtail_format format,
                                     char **string, hubtail_error *err)
{
    return hubtail_print_to_memory(print_report, &(print_request){report, format}, string,
                                   &(size_t){0}, err);
}

void hubtail_print_last_table(hubtail_page *page, const hubtail_report *report)
{
    hubtail_print_columns(page, &report->tables[report->num_tables - 1]);
}
