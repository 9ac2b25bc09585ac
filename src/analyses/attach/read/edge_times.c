#include "analyses/attach/read/edge_times.h"

#include <glib.h>

#include "core/error.h"

hubtail_status hubtail_times_finish(hubtail_times *times, hubtail_timed_input *input,
                                    hubtail_error *err)
{
    if (times->rests) {
        input->exact = hubtail_times_rank(times);
        if (!input->exact)
            return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to rank %zu times", times->count);
        input->network.time_of_rank = input->exact->elapsed;
    }
    input->network.times = g_steal_pointer(&times->values);
    return HUBTAIL_OK;
}

double hubtail_time_value(const hubtail_timed_input *input, double time)
{
    return input->exact ? input->exact->values[(size_t)time] : time;
}

hubtail_time_text hubtail_time_format(const hubtail_timed_input *input, double time)
{
    bool is_date = input->info.time_kind == HUBTAIL_TIME_DATES;
    return input->exact ? hubtail_time_text_of(input->exact->values[(size_t)time],
                                               input->exact->rests[(size_t)time], is_date)
                        : hubtail_time_text_of(time, 0, is_date);
}
