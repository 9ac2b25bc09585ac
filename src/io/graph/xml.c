/* expat parses the file and alone reports faults. Whenever it has just ended a tag,
 * io/graph/xml_plain.h reads on as far as it can. expat never sees that stretch, but for the names
 * of the elements that it leaves open. */
#include "io/graph/xml.h"

#include <expat.h>
#include <glib.h>
#include <stdlib.h>

#include "core/memory.h"
#include "io/graph/xml_plain.h"

typedef struct {
    hubtail_table *table;
    const hubtail_xml_handlers *handlers;
    hubtail_status status;
    hubtail_error *err;

    XML_Parser parser;
    uint64_t fed, parsed; /* bytes that expat was given, and up to the end of its latest event */
    bool after_tag;       /* that event was a tag */
    uint64_t unseen_lines;
    size_t depth;
    size_t reopened; /* starts to come that the handlers have had already */
    hubtail_xml_attribute *attributes;
    size_t attributes_capacity;
} xml_reader;

static void note_line(xml_reader *x)
{
    x->table->line = x->unseen_lines + XML_GetCurrentLineNumber(x->parser);
}

/* Returns whether all is well, as expat may call again after it is told to stop. */
static bool note_event(xml_reader *x, bool is_tag)
{
    x->parsed = XML_GetCurrentByteIndex(x->parser) + XML_GetCurrentByteCount(x->parser);
    x->after_tag = is_tag;
    note_line(x);
    return x->status == HUBTAIL_OK;
}

static void note_status(xml_reader *x, hubtail_status status)
{
    x->status = status;
    if (status != HUBTAIL_OK)
        XML_StopParser(x->parser, XML_FALSE);
}

static hubtail_status start_element(xml_reader *x, const char *name, const char **pairs)
{
    if (++x->depth > HUBTAIL_MAX_NESTING)
        return hubtail_graph_file_refuse(x->table, HUBTAIL_TOO_DEEP, x->err);
    if (x->reopened) {
        x->reopened--;
        return HUBTAIL_OK;
    }
    size_t n = 0;
    for (; *pairs; pairs += 2) {
        if (!hubtail_reserve(&x->attributes, &x->attributes_capacity, n + 1, sizeof *x->attributes))
            return hubtail_table_no_memory(x->table, x->err);
        x->attributes[n++] =
            (hubtail_xml_attribute){hubtail_cell_of(pairs[0]), hubtail_cell_of(pairs[1])};
    }
    const hubtail_xml_tag tag = {hubtail_cell_of(name), x->attributes, n};
    return x->handlers->start(x->handlers->context, &tag, x->err);
}

static void on_start(void *reader, const char *name, const char **pairs)
{
    if (note_event(reader, true))
        note_status(reader, start_element(reader, name, pairs));
}

static void on_end(void *reader, G_GNUC_UNUSED const char *name)
{
    xml_reader *x = reader;
    x->depth--;
    if (note_event(x, true))
        note_status(x, x->handlers->end(x->handlers->context, x->err));
}

static void on_text(void *reader, const char *text, int length)
{
    xml_reader *x = reader;
    const hubtail_cell cell = {.text = text, .length = length};
    if (note_event(x, false))
        note_status(x, x->handlers->text(x->handlers->context, cell, x->err));
}

static void on_other(void *reader, G_GNUC_UNUSED const char *text, G_GNUC_UNUSED int length)
{
    note_event(reader, false);
}

static void on_doctype(void *reader, G_GNUC_UNUSED const char *name,
                       G_GNUC_UNUSED const char *system_id, G_GNUC_UNUSED const char *public_id,
                       int has_declarations)
{
    xml_reader *x = reader;
    if (note_event(x, false) && has_declarations)
        note_status(x, hubtail_table_fail(x->table, x->table->line, x->err,
                                          "entities and other declarations are not read; remove "
                                          "the DOCTYPE"));
}

static hubtail_status explain(xml_reader *x)
{
    if (x->status != HUBTAIL_OK)
        return x->status;
    enum XML_Error code = XML_GetErrorCode(x->parser);
    if (code == XML_ERROR_NO_MEMORY)
        return hubtail_table_no_memory(x->table, x->err);
    bool cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
    return hubtail_table_fail(x->table, x->table->line, x->err, "this cannot be read as XML: %s",
                              cut ? "it ends too soon" : XML_ErrorString(code));
}

/* Writes up to twice the size. */
static size_t copy_as_utf8(const char *text, size_t size, char *copy)
{
    char *out = copy;
    for (const char *end = text + size, *valid_end; text < end;) {
        g_utf8_validate_len(text, end - text, &valid_end);
        memcpy(out, text, valid_end - text);
        out += valid_end - text;
        text = valid_end;
        if (text < end)
            out += g_unichar_to_utf8((unsigned char)*text++, out);
    }
    return out - copy;
}

