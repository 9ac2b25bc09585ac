/* The progress bar, on standard error. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <hubtail/core.h>

/* Starts the clock. Returns the callback that draws the bar once a second has passed, or NULL if
 * standard error is no terminal. */
hubtail_progress_fn *cli_progress_start(void);

/* Erases the bar, if there is one. Safe in a signal handler. */
void cli_progress_clear(void);

#endif
