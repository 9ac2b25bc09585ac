/* Dated trees, and the part of them that had happened by their end. */
#include <hubtail/graph.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"
#include "data/cascades.h"
#include "data/forest.h"

#define DROPPED HUBTAIL_NO_PARENT
enum { UNSETTLED, KEPT };

typedef struct {
    hubtail_onsets all;
    uint32_t *parents, *roots; /* of the cases that stay; NULL if all do */
    size_t size;
} forest_cut;

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the onsets");
}

/* An undated case goes or stays with its nearest dated ancestor. Each is walked over twice. */
static void settle(const hubtail_onsets *all, uint32_t node, uint32_t *fates)
{
    uint32_t top = node;
    while (fates[top] == UNSETTLED && isnan(all->times[top]) &&
           all->parents[top] != HUBTAIL_NO_PARENT)
        top = all->parents[top];
    if (fates[top] == UNSETTLED)
        fates[top] = all->times[top] > all->end ? DROPPED : KEPT;
    for (; node != top; node = all->parents[node])
        fates[node] = fates[top];
}

/* `places` starts as zeros, and ends with each case's place among those that stay. */
static void keep_cases(forest_cut *cut, uint32_t *places)
{
    const hubtail_onsets *all = &cut->all;
    for (uint32_t i = 0; i < all->size && !hubtail_stops_at(i); i++)
        settle(all, i, places);
    for (uint32_t i = 0; i < all->size; i++)
        places[i] = places[i] == KEPT ? cut->size++ : DROPPED;
    if (hubtail_cut_short(all->size))
        return;
    for (uint32_t i = 0, trees = 0; i < all->size && !hubtail_stops_at(i); i++) {
        uint32_t parent = all->parents[i];
        if (places[i] == DROPPED)
            continue;
        cut->parents[places[i]] = parent == HUBTAIL_NO_PARENT ? parent : places[parent];
        if (cut->parents[places[i]] == HUBTAIL_NO_PARENT)
            cut->roots[trees++] = i;
    }
}

static hubtail_status drop_later_cases(forest_cut *cut, hubtail_error *err)
{
    size_t n = cut->all.size;
    uint32_t *places = hubtail_allocate_zeros(n, sizeof *places);
    cut->parents = hubtail_allocate(n, sizeof *cut->parents);
    cut->roots = hubtail_allocate(n, sizeof *cut->roots);
    hubtail_status status = places && cut->parents && cut->roots ? HUBTAIL_OK : no_memory(err);
    uint32_t looped = status ? HUBTAIL_NO_PARENT : hubtail_find_cycle(cut->all.parents, n, places);
    if (looped != HUBTAIL_NO_PARENT)
        status = hubtail_fail(err, HUBTAIL_EDATA, "case %u is its own ancestor", looped);
    if (status == HUBTAIL_OK && !hubtail_task_cancelled())
        keep_cases(cut, memset(places, 0, n * sizeof *places));
    free(places);
    return status;
}

static hubtail_status cut_at_end(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    forest_cut *cut = context;
    const hubtail_onsets *all = &cut->all;
    size_t later = 0, dated = 0;
    for (size_t i = 0; i < all->size; i++) {
        if (hubtail_stops_at(i))
            return HUBTAIL_ECANCELLED;
        if (all->parents[i] != HUBTAIL_NO_PARENT && all->parents[i] >= all->size)
            return hubtail_fail(err, HUBTAIL_EINVAL, "the parent of case %zu is not a case", i);
        if (isinf(all->times[i]))
            return hubtail_fail(err, HUBTAIL_EDATA, "the onset of case %zu is infinite", i);
        later += all->times[i] > all->end;
        dated += !isnan(all->times[i]);
    }
    if (isinf(all->end))
        return hubtail_fail(err, HUBTAIL_EDATA, "the end is infinite");
    if (later == dated)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            dated ? "the end is before every case" : "no case has an onset");
    return later ? drop_later_cases(cut, err) : HUBTAIL_OK;
}

hubtail_status hubtail_cascades_take_onsets(hubtail_onsets *onsets, const hubtail_run *run,
                                            hubtail_cascades **cascades, uint32_t **roots,
                                            hubtail_error *err)
{
    forest_cut cut = {.all = *onsets};
    hubtail_forest *forest;
    hubtail_onsets *kept = malloc(sizeof *kept);
    hubtail_status status =
        kept ? hubtail_parallel_for(run, "dating", 1, 1, cut_at_end, &cut, err) : no_memory(err);
    if (status == HUBTAIL_OK)
        status = hubtail_forest_new(cut.parents ? cut.parents : onsets->parents,
                                    cut.parents ? cut.size : onsets->size, onsets->unlinked, run,
                                    &forest, err);
    if (status == HUBTAIL_OK)
        status = hubtail_cascades_from_forest(forest, run, cascades, err);
    free(cut.parents);
    if (status != HUBTAIL_OK) {
        free(cut.roots);
        free(kept);
        return status;
    }
    *kept = *onsets;
    (*cascades)->onsets = kept;
    *roots = cut.roots;
    onsets->parents = NULL;
    onsets->times = NULL;
    return HUBTAIL_OK;
}

static void *copy_of(const void *array, size_t count, size_t size)
{
    void *copy = hubtail_allocate(count, size);
    return copy && count ? memcpy(copy, array, count * size) : copy;
}

hubtail_status hubtail_cascades_from_onsets(const hubtail_onsets *onsets, const hubtail_run *run,
                                            hubtail_cascades **cascades, hubtail_error *err)
{
    if (onsets->size > HUBTAIL_MAX_NODES)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "a forest may have at most 10^9 nodes");
    hubtail_onsets copy = *onsets;
    copy.parents = copy_of(onsets->parents, onsets->size, sizeof *copy.parents);
    copy.times = copy_of(onsets->times, onsets->size, sizeof *copy.times);
    uint32_t *roots = NULL;
    hubtail_status status = copy.parents && copy.times
                                ? hubtail_cascades_take_onsets(&copy, run, cascades, &roots, err)
                                : no_memory(err);
    free(copy.parents);
    free(copy.times);
    free(roots);
    return status;
}
