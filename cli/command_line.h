#ifndef CLI_COMMAND_LINE_H
#define CLI_COMMAND_LINE_H

#include "call.h"

/* What to type into a shell to repeat the call, with the seed if that was drawn. Release it with
 * g_free(). */
char *cli_command_line(const cli_call *call);

#endif
