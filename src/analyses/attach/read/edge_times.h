/* The times of a timed network, which are ranks where doubles cannot hold them. */
#ifndef HUBTAIL_ANALYSES_ATTACH_READ_EDGE_TIMES_H
#define HUBTAIL_ANALYSES_ATTACH_READ_EDGE_TIMES_H

#include <hubtail/read_attach.h>

#include "io/values/times.h"

/* Hands the times over to the input, as ranks if doubles cannot hold them. */
hubtail_status hubtail_times_finish(hubtail_times *times, hubtail_timed_input *input,
                                    hubtail_error *err);

/* One of network.times as a number, or seconds from 1970, to the precision of a double. */
double hubtail_time_value(const hubtail_timed_input *input, double time);

#endif
