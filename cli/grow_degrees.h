/* What `grow` writes in place of edges. Call either after cli_begin(). */
#ifndef CLI_GROW_DEGREES_H
#define CLI_GROW_DEGREES_H

#include <hubtail/grow.h>

#include "call.h"

/* --degrees: grows the network, with the options' seed, and writes its degree histogram. */
hubtail_status cli_grow_degrees(cli_call *call, const hubtail_grow_options *options);

/* --theory: writes the exact law. `nodes` is 0 if it was not given. */
hubtail_status cli_grow_theory(cli_call *call, const hubtail_grow_options *options);

#endif
