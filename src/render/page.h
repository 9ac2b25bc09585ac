/* A result for a person to read is described once, by these calls. The page's medium makes plain
 * text or HTML of them. Patterns are as in text.h. */
#ifndef HUBTAIL_RENDER_PAGE_H
#define HUBTAIL_RENDER_PAGE_H

#include "render/columns.h"
#include "render/text.h"

typedef struct hubtail_page hubtail_page;

/* Each takes plain text, already filled in. */
typedef struct {
    void (*heading)(hubtail_page *page, const char *text);
    void (*paragraph)(hubtail_page *page, const char *text);
    void (*line)(hubtail_page *page, const char *text);
    void (*gap)(hubtail_page *page);
    void (*rows)(hubtail_page *page, const char *rows, const char *alignment, size_t headers);
    void (*columns)(hubtail_page *page, const hubtail_columns *table);
} hubtail_medium;

extern const hubtail_medium HUBTAIL_PLAIN_TEXT;

/* Makes marked text plain, with a front's spelling of options. All zeros keeps the command's. */
typedef struct {
    char *(*spell)(const char *marked, const void *spelling);
    const void *spelling;
} hubtail_speller;

struct hubtail_page {
    const hubtail_medium *medium;
    FILE *stream;
    hubtail_speller speller; /* for paragraphs */
    bool has_heading, has_verdict;
};

/* In text, a blank line comes before each but the first. */
void hubtail_print_heading(hubtail_page *page, const json_t *tree, const char *pattern);

/* In text it is indented and wrapped, and also breaks at the pattern's line ends. */
void hubtail_print_paragraph(hubtail_page *page, const json_t *tree, const char *pattern);

/* A paragraph that text keeps on one line. */
void hubtail_print_line(hubtail_page *page, const char *text);

/* A blank line in text. */
void hubtail_print_gap(hubtail_page *page);

/* The tree's verdict.code as a heading, and its verdict.text, unless the page has them. */
void hubtail_print_verdict(hubtail_page *page, const json_t *tree);

/* Rows from hubtail_add_row(), of which the first names the columns. `alignment` has an 'l' or an
 * 'r' for each column. */
void hubtail_print_rows(hubtail_page *page, const GString *rows, const char *alignment);

/* The same, where that many rows name the columns. */
void hubtail_print_headed_rows(hubtail_page *page, const GString *rows, const char *alignment,
                               size_t headers);

/* In text, the whole table as CSV; in HTML, its first rows. */
void hubtail_print_columns(hubtail_page *page, const hubtail_columns *table);

#endif
