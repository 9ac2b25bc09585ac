#include "analyses/attach/timeline.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/sort.h"

#define NONE UINT32_MAX

static hubtail_status check_network(const hubtail_timed_edges *network, hubtail_error *err)
{
    if (network->edges > HUBTAIL_MAX_TIMED_EDGES ||
        network->nodes > (network->entries ? 1 : 2) * (uint64_t)HUBTAIL_MAX_TIMED_EDGES)
        return hubtail_fail(
            err, HUBTAIL_ELIMIT,
            "a history may have up to 1e9 edges and 2e9 nodes, or 1e9 with entries");
    if (network->entries && !network->times)
        return hubtail_fail(err, HUBTAIL_EINVAL, "times of entry need the edges' times too");
    if (network->has_history && isnan(network->history_end))
        return hubtail_fail(err, HUBTAIL_EINVAL, "the end of the history is not a number");
    for (size_t row = 0; row < network->edges && hubtail_goes_on(row); row++) {
        const uint32_t *ends = network->ends + 2 * row;
        if (ends[0] >= network->nodes ||
            (ends[1] >= network->nodes && ends[1] != HUBTAIL_NO_TARGET))
            return hubtail_fail(err, HUBTAIL_EINVAL, "edge %zu has an end that is no node",
                                row + 1);
        if (network->times && !isfinite(network->times[row]))
            return hubtail_fail(err, HUBTAIL_EDATA, "edge %zu has the time %g", row + 1,
                                network->times[row]);
    }
    for (size_t node = 0; network->entries && node < network->nodes && hubtail_goes_on(node);
         node++)
        if (isinf(network->entries[node]))
            return hubtail_fail(err, HUBTAIL_EDATA, "a node enters at the time %g",
                                network->entries[node]);
    return hubtail_check_memory(50.0 * (double)network->edges + 45.0 * (double)network->nodes,
                                "the network's history", err);
}

static bool allocate_items(hubtail_timeline *line, size_t room)
{
    line->ends = hubtail_allocate(room, sizeof *line->ends);
    line->times = hubtail_allocate(room, sizeof *line->times);
    line->kinds = hubtail_allocate(room, sizeof *line->kinds);
    return line->ends && line->times && line->kinds;
}

static void append(hubtail_timeline *line, hubtail_choice ends, double time, uint8_t kind)
{
    line->ends[line->size] = ends;
    line->times[line->size] = time;
    line->kinds[line->size++] = kind;
}

static void list_items(hubtail_timeline *line, const hubtail_timed_edges *network)
{
    const double *entries = network->entries;
    for (uint32_t node = 0; entries && node < network->nodes && hubtail_goes_on(node); node++)
        if (!isnan(entries[node]))
            append(line, (hubtail_choice){node, node}, entries[node], HUBTAIL_ENTRY);
    bool mutual = !network->directed && !network->bipartite;
    for (size_t row = 0; row < network->edges && hubtail_goes_on(row); row++) {
        uint32_t source = network->ends[2 * row], target = network->ends[2 * row + 1];
        double time = network->times ? network->times[row] : (double)row + 1;
        bool lone = target == HUBTAIL_NO_TARGET;
        if (entries && !lone)
            time = fmax(fmax(time, entries[target]), entries[mutual ? source : target]);
        append(line, (hubtail_choice){source, lone ? source : target}, time,
               lone ? HUBTAIL_LONE_ROW : HUBTAIL_EDGE_ROW);
        line->no_target += lone;
    }
}

static bool sort_items(hubtail_timeline *line)
{
    size_t n = line->size;
    bool done = true;
    for (size_t i = 0; i + 1 < n && done && hubtail_goes_on(i); i++)
        done = line->times[i] <= line->times[i + 1];
    if (done)
        return true;
    uint64_t *keys = hubtail_allocate(n, 2 * sizeof *keys);
    for (size_t i = 0; keys && i < n && hubtail_goes_on(i); i++) {
        keys[i] = hubtail_key_of_double(line->times[i]);
        keys[n + i] = i << 2 | line->kinds[i];
    }
    hubtail_choice *ends = NULL;
    done = keys && hubtail_sort(keys, keys + n, n) && (ends = hubtail_allocate(n, sizeof *ends));
    for (size_t i = 0; done && i < n && hubtail_goes_on(i); i++) {
        ends[i] = line->ends[keys[n + i] >> 2];
        line->times[i] = hubtail_double_of_key(keys[i]);
        line->kinds[i] = keys[n + i] & 3;
    }
    free(keys);
    free(line->ends);
    line->ends = ends;
    return done;
}

static uint32_t higher_end(hubtail_choice edge)
{
    return edge.chooser > edge.target ? edge.chooser : edge.target;
}

/* Turns an edge that repeats an earlier one into a loop at NONE. The edges come by their higher
 * end, and the other end remembers, for each direction, who named it last. */
static void check_repeat(hubtail_timeline *line, bool directed, hubtail_choice *edge,
                         uint32_t *named_by)
{
    uint32_t high = higher_end(*edge), low = edge->chooser ^ edge->target ^ high;
    uint32_t *last = named_by + 2 * (size_t)low;
    bool down = edge->chooser == high, same = last[down] == high, reverse = last[!down] == high;
    if (low == high)
        return;
    last[down] = high;
    line->reversed += reverse && !same;
    if (same || (reverse && !directed))
        *edge = (hubtail_choice){NONE, NONE};
}

static bool mark_repeats(hubtail_timeline *line, const hubtail_timed_edges *network)
{
    hubtail_lists by_node = {0};
    uint32_t *named_by = hubtail_allocate_zeros(network->nodes, 2 * sizeof *named_by);
    bool done = named_by && hubtail_lists_begin(&by_node, network->nodes);
    for (size_t i = 0; done && i < line->size && hubtail_goes_on(i); i++)
        hubtail_lists_count(&by_node, higher_end(line->ends[i]), 1);
    done = done && hubtail_lists_open(&by_node, network->nodes);
    for (size_t i = 0; done && i < line->size && hubtail_goes_on(i); i++)
        hubtail_lists_append(&by_node, higher_end(line->ends[i]), (uint32_t)i);
    for (size_t i = 0; done && i < line->size && hubtail_goes_on(i); i++)
        check_repeat(line, network->directed, &line->ends[by_node.items[i]], named_by);
    hubtail_lists_release(&by_node);
    free(named_by);
    return done;
}

static void drop_loops(hubtail_timeline *line)
{
    size_t n = line->size;
    line->size = 0;
    for (size_t i = 0; i < n && hubtail_goes_on(i); i++) {
        hubtail_choice ends = line->ends[i];
        if (ends.chooser == ends.target && line->kinds[i] == HUBTAIL_EDGE_ROW)
            ++*(ends.chooser == NONE ? &line->repeats : &line->loops);
        else
            append(line, ends, line->times[i], line->kinds[i]);
    }
}

hubtail_status hubtail_timeline_init(hubtail_timeline *line, const hubtail_timed_edges *network,
                                     hubtail_error *err)
{
    *line = (hubtail_timeline){0};
    hubtail_status status = check_network(network, err);
    if (status != HUBTAIL_OK)
        return status;
    bool done = !hubtail_task_cancelled() &&
                allocate_items(line, network->edges + (network->entries ? network->nodes : 0));
    if (done)
        list_items(line, network);
    done = done && sort_items(line) && mark_repeats(line, network);
    if (done)
        drop_loops(line);
    return hubtail_outcome(done, "the network's history", err);
}

void hubtail_timeline_release(hubtail_timeline *line)
{
    free(line->ends);
    free(line->times);
    free(line->kinds);
}
