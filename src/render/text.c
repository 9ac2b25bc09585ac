#include "render/text.h"

#include <stdlib.h>
#include <string.h>

#include "core/marks.h"
#include "io/values/format_number.h"
#include "render/json.h"

enum { DEFAULT_DIGITS = 4 };

/* A file's name may hold a tab, a line end or a terminal's escape. */
static void append_printable(GString *text, const char *string)
{
    for (; *string; string++)
        g_string_append_c(text, g_ascii_iscntrl(*string) ? '?' : *string);
}

/* 0 digits means all. */
static void append_scalar(GString *text, const json_t *value, int digits, const char *null)
{
    if (json_is_number(value)) {
        char number[HUBTAIL_NUMBER_BYTES];
        char *end = digits ? hubtail_format_rounded(number, hubtail_number_of(value), digits)
                           : hubtail_format_json_number(number, value);
        g_string_append_len(text, number, end - number);
    } else {
        append_printable(text, json_is_string(value) ? json_string_value(value) : null);
    }
}

static void append_value(GString *text, const json_t *value, int digits, const char *null)
{
    if (!json_is_array(value))
        append_scalar(text, value, digits, null);
    size_t size = json_array_size(value);
    for (size_t i = 0; i < size; i++) {
        const json_t *item = json_array_get(value, i);
        if (i > 0)
            g_string_append(text, !json_is_string(item) ? " to " : i + 1 < size ? ", " : " and ");
        append_scalar(text, item, digits, null);
    }
}

static void append_p_value(GString *text, const json_t *p)
{
    if (hubtail_number_of(p) < 1e-10)
        g_string_append(text, "p < 1e-10");
    else
        append_scalar(g_string_append(text, "p = "), p, 2, "-");
}

/* Of the number that starts at `from`. */
static void trim_zeros(GString *text, size_t from)
{
    if (!strchr(text->str + from, '.'))
        return;
    size_t end = from + strcspn(text->str + from, "e"), kept = end;
    while (text->str[kept - 1] == '0')
        kept--;
    kept -= text->str[kept - 1] == '.';
    g_string_erase(text, (gssize)kept, (gssize)(end - kept));
}

/* As append_printable(), but with the marks. A message that was cut may end within an argument. */
static void append_marked(GString *text, const char *marked)
{
    while (*marked) {
        char byte = *marked++;
        if (byte == *HUBTAIL_MARK && *marked && *marked++ != byte)
            g_string_append_len(text, marked - 2, 2);
        else
            g_string_append_c(text, g_ascii_iscntrl(byte) ? '?' : byte);
    }
}

static void append_field(GString *text, const json_t *tree, const char *field, size_t length,
                         bool marks)
{
    g_autofree char *path = g_strndup(field, length);
    char *mark = path + strcspn(path, ":|"), kind = *mark;
    *mark = '\0';
    const json_t *value = hubtail_get(tree, path);
    const char *marked = marks ? json_marked_value(value) : NULL;
    if (marks && !marked)
        g_string_append(text, HUBTAIL_BEGIN_ARGUMENT);
    size_t from = text->len;
    if (marked)
        append_marked(text, marked);
    else if (kind == ':' && mark[1] == 'p')
        append_p_value(text, value);
    else
        append_value(text, value, kind == ':' ? (int)strtol(mark + 1, NULL, 10) : DEFAULT_DIGITS,
                     kind == ':' && strchr(mark + 1, 'i') ? "infinity" : "-");
    if (kind == ':' && g_ascii_isdigit(mark[1]) && strchr(mark + 1, 't'))
        trim_zeros(text, from);
    if (kind == '|')
        g_string_append_printf(text, " %s%s", mark + 1, hubtail_number_of(value) == 1 ? "" : "s");
    if (marks)
        g_string_append(text, HUBTAIL_END_ARGUMENT);
}

static void fill(GString *text, const json_t *tree, const char *pattern, bool marks)
{
    for (const char *field; (field = strchr(pattern, '{'));) {
        g_string_append_len(text, pattern, field - pattern);
        size_t length = strcspn(++field, "}");
        append_field(text, tree, field, length, marks);
        pattern = field + length + 1;
    }
    g_string_append(text, pattern);
}

void hubtail_fill(GString *text, const json_t *tree, const char *pattern)
{
    fill(text, tree, pattern, false);
}

void hubtail_fill_marked(GString *text, const json_t *tree, const char *pattern)
{
    fill(text, tree, pattern, true);
}

void hubtail_say(GString *text, const json_t *tree, const char *pattern)
{
    if (text->len)
        g_string_append_c(text, ' ');
    hubtail_fill(text, tree, pattern);
}

void hubtail_say_if(GString *text, const json_t *tree, const char *path, const char *pattern)
{
    if (hubtail_has(tree, path))
        hubtail_say(text, tree, pattern);
}

void hubtail_add_row(GString *rows, const json_t *tree, const char *pattern)
{
    if (rows->len)
        g_string_append_c(rows, '\n');
    hubtail_fill(rows, tree, pattern);
}

void hubtail_append_csv_text(GString *text, const char *bytes, size_t length)
{
    bool formula = length && strchr("=+-@\t\r", *bytes), plain = true;
    for (size_t i = 0; i < length; i++)
        plain &= !strchr(",;\"#%\t\r\n", bytes[i]);
    if (!plain)
        g_string_append_c(text, '"');
    if (formula)
        g_string_append_c(text, '\'');
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '"')
            g_string_append_c(text, '"');
        g_string_append_c(text, bytes[i]);
    }
    if (!plain)
        g_string_append_c(text, '"');
}
