/* Progress callbacks that cancel. */
#ifndef TESTS_POLLS_H
#define TESTS_POLLS_H

#include <hubtail/core.h>

bool stop_at_once(void *user, const char *stage, uint64_t done, uint64_t total);

bool stop_in_stage(void *stage_to_stop, const char *stage, uint64_t done, uint64_t total);

typedef struct {
    uint64_t polls;
    uint64_t stop_at; /* the one poll that cancels, counting from 1 */
} listener;

bool count_poll(void *heard, const char *stage, uint64_t done, uint64_t total);

typedef hubtail_status polled_work(const void *input, const hubtail_run *run);

/* Stops the work at each of its polls, or at evenly spaced ones if there are many. */
void assert_polls(polled_work *job, const void *input, size_t least);

#endif
