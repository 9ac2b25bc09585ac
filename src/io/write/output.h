#ifndef HUBTAIL_IO_WRITE_OUTPUT_H
#define HUBTAIL_IO_WRITE_OUTPUT_H

#include <stdio.h>

#include <hubtail/output.h>

/* For writers that use stdio. Stop at ferror(), and then call hubtail_output_check(). */
FILE *hubtail_output_stream(hubtail_output *output);

/* Whether its name asks for gzip. */
bool hubtail_output_is_gzip(const hubtail_output *output);

/* HUBTAIL_EIO if any write has failed. */
hubtail_status hubtail_output_check(hubtail_output *output, hubtail_error *err);

/* For parallel_writer.h. The bytes go to the system at once and as they are, past the buffer and
 * the compression, so flush what was written before. */
hubtail_status hubtail_output_send(hubtail_output *output, const void *bytes, size_t size,
                                   hubtail_error *err);

/* Whether the output is a pipe that can take pages of memory in place of a copy. */
bool hubtail_output_takes_pages(const hubtail_output *output);

/* As hubtail_output_send(), to such a pipe. Its reader may hold the pages for any length of time,
 * so those bytes must never be written again: drop them with munmap() or MADV_DONTNEED. */
hubtail_status hubtail_output_give(hubtail_output *output, const void *bytes, size_t size,
                                   hubtail_error *err);

/* If the output is a pipe, asks for a larger one, so that its two ends seldom wait. */
void hubtail_output_widen(hubtail_output *output);

#endif
