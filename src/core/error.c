#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void hubtail_set_message(hubtail_error *err, const char *format, ...)
{
    if (!err)
        return;
    char message[sizeof err->message + 1]; /* apart from err, so an argument may be err->message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    /* Cut a long message between UTF-8 characters, not inside one. */
    size_t length = strnlen(message, sizeof err->message - 1);
    while (length > 0 && (message[length] & 0xC0) == 0x80)
        length--;
    memcpy(err->message, message, length);
    err->message[length] = '\0';
}

const char *hubtail_version(void)
{
    return HUBTAIL_VERSION;
}
