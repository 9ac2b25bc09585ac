/* All the work on a history is inside a task of hubtail_parallel_for(), so any loop can be
 * cancelled. What it leaves is then unfinished, and good only for release. */
#ifndef HUBTAIL_ANALYSES_ATTACH_STEPS_H
#define HUBTAIL_ANALYSES_ATTACH_STEPS_H

#include "core/error.h"
#include "core/parallel.h"

/* For the condition of a loop of short steps from 0. After a cancel, no later one starts. */
static inline bool hubtail_goes_on(size_t step)
{
    return __builtin_expect(step % (1 << 15) != 0, 1) || !hubtail_task_cancelled();
}

/* The outcome of such loops, and of the allocations for `what`. */
static inline hubtail_status hubtail_outcome(bool had_memory, const char *what, hubtail_error *err)
{
    if (hubtail_task_cancelled())
        return hubtail_fail(err, HUBTAIL_ECANCELLED, "cancelled");
    return had_memory ? HUBTAIL_OK : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %s", what);
}

#endif
