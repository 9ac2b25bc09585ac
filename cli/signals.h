/* A signal ends the process at once, wherever it is, after deleting the draft of the output. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

void cli_catch_signals(void);

/* Between these two, while a draft is made or freed, a signal waits. It still interrupts a call
 * that blocks, such as opening a pipe that has no reader. `draft` may be NULL. */
void cli_hold_signals(void);
void cli_release_signals(const char *draft);

#endif
