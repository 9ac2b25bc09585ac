/* The graph as each event found it, for the models that look past the degree. */
#ifndef HUBTAIL_ATTACH_SNAPSHOT_H
#define HUBTAIL_ATTACH_SNAPSHOT_H

#include "attach/model.h"

typedef struct {
    const hubtail_history *history;
    uint32_t added, seen;     /* how many edges and nodes it has */
    uint32_t *degree, *links; /* links counts the (out-)neighbours; the same array if undirected */
    hubtail_lists followers;  /* in-neighbours; the history's own lists if undirected */
    uint32_t *arrival;        /* by node: how many nodes there were once its batch was in */

    /* After hubtail_survey(): the nodes that it reached, and by node what it found. */
    uint32_t *reached, *relation;
    size_t num_reached;
} hubtail_snapshot;

/* A relation is one or more of these; HUBTAIL_PATH is added for each two-step path. */
enum { HUBTAIL_FOLLOWS = 1, HUBTAIL_PATH = 2 };
#define HUBTAIL_EXCLUDED (UINT32_C(1) << 31) /* the chooser and its (out-)neighbours */

/* Any status but HUBTAIL_OK ends the replay. */
typedef hubtail_status hubtail_event_fn(void *context, hubtail_snapshot *graph, uint32_t edge,
                                        hubtail_error *err);

/* Calls `visit` for each scored edge, in order. */
hubtail_status hubtail_replay(const hubtail_history *history, const hubtail_run *run,
                              const char *stage, hubtail_event_fn *visit, void *context,
                              hubtail_error *err);

static inline const uint32_t *hubtail_list_of(const hubtail_lists *lists, uint32_t node)
{
    return lists->items + lists->start[node];
}

/* Finds the nodes that are excluded from a choice, and if asked those two steps away and those that
 * point to the chooser. */
void hubtail_survey(hubtail_snapshot *graph, uint32_t chooser, bool paths, bool followers);

/* A bound on the steps that surveying every event takes; infinite without the memory to tell. */
double hubtail_survey_work(const hubtail_history *history, bool paths, bool followers);

#endif
