#include "slow_attach.h"

#include <math.h>
#include <string.h>

static double time_of(const hubtail_timed_edges *network, size_t row)
{
    return network->times ? network->times[row] : (double)row;
}

/* The rows in order of time, without loops and repeats. */
static size_t simple_rows(const hubtail_timed_edges *network, size_t *rows)
{
    for (size_t row = 0; row < network->edges; row++) {
        size_t place = row;
        for (; place > 0 && time_of(network, rows[place - 1]) > time_of(network, row); place--)
            rows[place] = rows[place - 1];
        rows[place] = row;
    }
    size_t kept = 0;
    for (size_t i = 0; i < network->edges; i++) {
        const uint32_t *edge = network->ends + 2 * rows[i];
        bool drop = edge[0] == edge[1];
        for (size_t j = 0; j < kept; j++) {
            const uint32_t *old = network->ends + 2 * rows[j];
            drop |= (old[0] == edge[0] && old[1] == edge[1]) ||
                    (!network->directed && old[0] == edge[1] && old[1] == edge[0]);
        }
        rows[kept] = rows[i];
        kept += !drop;
    }
    return kept;
}

static void add_edge(slow_event *graph, const uint32_t *edge, bool directed, double batch)
{
    for (int end = 0; end < 2; end++) {
        if (graph->first_time[edge[end]] == 0)
            graph->first_time[edge[end]] = batch;
        if (end == 0 || !directed) {
            graph->linked[edge[end]][edge[1 - end]] = true;
            graph->degree[edge[1 - end]]++;
        }
    }
}

uint64_t slow_events(const hubtail_timed_edges *network, hubtail_ties ties,
                     void visit(void *context, const slow_event *event), void *context)
{
    static slow_event event;
    memset(&event, 0, sizeof event);
    event.nodes = (uint32_t)network->nodes;
    size_t rows[SLOW_MAX_EDGES], count = simple_rows(network, rows), added = 0, batch = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && (ties == HUBTAIL_TIES_ORDER ||
                      time_of(network, rows[i]) > time_of(network, rows[i - 1])))
            for (batch++; added < i; added++)
                add_edge(&event, network->ends + 2 * rows[added], network->directed, (double)batch);
        const uint32_t *edge = network->ends + 2 * rows[i];
        bool swap = !network->directed && event.first_time[edge[1]] == 0;
        event.chooser = edge[swap];
        event.target = edge[!swap];
        if (event.first_time[event.target] == 0)
            continue;
        for (uint32_t node = 0; node < event.nodes; node++)
            event.candidate[node] = event.first_time[node] > 0 && node != event.chooser &&
                                    !event.linked[event.chooser][node];
        visit(context, &event);
        event.number++;
    }
    return event.number;
}

void random_network(slow_network *made, uint32_t nodes, uint32_t rows, bool directed, bool busy,
                    hubtail_rng *rng)
{
    for (size_t row = 0; row < rows; row++) {
        double age = hubtail_rng_uniform(rng), present = 3 + age * (nodes - 3);
        bool hub = busy && row % 4 == 0;
        made->times[row] = floor(age * rows / 3) - 50;
        made->ends[2 * row] = hub ? 0 : (uint32_t)(present * hubtail_rng_uniform(rng));
        made->ends[2 * row + 1] =
            (uint32_t)(present * pow(hubtail_rng_uniform(rng), hub ? 0.6 : 2));
    }
    made->network = (hubtail_timed_edges){nodes, rows, made->ends, made->times, .directed = directed};
}
