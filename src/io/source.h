/* The bytes of a file or of standard input, with gzip undone, UTF-16 turned into UTF-8 and the
 * byte-order mark dropped. */
#ifndef HUBTAIL_IO_SOURCE_H
#define HUBTAIL_IO_SOURCE_H

#include <hubtail/core.h>

typedef struct hubtail_source hubtail_source;

enum { HUBTAIL_SOURCE_BLOCK = 1 << 16 };

/* `name` stands for the path in messages, and must outlive the source. */
hubtail_status hubtail_source_open(const char *path, const char *name, const hubtail_run *run,
                                   hubtail_source **source, hubtail_error *err);

/* Reads up to HUBTAIL_SOURCE_BLOCK bytes and reports progress. */
hubtail_status hubtail_source_read(hubtail_source *source, char *block, size_t *size,
                                   hubtail_error *err);

bool hubtail_source_ended(const hubtail_source *source);

void hubtail_source_close(hubtail_source *source);

#endif
