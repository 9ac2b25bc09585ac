/* The bytes of a file or of standard input, unpacked, turned into UTF-8 and without a
 * byte-order mark. A workbook gives one sheet as CSV, and any other known binary format is an
 * error. */
#ifndef HUBTAIL_IO_STREAM_SOURCE_H
#define HUBTAIL_IO_STREAM_SOURCE_H

#include <hubtail/read.h>

typedef struct hubtail_source hubtail_source;

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION /* so that a small input has several blocks */
enum { HUBTAIL_SOURCE_BLOCK = 1 << 10 };
#else
enum { HUBTAIL_SOURCE_BLOCK = 1 << 16 };
#endif

/* `name` stands for the path in messages; it and the dialect's strings must outlive the source. */
hubtail_status hubtail_source_open(const char *path, const char *name,
                                   const hubtail_dialect *dialect, const hubtail_run *run,
                                   hubtail_source **source, hubtail_error *err);

/* Shows what the next read will give, with a terminator. */
hubtail_status hubtail_source_peek(hubtail_source *source, const char **text, hubtail_error *err);

/* Reads up to HUBTAIL_SOURCE_BLOCK bytes and reports progress. */
hubtail_status hubtail_source_read(hubtail_source *source, char *block, size_t *size,
                                   hubtail_error *err);

/* Counts memory that the text has turned into against the limit on unpacked bytes. */
hubtail_status hubtail_source_charge(hubtail_source *source, size_t bytes, hubtail_error *err);

/* Progress may be reported only on the caller's thread, so a source that others read is muted. */
void hubtail_source_mute(hubtail_source *source, bool muted);

/* Tells the run's callback how far any thread has read, and returns whether to go on. */
bool hubtail_source_report(const hubtail_source *source);

/* At least how many bytes a source has, if threads may take turns to read it, and otherwise 0. A
 * read from a pipe or an archive may take any time, and the caller would be deaf while it waited
 * for its turn. */
uint64_t hubtail_source_shared_bytes(const hubtail_source *source);

/* Known after the first peek or read. The separator is then a comma, and the decimal mark a point
 * unless the dialect asks for a comma. */
bool hubtail_source_is_workbook(const hubtail_source *source);

bool hubtail_source_ended(const hubtail_source *source);

void hubtail_source_close(hubtail_source *source);

#endif
