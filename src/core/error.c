#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <gsl/gsl_errno.h>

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

/* GSL's default reaction to an underflow is abort(). A handler that the program set stays. */
__attribute__((constructor)) static void keep_gsl_from_aborting(void)
{
    gsl_error_handler_t *own = gsl_set_error_handler_off();
    if (own)
        gsl_set_error_handler(own);
}

const char *hubtail_version(void)
{
    return HUBTAIL_VERSION;
}
