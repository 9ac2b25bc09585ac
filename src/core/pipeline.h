/* A parallel loop whose items start or finish in order. */
#ifndef HUBTAIL_CORE_PIPELINE_H
#define HUBTAIL_CORE_PIPELINE_H

#include "core/parallel.h"

/* One worker takes an item through all three. Any may be NULL. */
typedef struct {
    hubtail_task *first;  /* one item at a time, in order */
    hubtail_task *middle; /* many at once */
    hubtail_task *last;   /* one at a time, in order */
} hubtail_stages;

/* As hubtail_parallel_for(). No item after one that fails reaches the last stage. */
hubtail_status hubtail_parallel_pipeline(const hubtail_run *run, const char *stage, uint64_t items,
                                         unsigned workers, hubtail_stages stages, void *context,
                                         hubtail_error *err);

#endif
