/* One part of a workbook, streamed through expat. Names come without their prefixes, and so are the
 * same in the strict format as in the usual one. */
#ifndef HUBTAIL_IO_STREAM_WORKBOOK_PART_H
#define HUBTAIL_IO_STREAM_WORKBOOK_PART_H

#include <expat.h>

#include "io/stream/workbook/package.h"

typedef struct hubtail_part hubtail_part;

/* The first member of each kind of reader. Start it as all zeros, and set the first five. */
struct hubtail_part {
    const hubtail_package *package;
    const char *path;
    hubtail_status (*start)(hubtail_part *part, const char *name, const char **attributes);
    hubtail_status (*end)(hubtail_part *part, const char *name); /* either may be NULL */
    bool optional;                                               /* if missing, it is empty */

    hubtail_error *err; /* for the handlers */
    size_t depth;       /* 1 in the root's handlers */
    size_t length;      /* of the text, which a handler may drop by setting this to 0 */
    bool ended;

    char *text;
    size_t capacity, unparsed;
    bool in_text, in_phonetics;
    struct archive *entry;
    XML_Parser parser;
    hubtail_status status;
};

/* Reads until the part has ended, or the handler of an end has paused it. */
hubtail_status hubtail_part_read(hubtail_part *part, hubtail_error *err);
void hubtail_part_pause(hubtail_part *part);
void hubtail_part_close(hubtail_part *part);

/* Reads, and closes. */
hubtail_status hubtail_part_read_once(hubtail_part *part, hubtail_error *err);

/* Takes what the elements t and v have held, but for guides to pronunciation, as one line without
 * escapes or outer blanks. It has the margin that parsers of numbers need, and lasts until the part
 * is read on. */
const char *hubtail_part_take_text(hubtail_part *part);

/* An attribute's value, or "". */
const char *hubtail_attribute(const char **attributes, const char *name);

/* Whether the text is nothing but 1 to 9 digits. */
bool hubtail_parse_index(const char *text, uint32_t *index);

#endif
