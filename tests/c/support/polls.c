#include "polls.h"

#include <string.h>

#include "check.h"

bool stop_at_once(void *user, const char *stage, uint64_t done, uint64_t total)
{
    (void)user, (void)stage, (void)done, (void)total;
    return false;
}

bool stop_in_stage(void *stage_to_stop, const char *stage, uint64_t done, uint64_t total)
{
    assert_true(done <= total);
    return strcmp(stage, stage_to_stop) != 0;
}

bool count_poll(void *heard, const char *stage, uint64_t done, uint64_t total)
{
    (void)stage, (void)done, (void)total;
    listener *counter = heard;
    return ++counter->polls != counter->stop_at;
}

void assert_polls(polled_work *job, const void *input, size_t least)
{
    enum { MOST_STOPS = 60 };
    listener heard = {0};
    const hubtail_run run = {.threads = 1, .progress = count_poll, .user = &heard};
    assert_ok(job(input, &run));
    size_t polls = heard.polls;
    assert_in_range(polls, least, SIZE_MAX);
    for (size_t stop = 1; stop <= polls; stop += 1 + polls / MOST_STOPS) {
        heard = (listener){0, stop};
        assert_int_equal(job(input, &run), HUBTAIL_ECANCELLED);
        assert_int_equal(heard.polls, stop);
    }
}
