/* XML as a stream of tags and text. Nothing is fetched, and no entity may be declared. */
#ifndef HUBTAIL_IO_GRAPH_XML_H
#define HUBTAIL_IO_GRAPH_XML_H

#include "io/table/table.h"

/* A name may start with its namespace and this mark. One without a prefix need not. */
#define HUBTAIL_XML_NAMESPACE_END '\1'

/* These cells and those of text are in UTF-8, and lack the margin that parsers of numbers need. */
typedef struct {
    hubtail_cell name, value;
} hubtail_xml_attribute;

typedef struct {
    hubtail_cell name;
    const hubtail_xml_attribute *attributes;
    size_t num_attributes;
} hubtail_xml_tag;

/* The attribute's value, whose text is NULL if the tag has none. */
static inline hubtail_cell hubtail_xml_value(const hubtail_xml_tag *tag, const char *name)
{
    for (size_t i = 0; i < tag->num_attributes; i++)
        if (hubtail_cell_equals(tag->attributes[i].name, name))
            return tag->attributes[i].value;
    return (hubtail_cell){0};
}

/* Text may come in several pieces. During a call, table->line is where the scan stands. */
typedef struct {
    hubtail_status (*start)(void *context, const hubtail_xml_tag *tag, hubtail_error *err);
    hubtail_status (*text)(void *context, hubtail_cell text, hubtail_error *err);
    hubtail_status (*end)(void *context, hubtail_error *err);
    void *context;
} hubtail_xml_handlers;

/* Reads the table's source to its end, with elements up to HUBTAIL_MAX_NESTING deep. The source has
 * decoded the text, so its declaration is passed over; a byte that is not UTF-8 is Latin-1. */
hubtail_status hubtail_xml_read(hubtail_table *table, const hubtail_xml_handlers *handlers,
                                hubtail_error *err);

#endif
