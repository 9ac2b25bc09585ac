/* A network's growth as a sequence of choices. */
#ifndef HUBTAIL_ATTACH_HISTORY_H
#define HUBTAIL_ATTACH_HISTORY_H

#include <hubtail/attach.h>

typedef struct {
    uint32_t chooser, target;
} hubtail_choice;

enum {
    HUBTAIL_SCORED = 1,    /* the target was seen before the edge's batch */
    HUBTAIL_ENDS_BATCH = 2 /* the graph takes in a batch's edges after its last is scored */
};

/* Each node's list, in the order of the edges. So its list at any time is the start of the whole.
 */
typedef struct {
    uint32_t *start; /* one more than the nodes */
    uint32_t *items;
} hubtail_lists;

/* The simple graph's edges in order of time. Nodes are numbered in order of first appearance, so
 * those seen before a batch are the first so many. */
typedef struct {
    bool directed;
    uint32_t nodes, edges;
    hubtail_choice *choices;
    uint8_t *flags;
    uint32_t *rows;           /* each edge's row in the input */
    uint32_t *original;       /* each node's number in the input */
    hubtail_lists neighbours; /* out-neighbours if directed */
    uint32_t *final_degree;   /* in-degree if directed */
    uint32_t max_degree;
    uint64_t loops, repeats, scored, times;
} hubtail_history;

/* HUBTAIL_EDATA if no edge is scored. Release the history even after a failure. */
hubtail_status hubtail_history_init(hubtail_history *history, const hubtail_timed_edges *network,
                                    hubtail_ties ties, const hubtail_run *run, hubtail_error *err);
void hubtail_history_release(hubtail_history *history);

/* The edges first .. end - 1, which are whole batches. */
typedef struct {
    uint32_t first, end;
} hubtail_span;

/* To fill lists: allocate `start` as zeros with two more than the nodes, and count each node's
 * items in start[node + 2]; open them; then append every item, in order. False without memory. */
bool hubtail_lists_open(hubtail_lists *lists, size_t nodes);

static inline void hubtail_lists_append(hubtail_lists *lists, uint32_t node, uint32_t item)
{
    lists->items[lists->start[node + 1]++] = item;
}

void hubtail_lists_release(hubtail_lists *lists);

#endif
