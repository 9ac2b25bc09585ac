#ifndef CLI_FIGURE_NAMES_H
#define CLI_FIGURE_NAMES_H

#include "call.h"

/* Refuses, before any work, a name in --figures that the command never draws. Whether a result has
 * one of the others depends on the data, and is known only at the end. */
hubtail_status cli_check_figure_names(cli_call *call);

#endif
