/* A page as plain text, for a terminal. */
#include <string.h>

#include "render/page.h"

enum { LINE_WIDTH = 80, INDENT = 2, GUTTER = 2 };

static void print_line(hubtail_page *page, const char *text)
{
    fprintf(page->stream, "%s\n", text);
}

static void print_gap(hubtail_page *page)
{
    fputc('\n', page->stream);
}

static void print_wrapped(FILE *stream, const char *line)
{
    g_autoptr(GString) text = g_string_new(line);
    g_string_replace(text, " = ", "\t=\t", 0); /* keeps "p = 0.5" on one line */
    g_auto(GStrv) words = g_strsplit(text->str, " ", -1);
    long column = 0;
    for (char **word = words; *word; word++) {
        long width = g_utf8_strlen(*word, -1);
        if (column && column + 1 + width > LINE_WIDTH) {
            fputc('\n', stream);
            column = 0;
        }
        int space = column ? 1 : INDENT;
        fprintf(stream, "%*s%s", space, "", g_strdelimit(*word, "\t", ' '));
        column += space + width;
    }
    fputc('\n', stream);
}

static void print_paragraph(hubtail_page *page, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        print_wrapped(page->stream, *line);
}

static void print_row(FILE *stream, const char *row, const char *alignment, const long *widths)
{
    g_auto(GStrv) cells = g_strsplit(row, "\t", (int)strlen(alignment));
    long space = INDENT; /* held back, so that no line ends in spaces */
    for (size_t i = 0; cells[i]; i++) {
        long padding = widths[i] - g_utf8_strlen(cells[i], -1);
        long before = alignment[i] == 'r' ? padding : 0;
        fprintf(stream, "%*s%s", (int)(space + before), "", cells[i]);
        space = padding - before + GUTTER;
    }
    fputc('\n', stream);
}

static void print_rows(hubtail_page *page, const char *rows, const char *alignment, size_t headers)
{
    (void)headers;
    g_auto(GStrv) lines = g_strsplit(rows, "\n", -1);
    long *widths = g_new0(long, strlen(alignment));
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", (int)strlen(alignment));
        for (size_t i = 0; cells[i]; i++)
            widths[i] = MAX(widths[i], g_utf8_strlen(cells[i], -1));
    }
    for (char **line = lines; *line; line++)
        print_row(page->stream, *line, alignment, widths);
    g_free(widths);
}

static void print_columns(hubtail_page *page, const hubtail_columns *table)
{
    hubtail_print_csv(page->stream, table);
}

const hubtail_medium HUBTAIL_PLAIN_TEXT = {.heading = print_line,
                                           .paragraph = print_paragraph,
                                           .line = print_line,
                                           .gap = print_gap,
                                           .rows = print_rows,
                                           .columns = print_columns};
