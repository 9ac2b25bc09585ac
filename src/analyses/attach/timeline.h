/* A network's rows, and its nodes' entries, in order of time and without loops and repeats. */
#ifndef HUBTAIL_ANALYSES_ATTACH_TIMELINE_H
#define HUBTAIL_ANALYSES_ATTACH_TIMELINE_H

#include "analyses/attach/history.h"

/* A row with no target and an entry both have their node at both ends. */
typedef enum { HUBTAIL_EDGE_ROW, HUBTAIL_LONE_ROW, HUBTAIL_ENTRY } hubtail_item_kind;

/* Nodes keep the input's numbers. Entries come before the rows of their time, and an edge waits
 * until each end that it gives a degree has entered. */
typedef struct {
    size_t size;
    hubtail_choice *ends;
    double *times;
    uint8_t *kinds;
    uint64_t loops, repeats, reversed, no_target;
} hubtail_timeline;

/* Release the timeline even after a failure. */
hubtail_status hubtail_timeline_init(hubtail_timeline *line, const hubtail_timed_edges *network,
                                     hubtail_error *err);
void hubtail_timeline_release(hubtail_timeline *line);

/* NaN if the node enters at its first row. */
static inline double hubtail_given_entry(const hubtail_timed_edges *network, uint32_t node)
{
    return network->entries ? network->entries[node] : __builtin_nan("");
}

#endif
