#ifndef CLI_RUN_H
#define CLI_RUN_H

#include <hubtail/api/call.h>

/* Runs one command, with its progress, messages and signals. `argv` starts at the last word of its
 * name. */
hubtail_status cli_run(const hubtail_analysis *analysis, char **argv, hubtail_error *err);

/* Writes the text to standard output, and releases it with g_free(). */
hubtail_status cli_print(char *text, hubtail_error *err);

#endif
