/* Reads back the JSON that json.c writes, which has no escapes for characters beyond ASCII. */
#include <string.h>

#include "render/json.h"

enum { MAX_DEPTH = 32 };

static bool take(char **at, const char *token)
{
    *at += strspn(*at, " \n");
    bool there = strncmp(*at, token, strlen(token)) == 0;
    *at += there ? strlen(token) : 0;
    return there;
}

/* What follows a backslash, or 0 if it is no escape. */
static char take_escape(char **at)
{
    const char *letter = **at ? strchr(HUBTAIL_JSON_ESCAPES, **at) : NULL;
    if (letter) {
        ++*at;
        return HUBTAIL_JSON_ESCAPED[letter - HUBTAIL_JSON_ESCAPES];
    }
    if (strncmp(*at, "u00", 3) != 0 || !g_ascii_isxdigit((*at)[3]) || !g_ascii_isxdigit((*at)[4]))
        return 0;
    *at += 5;
    int code = 16 * g_ascii_xdigit_value((*at)[-2]) + g_ascii_xdigit_value((*at)[-1]);
    return (char)(code < 128 ? code : 0);
}

/* Undoes the escapes in place. NULL if there is no string. */
static const char *take_string(char **at)
{
    if (!take(at, "\""))
        return NULL;
    char *string = *at, *end = string;
    for (char c; (c = *(*at)++) != '"'; *end++ = c) {
        if (c == '\\')
            c = take_escape(at);
        if (!c)
            return NULL;
    }
    *end = '\0';
    return string;
}

/* NULL at a fault, after which *at may not be read. */
static json_t *take_value(char **at, int depth);

static json_t *take_members(char **at, json_t *empty, const char *close, int depth)
{
    json_auto_t *parent = empty;
    for (bool first = true; !take(at, close); first = false) {
        const char *key = NULL;
        if ((!first && !take(at, ",")) ||
            (json_is_object(parent) && !((key = take_string(at)) && take(at, ":"))))
            return NULL;
        json_t *value = take_value(at, depth + 1);
        if (!(key ? json_object_set_new(parent, key, value) : json_array_append_new(parent, value)))
            return NULL;
    }
    return g_steal_pointer(&parent);
}

static json_t *take_number(char **at)
{
    const char *start = *at;
    bool whole = strspn(start, "0123456789") == strspn(start, "0123456789+-.eE");
    if (!g_ascii_isdigit(start[*start == '-']))
        return NULL;
    return whole ? json_integer(g_ascii_strtoull(start, at, 10))
                 : json_real(g_ascii_strtod(start, at));
}

static json_t *take_value(char **at, int depth)
{
    if (depth > MAX_DEPTH)
        return NULL;
    if (take(at, "{"))
        return take_members(at, json_object(), "}", depth);
    if (take(at, "["))
        return take_members(at, json_array(), "]", depth);
    if (take(at, "null"))
        return json_null();
    bool flag = take(at, "true");
    if (flag || take(at, "false"))
        return json_boolean(flag);
    if (**at != '"')
        return take_number(at);
    const char *string = take_string(at);
    return string ? json_string(string) : NULL;
}

json_t *hubtail_parse_json(const char *text)
{
    json_auto_t *copy = json_string(text);
    if (!copy)
        return NULL;
    char *at = copy->text;
    json_auto_t *value = take_value(&at, 0);
    return value && take(&at, "") && !*at ? g_steal_pointer(&value) : NULL;
}
