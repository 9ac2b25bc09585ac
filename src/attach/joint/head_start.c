#include "attach/joint/head_start.h"

#include <stdlib.h>

#include "core/memory.h"

enum { TERMS = HUBTAIL_HEAD_TERMS };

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

/* The terms are the head start and its square. */
bool hubtail_find_head_starts(hubtail_joint_record *record)
{
    uint32_t nodes = record->history->candidates, start = first_scored(record);
    double(*terms)[TERMS] = hubtail_allocate(nodes, sizeof *terms);
    size_t differing = 0;
    for (uint32_t node = 0, first = 0; terms && node < nodes && hubtail_goes_on(node); node++) {
        uint32_t step = first_chance(record, node, start);
        terms[node][0] = log1p(hubtail_degree_at(record, node, step, 0));
        if (node + 1 < nodes && first_chance(record, node + 1, start) == step)
            continue;
        differing += centre(terms + first, node + 1 - first, 0);
        for (uint32_t i = first; i <= node; i++)
            terms[i][1] = terms[i][0] * terms[i][0] / 2;
        centre(terms + first, node + 1 - first, 1);
        first = node + 1;
    }
    bool had_memory = terms;
    if (differing >= HUBTAIL_FEW_TO_FIT)
        record->head_starts = *terms;
    else
        free(terms);
    return had_memory;
}
