#include "analyses/attach/joint/traits.h"

#include <stdlib.h>

#include "core/memory.h"

enum { TERMS = HUBTAIL_TRAITS };

static uint32_t first_scored(const hubtail_joint_record *record)
{
    uint32_t step = record->first_choice;
    while (!(record->history->flags[step] & HUBTAIL_SCORED))
        step++;
    return step;
}

static uint32_t first_chance(const hubtail_joint_record *record, uint32_t node, uint32_t start)
{
    return record->counts_from[node] > start ? record->counts_from[node] : start;
}

/* Takes away the mean of one term over some nodes, and returns how many then differ from 0. */
static size_t centre(double (*terms)[TERMS], size_t count, size_t term)
{
    double first = terms[0][term], mean = 0;
    size_t differing = 0;
    for (size_t i = 0; i < count; i++)
        mean += terms[i][term] -= first;
    for (size_t i = 0; i < count; i++) {
        terms[i][term] -= mean / (double)count;
        differing += terms[i][term] != 0;
    }
    return differing;
}

static size_t set_head_starts(const hubtail_joint_record *record, double (*terms)[TERMS],
                              uint32_t first, uint32_t end, uint32_t step)
{
    for (uint32_t node = first; node < end; node++)
        terms[node][0] = log1p(hubtail_degree_at(record, node, step, 0));
    size_t differing = centre(terms + first, end - first, 0);
    for (uint32_t node = first; node < end; node++)
        terms[node][1] = terms[node][0] * terms[node][0] / 2;
    centre(terms + first, end - first, 1);
    return differing;
}

/* Nodes that enter together share the middle of their ranks. */
static void set_cohort(double (*terms)[TERMS], uint32_t first, uint32_t end, uint32_t nodes)
{
    double share = ((double)first + end + 2) / (2.0 * nodes + 2), log_share = 1 + log(share);
    for (uint32_t node = first; node < end; node++) {
        terms[node][2] = log_share;
        terms[node][3] = 7 * (share - 0.5) - 1.75 * log_share; /* which is uncorrelated with that */
    }
}

/* Where new nodes make the edges, they enter when they are born. */
static bool may_hide_nodes(const hubtail_history *history)
{
    double by_others =
        (double)(history->edges - history->past - history->scored + 2 * history->both_ends);
    return history->candidates >= 5 * HUBTAIL_FEW_TO_FIT && by_others > 0.1 * history->candidates;
}

bool hubtail_find_traits(hubtail_joint_record *record)
{
    uint32_t nodes = record->history->candidates, start = first_scored(record);
    double(*terms)[TERMS] = hubtail_allocate_zeros(nodes, sizeof *terms);
    bool cohorts = may_hide_nodes(record->history);
    size_t differing = 0;
    for (uint32_t node = 0, first = 0; terms && node < nodes && hubtail_goes_on(node); node++) {
        uint32_t step = first_chance(record, node, start);
        if (node + 1 < nodes && first_chance(record, node + 1, start) == step)
            continue;
        if (node > first)
            differing += set_head_starts(record, terms, first, node + 1, step);
        if (cohorts)
            set_cohort(terms, first, node + 1, nodes);
        first = node + 1;
    }
    record->traits = terms ? *terms : NULL;
    record->trait_bits = (differing >= HUBTAIL_FEW_TO_FIT ? HUBTAIL_HEAD_BITS : 0) |
                         (cohorts ? HUBTAIL_COHORT_BITS : 0);
    if (!record->trait_bits) {
        free(record->traits);
        record->traits = NULL;
    }
    return terms;
}
