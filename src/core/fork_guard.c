#include "core/fork_guard.h"

#include <pthread.h>
#include <stdbool.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static bool inherited;

static void hold(void)
{
    pthread_mutex_lock(&guard);
}

void hubtail_allow_forks(void)
{
    pthread_mutex_unlock(&guard);
}

static void start_child(void)
{
    inherited = true;
    hubtail_allow_forks();
}

/* A child that was forked during this runs it again. dlclose() removes the handlers. */
static void watch_forks(void)
{
    if (!inherited)
        pthread_atfork(hold, hubtail_allow_forks, start_child);
}

void hubtail_delay_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    hold();
}
