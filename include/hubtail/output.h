/* Output files that appear whole or not at all. */
#ifndef HUBTAIL_OUTPUT_H
#define HUBTAIL_OUTPUT_H

#include <hubtail/core.h>

HUBTAIL_BEGIN_API

/* For one thread at a time. */
typedef struct hubtail_output hubtail_output;

/* Call this before the work, so that a bad path is found at once. Bytes go to a draft beside the
 * file, or beside the file that a symbolic link names. Standard output (NULL or "-"), devices and
 * pipes are written directly. `inputs` is NULL or a list that ends with NULL, in which "-" is
 * standard input; a path that is one of them, under any name, is HUBTAIL_EINVAL. If the path ends
 * in .gz, all that is written is compressed with gzip. */
hubtail_status hubtail_output_open(const char *path, const char *const *inputs,
                                   hubtail_output **output, hubtail_error *err);

/* Whether two open outputs would end up in one file or stream. */
bool hubtail_output_same(const hubtail_output *a, const hubtail_output *b);

/* Buffered. After a failure, every later write and the commit fail too. */
hubtail_status hubtail_output_write(hubtail_output *output, const void *bytes, size_t size,
                                    hubtail_error *err);

/* Sends on what is buffered. Flush each of several outputs before committing any, and a full disk
 * leaves all the earlier files. */
hubtail_status hubtail_output_flush(hubtail_output *output, hubtail_error *err);

/* Closes the draft and puts it in the file's place, with the permissions of the file that it
 * replaces. Only hubtail_output_free() may follow. */
hubtail_status hubtail_output_commit(hubtail_output *output, hubtail_error *err);

/* Without a commit, drops what is buffered and deletes the draft: an earlier file is as it was. */
void hubtail_output_free(hubtail_output *output);

/* The draft's path, for a signal handler to unlink, or NULL. It lives as long as the output. */
const char *hubtail_output_draft(const hubtail_output *output);

HUBTAIL_END_API
#endif
