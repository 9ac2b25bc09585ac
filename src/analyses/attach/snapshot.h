/* The graph as each event found it, for the models that look past the degree. */
#ifndef HUBTAIL_ANALYSES_ATTACH_SNAPSHOT_H
#define HUBTAIL_ANALYSES_ATTACH_SNAPSHOT_H

#include "analyses/attach/models/model.h"

/* A thread takes a stretch of edges at a time. Each has a graph of its own, so they are few. */
enum { HUBTAIL_STRETCH = 4096, HUBTAIL_MAX_REPLAYS = 8 };

typedef struct {
    const hubtail_history *history;
    unsigned worker;          /* below HUBTAIL_MAX_REPLAYS; it picks scratch space */
    uint32_t added, seen;     /* how many steps and candidates it has */
    uint32_t *degree, *links; /* links counts the (out-)neighbours; the same array if undirected */
    hubtail_lists followers;  /* in-neighbours; the history's own lists if undirected */

    /* After hubtail_explore(): the nodes that it reached, and by node what it found. */
    uint32_t *reached, *relation;
    size_t num_reached;
} hubtail_snapshot;

/* A relation is one or more of these; HUBTAIL_PATH is added for each two-step path. */
enum { HUBTAIL_FOLLOWS = 1, HUBTAIL_PATH = 2 };
#define HUBTAIL_EXCLUDED (UINT32_C(1) << 31) /* the chooser and its (out-)neighbours */

/* Any status but HUBTAIL_OK ends the replay. */
typedef hubtail_status hubtail_event_fn(void *context, hubtail_snapshot *graph, uint32_t edge,
                                        hubtail_error *err);

/* Calls `visit` for each scored edge: in order within a stretch, but on several threads. */
hubtail_status hubtail_replay(const hubtail_history *history, const hubtail_run *run,
                              const char *stage, hubtail_event_fn *visit, void *context,
                              hubtail_error *err);

/* Finds the nodes that are excluded from a choice, and if asked those two steps away and those that
 * point to the chooser. */
void hubtail_explore(hubtail_snapshot *graph, uint32_t chooser, bool paths, bool followers);

/* A bound on the steps that exploring from every event's chooser takes. */
hubtail_status hubtail_explore_work(const hubtail_history *history, bool paths, bool followers,
                                    double *work, hubtail_error *err);

#endif
