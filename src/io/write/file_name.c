#include "io/write/file_name.h"

#include <glib.h>
#include <string.h>

static bool ends_in(const char *path, size_t length, const char *ending)
{
    size_t size = strlen(ending);
    return length >= size && g_ascii_strncasecmp(path + length - size, ending, size) == 0;
}

bool hubtail_names_gzip(const char *path)
{
    return ends_in(path, strlen(path), ".gz");
}

bool hubtail_has_extension(const char *path, const char *extension)
{
    return ends_in(path, strlen(path) - (hubtail_names_gzip(path) ? strlen(".gz") : 0), extension);
}
