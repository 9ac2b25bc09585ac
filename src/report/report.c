#include "report/report.h"

#include <stdlib.h>

#include "core/error.h"
#include "io/output.h"
#include "report/json.h"

hubtail_report *hubtail_report_new(hubtail_print_fn *print_text)
{
    hubtail_report *report = g_new0(hubtail_report, 1);
    report->print_text = print_text;
    report->tree = json_pack("{s:s, s:[]}", "version", hubtail_version(), "warnings");
    return report;
}

void hubtail_report_free(hubtail_report *report)
{
    if (report)
        json_decref(report->tree);
    g_free(report);
}

void hubtail_warn(hubtail_report *report, const json_t *values, const char *pattern)
{
    g_autoptr(GString) text = g_string_new(NULL);
    hubtail_say(text, values, pattern);
    json_array_append_new(hubtail_get(report->tree, "warnings"), json_string(text->str));
}

void hubtail_warn_if(hubtail_report *report, const char *path, const char *pattern)
{
    if (hubtail_has(report->tree, path))
        hubtail_warn(report, report->tree, pattern);
}

const char *hubtail_report_warning(const hubtail_report *report, size_t index)
{
    return json_string_value(json_array_get(hubtail_get(report->tree, "warnings"), index));
}

static void print(FILE *stream, const hubtail_report *report, hubtail_format format)
{
    if (format == HUBTAIL_FORMAT_JSON)
        hubtail_print_json(stream, report->tree, report->tables, report->num_tables);
    else
        report->print_text(stream, report);
}

hubtail_status hubtail_report_write(const hubtail_report *report, hubtail_format format,
                                    hubtail_output *output, hubtail_error *err)
{
    print(hubtail_output_stream(output), report, format);
    return hubtail_output_check(output, err);
}

hubtail_status hubtail_report_string(const hubtail_report *report, hubtail_format format,
                                     char **string, hubtail_error *err)
{
    char *bytes = NULL;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    if (stream) {
        print(stream, report, format);
        bool failed = ferror(stream);
        if (fclose(stream) == 0 && !failed && bytes) {
            *string = bytes;
            return HUBTAIL_OK;
        }
    }
    free(bytes);
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the text of the report");
}
