/* Files by their identity, whatever their names. */
#ifndef HUBTAIL_IO_STREAM_SAME_FILE_H
#define HUBTAIL_IO_STREAM_SAME_FILE_H

#include <stdbool.h>
#include <sys/stat.h>

bool hubtail_same_file(const struct stat *a, const struct stat *b);

/* As stat(), but NULL or "-" is the descriptor `standard`. Returns whether the file was found. */
bool hubtail_find_file(const char *path, int standard, struct stat *file);

/* Whether a file is regular, and one of a list of inputs that ends with NULL or is NULL. */
bool hubtail_is_input(const struct stat *file, const char *const *inputs);

#endif
