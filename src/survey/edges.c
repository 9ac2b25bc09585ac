/* A multigraph to a simple graph, and a weighted one to three, of its heaviest edges. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/sort.h"
#include "survey/reduce.h"

hubtail_status hubtail_simple_edges(const hubtail_reduction *job,
                                    const hubtail_full_network *network, bool directed,
                                    hubtail_edges *edges, hubtail_graph_summary *summary)
{
    *edges = (hubtail_edges){.nodes = network->nodes};
    hubtail_status status = hubtail_edges_reserve(edges, network->edges + 1, job->err);
    if (status != HUBTAIL_OK)
        return status;
    edges->count = network->edges;
    if (edges->count)
        memcpy(edges->ends, network->ends, 2 * edges->count * sizeof *edges->ends);
    return hubtail_edges_simplify(edges, directed, job->run, summary, job->err);
}

static hubtail_lineage note_repeats(const hubtail_lineage *lineage, uint64_t repeats)
{
    return repeats ? hubtail_lineage_add(lineage, "repeats merged") : *lineage;
}

typedef struct {
    uint64_t *pairs, *weights; /* both as sort keys */
    size_t count, repeats;
} ranking;

static void list_pairs(const hubtail_full_network *network, ranking *ranked)
{
    for (size_t i = 0; i < network->edges; i++) {
        uint64_t from = network->ends[2 * i], to = network->ends[2 * i + 1];
        ranked->pairs[ranked->count] =
            network->directed || from < to ? from << 32 | to : to << 32 | from;
        ranked->weights[ranked->count] = hubtail_key_of_double(network->weights[i]);
        ranked->count += from != to;
    }
}

/* Leaves keys that sort the heaviest first. */
static void sum_repeats(ranking *ranked)
{
    size_t kept = 0;
    for (size_t i = 0; i < ranked->count; kept++) {
        uint64_t pair = ranked->pairs[i];
        double sum = 0;
        for (; i < ranked->count && ranked->pairs[i] == pair; i++)
            sum += hubtail_double_of_key(ranked->weights[i]);
        ranked->pairs[kept] = pair;
        ranked->weights[kept] = ~hubtail_key_of_double(sum);
    }
    ranked->repeats = ranked->count - kept;
    ranked->count = kept;
}

/* The weights of repeats are added from the least up, so that rounding ignores the rows' order. */
static bool rank_edges(const hubtail_full_network *network, ranking *ranked)
{
    list_pairs(network, ranked);
    if (!hubtail_sort(ranked->weights, ranked->pairs, ranked->count) ||
        !hubtail_sort(ranked->pairs, ranked->weights, ranked->count))
        return false;
    sum_repeats(ranked);
    return hubtail_sort(ranked->weights, ranked->pairs, ranked->count);
}

/* Tied edges stay or go together: whichever keeps the mean degree from 2 to sqrt(n), and if both
 * do, whichever comes nearer the target. */
static size_t cut_near(const ranking *ranked, size_t target, double n)
{
    if (target >= ranked->count)
        return ranked->count;
    size_t without = target, with = target;
    while (without > 0 && ranked->weights[without - 1] == ranked->weights[target])
        without--;
    while (with < ranked->count && ranked->weights[with] == ranked->weights[target])
        with++;
    if (without == target)
        return target;
    if (without < n)
        return with;
    return with > n * sqrt(n) / 2 || target - without < with - target ? without : with;
}

static hubtail_status add_cuts(hubtail_reduction *job, const hubtail_full_network *network,
                               const ranking *ranked, uint32_t *ends,
                               const hubtail_lineage *lineage)
{
    static const char *const steps[] = {"heaviest n edges", "heaviest n^1.25/2 edges",
                                        "heaviest n^1.5/2 edges"};
    const double n = network->nodes, targets[] = {n, n * sqrt(sqrt(n)) / 2, n * sqrt(n) / 2};
    for (size_t i = 0; i < ranked->count; i++) {
        ends[2 * i] = ranked->pairs[i] >> 32;
        ends[2 * i + 1] = (uint32_t)ranked->pairs[i];
    }
    hubtail_lineage merged = note_repeats(lineage, ranked->repeats);
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < 3 && status == HUBTAIL_OK; i++) {
        hubtail_edges heaviest = {.ends = ends,
                                  .count = cut_near(ranked, (size_t)targets[i], n),
                                  .nodes = network->nodes};
        hubtail_lineage name = hubtail_lineage_add(&merged, steps[i]);
        status = hubtail_reduce_direction(job, &heaviest, network->directed, &name);
    }
    return status;
}

static hubtail_status reduce_weighted(hubtail_reduction *job, const hubtail_full_network *network,
                                      const hubtail_lineage *lineage)
{
    size_t count = network->edges;
    ranking ranked = {.pairs = hubtail_allocate(count, sizeof *ranked.pairs),
                      .weights = hubtail_allocate(count, sizeof *ranked.weights)};
    uint32_t *ends = hubtail_allocate(count, 2 * sizeof *ends);
    hubtail_status status =
        ranked.pairs && ranked.weights && ends && rank_edges(network, &ranked)
            ? add_cuts(job, network, &ranked, ends, lineage)
            : hubtail_fail(job->err, HUBTAIL_ENOMEM, "no memory to rank %zu edges", count);
    free(ranked.pairs);
    free(ranked.weights);
    free(ends);
    return status;
}

hubtail_status hubtail_reduce_edges(hubtail_reduction *job, const hubtail_full_network *network,
                                    const hubtail_lineage *lineage)
{
    if (network->weights)
        return reduce_weighted(job, network, lineage);
    hubtail_edges edges;
    hubtail_graph_summary summary;
    hubtail_status status = hubtail_simple_edges(job, network, network->directed, &edges, &summary);
    if (status == HUBTAIL_OK) {
        hubtail_lineage merged = note_repeats(lineage, summary.repeats);
        status = hubtail_reduce_direction(job, &edges, network->directed, &merged);
    }
    free(edges.ends);
    return status;
}
