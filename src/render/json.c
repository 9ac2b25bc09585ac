#include "render/json.h"

#include <string.h>

#include "io/values/format_number.h"

char *hubtail_format_json_number(char *text, const json_t *number)
{
    return json_is_real(number) ? hubtail_format_exact(text, number->real)
                                : hubtail_format_count(text, json_integer_value(number));
}

/* In place of a depth of indenting: so low that it stays negative. */
enum { ONE_LINE = INT_MIN };

static void start_line(FILE *stream, bool comma, int depth)
{
    fputs(comma ? "," : "", stream);
    for (int i = 0; i <= depth; i++)
        fputs(i ? "  " : "\n", stream);
}

static void print_string(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (const char *end = text;; text = ++end) {
        while ((unsigned char)*end >= ' ' && *end != '"' && *end != '\\')
            end++;
        fwrite(text, 1, end - text, stream);
        if (!*end)
            break;
        const char *escaped = strchr(HUBTAIL_JSON_ESCAPED, *end);
        if (escaped)
            fprintf(stream, "\\%c", HUBTAIL_JSON_ESCAPES[escaped - HUBTAIL_JSON_ESCAPED]);
        else
            fprintf(stream, "\\u%04X", *end);
    }
    fputc('"', stream);
}

static void print_number(FILE *stream, const json_t *number, bool marks_reals)
{
    char text[HUBTAIL_NUMBER_BYTES + 1];
    *hubtail_format_json_number(text, number) = '\0';
    fputs(text, stream);
    if (marks_reals && json_is_real(number) && !strpbrk(text, ".e"))
        fputs(".0", stream);
}

static void print_value(FILE *stream, const json_t *value, int depth);

/* Of an object or an array. */
static void print_members(FILE *stream, const json_t *parent, bool share_a_line, int depth)
{
    for (size_t i = 0; parent && i < parent->size; i++) {
        if (share_a_line)
            fputs(i ? ", " : "", stream);
        else
            start_line(stream, i > 0, depth);
        if (parent->members[i].key) {
            print_string(stream, parent->members[i].key);
            fputs(depth < 0 ? ":" : ": ", stream);
        }
        print_value(stream, parent->members[i].value, depth);
    }
}

static void print_value(FILE *stream, const json_t *value, int depth)
{
    if (json_is_number(value)) {
        print_number(stream, value, depth < 0);
    } else if (json_is_string(value)) {
        print_string(stream, value->text);
    } else if (json_is_array(value) || json_is_object(value)) {
        const json_t *first = json_array_get(value, 0);
        bool share_a_line = depth >= 0 && (json_is_number(first) || json_is_null(first));
        fputc(json_is_array(value) ? '[' : '{', stream);
        print_members(stream, value, share_a_line, depth + 1);
        if (value->size && !share_a_line)
            start_line(stream, false, depth);
        fputc(json_is_array(value) ? ']' : '}', stream);
    } else {
        fputs(!json_is_boolean(value) ? "null" : json_is_true(value) ? "true" : "false", stream);
    }
}

void hubtail_print_json_line(FILE *stream, const json_t *value)
{
    print_value(stream, value, ONE_LINE);
}

static void print_table(FILE *stream, const hubtail_columns *table)
{
    start_line(stream, true, 1);
    fprintf(stream, "\"%s\": {", table->name);
    for (size_t i = 0; i < hubtail_num_columns(table); i++) {
        start_line(stream, i > 0, 2);
        hubtail_print_json_column(stream, &table->columns[i], table->rows);
    }
    start_line(stream, false, 1);
    fputc('}', stream);
}

void hubtail_print_json(FILE *stream, json_t *tree, const hubtail_columns *tables,
                        size_t num_tables)
{
    fputc('{', stream);
    print_members(stream, tree, false, 1);
    for (size_t i = 0; i < num_tables; i++)
        print_table(stream, &tables[i]);
    fputs("\n}\n", stream);
}
