/* Cuts a shard into blocks, and takes each from its engine to the sink. */
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analyses/grow/random_graph.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/pipeline.h"

enum { EDGES_A_BLOCK = 16384 };

/* A range of the steps, or of the blocks of G(n, p). The first shard has the starting graph. */
typedef struct {
    uint64_t first, count, start_edges;
} shard_range;

static shard_range range_of(const hubtail_grow_options *settled)
{
    bool random = hubtail_grow_is_random(settled);
    uint64_t start_nodes = hubtail_grow_start_nodes(settled);
    unsigned __int128 all =
        random ? hubtail_random_graph_blocks(settled) : settled->nodes - start_nodes;
    uint64_t first = (uint64_t)(all * settled->shard / settled->shards);
    uint64_t start_edges =
        settled->start.nodes ? settled->start.edges : start_nodes * (start_nodes - 1) / 2;
    return (shard_range){first, (uint64_t)(all * (settled->shard + 1) / settled->shards) - first,
                         random || settled->shard > 0 ? 0 : start_edges};
}

typedef struct {
    hubtail_edge_buffer edges;
    char padding[128]; /* keeps workers off each other's cache lines */
} worker_state;

typedef struct {
    const hubtail_grow_options *settled;
    hubtail_growth growth;
    shard_range range;
    uint64_t start_blocks, steps_a_block;
    const hubtail_engine *engine; /* NULL for G(n, p) */
    void *state;
    const hubtail_edge_sink *sink;
    worker_state *workers;
} growth_job;

static bool fill_block(const growth_job *job, uint64_t block, hubtail_edge_buffer *edges)
{
    if (!job->engine)
        return hubtail_random_graph_block(job->settled, job->range.first + block, edges);
    const hubtail_grow_options *options = &job->growth.options;
    uint64_t m = options->edges_per_node;
    uint64_t most = MIN(job->steps_a_block * m, job->range.start_edges + job->range.count * m);
    if (!hubtail_reserve(&edges->ends, &edges->capacity, 2 * most, sizeof *edges->ends))
        return false;
    uint64_t *ends = edges->ends;
    if (block < job->start_blocks) {
        edges->count = MIN(EDGES_A_BLOCK, job->range.start_edges - block * EDGES_A_BLOCK);
        for (size_t end = 0; end < 2 * edges->count; end++)
            ends[end] = options->start.ends[2 * block * EDGES_A_BLOCK + end];
        return true;
    }
    uint64_t done = (block - job->start_blocks) * job->steps_a_block;
    uint64_t steps = MIN(job->steps_a_block, job->range.count - done);
    uint64_t first_node = options->start.nodes + job->range.first + done;
    edges->count = steps * m;
    for (uint64_t slot = 0; slot < m; slot++)
        for (uint64_t step = 0; step < steps; step++)
            ends[2 * (step * m + slot)] = first_node + step;
    return job->engine->pick(job->state, job->range.first + done, steps, ends + 1);
}

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to grow the network");
}

static hubtail_status make_block(void *context, unsigned worker, uint64_t block, hubtail_error *err)
{
    const growth_job *job = context;
    return fill_block(job, block, &job->workers[worker].edges) ? HUBTAIL_OK : no_memory(err);
}

static hubtail_status hand_over(const growth_job *job, hubtail_edges_fn *function, unsigned worker,
                                hubtail_error *err)
{
    const hubtail_edge_buffer *edges = &job->workers[worker].edges;
    hubtail_edge_block block = {edges->count, edges->ends, worker};
    return function ? function(job->sink->user, &block, err) : HUBTAIL_OK;
}

static bool in_order(const growth_job *job)
{
    return job->engine && job->engine->in_order;
}

static hubtail_status prepare_block(void *context, unsigned worker, uint64_t block,
                                    hubtail_error *err)
{
    const growth_job *job = context;
    hubtail_status status = in_order(job) ? HUBTAIL_OK : make_block(context, worker, block, err);
    return status == HUBTAIL_OK ? hand_over(job, job->sink->prepare, worker, err) : status;
}

static hubtail_status deliver_block(void *context, unsigned worker, uint64_t block,
                                    hubtail_error *err)
{
    (void)block;
    const growth_job *job = context;
    return hand_over(job, job->sink->receive, worker, err);
}

/* Drawing a repeat again could go on for ever if too few starting nodes have any weight. */
static bool repeats_could_stall(const hubtail_growth *growth)
{
    const hubtail_grow_options *options = &growth->options;
    uint64_t weighty = 0;
    for (size_t node = 0; node < options->start.nodes; node++)
        weighty += growth->start_degrees[node] + options->offset >= 0.5;
    return !growth->clique && options->alpha > 0.99 && weighty < options->edges_per_node;
}

