/* A file for a reader to read, and a sample as text to compare. */
#ifndef TESTS_SCRATCH_FILE_H
#define TESTS_SCRATCH_FILE_H

#include <hubtail/read.h>

/* Writes the bytes to this program's one temporary file, which goes at exit. Returns its path. */
const char *scratch_file(const void *bytes, size_t size);
const char *scratch_text(const char *text);

/* What hubtail_read_sample() makes of a file: "values 1*2 5", "edges 1*2 2, 1 missing" or
 * "error: MESSAGE", where v*n is n copies of v. It lasts until the next call. */
const char *describe_sample(const char *path, const hubtail_sample_options *options);

#endif
