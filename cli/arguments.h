/* The words after a command's name, as the options and operands of its call. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <hubtail/api/call.h>

/* `argv` starts at the last word of the name. After --help or --version, `*answer` is the text to
 * print, which g_free() releases, and the call is left alone. */
hubtail_status cli_take_arguments(const hubtail_analysis *analysis, char **argv, hubtail_call *call,
                                  char **answer, hubtail_error *err);

/* Release it with g_free(). */
char *cli_version(void);

/* Writes the message and returns HUBTAIL_EINVAL. */
__attribute__((format(printf, 2, 3))) hubtail_status cli_usage_error(hubtail_error *err,
                                                                     const char *format, ...);

#endif
