#include "io/graph/gml_tokens.h"

#include <glib.h>

#include "io/graph/graph_file.h"

enum { LONGEST_ENTITY = 12, FIRST_LATIN_1 = 0xA0 };

static gunichar named_character(hubtail_cell name)
{
    static const char markup[][5] = {"quot", "amp", "apos", "lt", "gt"};
    static const char latin_1[][7] = {
        "nbsp",   "iexcl",  "cent",   "pound",  "curren", "yen",    "brvbar", "sect",   "uml",
        "copy",   "ordf",   "laquo",  "not",    "shy",    "reg",    "macr",   "deg",    "plusmn",
        "sup2",   "sup3",   "acute",  "micro",  "para",   "middot", "cedil",  "sup1",   "ordm",
        "raquo",  "frac14", "frac12", "frac34", "iquest", "Agrave", "Aacute", "Acirc",  "Atilde",
        "Auml",   "Aring",  "AElig",  "Ccedil", "Egrave", "Eacute", "Ecirc",  "Euml",   "Igrave",
        "Iacute", "Icirc",  "Iuml",   "ETH",    "Ntilde", "Ograve", "Oacute", "Ocirc",  "Otilde",
        "Ouml",   "times",  "Oslash", "Ugrave", "Uacute", "Ucirc",  "Uuml",   "Yacute", "THORN",
        "szlig",  "agrave", "aacute", "acirc",  "atilde", "auml",   "aring",  "aelig",  "ccedil",
        "egrave", "eacute", "ecirc",  "euml",   "igrave", "iacute", "icirc",  "iuml",   "eth",
        "ntilde", "ograve", "oacute", "ocirc",  "otilde", "ouml",   "divide", "oslash", "ugrave",
        "uacute", "ucirc",  "uuml",   "yacute", "thorn",  "yuml"};
    for (size_t i = 0; i < G_N_ELEMENTS(markup); i++)
        if (hubtail_cell_is(name, markup[i]))
            return "\"&'<>"[i];
    for (size_t i = 0; i < G_N_ELEMENTS(latin_1); i++)
        if (hubtail_cell_equals(name, latin_1[i]))
            return FIRST_LATIN_1 + i;
    return 0;
}

/* What stands between & and ; or 0 if it is no entity. */
static gunichar entity_character(hubtail_cell name)
{
    if (*name.text != '#')
        return named_character(name);
    const int base = g_ascii_tolower(name.text[1]) == 'x' ? 16 : 10;
    uint64_t code = 0;
    for (size_t i = base == 16 ? 2 : 1; i < name.length; i++) {
        int digit = g_ascii_xdigit_value(name.text[i]);
        if (digit < 0 || digit >= base)
            return 0;
        code = code * base + digit;
    }
    return code <= 0x10FFFF && g_unichar_validate(code) ? code : 0;
}

/* In place, as no character is longer than its entity. An & that starts none stays as it is. */
static hubtail_cell decode(char *start, const char *end)
{
    char *out = memchr(start, '&', end - start);
    if (!out)
        return (hubtail_cell){.text = start, .length = end - start};
    for (const char *in = out; in < end;) {
        const char *stop = *in == '&' ? memchr(in, ';', MIN(end - in, LONGEST_ENTITY)) : NULL;
        gunichar character =
            stop ? entity_character((hubtail_cell){.text = in + 1, .length = stop - in - 1}) : 0;
        if (character) {
            out += g_unichar_to_utf8(character, out);
            in = stop + 1;
        } else {
            *out++ = *in++;
        }
    }
    return (hubtail_cell){.text = start, .length = out - start};
}

/* A CR at the very end may be half of a CR LF, so it waits for the next block. */
static char *skip_blanks(hubtail_table *t, char *at)
{
    uint64_t lines = 0;
    for (; *at && (unsigned char)*at <= ' ' && (*at != '\r' || at[1] || t->finished); at++)
        lines += *at == '\n' || (*at == '\r' && at[1] != '\n');
    t->line += lines;
    return at;
}

/* The end of a token or a comment, which for a string is its closing quote; or of the text. */
static char *find_end(char *at)
{
    if (*at == '[' || *at == ']' || *at == '\r')
        return at + 1;
    if (*at == '"' || *at == '#')
        return at + 1 + strcspn(at + 1, *at == '"' ? "\"" : "\r\n");
    while ((unsigned char)*at > ' ' && *at != '[' && *at != ']' && *at != '"')
        at++;
    return at;
}

/* Reads on until the next token is whole. */
static hubtail_status find_token(hubtail_table *t, size_t used, char **start, char **end,
                                 hubtail_error *err)
{
    hubtail_status status = t->buffer ? HUBTAIL_OK : hubtail_graph_file_read(t, 0, 0, err);
    while (status == HUBTAIL_OK) {
        *start = skip_blanks(t, t->buffer + used);
        *end = find_end(*start);
        size_t length = *end - *start;
        if (length > HUBTAIL_MAX_TOKEN_BYTES)
            return hubtail_graph_file_refuse(t, HUBTAIL_TOO_LONG, err);
        bool whole = **end || t->finished;
        if (whole && **start != '#')
            break;
        used = whole ? *end - t->buffer : 0;
        if (!whole)
            status = hubtail_graph_file_read(t, *start - t->buffer, 2 * length, err);
    }
    return status;
}

hubtail_status hubtail_gml_next(hubtail_table *t, size_t *used, hubtail_gml_token *token,
                                hubtail_error *err)
{
    char *start, *end;
    hubtail_status status = find_token(t, *used, &start, &end, err);
    if (status != HUBTAIL_OK)
        return status;
    *used = end - t->buffer;
    if (*start != '"') {
        token->kind = *start == '['   ? HUBTAIL_GML_OPEN
                      : *start == ']' ? HUBTAIL_GML_CLOSE
                      : *start        ? HUBTAIL_GML_WORD
                                      : HUBTAIL_GML_END;
        token->text = (hubtail_cell){.text = start, .length = end - start};
        return HUBTAIL_OK;
    }
    if (!*end)
        return hubtail_table_fail(t, t->line, err, "a quote is not closed");
    ++*used;
    t->line += hubtail_count_lines(start, end);
    *token = (hubtail_gml_token){HUBTAIL_GML_STRING, decode(start + 1, end)};
    return HUBTAIL_OK;
}
