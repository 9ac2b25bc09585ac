#ifndef HUBTAIL_RENDER_REPORT_H
#define HUBTAIL_RENDER_REPORT_H

#include <hubtail/report.h>

#include "render/methods.h"
#include "render/page.h"

enum { HUBTAIL_MAX_TABLES = 3 };

typedef void hubtail_print_fn(hubtail_page *page, const hubtail_report *report);

struct hubtail_report {
    json_t *tree;
    uint64_t failures;                          /* hubtail_tree_failures() when it was begun */
    hubtail_columns tables[HUBTAIL_MAX_TABLES]; /* the members that are too long for the tree */
    size_t num_tables;
    hubtail_print_fn *print_text;
    const hubtail_report_kind *kind; /* for the title and methods in HTML */
    GPtrArray *figures;              /* of hubtail_figure */
    hubtail_speller speller;
    char **spelt_warnings; /* NULL without a speller */
};

/* The tree starts with the version and an empty list of warnings. */
hubtail_report *hubtail_report_new(const hubtail_report_kind *kind, hubtail_print_fn *print_text);

/* The text of a result that is only tables. */
hubtail_print_fn hubtail_print_last_table;

/* HUBTAIL_ENOMEM if a member may be missing, for lack of memory. A writer checks before it reads
 * the tree, and again at its end. */
hubtail_status hubtail_report_check(const hubtail_report *report, hubtail_error *err);

/* Adds a warning: a pattern, as in text.h, filled from `values`. */
void hubtail_warn(hubtail_report *report, const json_t *values, const char *pattern);

/* The same, filled from the report's tree, if that has the member at `path`. */
void hubtail_warn_if(hubtail_report *report, const char *path, const char *pattern);

/* What `print` writes, followed by a zero, in memory that the caller releases with free(). */
hubtail_status hubtail_print_to_memory(hubtail_status print(FILE *, const void *, hubtail_error *),
                                       const void *context, char **bytes, size_t *size,
                                       hubtail_error *err);

#endif
