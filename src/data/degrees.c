#include <stdlib.h>

#include "core/buckets.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "data/edges.h"
#include "data/ids.h"
#include "data/tally.h"

enum { AHEAD = 64, BATCH = 4096 };

static hubtail_status count_ends(const hubtail_edges *edges, hubtail_degree which,
                                 const hubtail_run *run, uint32_t *degrees, hubtail_error *err)
{
    const uint32_t *ends = edges->ends;
    const size_t n = 2 * edges->count, step = which == HUBTAIL_DEGREE_TOTAL ? 1 : 2;
    hubtail_progress progress = {.run = run, .stage = "counting degrees", .total = n};
    hubtail_status status = HUBTAIL_OK;
    for (size_t block = 0, i = which == HUBTAIL_DEGREE_IN; i < n && status == HUBTAIL_OK; block++) {
        for (size_t end = hubtail_block_end(block, n); i < end; i += step) {
            if (i + AHEAD < n)
                __builtin_prefetch(&degrees[ends[i + AHEAD]], 1);
            degrees[ends[i]]++;
        }
        status = hubtail_progress_report(&progress, i < n ? i : n, err);
    }
    return status;
}

/* The isolated nodes go straight into the tally's table. */
static hubtail_status tally_degrees(const uint32_t *degrees, size_t n, uint64_t isolated,
                                    const hubtail_run *run, hubtail_histogram **histogram,
                                    hubtail_error *err)
{
    if (isolated > HUBTAIL_MAX_COUNT - n)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "there are more nodes than the limit of 2^53");
    hubtail_tally tally = {.table = {isolated}, .total = isolated};
    hubtail_progress progress = {.run = run, .stage = "counting degrees", .total = n};
    hubtail_status status = HUBTAIL_OK;
    for (size_t first = 0; first < n && status == HUBTAIL_OK; first += BATCH) {
        double values[BATCH];
        size_t count = n - first < BATCH ? n - first : BATCH;
        for (size_t i = 0; i < count; i++)
            values[i] = degrees[first + i];
        status = hubtail_tally_add(&tally, values, NULL, count, err);
        if (status == HUBTAIL_OK)
            status = hubtail_progress_report(&progress, first, err);
    }
    if (status == HUBTAIL_OK)
        status = hubtail_tally_finish(&tally, run, histogram, err);
    hubtail_tally_clear(&tally);
    return status;
}

/* Moves the degrees above 0 to the front, and returns how many there are. */
static size_t keep_positive(uint32_t *degrees, size_t n)
{
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        degrees[kept] = degrees[i];
        kept += degrees[i] > 0;
    }
    return kept;
}

/* A side's nodes are those at that end of some edge. Nodes of degree 0 make the count up. */
static hubtail_status count_degrees(const hubtail_edges *simple, hubtail_degree which,
                                    hubtail_side side, uint64_t nodes, const hubtail_run *run,
                                    hubtail_histogram **histogram, hubtail_error *err)
{
    uint32_t *degrees = hubtail_allocate_zeros(simple->nodes, sizeof *degrees);
    if (!degrees)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu degrees", simple->nodes);
    if (side)
        which = side == HUBTAIL_SIDE_SOURCE ? HUBTAIL_DEGREE_OUT : HUBTAIL_DEGREE_IN;
    hubtail_status status = count_ends(simple, which, run, degrees, err);
    size_t n = side ? keep_positive(degrees, simple->nodes) : simple->nodes;
    if (status == HUBTAIL_OK)
        status = tally_degrees(degrees, n, nodes > n ? nodes - n : 0, run, histogram, err);
    free(degrees);
    return status;
}

hubtail_status hubtail_edges_count_degrees(const hubtail_edges *simple, hubtail_degree which,
                                           uint64_t isolated, const hubtail_run *run,
                                           hubtail_histogram **histogram, hubtail_error *err)
{
    return count_degrees(simple, which, HUBTAIL_SIDE_BOTH, simple->nodes + isolated, run, histogram,
                         err);
}

hubtail_status hubtail_edges_degrees(hubtail_edges *edges, const hubtail_graph_options *options,
                                     const hubtail_run *run, hubtail_histogram **histogram,
                                     hubtail_graph_summary *summary, hubtail_error *err)
{
    hubtail_graph_summary simple;
    bool keeps_ends = options->directed || options->side; /* or else the two may change places */
    hubtail_status status = hubtail_edges_simplify(edges, keeps_ends, run, &simple, err);
    if (status != HUBTAIL_OK)
        return status;
    simple.directed = options->directed;
    if (options->nodes > simple.nodes)
        simple.nodes = options->nodes;
    status = count_degrees(edges, options->degree, options->side,
                           options->side ? options->side_nodes : simple.nodes, run, histogram, err);
    if (status == HUBTAIL_OK)
        *summary = simple;
    return status;
}

typedef struct {
    const uint64_t *given;
    bool bipartite;
    hubtail_edges *edges;
    hubtail_ids ids;
} numbering;

static hubtail_status number_batch(void *context, unsigned worker, uint64_t index,
                                   hubtail_error *err)
{
    (void)worker;
    numbering *job = context;
    hubtail_id batch[HUBTAIL_ID_BATCH];
    size_t first = index * HUBTAIL_ID_BATCH, left = 2 * job->edges->count - first;
    size_t n = left < HUBTAIL_ID_BATCH ? left : HUBTAIL_ID_BATCH;
    for (size_t i = 0; i < n; i++)
        batch[i] = (hubtail_id){.bits = job->given[first + i]};
    for (size_t i = 1; job->bipartite && i < n; i += 2)
        batch[i].kind = HUBTAIL_ID_NEGATIVE; /* which no source is */
    return hubtail_ids_number(&job->ids, batch, n, job->edges->ends + first, err);
}

/* One worker takes the batches in order. */
static hubtail_status number_nodes(const uint64_t *ends, size_t num_edges, bool bipartite,
                                   const hubtail_run *run, hubtail_edges *edges, hubtail_error *err)
{
    numbering job = {.given = ends, .bipartite = bipartite, .edges = edges};
    size_t batches = (2 * num_edges + HUBTAIL_ID_BATCH - 1) / HUBTAIL_ID_BATCH;
    hubtail_status status = hubtail_edges_reserve(edges, num_edges, err);
    edges->count = num_edges;
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "numbering nodes", batches, 1, number_batch, &job, err);
    edges->nodes = job.ids.count;
    hubtail_ids_clear(&job.ids);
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
    if ((unsigned)chosen.side > HUBTAIL_SIDE_TARGET ||
        (chosen.side && (!chosen.bipartite || chosen.degree)))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "a side is the sources or the targets of a bipartite graph, and has "
                            "only a total degree");
    hubtail_edges edges = {0};
    hubtail_status status = hubtail_check_memory(16.0 * num_edges, "counting the degrees", err);
    if (status == HUBTAIL_OK)
        status = number_nodes(ends, num_edges, chosen.bipartite, run, &edges, err);
    if (status == HUBTAIL_OK)
        status = hubtail_edges_degrees(&edges, &chosen, run, histogram, summary, err);
    free(edges.ends);
    return status;
}
