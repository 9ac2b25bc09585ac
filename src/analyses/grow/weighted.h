/* Any kernel, with fitness, aging and closure. Aging only ever lowers a weight, so a bin's bound
 * holds as its nodes age, and a node moves down only when a proposal finds it out of place. */
#ifndef HUBTAIL_ANALYSES_GROW_WEIGHTED_H
#define HUBTAIL_ANALYSES_GROW_WEIGHTED_H

#include <float.h>

#include "analyses/grow/friends.h"
#include "analyses/grow/urn.h"
#include "analyses/grow/weights.h"

/* A target of the current step. Its ball stays in place, marked, until the step ends. */
typedef struct {
    hubtail_location at;
    hubtail_ball ball; /* as it was */
    uint32_t picks;
} hubtail_taken_ball;

typedef struct {
    const hubtail_grow_options *options;
    uint32_t newest;          /* the node that is choosing */
    hubtail_friends *friends; /* this and the next are for closure */
    hubtail_location *locations;
    hubtail_taken_ball *taken;
    uint32_t *picks;
    size_t num_taken, num_picks;
    bool tables_partial, out_of_memory; /* the first: the urn leaves out taken nodes */
    hubtail_rng rng, fitness_rng;
    hubtail_weights weights;
    hubtail_urn urn;
} hubtail_weighted;

/* With aging, a close upper bound. */
static inline double hubtail_weight_of(hubtail_weighted *self, hubtail_ball ball)
{
    double weight = hubtail_ageless_weight(&self->weights, ball.node, ball.degree);
    if (self->options->aging > 0)
        weight = hubtail_aged_bound(&self->weights, weight, self->newest - ball.node);
    return weight >= DBL_MIN ? weight : 0;
}

static inline hubtail_ball *hubtail_ball_at(const hubtail_weighted *self, hubtail_location at)
{
    return &self->urn.bins[at.bin].balls[at.place];
}

static inline void hubtail_add_ball(hubtail_weighted *self, hubtail_ball ball, double weight)
{
    hubtail_bin *bin = hubtail_urn_add(&self->urn, ball, weight);
    if (!bin)
        self->out_of_memory = true;
    else if (self->locations)
        self->locations[ball.node] =
            (hubtail_location){(uint32_t)(bin - self->urn.bins), bin->count - 1};
}

/* The bin's last ball fills the gap. */
static inline void hubtail_move_ball(hubtail_weighted *self, hubtail_location from,
                                     hubtail_ball ball, double weight)
{
    hubtail_bin *bin = &self->urn.bins[from.bin];
    hubtail_ball last = bin->balls[from.place] = bin->balls[--bin->count];
    if (last.degree & HUBTAIL_TAKEN)
        self->taken[last.degree - HUBTAIL_TAKEN].at = from;
    if (self->locations)
        self->locations[last.node] = from;
    hubtail_add_ball(self, ball, weight);
}

/* Where every pick is by weight, drawing a repeat again is the same as leaving it out. That matters
 * when the taken nodes hold nearly all the weight, or all. */
static inline bool hubtail_leaves_out_taken(const hubtail_weighted *self)
{
    return self->options->alpha == 1 && !self->options->multi;
}

/* Fills the step's picks and taken balls, unless it runs out of memory. */
void hubtail_pick_targets(hubtail_weighted *self);

#endif
