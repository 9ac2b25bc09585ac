/* Trees as JSON text. */
#ifndef HUBTAIL_RENDER_JSON_H
#define HUBTAIL_RENDER_JSON_H

#include "render/columns.h"
#include "render/json_value.h"

/* The characters that have a short escape, and its letter. */
#define HUBTAIL_JSON_ESCAPED "\"\\\b\f\n\r\t"
#define HUBTAIL_JSON_ESCAPES "\"\\bfnrt"

/* As hubtail_format_exact(), for a tree's integer or real. */
char *hubtail_format_json_number(char *text, const json_t *number);

/* The members of the tree, which has at least one, and then each table as an object of arrays. */
void hubtail_print_json(FILE *stream, json_t *tree, const hubtail_columns *tables,
                        size_t num_tables);

/* On one line, where a real never looks like an integer, so that it reads back the same. */
void hubtail_print_json_line(FILE *stream, const json_t *value);

/* Reads what those print. NULL for anything else, or without memory. */
json_t *hubtail_parse_json(const char *text);

#endif
