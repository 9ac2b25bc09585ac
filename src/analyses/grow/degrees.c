/* Counts degrees as the edges stream by. */
#include "analyses/grow/degrees.h"

#include <stdlib.h>
#include <sys/param.h>

#include "analyses/grow/model.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/sort.h"

enum { AHEAD = 48, CARRY = UINT16_MAX + 1, NODES_A_POLL = 1 << 20 };

/* Short counters keep more nodes in the cache. A node is listed each time that its own wraps. */
typedef struct {
    uint16_t *low;
    uint64_t *carries;
    size_t num_carries, capacity;
    bool directed;
    const hubtail_edge_sink *next;
} degree_counters;

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to count the degrees");
}

static hubtail_status count_block(void *user, const hubtail_edge_block *block, hubtail_error *err)
{
    degree_counters *counters = user;
    size_t edges = block->count, carried = counters->num_carries;
    if (!hubtail_reserve(&counters->carries, &counters->capacity, carried + 2 * edges,
                         sizeof *counters->carries))
        return no_memory(err);
    const uint64_t *ends = block->ends;
    uint16_t *low = counters->low;
    bool both_ends = !counters->directed;
    for (size_t i = 0; i < edges; i++) {
        if (i + AHEAD < edges)
            __builtin_prefetch(&low[ends[2 * (i + AHEAD) + 1]], 1);
        if (both_ends && __builtin_expect(++low[ends[2 * i]] == 0, 0))
            counters->carries[carried++] = ends[2 * i];
        if (__builtin_expect(++low[ends[2 * i + 1]] == 0, 0))
            counters->carries[carried++] = ends[2 * i + 1];
    }
    counters->num_carries = carried;
    const hubtail_edge_sink *next = counters->next;
    return next->receive ? next->receive(next->user, block, err) : HUBTAIL_OK;
}

static hubtail_status pass_on(void *user, const hubtail_edge_block *block, hubtail_error *err)
{
    const hubtail_edge_sink *next = ((const degree_counters *)user)->next;
    return next->prepare ? next->prepare(next->user, block, err) : HUBTAIL_OK;
}

static hubtail_status tally(const uint16_t *low, uint64_t nodes, const hubtail_run *run,
                            uint64_t *counts, hubtail_error *err)
{
    hubtail_progress progress = {.run = run, .stage = "counting degrees", .total = nodes};
    hubtail_status status = HUBTAIL_OK;
    for (uint64_t node = 0; node < nodes && status == HUBTAIL_OK;) {
        for (uint64_t stop = MIN(nodes, node + NODES_A_POLL); node < stop; node++)
            counts[low[node]]++;
        status = hubtail_progress_report(&progress, node, err);
    }
    return status;
}

/* After a row for each value of a counter, adds one for each node that outgrew its own, and returns
 * the number of rows. The carries are sorted. */
static size_t add_hubs(const degree_counters *counters, size_t rows, double *values,
                       uint64_t *counts)
{
    for (size_t degree = 0; degree < rows; degree++)
        values[degree] = (double)degree;
    for (size_t i = 0; i < counters->num_carries; i++) {
        uint64_t hub = counters->carries[i];
        if (i == 0 || hub != counters->carries[i - 1]) {
            counts[counters->low[hub]]--;
            values[rows] = counters->low[hub];
            counts[rows++] = 1;
        }
        values[rows - 1] += CARRY;
    }
    return rows;
}

static hubtail_status make_histogram(const degree_counters *counters, uint64_t nodes,
                                     const hubtail_run *run, hubtail_histogram **histogram,
                                     hubtail_error *err)
{
    uint16_t bound = nodes > NODES_A_POLL ? UINT16_MAX : 0; /* a small network needs few rows */
    for (uint64_t node = 0; node < MIN(nodes, NODES_A_POLL); node++)
        bound |= counters->low[node];
    size_t small = (size_t)bound + 1, most = small + counters->num_carries;
    double *values = hubtail_allocate(most, sizeof *values);
    uint64_t *counts = hubtail_allocate_zeros(most, sizeof *counts);
    hubtail_status status =
        values && counts && hubtail_sort(counters->carries, NULL, counters->num_carries)
            ? tally(counters->low, nodes, run, counts, err)
            : no_memory(err);
    if (status == HUBTAIL_OK)
        status = hubtail_histogram_new(values, counts, add_hubs(counters, small, values, counts),
                                       histogram, err);
    free(values);
    free(counts);
    return status;
}

hubtail_status hubtail_grow_counting(const hubtail_grow_options *options,
                                     const hubtail_edge_sink *sink, const hubtail_run *run,
                                     hubtail_histogram **histogram, hubtail_error *err)
{
    hubtail_grow_options settled;
    degree_counters counters = {.directed = options->directed, .next = sink};
    hubtail_status status = hubtail_grow_settle(options, run, &settled, err);
    if (status == HUBTAIL_OK)
        status = hubtail_grow_check_work(&settled, true, err);
    if (status != HUBTAIL_OK)
        return status;
    counters.low = hubtail_allocate_zeros(settled.nodes, sizeof *counters.low);
    if (!counters.low)
        return no_memory(err);
    status =
        hubtail_grow(&settled, &(hubtail_edge_sink){pass_on, count_block, &counters}, run, err);
    if (status == HUBTAIL_OK)
        status = make_histogram(&counters, settled.nodes, run, histogram, err);
    free(counters.low);
    free(counters.carries);
    return status;
}

hubtail_status hubtail_grow_degrees(const hubtail_grow_options *options, const hubtail_run *run,
                                    hubtail_histogram **histogram, hubtail_error *err)
{
    return hubtail_grow_counting(options, &(hubtail_edge_sink){0}, run, histogram, err);
}
