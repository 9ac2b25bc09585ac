/* Words from a tree. In a pattern, a path in braces stands for that member:
 *
 *     {power_law.exponent}   2.721        a number has four significant digits,
 *     {power_law.ks:2}       0.017        or as many as asked for,
 *     {tail.start:5t}        19.5         or at most so many, without zeros at the end,
 *     {seed:exact}           12345        or all, as one would type it
 *     {change.p:p}           p = 0.034    a p-value, or "p < 1e-10"
 *     {input.loops|loop}     3 loops      a count and its noun
 *     {intervals.xmin}       12 to 48     an interval
 *     {tail.interval:3i}     2.71 to infinity   the same, where null is infinite
 *     {verdict.better}       a, b and c   a list of strings
 *
 * Strings stand as they are, and null is a dash. A member that is absent prints as null does, but
 * fails tests/cli/test_json_paths.py. */
#ifndef HUBTAIL_RENDER_TEXT_H
#define HUBTAIL_RENDER_TEXT_H

#include <glib.h>

#include "render/json_path.h"

/* Appends the filled pattern. */
void hubtail_fill(GString *text, const json_t *tree, const char *pattern);

/* The same as marked text (core/marks.h), whose arguments are the members. */
void hubtail_fill_marked(GString *text, const json_t *tree, const char *pattern);

/* As hubtail_fill(), after a space unless `text` is empty. */
void hubtail_say(GString *text, const json_t *tree, const char *pattern);

/* As hubtail_say(), if the tree has the member at `path`. */
void hubtail_say_if(GString *text, const json_t *tree, const char *path, const char *pattern);

/* Adds a row to a table's text. Tabs part the cells. */
void hubtail_add_row(GString *rows, const json_t *tree, const char *pattern);

/* Users' text as a cell of a CSV file, which a spreadsheet will not take for a formula. */
void hubtail_append_csv_text(GString *text, const char *bytes, size_t length);

#endif
