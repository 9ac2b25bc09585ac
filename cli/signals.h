/* A signal ends the process at once, wherever it is, after deleting the outputs' drafts. So
 * does a fatal error in GLib. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <hubtail/api/call.h>

void cli_catch_signals(void);

/* Between these two, while a draft is made or freed, a signal waits. It still interrupts a call
 * that blocks, such as opening a pipe that has no reader. The call, whose drafts are then
 * the ones to delete, may be NULL. */
void cli_hold_signals(void);
void cli_release_signals(const hubtail_call *call);

#endif
