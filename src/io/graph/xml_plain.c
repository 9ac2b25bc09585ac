#include "io/graph/xml_plain.h"

#include <glib.h>

enum { MOST_ATTRIBUTES = 8 };

/* Sets of ASCII characters, a bit each. */
typedef struct {
    uint64_t words[2];
} ascii_set;

#define BIT(c) ((uint64_t)1 << (c) % 64)
#define RANGE(first, last) (2 * BIT(last) - BIT(first))
#define PRINTED (RANGE(' ', '?') & ~(BIT('&') | BIT('<')))

static const ascii_set NAME = {
    {RANGE('0', '9') | BIT('-') | BIT('.'), RANGE('A', 'Z') | RANGE('a', 'z') | BIT('_')}};
static const ascii_set VALUE = {{PRINTED & ~(BIT('"') | BIT('\'')), UINT64_MAX}};
static const ascii_set TEXT = {{PRINTED | BIT('\t'), ~BIT(']')}};

static inline const char *skip_ascii(const char *at, const ascii_set *set)
{
    for (unsigned char c; (c = *at) < 0x80 && set->words[c / 64] >> c % 64 & 1;)
        at++;
    return at;
}

/* Also passes any other character that XML allows. */
static inline const char *skip_characters(const char *at, const ascii_set *set)
{
    for (; *(at = skip_ascii(at, set)) & 0x80; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char_validated(at, -1);
        if (c > 0x10FFFF || c == 0xFFFE || c == 0xFFFF)
            break;
    }
    return at;
}

static inline const char *skip_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

static hubtail_cell between(const char *start, const char *end)
{
    return (hubtail_cell){.text = start, .length = end - start};
}

static bool same(hubtail_cell a, hubtail_cell b)
{
    return a.length == b.length && *a.text == *b.text && memcmp(a.text, b.text, a.length) == 0;
}

/* These return the end of what they scan, or NULL if it is not plain. */
static inline const char *scan_name(const char *at, hubtail_cell *name)
{
    const char *end = skip_ascii(at, &NAME);
    *name = between(at, end);
    return end > at && *at > '9' && end - at <= HUBTAIL_XML_LONGEST_PLAIN_NAME ? end : NULL;
}

static const char *scan_attribute(const char *at, hubtail_xml_attribute *attribute)
{
    at = scan_name(at, &attribute->name);
    if (!at || *at != '=' || (at[1] != '"' && at[1] != '\'') ||
        hubtail_cell_equals(attribute->name, "xmlns"))
        return NULL;
    const char *end = skip_characters(at + 2, &VALUE);
    attribute->value = between(at + 2, end);
    return *end == at[1] && end - at < HUBTAIL_MAX_TOKEN_BYTES ? end + 1 : NULL;
}

static const char *scan_start_tag(const char *at, hubtail_xml_tag *tag,
                                  hubtail_xml_attribute *attributes)
{
    size_t n = 0;
    for (at = scan_name(at + 1, &tag->name); at; n++) {
        const char *next = skip_spaces(at);
        if (next[*next == '/'] == '>') {
            tag->num_attributes = n;
            return next + (*next == '/') + 1;
        }
        at = next > at && n < MOST_ATTRIBUTES ? scan_attribute(next, &attributes[n]) : NULL;
        for (size_t i = 0; at && i < n; i++)
            if (same(attributes[i].name, attributes[n].name))
                return NULL;
    }
    return NULL;
}

static const char *scan_end_tag(const char *at, hubtail_cell started)
{
    hubtail_cell name;
    at = scan_name(at + 2, &name);
    return at && *at == '>' && same(name, started) ? at + 1 : NULL;
}

/* The CR of a CR LF is no part of the text. */
static hubtail_status read_text(hubtail_xml_stretch *s, uint64_t *line,
                                const hubtail_xml_handlers *h, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (bool more = true; more && status == HUBTAIL_OK; s->at += more) {
        const char *start = s->at, *end = start;
        for (; *(end = skip_characters(end, &TEXT)) == '\n'; end++)
            ++*line;
        if (end > start)
            status = h->text(h->context, between(start, end), err);
        more = end[0] == '\r' && end[1] == '\n';
        s->at = end;
    }
    return status;
}

/* Leaves s->at where it is unless a plain tag starts there. */
static hubtail_status read_tag(hubtail_xml_stretch *s, const hubtail_xml_handlers *h,
                               hubtail_error *err)
{
    hubtail_xml_attribute attributes[MOST_ATTRIBUTES];
    hubtail_xml_tag tag = {.attributes = attributes};
    const bool ends = s->at[1] == '/';
    if (s->num_open == (ends ? 0 : s->room))
        return HUBTAIL_OK;
    const char *end = ends ? scan_end_tag(s->at, s->open[s->num_open - 1])
                           : scan_start_tag(s->at, &tag, attributes);
    if (!end)
        return HUBTAIL_OK;
    s->at = end;
    s->tags++;
    if (!ends) {
        s->open[s->num_open++] = tag.name;
        hubtail_status status = h->start(h->context, &tag, err);
        if (status != HUBTAIL_OK || end[-2] != '/')
            return status;
    }
    s->num_open--;
    return h->end(h->context, err);
}

hubtail_status hubtail_xml_read_plain(hubtail_xml_stretch *s, uint64_t *line,
                                      const hubtail_xml_handlers *h, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (const char *before = NULL; status == HUBTAIL_OK && s->at != before;) {
        status = read_text(s, line, h, err);
        before = s->at;
        if (status == HUBTAIL_OK && *s->at == '<')
            status = read_tag(s, h, err);
    }
    return status;
}
