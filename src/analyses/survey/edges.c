/* A multigraph to a simple graph, and a weighted one to three, of its heaviest edges. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyses/survey/reduce.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/sort.h"

hubtail_status hubtail_simple_edges(hubtail_reduction *job, const hubtail_full_network *network,
                                    bool directed, hubtail_edges *edges,
                                    hubtail_graph_summary *summary)
{
    *edges = (hubtail_edges){.nodes = network->nodes};
    hubtail_status status = hubtail_edges_reserve(edges, network->edges + 1, job->err);
    if (status != HUBTAIL_OK)
        return status;
    edges->count = network->edges;
    for (size_t i = 0; hubtail_goes_on(job, i, network->edges); i++)
        memcpy(edges->ends + 2 * i, network->ends + 2 * i, 2 * sizeof *edges->ends);
    return job->cancelled ? job->cancelled
                          : hubtail_edges_simplify(edges, directed, job->run, summary, job->err);
}

static hubtail_lineage note_repeats(const hubtail_lineage *lineage, uint64_t repeats)
{
    return repeats ? hubtail_lineage_add(lineage, "repeats merged") : *lineage;
}

enum { NUM_CUTS = 3 };

typedef struct {
    uint64_t *pairs, *weights; /* both as sort keys */
    size_t count, repeats;
    uint64_t bounds[NUM_CUTS]; /* a cut keeps the weights whose keys are below its bound */
} ranking;

static hubtail_status sort(hubtail_reduction *job, uint64_t *keys, uint64_t *payload, size_t n)
{
    return job->cancelled ? job->cancelled
                          : hubtail_parallel_sort(keys, payload, n, job->run, job->err);
}

static hubtail_status sort_pairs(hubtail_reduction *job, const hubtail_full_network *network,
                                 ranking *ranked)
{
    size_t count = 0;
    for (size_t i = 0; hubtail_goes_on(job, i, network->edges); i++) {
        uint64_t from = network->ends[2 * i], to = network->ends[2 * i + 1];
        ranked->pairs[count] = network->directed || from < to ? from << 32 | to : to << 32 | from;
        ranked->weights[count] = hubtail_key_of_double(network->weights[i]);
        count += from != to;
    }
    ranked->count = count;
    return sort(job, ranked->pairs, ranked->weights, count);
}

/* The weights of repeats are added from the least up, so that rounding ignores the rows' order.
 * This leaves keys that sort the heaviest first. */
static hubtail_status sum_repeats(hubtail_reduction *job, ranking *ranked)
{
    size_t kept = 0;
    for (size_t i = 0, first = 0; hubtail_goes_on(job, i, ranked->count); i++) {
        if (i + 1 < ranked->count && ranked->pairs[i + 1] == ranked->pairs[i])
            continue;
        hubtail_status status =
            i - first > 1 ? sort(job, ranked->weights + first, NULL, i + 1 - first) : HUBTAIL_OK;
        if (status != HUBTAIL_OK)
            return status;
        double sum = 0;
        while (first <= i)
            sum += hubtail_double_of_key(ranked->weights[first++]);
        ranked->pairs[kept] = ranked->pairs[i];
        ranked->weights[kept++] = ~hubtail_key_of_double(sum);
    }
    ranked->repeats = ranked->count - kept;
    ranked->count = kept;
    return job->cancelled;
}

/* Tied edges stay or go together: whichever keeps the mean degree from 2 to sqrt(n), and if both
 * do, whichever comes nearer the target. */
static uint64_t bound_near(const uint64_t *sorted, size_t count, size_t target, double n)
{
    if (target >= count)
        return UINT64_MAX;
    size_t without = target, with = target;
    while (without > 0 && sorted[without - 1] == sorted[target])
        without--;
    while (with < count && sorted[with] == sorted[target])
        with++;
    bool nearer_with = with <= n * sqrt(n) / 2 && with - target <= target - without;
    return sorted[target] + (without < target && (without < n || nearer_with));
}

static hubtail_status find_bounds(hubtail_reduction *job, double n, ranking *ranked,
                                  uint64_t *sorted)
{
    const double targets[] = {n, n * sqrt(sqrt(n)) / 2, n * sqrt(n) / 2};
    for (size_t i = 0; hubtail_goes_on(job, i, ranked->count); i++)
        sorted[i] = ranked->weights[i];
    hubtail_status status = sort(job, sorted, NULL, ranked->count);
    for (size_t cut = 0; cut < NUM_CUTS && status == HUBTAIL_OK; cut++)
        ranked->bounds[cut] = bound_near(sorted, ranked->count, (size_t)targets[cut], n);
    return status;
}

static hubtail_status add_cuts(hubtail_reduction *job, const hubtail_full_network *network,
                               const ranking *ranked, uint32_t *ends,
                               const hubtail_lineage *lineage)
{
    static const char *const steps[] = {"heaviest n edges", "heaviest n^1.25/2 edges",
                                        "heaviest n^1.5/2 edges"};
    hubtail_lineage merged = note_repeats(lineage, ranked->repeats);
    hubtail_status status = HUBTAIL_OK;
    for (size_t cut = 0; cut < NUM_CUTS && status == HUBTAIL_OK; cut++) {
        size_t count = 0;
        for (size_t i = 0; hubtail_goes_on(job, i, ranked->count); i++) {
            ends[2 * count] = ranked->pairs[i] >> 32;
            ends[2 * count + 1] = (uint32_t)ranked->pairs[i];
            count += ranked->weights[i] < ranked->bounds[cut];
        }
        hubtail_edges heaviest = {.ends = ends, .count = count, .nodes = network->nodes};
        hubtail_lineage name = hubtail_lineage_add(&merged, steps[cut]);
        status = job->cancelled
                     ? job->cancelled
                     : hubtail_reduce_direction(job, &heaviest, network->directed, &name);
    }
    return status;
}

static hubtail_status reduce_weighted(hubtail_reduction *job, const hubtail_full_network *network,
                                      const hubtail_lineage *lineage)
{
    size_t count = network->edges;
    ranking ranked = {.pairs = hubtail_allocate(count, sizeof *ranked.pairs),
                      .weights = hubtail_allocate(count, sizeof *ranked.weights)};
    void *scratch = hubtail_allocate(count, sizeof(uint64_t)); /* sorted weights, and then ends */
    hubtail_status status =
        ranked.pairs && ranked.weights && scratch
            ? sort_pairs(job, network, &ranked)
            : hubtail_fail(job->err, HUBTAIL_ENOMEM, "no memory to rank %zu edges", count);
    if (status == HUBTAIL_OK)
        status = sum_repeats(job, &ranked);
    if (status == HUBTAIL_OK)
        status = find_bounds(job, network->nodes, &ranked, scratch);
    if (status == HUBTAIL_OK)
        status = add_cuts(job, network, &ranked, scratch, lineage);
    free(ranked.pairs);
    free(ranked.weights);
    free(scratch);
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
