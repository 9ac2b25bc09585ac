/* The plainest XML, which is most of a large file, at several times expat's speed: tags on one line
 * without prefixes or entities, and text without entities. It reports no faults, but stops at
 * anything else. */
#ifndef HUBTAIL_IO_GRAPH_XML_PLAIN_H
#define HUBTAIL_IO_GRAPH_XML_PLAIN_H

#include "io/graph/graph_file.h"
#include "io/graph/xml.h"

enum { HUBTAIL_XML_LONGEST_PLAIN_NAME = 32 };

/* Set the first two, and the rest to zero. */
typedef struct {
    const char *at; /* in terminated text, just after a tag within the root */
    size_t room;    /* for more nesting */
    size_t tags;    /* that were read */
    hubtail_cell open[HUBTAIL_MAX_NESTING]; /* the elements that it started and did not end */
    size_t num_open;
} hubtail_xml_stretch;

/* Moves stretch->at and *line past all that is plain. Fails only if a handler does. */
hubtail_status hubtail_xml_read_plain(hubtail_xml_stretch *stretch, uint64_t *line,
                                      const hubtail_xml_handlers *handlers, hubtail_error *err);

#endif
