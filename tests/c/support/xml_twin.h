/* The reader of XML beside expat alone. Each writes down its tags, their lines and its text. */
#ifndef TESTS_XML_TWIN_H
#define TESTS_XML_TWIN_H

#include <expat.h>
#include <glib.h>

#include "io/graph/xml.h"

typedef struct {
    GString *events;
    const hubtail_table *table;
    XML_Parser parser;
} xml_log;

static void log_name(xml_log *log, uint64_t line, hubtail_cell name)
{
    const char *mark = memchr(name.text, HUBTAIL_XML_NAMESPACE_END, name.length);
    const char *local = mark ? mark + 1 : name.text;
    g_string_append_printf(log->events, "\1%d %.*s", (int)line,
                           (int)(name.text + name.length - local), local);
}

static hubtail_status log_text(void *log, hubtail_cell text, G_GNUC_UNUSED hubtail_error *err)
{
    g_string_append_len(((xml_log *)log)->events, text.text, text.length);
    return HUBTAIL_OK;
}

static hubtail_status log_end(void *log, hubtail_error *err)
{
    return log_text(log, hubtail_cell_of("\2"), err);
}

static hubtail_status log_start(void *context, const hubtail_xml_tag *tag, hubtail_error *err)
{
    xml_log *log = context;
    log_name(log, log->table->line, tag->name);
    for (size_t i = 0; i < tag->num_attributes; i++) {
        log_name(log, 0, tag->attributes[i].name);
        log_text(log, tag->attributes[i].value, err);
    }
    return HUBTAIL_OK;
}

static void twin_start(void *context, const char *name, const char **pairs)
{
    xml_log *log = context;
    log_name(log, XML_GetCurrentLineNumber(log->parser), hubtail_cell_of(name));
    for (; *pairs; pairs += 2) {
        log_name(log, 0, hubtail_cell_of(pairs[0]));
        log_text(log, hubtail_cell_of(pairs[1]), NULL);
    }
}

static void twin_end(void *log, G_GNUC_UNUSED const char *name)
{
    log_end(log, NULL);
}

static void twin_text(void *log, const char *text, int length)
{
    log_text(log, (hubtail_cell){.text = text, .length = length}, NULL);
}

/* Whether both refuse the file, or both read the same; *read says which. It holds this text, which
 * is UTF-8 and starts with its root. */
static bool xml_twins_agree(const char *path, const char *text, size_t size, bool *read)
{
    g_autoptr(GString) ours = g_string_new(NULL), theirs = g_string_new(NULL);
    hubtail_table *table = NULL;
    const hubtail_dialect dialect = {0};
    hubtail_status status = hubtail_table_open_file(path, &dialect, NULL, &table, NULL);
    xml_log log = {ours, .table = table};
    if (status == HUBTAIL_OK)
        status = hubtail_xml_read(
            table, &(hubtail_xml_handlers){log_start, log_text, log_end, &log}, NULL);
    hubtail_table_close(table);
    log = (xml_log){theirs, .parser = XML_ParserCreateNS("UTF-8", HUBTAIL_XML_NAMESPACE_END)};
    XML_SetUserData(log.parser, &log);
    XML_SetElementHandler(log.parser, twin_start, twin_end);
    XML_SetCharacterDataHandler(log.parser, twin_text);
    XML_UseForeignDTD(log.parser, XML_TRUE);
    *read = XML_Parse(log.parser, text, (int)size, XML_TRUE) == XML_STATUS_OK;
    XML_ParserFree(log.parser);
    if (status == HUBTAIL_ELIMIT)
        return true;
    return *read ? status == HUBTAIL_OK && g_string_equal(ours, theirs) : status == HUBTAIL_EDATA;
}

#endif
