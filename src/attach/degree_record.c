#include "attach/choice_sets.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

/* A watcher's sums take a kilobyte, so this keeps them under 16 bytes an edge. */
enum { LEAST_WATCHER_DEGREE = 128 };

static bool may_watch(const hubtail_history *history, uint32_t node)
{
    return history->neighbours.start[node + 1] - history->neighbours.start[node] >=
           LEAST_WATCHER_DEGREE;
}

/* A node's side of an edge costs it the edges that the other end has still to gain if it watches,
 * and a visit to each neighbour at each choice if it does not. */
static void weigh_watching(const hubtail_history *history, hubtail_degree_record *record,
                           uint32_t *degree, uint32_t *links, double *saving)
{
    for (size_t first = 0, edge = 0; edge < history->edges; edge++) {
        hubtail_choice choice = history->choices[edge];
        record->chosen[edge] = degree[choice.target];
        if (may_watch(history, choice.chooser))
            saving[choice.chooser] +=
                (history->flags[edge] & HUBTAIL_SCORED ? links[choice.chooser] : 0) -
                2.0 * (history->final_degree[choice.target] - degree[choice.target]);
        if (!history->directed && may_watch(history, choice.target))
            saving[choice.target] -=
                2.0 * (history->final_degree[choice.chooser] - degree[choice.chooser]);
        for (; history->flags[edge] & HUBTAIL_ENDS_BATCH && first <= edge; first++) {
            links[history->choices[first].chooser]++;
            degree[history->choices[first].target]++;
        }
    }
}

static bool choose_watchers(const hubtail_history *history, hubtail_degree_record *record)
{
    uint32_t *degree =
        hubtail_allocate_zeros(history->nodes, (1 + history->directed) * sizeof *degree);
    double *saving = hubtail_allocate_zeros(history->nodes, sizeof *saving);
    bool done = degree && saving;
    if (done)
        weigh_watching(history, record, degree,
                       history->directed ? degree + history->nodes : degree, saving);
    for (uint32_t node = 0; done && node < history->nodes; node++)
        if (may_watch(history, node) && saving[node] > 0)
            record->watcher[node] = ++record->num_watchers;
    free(degree);
    free(saving);
    return done;
}

static bool list_watched(const hubtail_history *history, hubtail_degree_record *record)
{
    hubtail_lists *lists = &record->watched;
    lists->start = hubtail_allocate_zeros((size_t)history->nodes + 2, sizeof *lists->start);
    if (!lists->start)
        return false;
    const hubtail_lists *neighbours = &history->neighbours;
    for (uint32_t node = 0; node < history->nodes; node++)
        for (size_t i = neighbours->start[node];
             record->watcher[node] && i < neighbours->start[node + 1]; i++)
            lists->start[neighbours->items[i] + 2]++;
    if (!hubtail_lists_open(lists, history->nodes))
        return false;
    for (size_t edge = 0; edge < history->edges; edge++) {
        hubtail_choice choice = history->choices[edge];
        if (record->watcher[choice.chooser])
            hubtail_lists_append(lists, choice.target, record->watcher[choice.chooser] - 1);
        if (!history->directed && record->watcher[choice.target])
            hubtail_lists_append(lists, choice.chooser, record->watcher[choice.target] - 1);
    }
    return true;
}

hubtail_degree_record *hubtail_degree_record_new(const hubtail_history *history)
{
    hubtail_degree_record *record = calloc(1, sizeof *record);
    if (!record)
        return NULL;
    record->chosen = hubtail_allocate(history->edges, sizeof *record->chosen);
    record->watcher = hubtail_allocate_zeros(history->nodes, sizeof *record->watcher);
    if (record->chosen && record->watcher && choose_watchers(history, record) &&
        (record->num_watchers == 0 || list_watched(history, record)))
        return record;
    hubtail_degree_record_free(record);
    return NULL;
}

void hubtail_degree_record_free(hubtail_degree_record *record)
{
    if (!record)
        return;
    free(record->chosen);
    free(record->watcher);
    hubtail_lists_release(&record->watched);
    free(record);
}

size_t hubtail_log_bins(const hubtail_history *history, uint32_t edges[HUBTAIL_MAX_KERNEL_BINS + 1])
{
    enum { SINGLE = 8 };
    double end = history->max_degree + 1.0;
    double ratio = fmax(M_SQRT2, pow((end + 1) / SINGLE, 1.0 / (HUBTAIL_MAX_KERNEL_BINS - SINGLE)));
    size_t bins = 0;
    for (edges[0] = 0; edges[bins] < end; bins++) {
        double next = bins < SINGLE ? bins + 1.0 : round(SINGLE * pow(ratio, bins + 1.0 - SINGLE));
        edges[bins + 1] = (uint32_t)fmin(end, next);
    }
    return bins;
}
