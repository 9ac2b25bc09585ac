#include "render/html/markup.h"

#include <string.h>

#include "io/values/format_number.h"
#include "render/report.h"

enum { ROWS_SHOWN = 20, DIGITS = 5, LONGEST_UNBROKEN = 32 };

void hubtail_print_markup(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(markup, stream);
}

static void print_heading(hubtail_page *page, const char *text)
{
    hubtail_print_markup(page->stream, "<h2>%s</h2>\n", text);
}

static void print_paragraph(hubtail_page *page, const char *text)
{
    hubtail_print_markup(page->stream, "<p>%s</p>\n", text);
}

/* Margins do this. */
static void print_gap(hubtail_page *page)
{
    (void)page;
}

/* `scope` is what the cell names, "row" or "col", or NULL. */
static void print_cell(FILE *stream, const char *text, char alignment, const char *scope)
{
    bool names = scope && *text;
    fputs(names ? "<th" : "<td", stream);
    if (names)
        fprintf(stream, " scope=\"%s\"", scope);
    if (alignment == 'r' || g_utf8_strlen(text, -1) > LONGEST_UNBROKEN)
        fprintf(stream, " class=\"%s\"", alignment == 'r' ? "number" : "long");
    hubtail_print_markup(stream, names ? ">%s</th>" : ">%s</td>", text);
}

/* A row may end early. */
static char *cell_of(const char *row, size_t column, size_t num_columns)
{
    g_auto(GStrv) cells = g_strsplit(row, "\t", (int)num_columns);
    return g_strdup(column < g_strv_length(cells) ? cells[column] : "");
}

/* A name that text spreads over several lines becomes one cell. */
static void print_row(FILE *stream, char *const *lines, size_t num_lines, const char *alignment,
                      bool header)
{
    fputs("<tr>", stream);
    for (size_t column = 0; alignment[column]; column++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (size_t i = 0; i < num_lines; i++) {
            g_autofree char *cell = cell_of(lines[i], column, strlen(alignment));
            g_string_append_printf(text, text->len ? " %s" : "%s", cell);
        }
        const char *scope = column ? NULL : "row";
        print_cell(stream, text->str, alignment[column], header ? "col" : scope);
    }
    fputs("</tr>\n", stream);
}

static void print_rows(hubtail_page *page, const char *rows, const char *alignment, size_t headers)
{
    g_auto(GStrv) lines = g_strsplit(rows, "\n", -1);
    size_t used = 1;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", -1);
        used = MAX(used, g_strv_length(cells));
    }
    g_autofree char *columns = g_strndup(alignment, used);
    fputs("<div class=\"table\"><table>\n", page->stream);
    if (headers) {
        fputs("<thead>", page->stream);
        print_row(page->stream, lines, headers, columns, true);
        fputs("</thead>\n", page->stream);
    }
    for (char **line = lines + headers; *line; line++)
        print_row(page->stream, line, 1, columns, false);
    fputs("</table></div>\n", page->stream);
}

static void append_cell(GString *rows, const hubtail_number_column *column, size_t row)
{
    double number = column->numbers ? column->numbers[row] : (double)column->counts[row];
    g_string_append(rows, hubtail_rounded(number, DIGITS).text);
}

static void print_columns(hubtail_page *page, const hubtail_columns *table)
{
    size_t num_columns = hubtail_num_columns(table), shown = MIN(table->rows, ROWS_SHOWN);
    g_autoptr(GString) rows = g_string_new(NULL);
    for (size_t i = 0; i < num_columns; i++)
        g_string_append_printf(rows, i ? "\t%s" : "%s", table->columns[i].name);
    for (size_t row = 0; row < shown; row++)
        for (size_t i = 0; i < num_columns; i++)
            append_cell(g_string_append_c(rows, i ? '\t' : '\n'), &table->columns[i], row);
    g_autofree char *alignment = g_strnfill(num_columns, 'r');
    print_heading(page, "Table");
    print_rows(page, rows->str, alignment, 1);
    if (shown == table->rows)
        return;
    json_auto_t *counts = json_object();
    hubtail_put_count(counts, "shown", shown);
    hubtail_put_count(counts, "rows", table->rows);
    hubtail_print_paragraph(page, counts,
                            "These are the first {shown} of {rows} rows. The CSV and the JSON have "
                            "them all, with every digit.");
}

const hubtail_medium HUBTAIL_HTML = {.heading = print_heading,
                                     .paragraph = print_paragraph,
                                     .line = print_paragraph,
                                     .gap = print_gap,
                                     .rows = print_rows,
                                     .columns = print_columns};

void hubtail_print_fragment(FILE *stream, const hubtail_report *report)
{
    fprintf(stream, "<div class=\"hubtail\">\n<style>\n%s</style>\n", HUBTAIL_TABLE_STYLE);
    report->print_text(
        &(hubtail_page){.medium = &HUBTAIL_HTML, .stream = stream, .speller = report->speller},
        report);
    fputs("</div>\n", stream);
}
