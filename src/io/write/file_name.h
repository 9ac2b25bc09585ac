/* What an output's name says, where .gz at its end asks for gzip. Letter case does not count. */
#ifndef HUBTAIL_IO_WRITE_FILE_NAME_H
#define HUBTAIL_IO_WRITE_FILE_NAME_H

#include <stdbool.h>

bool hubtail_names_gzip(const char *path);

/* Whether the path ends in this extension, such as ".csv", with or without .gz after it. */
bool hubtail_has_extension(const char *path, const char *extension);

#endif
