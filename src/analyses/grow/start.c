/* The graph that growth starts from, and the nodes' fitness. */
#include "analyses/grow/model.h"

#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/random/variates.h"
#include "core/sort.h"

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the starting graph");
}

static uint32_t *count_degrees(hubtail_start_graph graph, bool directed)
{
    uint32_t *degrees = hubtail_allocate_zeros(graph.nodes, sizeof *degrees);
    for (size_t end = 0; degrees && end < 2 * graph.edges && !hubtail_stops_at(end); end++)
        degrees[graph.ends[end]] += !directed || end % 2;
    return degrees;
}

static hubtail_status check_simple(hubtail_start_graph graph, bool directed, uint64_t *keys,
                                   hubtail_error *err)
{
    for (size_t i = 0; i < graph.edges; i++) {
        if (hubtail_stops_at(i))
            return HUBTAIL_ECANCELLED;
        uint64_t from = graph.ends[2 * i], to = graph.ends[2 * i + 1];
        if (from >= graph.nodes || to >= graph.nodes || from == to)
            return hubtail_fail(
                err, HUBTAIL_EINVAL, "the starting graph's edge %u, %u %s", (unsigned)from,
                (unsigned)to, from == to ? "is a loop" : "has an end that is not among its nodes");
        keys[i] = directed || from > to ? from << 32 | to : to << 32 | from;
    }
    if (!hubtail_sort(keys, NULL, graph.edges))
        return no_memory(err);
    for (size_t i = 1; i < graph.edges && !hubtail_stops_at(i); i++)
        if (keys[i] == keys[i - 1])
            return hubtail_fail(err, HUBTAIL_EINVAL, "the starting graph repeats the edge %u, %u",
                                (unsigned)(keys[i] >> 32), (unsigned)keys[i]);
    return HUBTAIL_OK;
}

static hubtail_status check_start(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    const hubtail_grow_options *settled = context;
    hubtail_start_graph graph = settled->start;
    uint64_t *keys = hubtail_allocate(graph.edges, sizeof *keys);
    hubtail_status status =
        keys ? check_simple(graph, settled->directed, keys, err) : no_memory(err);
    free(keys);
    if (status != HUBTAIL_OK)
        return status;
    uint32_t *degrees = count_degrees(graph, settled->directed), least = UINT32_MAX;
    if (!degrees)
        return no_memory(err);
    for (size_t node = 0; node < graph.nodes && !hubtail_stops_at(node); node++)
        least = degrees[node] < least ? degrees[node] : least;
    free(degrees);
    return hubtail_grow_check_kernel(settled, least, err);
}

hubtail_status hubtail_grow_check_start(hubtail_grow_options settled, const hubtail_run *run,
                                        hubtail_error *err)
{
    return hubtail_parallel_for(run, "starting graph", 1, 1, check_start, &settled, err);
}

hubtail_status hubtail_growth_init(hubtail_growth *growth, const hubtail_grow_options *settled,
                                   hubtail_error *err)
{
    *growth = (hubtail_growth){.options = *settled};
    if (!settled->start.nodes) {
        uint64_t nodes = hubtail_grow_start_nodes(settled), edges = nodes * (nodes - 1) / 2;
        uint32_t *end = growth->clique = hubtail_allocate(2 * edges, sizeof *end);
        if (!end)
            return no_memory(err);
        size_t unpolled = 0;
        for (uint32_t source = 1; source < nodes; unpolled += source++) {
            if (hubtail_stops_after(&unpolled))
                return HUBTAIL_ECANCELLED;
            for (uint32_t target = 0; target < source; target++) {
                *end++ = source;
                *end++ = target;
            }
        }
        growth->options.start = (hubtail_start_graph){nodes, edges, growth->clique};
    }
    growth->start_degrees = count_degrees(growth->options.start, settled->directed);
    if (hubtail_cut_short(2 * growth->options.start.edges))
        return HUBTAIL_ECANCELLED;
    return growth->start_degrees ? HUBTAIL_OK : no_memory(err);
}

void hubtail_growth_release(hubtail_growth *growth)
{
    free(growth->clique);
    free(growth->start_degrees);
}

double hubtail_next_fitness(const hubtail_fitness *law, size_t node, hubtail_rng *rng)
{
    switch (law->kind) {
    case HUBTAIL_FITNESS_UNIFORM:
        return hubtail_rng_uniform(rng);
    case HUBTAIL_FITNESS_EXPONENTIAL:
        return -log(hubtail_rng_uniform(rng));
    case HUBTAIL_FITNESS_LOGNORMAL:
        return exp(law->sigma * hubtail_rng_normal(rng));
    case HUBTAIL_FITNESS_CHOICE:
        return law->values[hubtail_rng_below(rng, law->num_values)];
    case HUBTAIL_FITNESS_GIVEN:
        return law->values[node];
    default:
        return 1;
    }
}

void hubtail_fitness_stream(const hubtail_grow_options *settled, hubtail_rng *rng)
{
    hubtail_rng_init(rng, settled->seed, HUBTAIL_STREAM_FITNESS, 0);
}

hubtail_status hubtail_grow_fitness(const hubtail_grow_options *options, size_t n, double *fitness,
                                    hubtail_error *err)
{
    hubtail_grow_options settled;
    hubtail_status status = hubtail_grow_settle(options, NULL, &settled, err);
    if (status != HUBTAIL_OK)
        return status;
    if (n > settled.nodes)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the network has fewer than %zu nodes", n);
    hubtail_rng rng;
    hubtail_fitness_stream(&settled, &rng);
    for (size_t node = 0; node < n; node++)
        fitness[node] = hubtail_next_fitness(&settled.fitness, node, &rng);
    return HUBTAIL_OK;
}