static hubtail_status feed(xml_reader *x, const char *text, size_t size, bool last)
{
    char *buffer = XML_GetBuffer(x->parser, (int)(2 * size + 1));
    if (!buffer)
        return hubtail_table_no_memory(x->table, x->err);
    size = copy_as_utf8(text, size, buffer);
    x->fed += size;
    bool parsed = XML_ParseBuffer(x->parser, (int)size, last) == XML_STATUS_OK;
    note_line(x);
    if (!parsed)
        return explain(x);
    return x->fed - x->parsed > HUBTAIL_MAX_TOKEN_BYTES
               ? hubtail_graph_file_refuse(x->table, HUBTAIL_TOO_LONG, x->err)
               : HUBTAIL_OK;
}

static hubtail_status read_plain(xml_reader *x, hubtail_xml_stretch *stretch)
{
    const uint64_t first_line = x->table->line;
    hubtail_status status = hubtail_xml_read_plain(stretch, &x->table->line, x->handlers, x->err);
    x->unseen_lines += x->table->line - first_line;
    if (status != HUBTAIL_OK || !stretch->num_open)
        return status;
    char tags[HUBTAIL_MAX_NESTING * (HUBTAIL_XML_LONGEST_PLAIN_NAME + 2)], *end = tags;
    for (size_t i = 0; i < stretch->num_open; i++) {
        *end++ = '<';
        memcpy(end, stretch->open[i].text, stretch->open[i].length);
        end += stretch->open[i].length;
        *end++ = '>';
    }
    x->reopened = stretch->num_open;
    return feed(x, tags, end - tags, false);
}

/* Before a character that may go on in the next block. */
static const char *end_of_characters(const hubtail_table *t)
{
    const char *end = t->buffer + t->size;
    for (size_t back = 1; back <= MIN(3, t->size) && !t->finished; back++)
        if ((unsigned char)*(end - back) >= 0xC0)
            return end - back;
    return end;
}

/* expat's pieces end with a >, and double while nothing is plain. It scans an unfinished token anew
 * with each piece, so a piece is also as long as that. */
static hubtail_status read_buffer(xml_reader *x, size_t *used)
{
    const char *at = x->table->buffer + *used, *last_plain = at, *end = end_of_characters(x->table);
    hubtail_status status = HUBTAIL_OK;
    while (at < end && status == HUBTAIL_OK) {
        if (x->after_tag && x->parsed == x->fed && x->depth > 0) {
            hubtail_xml_stretch stretch = {at, .room = HUBTAIL_MAX_NESTING - x->depth};
            status = read_plain(x, &stretch);
            at = stretch.at;
            last_plain = stretch.tags ? at : last_plain;
        }
        if (at >= end || status != HUBTAIL_OK)
            break;
        size_t left = end - at, least = MIN((at - last_plain) + (x->fed - x->parsed), left);
        const char *close = memchr(at + least, '>', left - least), *stop = close ? close + 1 : end;
        status = feed(x, at, stop - at, false);
        at = stop;
    }
    *used = at - x->table->buffer;
    return status;
}

static size_t skip_declaration(xml_reader *x)
{
    const char *text = x->table->buffer, *first = text + strspn(text, " \t\r\n");
    const char *close = g_str_has_prefix(first, "<?xml") ? strstr(first, "?>") : NULL;
    x->unseen_lines = close ? hubtail_count_lines(text, close) : 0;
    return close ? close + 2 - text : 0;
}

static hubtail_status read_source(xml_reader *x)
{
    hubtail_table *t = x->table;
    hubtail_status status = hubtail_graph_file_read(t, 0, 0, x->err);
    size_t used = status == HUBTAIL_OK ? skip_declaration(x) : 0;
    while (status == HUBTAIL_OK && (status = read_buffer(x, &used)) == HUBTAIL_OK) {
        if (t->finished)
            return feed(x, "", 0, true);
        status = hubtail_graph_file_read(t, used, x->fed - x->parsed, x->err);
        used = 0;
    }
    return status;
}

hubtail_status hubtail_xml_read(hubtail_table *t, const hubtail_xml_handlers *handlers,
                                hubtail_error *err)
{
    static const XML_Memory_Handling_Suite memory = {malloc, realloc, free};
    static const char separator[] = {HUBTAIL_XML_NAMESPACE_END, '\0'};
    xml_reader x = {t, handlers, .err = err};
    x.parser = XML_ParserCreate_MM("UTF-8", &memory, separator);
    if (!x.parser)
        return hubtail_table_no_memory(t, err);
    XML_SetUserData(x.parser, &x);
    XML_SetElementHandler(x.parser, on_start, on_end);
    XML_SetCharacterDataHandler(x.parser, on_text);
    XML_SetDefaultHandlerExpand(x.parser, on_other);
    XML_SetStartDoctypeDeclHandler(x.parser, on_doctype);
    XML_UseForeignDTD(x.parser, XML_TRUE); /* so that HTML's entities are passed over */
    hubtail_status status = read_source(&x);
    XML_ParserFree(x.parser);
    free(x.attributes);
    return status;
}
