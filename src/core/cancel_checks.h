/* A pass inside a task can take seconds, so it goes in strides and hears a cancel between those.
 * A pass that is cut short leaves its work unfinished, which its task's loop then drops. */
#ifndef HUBTAIL_CORE_CANCEL_CHECKS_H
#define HUBTAIL_CORE_CANCEL_CHECKS_H

#include "core/parallel.h"

enum { HUBTAIL_STRIDE = 1 << 16 };

/* Whether to stop before this step, of which the first is 0. It asks once a stride. */
static inline bool hubtail_stops_at(size_t step)
{
    return __builtin_expect(step % HUBTAIL_STRIDE == HUBTAIL_STRIDE - 1, 0) &&
           hubtail_task_cancelled();
}

/* The same for a loop that adds its steps to *unpolled, such as the sizes of trees. */
static inline bool hubtail_stops_after(size_t *unpolled)
{
    if (*unpolled < HUBTAIL_STRIDE)
        return false;
    *unpolled = 0;
    return hubtail_task_cancelled();
}

/* For a loop that must stay plain: the end of the stride from `start` in n steps, or `start` itself
 * if there is no more to do. */
static inline size_t hubtail_stride_end(size_t start, size_t n)
{
    if (start > 0 && (start >= n || hubtail_task_cancelled()))
        return start;
    return n - start < HUBTAIL_STRIDE ? n : start + HUBTAIL_STRIDE;
}

/* Whether a pass of n steps may have been cut short. */
static inline bool hubtail_cut_short(size_t n)
{
    return n >= HUBTAIL_STRIDE && hubtail_task_cancelled();
}

/* The length of the next stride: 0 at the pass's end, or if this or an earlier pass was cut short.
 */
static inline size_t hubtail_next_stride(size_t done, size_t n)
{
    size_t left = hubtail_cut_short(n) ? 0 : n - done;
    return left < HUBTAIL_STRIDE ? left : HUBTAIL_STRIDE;
}

#endif
