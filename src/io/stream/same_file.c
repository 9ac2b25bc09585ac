#include "io/stream/same_file.h"

#include <string.h>
#include <unistd.h>

bool hubtail_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool hubtail_find_file(const char *path, int standard, struct stat *file)
{
    return (!path || strcmp(path, "-") == 0 ? fstat(standard, file) : stat(path, file)) == 0;
}

bool hubtail_is_input(const struct stat *file, const char *const *inputs)
{
    for (struct stat input; S_ISREG(file->st_mode) && inputs && *inputs; inputs++)
        if (hubtail_find_file(*inputs, STDIN_FILENO, &input) && hubtail_same_file(file, &input))
            return true;
    return false;
}