static const hubtail_engine *engine_of(const hubtail_grow_options *settled)
{
    return hubtail_grow_has_shards(settled)           ? &HUBTAIL_RETRACING_ENGINE
           : hubtail_grow_has_linear_weights(settled) ? &HUBTAIL_COPYING_ENGINE
                                                      : &HUBTAIL_WEIGHTED_ENGINE;
}

hubtail_status hubtail_grow_check_work(const hubtail_grow_options *settled, bool degrees,
                                       hubtail_error *err)
{
    if (degrees && settled->shards > 1)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "a shard has no degrees of its own: a node's edges lie in many shards");
    double clique = settled->start.nodes ? 0 : 4 * pow((double)settled->edges_per_node, 2);
    double counters = degrees ? 2 * (double)settled->nodes : 0;
    return hubtail_check_memory(engine_of(settled)->memory(settled) + clique + counters,
                                degrees ? "counting the degrees" : "growing this network", err);
}

static hubtail_status start_engine(void *context, unsigned worker, uint64_t item,
                                   hubtail_error *err)
{
    (void)worker, (void)item;
    growth_job *job = context;
    const hubtail_grow_options *settled = job->settled;
    hubtail_status status = hubtail_grow_check_work(settled, false, err);
    if (status == HUBTAIL_OK)
        status = hubtail_growth_init(&job->growth, settled, err);
    if (status != HUBTAIL_OK)
        return status;
    job->engine = engine_of(settled);
    if (job->engine == &HUBTAIL_COPYING_ENGINE && repeats_could_stall(&job->growth))
        job->engine = &HUBTAIL_WEIGHTED_ENGINE;
    job->state = job->engine->start(&job->growth);
    job->start_blocks = (job->range.start_edges + EDGES_A_BLOCK - 1) / EDGES_A_BLOCK;
    /* Long blocks take fewer turns at the sink, but push an engine's memory out of the cache. */
    job->steps_a_block =
        ((job->engine->in_order ? 1 : 3) * EDGES_A_BLOCK + settled->edges_per_node - 1) /
        settled->edges_per_node;
    return job->state ? HUBTAIL_OK : no_memory(err);
}

static hubtail_status run_blocks(growth_job *job, const hubtail_run *run, hubtail_error *err)
{
    uint64_t blocks =
        job->start_blocks + (job->range.count + job->steps_a_block - 1) / job->steps_a_block;
    unsigned workers = hubtail_num_workers(run, blocks);
    /* An engine that runs in order sets the pace, and its memory is best kept by few cores. */
    workers = in_order(job) ? MIN(workers, 2) : workers;
    job->workers = calloc(workers, sizeof *job->workers);
    if (!job->workers)
        return no_memory(err);
    hubtail_stages stages = {in_order(job) ? make_block : NULL, prepare_block,
                             job->sink->receive ? deliver_block : NULL};
    hubtail_status status =
        hubtail_parallel_pipeline(run, "growing", blocks, workers, stages, job, err);
    for (unsigned i = 0; i < workers; i++)
        free(job->workers[i].edges.ends);
    free(job->workers);
    return status;
}

hubtail_status hubtail_grow(const hubtail_grow_options *options, const hubtail_edge_sink *sink,
                            const hubtail_run *run, hubtail_error *err)
{
    hubtail_grow_options settled;
    hubtail_status status = hubtail_grow_settle(options, run, &settled, err);
    if (status != HUBTAIL_OK)
        return status;
    growth_job job = {
        .settled = &settled, .range = range_of(&settled), .steps_a_block = 1, .sink = sink};
    if (!hubtail_grow_is_random(&settled))
        status = hubtail_parallel_for(run, "starting graph", 1, 1, start_engine, &job, err);
    if (status == HUBTAIL_OK)
        status = run_blocks(&job, run, err);
    if (job.engine)
        job.engine->free(job.state);
    hubtail_growth_release(&job.growth);
    return status;
}

static hubtail_status count_block(void *total, const hubtail_edge_block *block, hubtail_error *err)
{
    (void)err;
    atomic_fetch_add((atomic_uint_fast64_t *)total, block->count);
    return HUBTAIL_OK;
}

hubtail_status hubtail_grow_count(const hubtail_grow_options *options, const hubtail_run *run,
                                  uint64_t *edges, hubtail_error *err)
{
    hubtail_grow_options settled;
    hubtail_status status = hubtail_grow_settle(options, run, &settled, err);
    if (status != HUBTAIL_OK)
        return status;
    shard_range range = range_of(&settled);
    atomic_uint_fast64_t total = 0;
    if (hubtail_grow_is_random(&settled))
        status = hubtail_grow(&settled, &(hubtail_edge_sink){count_block, NULL, &total}, run, err);
    else
        total = range.start_edges + range.count * settled.edges_per_node;
    if (status == HUBTAIL_OK)
        *edges = total;
    return status;
}
