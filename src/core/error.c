#include "core/error.h"

#include <string.h>

#include "core/marks.h"

void hubtail_vset_message(hubtail_error *err, const char *format, va_list arguments)
{
    if (!err)
        return;
    char marked[HUBTAIL_MARKED_BYTES]; /* apart from err, which may hold an argument */
    _Static_assert(sizeof marked == sizeof err->marked, "the public header repeats the size");
    hubtail_format_marked(marked, format, arguments);
    memcpy(err->marked, marked, strlen(marked) + 1);
    hubtail_unmark(err->message, sizeof err->message, marked);
}

void hubtail_set_message(hubtail_error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hubtail_vset_message(err, format, arguments);
    va_end(arguments);
}

const char *hubtail_version(void)
{
    return HUBTAIL_VERSION;
}
