#ifndef HUBTAIL_CORE_ERROR_H
#define HUBTAIL_CORE_ERROR_H

#include <hubtail/core.h>

__attribute__((format(printf, 2, 3))) void hubtail_set_message(hubtail_error *err,
                                                               const char *format, ...);

/* Writes the message, if err is not NULL, and evaluates to the status. It is a macro so that
 * compilers and analysers see which status a path returns. */
#define hubtail_fail(err, status, ...) (hubtail_set_message(err, __VA_ARGS__), (status))

#endif
