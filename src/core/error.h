#ifndef HUBTAIL_CORE_ERROR_H
#define HUBTAIL_CORE_ERROR_H

#include <stdarg.h>

#include <hubtail/core.h>

/* In the format, --name is an option, and %s is text that no front alters. Use %-s for more of the
 * library's own words: a literal, an option's name, or the `marked` of another error. */
__attribute__((format(printf, 2, 3))) void hubtail_set_message(hubtail_error *err,
                                                               const char *format, ...);
__attribute__((format(printf, 2, 0))) void
hubtail_vset_message(hubtail_error *err, const char *format, va_list arguments);

/* Writes the message, if err is not NULL, and evaluates to the status. It is a macro so that
 * compilers and analysers see which status a path returns. */
#define hubtail_fail(err, status, ...) (hubtail_set_message(err, __VA_ARGS__), (status))

#endif
