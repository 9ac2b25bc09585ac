#ifndef HUBTAIL_IO_WRITE_OUTPUT_H
#define HUBTAIL_IO_WRITE_OUTPUT_H

#include <stdio.h>

#include <hubtail/output.h>

/* For writers that use stdio. Stop at ferror(), and call hubtail_output_check() while errno still
 * holds the cause. */
FILE *hubtail_output_stream(hubtail_output *output);

/* HUBTAIL_EIO if any write has failed. */
hubtail_status hubtail_output_check(hubtail_output *output, hubtail_error *err);

/* As hubtail_output_write(), for large blocks: they go to the system at once, without a copy. */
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
