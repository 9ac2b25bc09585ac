/* GLib and the C library keep locks of their own: for character sets, locales, time zones, patterns
 * and loading. A child that is forked while another thread holds one would wait for it for ever, so
 * fork() waits instead while we make such a call. */
#ifndef HUBTAIL_CORE_FORK_GUARD_H
#define HUBTAIL_CORE_FORK_GUARD_H

/* One thread at a time is between these. It must not enter again, wait for input, or poll for a
 * cancel, as the callback may need a lock that the forking thread holds. */
void hubtail_delay_forks(void);
void hubtail_allow_forks(void);

#endif
