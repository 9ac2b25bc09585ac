/* A network's growth as a sequence of steps, most of which are an edge and the choice that made it.
 */
#ifndef HUBTAIL_ANALYSES_ATTACH_HISTORY_H
#define HUBTAIL_ANALYSES_ATTACH_HISTORY_H

#include <hubtail/attach.h>

#include "analyses/attach/lists.h"
#include "analyses/attach/steps.h"

typedef struct {
    uint32_t chooser, target;
} hubtail_choice;

/* A step that links nothing is either the choice of an edge's other end, or a node's entry. */
enum {
    HUBTAIL_SCORED = 1,     /* the target entered before the step's batch */
    HUBTAIL_ENDS_BATCH = 2, /* the graph takes in a batch's steps after its last is scored */
    HUBTAIL_LINKS = 4,
    HUBTAIL_ENTERS = 8 /* times the number of nodes that become candidates */
};

/* The steps in order of time. Nodes are numbered in order of entry, so the candidates before a
 * batch are the first so many; those that only ever choose come last. */
typedef struct {
    bool directed; /* only the target gains in degree, which holds for two-mode data too */
    bool bipartite;
    uint32_t nodes, candidates, steps;
    hubtail_choice *choices;
    uint8_t *flags;
    double *times;            /* by step, as the network gives them; without any, the row from 1 */
    double *entered;          /* by candidate, likewise */
    uint32_t *original;       /* each node's number in the input */
    hubtail_lists neighbours; /* out-neighbours if directed */
    uint32_t *final_degree;   /* in-degree if directed */
    uint32_t max_degree;
    const double *time_of_rank;
    /* `edges` counts those of the simple graph, `past` those that the user made history, `scored`
     * the choices, and `both_ends` the edges that are two of them. */
    uint64_t edges, loops, repeats, reversed, no_target, past, scored, both_ends, distinct_times;
} hubtail_history;

/* HUBTAIL_EDATA if no edge is scored. Release the history even after a failure. */
hubtail_status hubtail_history_init(hubtail_history *history, const hubtail_timed_edges *network,
                                    const hubtail_attach_options *options, hubtail_error *err);
void hubtail_history_release(hubtail_history *history);

static inline uint32_t hubtail_entering(const hubtail_history *history, size_t step)
{
    return history->flags[step] / HUBTAIL_ENTERS;
}

static inline bool hubtail_links(const hubtail_history *history, size_t step)
{
    return history->flags[step] & HUBTAIL_LINKS;
}

/* Half the time between two of the history's times. The whole might overflow. */
static inline double hubtail_half_gap(const hubtail_history *history, double from, double to)
{
    const double *real = history->time_of_rank;
    return real ? real[(size_t)to] / 2 - real[(size_t)from] / 2 : to / 2 - from / 2;
}

/* The steps first .. end - 1, which are whole batches. */
typedef struct {
    uint32_t first, end;
} hubtail_span;

/* How many nodes enter in the steps before this one. */
uint32_t hubtail_candidates_before(const hubtail_history *history, uint32_t step);

/* The span from `first` whose events are nearest to this many, and at least one if any is left. */
hubtail_span hubtail_take_events(const hubtail_history *history, uint32_t first, double wanted,
                                 uint64_t *events);

#endif
