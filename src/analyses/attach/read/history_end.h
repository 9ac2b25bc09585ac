/* Where the part of a file ends that is history, and not choices. */
#ifndef HUBTAIL_ANALYSES_ATTACH_READ_HISTORY_END_H
#define HUBTAIL_ANALYSES_ATTACH_READ_HISTORY_END_H

#include "analyses/attach/read/edge_times.h"

/* Reads options.history. If it is a time, it becomes the last of the times. */
hubtail_status hubtail_history_end_read(hubtail_timed_input *input, hubtail_times *times,
                                        hubtail_error *err);

/* Sets the network's history, once it has those times. */
hubtail_status hubtail_history_end_settle(hubtail_timed_input *input, size_t num_times,
                                          const hubtail_run *run, hubtail_error *err);

#endif
