#ifndef HUBTAIL_API_COMMAND_LINE_H
#define HUBTAIL_API_COMMAND_LINE_H

#include "api/analysis.h"

/* The call as a line for a shell, with the seed if it was drawn; NULL if it is not the command's.
 * Release it with g_free(). */
char *hubtail_command_line(const hubtail_call *call);

#endif
