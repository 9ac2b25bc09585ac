#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "data/edges.h"
#include "data/ids.h"

enum { AHEAD = 64 };

static void count_degrees(const hubtail_edges *edges, hubtail_degree which, uint32_t *degrees)
{
    const uint32_t *ends = edges->ends;
    size_t n = 2 * edges->count, step = which == HUBTAIL_DEGREE_TOTAL ? 1 : 2;
    for (size_t i = which == HUBTAIL_DEGREE_IN; i < n; i += step) {
        if (i + AHEAD < n)
            __builtin_prefetch(&degrees[ends[i + AHEAD]], 1);
        degrees[ends[i]]++;
    }
}

static hubtail_status tally(const uint32_t *degrees, size_t n, uint64_t isolated,
                            hubtail_histogram **histogram, hubtail_error *err)
{
    uint32_t largest = 0;
    for (size_t i = 0; i < n; i++)
        largest = degrees[i] > largest ? degrees[i] : largest;
    uint64_t *counts = hubtail_allocate_zeros((size_t)largest + 1, sizeof *counts);
    double *values = hubtail_allocate((size_t)largest + 1, sizeof *values);
    hubtail_status status;
    if (counts && values) {
        counts[0] = isolated;
        for (size_t i = 0; i < n; i++)
            counts[degrees[i]]++;
        size_t size = 0;
        for (size_t degree = 0; degree <= largest; degree++) {
            values[size] = degree;
            counts[size] = counts[degree];
            size += counts[size] > 0;
        }
        status = hubtail_histogram_new(values, counts, size, histogram, err);
    } else {
        status = hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for degrees up to %u", largest);
    }
    free(counts);
    free(values);
    return status;
}

hubtail_status hubtail_edges_degrees(hubtail_edges *edges, const hubtail_graph_options *options,
                                     const hubtail_run *run, hubtail_histogram **histogram,
                                     hubtail_graph_summary *summary, hubtail_error *err)
{
    hubtail_graph_summary simple;
    hubtail_status status = hubtail_edges_simplify(edges, options->directed, run, &simple, err);
    if (status != HUBTAIL_OK)
        return status;
    if (options->nodes > simple.nodes)
        simple.nodes = options->nodes;
    uint32_t *degrees = hubtail_allocate_zeros(edges->nodes, sizeof *degrees);
    if (!degrees)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu degrees", edges->nodes);
    count_degrees(edges, options->degree, degrees);
    status = tally(degrees, edges->nodes, simple.nodes - edges->nodes, histogram, err);
    free(degrees);
    if (status == HUBTAIL_OK)
        *summary = simple;
    return status;
}

static hubtail_status number_nodes(const uint64_t *ends, size_t num_edges, const hubtail_run *run,
                                   hubtail_edges *edges, hubtail_error *err)
{
    hubtail_ids ids = {0};
    hubtail_progress progress = {.run = run, .stage = "numbering nodes", .total = 2 * num_edges};
    hubtail_status status = hubtail_edges_reserve(edges, num_edges, err);
    for (size_t done = 0; done < 2 * num_edges && status == HUBTAIL_OK; done += HUBTAIL_ID_BATCH) {
        hubtail_id batch[HUBTAIL_ID_BATCH];
        size_t left = 2 * num_edges - done, n = left < HUBTAIL_ID_BATCH ? left : HUBTAIL_ID_BATCH;
        for (size_t i = 0; i < n; i++)
            batch[i] = (hubtail_id){.bits = ends[done + i]};
        status = hubtail_ids_number(&ids, batch, n, edges->ends + done, err);
        if (status == HUBTAIL_OK)
            status = hubtail_progress_report(&progress, done, err);
    }
    edges->count = num_edges;
    edges->nodes = ids.count;
    hubtail_ids_clear(&ids);
    return status;
}

hubtail_status hubtail_graph_degrees(const uint64_t *ends, size_t num_edges,
                                     const hubtail_graph_options *options, const hubtail_run *run,
                                     hubtail_histogram **histogram, hubtail_graph_summary *summary,
                                     hubtail_error *err)
{
    hubtail_graph_options chosen = options ? *options : (hubtail_graph_options){0};
    if ((unsigned)chosen.degree > HUBTAIL_DEGREE_OUT)
        return hubtail_fail(err, HUBTAIL_EINVAL, "%d is not a kind of degree", chosen.degree);
    if (chosen.degree != HUBTAIL_DEGREE_TOTAL && !chosen.directed)
        return hubtail_fail(err, HUBTAIL_EINVAL, "in- and out-degrees need a directed graph");
    hubtail_edges edges = {0};
    hubtail_status status = hubtail_check_memory(16.0 * num_edges, "counting the degrees", err);
    if (status == HUBTAIL_OK)
        status = number_nodes(ends, num_edges, run, &edges, err);
    if (status == HUBTAIL_OK)
        status = hubtail_edges_degrees(&edges, &chosen, run, histogram, summary, err);
    free(edges.ends);
    return status;
}
