/* In a program that includes this, a second passes between any two looks at the clock. So every
 * poll reaches the callback, however fast or busy the machine is. */
#ifndef TESTS_FAST_CLOCK_H
#define TESTS_FAST_CLOCK_H

#include <time.h>

int clock_gettime(clockid_t clock, struct timespec *now) // NOLINT(readability-inconsistent-*)
{
    static _Atomic time_t seconds;
    (void)clock;
    *now = (struct timespec){.tv_sec = ++seconds};
    return 0;
}

#endif
