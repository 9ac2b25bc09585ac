/* A settled growth model, and the engines that sample it. */
#ifndef HUBTAIL_ANALYSES_GROW_MODEL_H
#define HUBTAIL_ANALYSES_GROW_MODEL_H

#include <math.h>

#include <hubtail/grow.h>

#include "core/random/random.h"

static inline bool hubtail_grow_is_random(const hubtail_grow_options *settled)
{
    return !isnan(settled->edge_probability);
}

/* Whether a node's weight is its degree plus a constant, as in effect it is if alpha is 0. */
static inline bool hubtail_grow_has_linear_weights(const hubtail_grow_options *settled)
{
    return settled->alpha == 0 || (settled->power == 1 && settled->aging == 0 &&
                                   settled->fitness.kind == HUBTAIL_FITNESS_NONE);
}

static inline bool hubtail_grow_is_linear(const hubtail_grow_options *settled)
{
    return settled->closure == 0 && hubtail_grow_has_linear_weights(settled);
}

static inline bool hubtail_grow_has_shards(const hubtail_grow_options *settled)
{
    return hubtail_grow_is_random(settled) ||
           (hubtail_grow_is_linear(settled) && (settled->multi || settled->edges_per_node == 1));
}

static inline uint64_t hubtail_grow_start_nodes(const hubtail_grow_options *settled)
{
    return settled->start.nodes ? settled->start.nodes : settled->edges_per_node + 1;
}

/* Parts of hubtail_grow_settle(). */
hubtail_status hubtail_grow_check_kernel(const hubtail_grow_options *settled, double least_degree,
                                         hubtail_error *err);
hubtail_status hubtail_grow_check_start(hubtail_grow_options settled, const hubtail_run *run,
                                        hubtail_error *err);

/* Step s adds the node start.nodes + s. */
typedef struct {
    hubtail_grow_options options; /* whose `start` is set even if it is the clique */
    uint32_t *clique;             /* its ends, if so */
    uint32_t *start_degrees;      /* in-degrees if directed */
} hubtail_growth;

/* For any model but G(n, p). Release it even after a failure. */
hubtail_status hubtail_growth_init(hubtail_growth *growth, const hubtail_grow_options *settled,
                                   hubtail_error *err);
void hubtail_growth_release(hubtail_growth *growth);

/* The nodes' fitness, in order, from a stream begun with hubtail_fitness_stream(). */
void hubtail_fitness_stream(const hubtail_grow_options *settled, hubtail_rng *rng);
double hubtail_next_fitness(const hubtail_fitness *law, size_t node, hubtail_rng *rng);

/* Refuses a model that cannot fit in memory; or, with `degrees`, that cannot have them counted. */
hubtail_status hubtail_grow_check_work(const hubtail_grow_options *settled, bool degrees,
                                       hubtail_error *err);

void hubtail_narrow_ids(const uint64_t *ids, size_t n, uint32_t *out);

/* A way to pick targets. */
typedef struct {
    bool in_order; /* each step needs all before it; if not, calls may overlap and skip steps */
    /* NULL without memory, or if the task is cancelled. Borrows the growth. */
    void *(*start)(const hubtail_growth *growth);
    /* Writes the targets of the steps, m to a step, in every other word. False without memory. */
    bool (*pick)(void *state, uint64_t first_step, size_t steps, uint64_t *targets);
    void (*free)(void *state);
    /* What it needs, in bytes. */
    double (*memory)(const hubtail_grow_options *settled);
} hubtail_engine;

extern const hubtail_engine HUBTAIL_RETRACING_ENGINE, HUBTAIL_COPYING_ENGINE,
    HUBTAIL_WEIGHTED_ENGINE;

#endif
