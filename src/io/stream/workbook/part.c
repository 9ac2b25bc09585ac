#include "io/stream/workbook/part.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

/* Excel's cells hold 32,767 characters. expat scans an unfinished tag anew with each block. */
enum { MAX_BYTES = 1 << 22, MAX_DEPTH = 100, MARGIN = 32 };

static const char *without_prefix(const char *name)
{
    for (const char *c = name; *c; c++)
        if (*c == ':')
            return c + 1;
    return name;
}

const char *hubtail_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(attributes[0]), name) == 0)
            return attributes[1];
    return "";
}

bool hubtail_parse_index(const char *text, uint32_t *index)
{
    size_t length = 0;
    for (*index = 0; length < 9 && g_ascii_isdigit(text[length]); length++)
        *index = 10 * *index + (text[length] - '0');
    return length && !text[length];
}

/* The UTF-16 unit that an escape such as _x000D_ stands for, or -1. */
static int escaped_unit(const char *at)
{
    if (at[0] != '_' || at[1] != 'x' || strspn(at + 2, "0123456789ABCDEFabcdef") != 4 ||
        at[6] != '_')
        return -1;
    int unit = 0;
    for (int i = 2; i < 6; i++)
        unit = 16 * unit + g_ascii_xdigit_value(at[i]);
    return unit;
}

/* Writes the next byte or escaped character at *out, and returns what follows it. */
static const char *unescape(const char *in, char **out)
{
    int code = escaped_unit(in), low = code >> 10 == 0x36 ? escaped_unit(in + 7) : -1;
    bool paired = low >> 10 == 0x37;
    if (paired)
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    if (code < 0 || !g_unichar_validate(code)) {
        *(*out)++ = *in;
        return in + 1;
    }
    *out += g_unichar_to_utf8(code, *out);
    return in + (paired ? 14 : 7);
}

/* A line break becomes a space, so that a sheet's rows keep their numbers as lines. */
const char *hubtail_part_take_text(hubtail_part *p)
{
    if (!p->length)
        return "";
    p->text[p->length] = '\0';
    p->length = 0;
    char *out = p->text, previous = 0;
    for (const char *in = p->text; *in;) {
        in = unescape(in, &out);
        char last = out[-1];
        if ((unsigned char)last < ' ' && last != '\t')
            out[-1] = ' ';
        out -= last == '\n' && previous == '\r';
        previous = last;
    }
    memset(out, 0, MARGIN);
    return g_strstrip(p->text);
}

static void note_status(hubtail_part *p, hubtail_status status)
{
    p->status = status;
    if (status != HUBTAIL_OK)
        XML_StopParser(p->parser, XML_FALSE);
}

static hubtail_status exceeds(const hubtail_part *p, const char *what, int limit)
{
    return hubtail_fail(p->err, HUBTAIL_ELIMIT, "%s: %s has more than the limit of %d %s",
                        p->package->layer->origin->name, p->path, limit, what);
}

/* Each handler looks at the status, as expat may call again after it is told to stop. */
static void on_start(void *part, const char *name, const char **attributes)
{
    hubtail_part *p = part;
    name = without_prefix(name);
    p->unparsed = 0;
    p->in_phonetics |= strcmp(name, "rPh") == 0;
    p->in_text = !p->in_phonetics && (strcmp(name, "t") == 0 || strcmp(name, "v") == 0);
    if (++p->depth > MAX_DEPTH && p->status == HUBTAIL_OK)
        note_status(p, exceeds(p, "nested elements", MAX_DEPTH));
    if (p->status == HUBTAIL_OK && p->start)
        note_status(p, p->start(p, name, attributes));
}

static void on_end(void *part, const char *name)
{
    hubtail_part *p = part;
    name = without_prefix(name);
    p->in_text = false;
    p->in_phonetics = p->in_phonetics && strcmp(name, "rPh") != 0;
    if (p->status == HUBTAIL_OK && p->end)
        note_status(p, p->end(p, name));
    p->depth--;
}

