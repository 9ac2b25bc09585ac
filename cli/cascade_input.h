/* The input of the subcommands that read cascades. */
#ifndef CLI_CASCADE_INPUT_H
#define CLI_CASCADE_INPUT_H

#include <hubtail/read_cascades.h>

#include "call.h"

/* As cli_begin(), with the reader's options, which go into a cleared `input`. */
hubtail_status cli_begin_with_cascades(cli_call *call, const cli_option *options,
                                       hubtail_cascade_input *input);

/* Reads the operand. The caller ends with hubtail_cascade_input_clear(), even after a failure. */
hubtail_status cli_read_cascades(cli_call *call, hubtail_cascade_input *input);

#endif
