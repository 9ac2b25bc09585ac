#include "io/stream/newick_signature.h"

#include <string.h>

static const char *skip_comments(const char *at)
{
    while (*(at += strspn(at, " \t\r\n")) == '[' || *at == '#') {
        at += strcspn(at, *at == '[' ? "]" : "\r\n");
        at += *at == ']';
    }
    return at;
}

/* The end of the bracket that opens here, or of the text. */
static const char *skip_children(const char *at)
{
    size_t depth = 0;
    do {
        depth += (*at == '(') - (*at == ')');
        if (*at == '[' || (*at == '\'' && strchr("(,) \t\r\n'", at[-1])))
            at = strchrnul(at + 1, *at == '[' ? ']' : '\'');
    } while (*at && *++at && depth);
    return at;
}

/* A first bracket that is nested, or lists children before a semicolon, is a tree's. Any other may
 * be a title's or an id's, unless a second tree follows, or nothing does. */
bool hubtail_is_newick(const char *text)
{
    const char *at = skip_comments(text);
    for (size_t lone; at[lone = strcspn(at, "(,;\t\r\n")] == ';';)
        at = skip_comments(at + lone + 1);
    if (*at != '(')
        return false;
    const char *end = skip_children(at);
    bool nested = at[1 + strcspn(at + 1, "()")] == '(';
    bool listed = memchr(at, ',', end - at) && !memchr(at, ' ', end - at);
    const char *rest = skip_comments(end + strcspn(end, ";\r\n"));
    if (nested || (listed && *rest == ';') || !*rest)
        return true;
    if (*rest != ';')
        return false;
    rest = skip_comments(rest + 1);
    rest = *rest == '(' ? skip_children(rest) : rest;
    size_t label = strcspn(rest, ";\r\n");
    return !*rest ||
           (rest[label] == ';' && (label || rest[-1] == ')') && strchr("( \r\n", rest[label + 1]));
}