static void on_text(void *part, const char *text, int length)
{
    hubtail_part *p = part;
    if (!p->in_text || p->status != HUBTAIL_OK)
        return;
    if (p->length + length > MAX_BYTES) {
        note_status(p, exceeds(p, "bytes in one cell", MAX_BYTES));
    } else if (!hubtail_reserve(&p->text, &p->capacity, p->length + length + MARGIN, 1)) {
        note_status(p, hubtail_package_no_memory(p->package, p->err));
    } else {
        memcpy(p->text + p->length, text, length);
        p->length += length;
    }
}

static void on_doctype(void *part, G_GNUC_UNUSED const char *name,
                       G_GNUC_UNUSED const char *system_id, G_GNUC_UNUSED const char *public_id,
                       G_GNUC_UNUSED int has_declarations)
{
    hubtail_part *p = part;
    note_status(p, hubtail_package_damaged(p->package, p->err,
                                           "%s has a DOCTYPE, which no workbook may", p->path));
}

static hubtail_status open_part(hubtail_part *p)
{
    static const XML_Memory_Handling_Suite memory = {malloc, realloc, free};
    hubtail_status status = hubtail_package_find(p->package, p->path, &p->entry, p->err);
    p->ended = !p->entry;
    if (status != HUBTAIL_OK || (p->ended && p->optional))
        return status;
    if (p->ended)
        return hubtail_package_damaged(p->package, p->err, "it lacks %s", p->path);
    p->parser = XML_ParserCreate_MM(NULL, &memory, NULL);
    if (!p->parser)
        return hubtail_package_no_memory(p->package, p->err);
    XML_SetUserData(p->parser, p);
    XML_SetElementHandler(p->parser, on_start, on_end);
    XML_SetCharacterDataHandler(p->parser, on_text);
    XML_SetStartDoctypeDeclHandler(p->parser, on_doctype);
    return HUBTAIL_OK;
}

static hubtail_status explain(const hubtail_part *p, enum XML_Status outcome)
{
    if (outcome != XML_STATUS_ERROR || p->status != HUBTAIL_OK)
        return p->status;
    enum XML_Error code = XML_GetErrorCode(p->parser);
    if (code == XML_ERROR_NO_MEMORY)
        return hubtail_package_no_memory(p->package, p->err);
    return hubtail_package_damaged(p->package, p->err, "%s: %s", p->path, XML_ErrorString(code));
}

static hubtail_status feed(hubtail_part *p)
{
    size_t size;
    if (p->unparsed > 2 * (size_t)MAX_BYTES)
        return exceeds(p, "bytes from one tag to the next", 2 * MAX_BYTES);
    char *block = XML_GetBuffer(p->parser, HUBTAIL_SOURCE_BLOCK);
    if (!block)
        return hubtail_package_no_memory(p->package, p->err);
    hubtail_status status = hubtail_package_read(p->package, p->entry, block, &size, p->err);
    p->unparsed += size;
    return status == HUBTAIL_OK ? explain(p, XML_ParseBuffer(p->parser, (int)size, !size)) : status;
}

static enum XML_Parsing state_of(const hubtail_part *p)
{
    XML_ParsingStatus state;
    XML_GetParsingStatus(p->parser, &state);
    return state.parsing;
}

hubtail_status hubtail_part_read(hubtail_part *p, hubtail_error *err)
{
    p->err = err;
    hubtail_status status = p->parser ? HUBTAIL_OK : open_part(p);
    for (bool paused = false; status == HUBTAIL_OK && !p->ended && !paused;) {
        status = state_of(p) == XML_SUSPENDED ? explain(p, XML_ResumeParser(p->parser)) : feed(p);
        p->ended = state_of(p) == XML_FINISHED;
        paused = state_of(p) == XML_SUSPENDED;
    }
    return status;
}

void hubtail_part_pause(hubtail_part *p)
{
    XML_StopParser(p->parser, XML_TRUE);
}

void hubtail_part_close(hubtail_part *p)
{
    XML_ParserFree(p->parser);
    hubtail_package_close(p->entry);
    free(p->text);
}

hubtail_status hubtail_part_read_once(hubtail_part *p, hubtail_error *err)
{
    hubtail_status status = hubtail_part_read(p, err);
    hubtail_part_close(p);
    return status;
}
