#include "analyses/attach/least_degree.h"

#include <stdlib.h>

#include "core/memory.h"

static uint32_t find_clique_end(const hubtail_history *history)
{
    uint64_t nodes = 0, edges = 0, scored = 0;
    uint32_t end = 0;
    for (uint32_t step = 0; !history->directed && step < history->steps; step++) {
        nodes += hubtail_entering(history, step);
        edges += hubtail_links(history, step);
        scored += history->flags[step] & HUBTAIL_SCORED;
        uint64_t pairs = nodes * (nodes - 1) / 2;
        if (pairs > history->edges || scored == history->scored || !hubtail_goes_on(step))
            break;
        if (edges == pairs && history->flags[step] & HUBTAIL_ENDS_BATCH)
            end = step + 1;
    }
    return end;
}

typedef struct {
    const hubtail_history *history;
    uint32_t *degree, *links, *census;
    uint32_t seen, added;
    uint32_t least, below; /* so far; and how many of the nodes seen are below it now */
} watch;

static void gain(watch *w, uint32_t node)
{
    w->census[w->degree[node]]--;
    w->census[++w->degree[node]]++;
    w->below -= w->degree[node] == w->least;
}

static void add_step(watch *w)
{
    uint32_t entering = hubtail_entering(w->history, w->added);
    w->seen += entering;
    w->census[0] += entering;
    w->below += w->least > 0 ? entering : 0;
    hubtail_choice edge = w->history->choices[w->added];
    if (!hubtail_links(w->history, w->added++))
        return;
    gain(w, edge.target);
    if (w->history->directed)
        w->links[edge.chooser]++;
    else
        gain(w, edge.chooser);
}

static bool has_lower_candidate(const watch *w, uint32_t chooser)
{
    uint32_t left = w->below - (chooser < w->seen && w->degree[chooser] < w->least);
    const uint32_t *neighbours = hubtail_list_of(&w->history->neighbours, chooser);
    for (uint32_t n = w->links[chooser]; left > 0 && left <= n; n--)
        left -= w->degree[neighbours[n - 1]] < w->least;
    return left > 0;
}

static uint32_t least_until(watch *w, uint32_t end)
{
    const hubtail_history *history = w->history;
    w->least = history->max_degree + 1;
    w->below = w->seen;
    for (uint32_t step = w->added; step < end && hubtail_goes_on(step); step++) {
        while (history->flags[step] & HUBTAIL_SCORED &&
               has_lower_candidate(w, history->choices[step].chooser))
            do
                w->below -= w->census[--w->least];
            while (w->census[w->least] == 0);
        if (w->least == 0 && end == history->steps)
            break;
        while (history->flags[step] & HUBTAIL_ENDS_BATCH && w->added <= step)
            add_step(w);
    }
    return w->least;
}

hubtail_status hubtail_find_least_degree(const hubtail_history *history,
                                         hubtail_least_degree *least, hubtail_error *err)
{
    size_t nodes = history->nodes;
    uint32_t *zeros = hubtail_allocate_zeros(2 * nodes + history->max_degree + 1, sizeof *zeros);
    if (zeros) {
        watch w = {history, zeros, zeros + (history->directed ? nodes : 0), zeros + 2 * nodes,
                   .seen = 0};
        least->clique_end = find_clique_end(history);
        uint32_t within = least_until(&w, least->clique_end);
        least->after_clique = least_until(&w, history->steps);
        least->overall = within < least->after_clique ? within : least->after_clique;
    }
    hubtail_status status = hubtail_outcome(zeros, "the degrees over time", err);
    free(zeros);
    return status;
}
