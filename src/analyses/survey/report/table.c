/* The CSV of one row a file. */
#include <string.h>

#include "analyses/survey/files/marks.h"
#include "analyses/survey/report/report.h"
#include "io/values/format_number.h"
#include "io/write/output.h"
#include "render/json.h"

static const char HEADER[] =
    HUBTAIL_SURVEY_CSV_MARK "category,categories_met,nodes,edges,directed,weighted,bipartite,"
                            "multiplex,tested,dropped,too_large,N,P,PT,PTAN,verdict_sequence,"
                            "verdict_text,reason,error\n";
/* Those that follow the interval. */
static const char *const COLUMNS[] = {
    "category",         "categories_met",  "input.nodes",     "input.edges",  "input.directed",
    "input.weighted",   "input.bipartite", "input.multiplex", "tally.tested", "tally.dropped",
    "tally.too_large",  "tally.N",         "tally.P",         "tally.PT",     "tally.PTAN",
    "verdict_sequence", "verdict_text",    "reason",          "error"};

/* An apostrophe keeps a spreadsheet from taking text for a formula. */
static void print_text(FILE *stream, const char *text)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    hubtail_append_csv_text(cell, text, strlen(text));
    fputs(cell->str, stream);
}

static void print_cell(FILE *stream, const json_t *value)
{
    char number[HUBTAIL_NUMBER_BYTES];
    if (json_is_string(value))
        print_text(stream, json_string_value(value));
    if (json_is_number(value))
        fwrite(number, 1, hubtail_format_json_number(number, value) - number, stream);
    if (json_is_boolean(value))
        fputs(json_is_true(value) ? "true" : "false", stream);
    for (size_t i = 0; i < json_array_size(value); i++)
        fprintf(stream, "%s%s", i ? " " : "", json_string_value(json_array_get(value, i)));
}

/* Where a row has an interval, a null exponent or end is infinite. */
static void print_row(FILE *stream, const json_t *row)
{
    const json_t *interval = hubtail_get(row, "exponent_interval");
    const json_t *numbers[] = {hubtail_get(row, "exponent"), json_array_get(interval, 0),
                               json_array_get(interval, 1)};
    print_cell(stream, hubtail_get(row, "file"));
    fputc(',', stream);
    print_cell(stream, hubtail_get(row, "verdict"));
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        fputs(json_is_array(interval) && json_is_null(numbers[i]) ? ",inf" : ",", stream);
        print_cell(stream, numbers[i]);
    }
    for (size_t c = 0; c < G_N_ELEMENTS(COLUMNS); c++) {
        fputc(',', stream);
        print_cell(stream, hubtail_get(row, COLUMNS[c]));
    }
    fputc('\n', stream);
}

hubtail_status hubtail_write_survey_table(const hubtail_report *report, hubtail_output *output,
                                          hubtail_error *err)
{
    hubtail_status status = hubtail_report_check(report, err);
    if (status != HUBTAIL_OK)
        return status;
    FILE *stream = hubtail_output_stream(output);
    const json_t *networks = hubtail_get(report->tree, "networks");
    fputs(HEADER, stream);
    for (size_t i = 0; i < json_array_size(networks) && !ferror(stream); i++)
        print_row(stream, json_array_get(networks, i));
    return hubtail_output_check(output, err);
}
