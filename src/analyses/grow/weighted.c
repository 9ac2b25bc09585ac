/* The weighted engine's steps: each reweighs its targets and adds a node. */
#include "analyses/grow/weighted.h"

#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/memory.h"

static inline void add_node(hubtail_weighted *self, uint32_t node, uint32_t degree)
{
    if (self->weights.fitness)
        self->weights.fitness[node] =
            hubtail_next_fitness(&self->options->fitness, node, &self->fitness_rng);
    hubtail_ball ball = {node, degree};
    hubtail_add_ball(self, ball, hubtail_weight_of(self, ball));
}

/* If the weight follows the degree alone, looking ahead spares a hub a pow() at each new edge. */
static inline void reweigh(hubtail_weighted *self, hubtail_location at, hubtail_ball ball)
{
    double weight = hubtail_weight_of(self, ball);
    if (!hubtail_urn_suits(&self->urn, at.bin, weight)) {
        hubtail_move_ball(self, at, ball, weight);
    } else if (ball.degree >= HUBTAIL_REMEMBERED && !self->weights.fitness &&
               self->options->aging == 0) {
        uint32_t ahead = ball.degree / 32;
        while (!hubtail_urn_suits(
            &self->urn, at.bin,
            hubtail_weight_of(self, (hubtail_ball){ball.node, ball.degree + ahead})))
            ahead /= 2;
        self->urn.bins[at.bin].last_degree = ball.degree + ahead;
    }
}

static inline void end_step(hubtail_weighted *self)
{
    const hubtail_grow_options *options = self->options;
    if (self->friends && !hubtail_friends_add(self->friends, self->picks, self->num_taken))
        self->out_of_memory = true;
    uint32_t born = self->newest++;
    if (options->aging > 0)
        hubtail_allow_age(&self->weights, self->newest);
    for (size_t i = 0; i < self->num_taken; i++) {
        hubtail_taken_ball taken = self->taken[i];
        hubtail_ball ball = {taken.ball.node, taken.ball.degree + taken.picks};
        *hubtail_ball_at(self, taken.at) = ball;
        if (ball.degree > self->urn.bins[taken.at.bin].last_degree)
            reweigh(self, taken.at, ball);
    }
    add_node(self, born, options->directed ? 0 : (uint32_t)options->edges_per_node);
    self->urn.stale |= self->tables_partial;
    self->tables_partial = false;
    self->num_taken = self->num_picks = 0;
}

static bool pick_by_weight(void *state, uint64_t first_step, size_t steps, uint64_t *targets)
{
    (void)first_step;
    hubtail_weighted *self = state;
    for (size_t step = 0; step < steps && !self->out_of_memory; step++) {
        hubtail_pick_targets(self);
        for (size_t i = 0, m = self->num_picks; i < m; i++, targets += 2)
            *targets = self->picks[i];
        end_step(self);
    }
    return !self->out_of_memory;
}

static void free_weighted(void *state)
{
    hubtail_weighted *self = state;
    if (!self)
        return;
    hubtail_urn_release(&self->urn);
    hubtail_friends_free(self->friends);
    free(self->weights.fitness);
    free(self->locations);
    free(self->taken);
    free(self->picks);
    free(self);
}

static bool allocate_parts(hubtail_weighted *self, const hubtail_growth *growth)
{
    const hubtail_grow_options *options = self->options;
    if (options->fitness.kind != HUBTAIL_FITNESS_NONE) {
        self->urn.companions = self->weights.fitness =
            hubtail_allocate(options->nodes, sizeof(double));
        if (!self->weights.fitness)
            return false;
        hubtail_fitness_stream(options, &self->fitness_rng);
    }
    if (options->closure > 0) {
        self->friends = hubtail_friends_new(growth);
        self->locations = hubtail_allocate(options->nodes, sizeof *self->locations);
        if (!self->friends || !self->locations)
            return false;
    }
    self->taken = hubtail_allocate(options->edges_per_node, sizeof *self->taken);
    self->picks = hubtail_allocate(options->edges_per_node, sizeof *self->picks);
    return self->taken && self->picks;
}

static void *make_weighted(const hubtail_growth *growth)
{
    hubtail_weighted *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    const hubtail_grow_options *options = self->options = self->weights.options = &growth->options;
    self->newest = (uint32_t)options->start.nodes;
    self->urn.fine_bits = options->aging > 0 ? 1 : 4; /* aging rebuilds often, so wants few bins */
    self->urn.spare_share = options->aging > 0 ? 0.2 : 0.01;
    self->urn.with_uniform = options->alpha < 1;
    self->urn.with_giants =
        hubtail_leaves_out_taken(self) && options->edges_per_node > 1 && options->aging == 0;
    self->urn.stale = true;
    if (options->aging > 0)
        hubtail_allow_age(&self->weights, self->newest);
    hubtail_rng_init(&self->rng, options->seed, HUBTAIL_STREAM_WEIGHTED_GROWTH, 0);
    self->out_of_memory = !allocate_parts(self, growth);
    for (uint32_t node = 0; node < self->newest && !self->out_of_memory && !hubtail_stops_at(node);
         node++)
        add_node(self, node, growth->start_degrees[node]);
    if (!self->out_of_memory && !hubtail_cut_short(self->newest))
        return self;
    free_weighted(self);
    return NULL;
}

static double weighted_memory(const hubtail_grow_options *settled)
{
    double a_node = 12 + (settled->fitness.kind != HUBTAIL_FITNESS_NONE ? 8 : 0) +
                    (settled->closure > 0 ? 8 : 0);
    return (double)settled->nodes * a_node + hubtail_friends_memory(settled);
}

const hubtail_engine HUBTAIL_WEIGHTED_ENGINE = {true, make_weighted, pick_by_weight, free_weighted,
                                                weighted_memory};
