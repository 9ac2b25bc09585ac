/* One step's targets, by rejection from the urn. */
#include "analyses/grow/weighted.h"

enum { PATIENCE = 64 }; /* failed proposals in a row before a rebuild */

static void rebuild(hubtail_weighted *self, bool without_taken)
{
    for (size_t i = 0; without_taken && i < self->num_taken; i++)
        self->urn.bins[self->taken[i].at.bin].taken++;
    hubtail_urn_rebuild(&self->urn);
    for (size_t i = 0; without_taken && i < self->num_taken; i++)
        self->urn.bins[self->taken[i].at.bin].taken = 0;
}

/* A repeat is a pick only with `multi`. */
static inline void take(hubtail_weighted *self, hubtail_location at)
{
    hubtail_ball *ball = hubtail_ball_at(self, at);
    if (!(ball->degree & HUBTAIL_TAKEN)) {
        self->taken[self->num_taken] = (hubtail_taken_ball){at, *ball, 1};
        ball->degree = HUBTAIL_TAKEN | (uint32_t)self->num_taken++;
    } else if (self->options->multi) {
        self->taken[ball->degree - HUBTAIL_TAKEN].picks++;
    } else {
        return;
    }
    self->picks[self->num_picks++] = ball->node;
}

static void draw_uniformly(hubtail_weighted *self)
{
    if (self->urn.stale || !self->urn.with_uniform) {
        self->urn.with_uniform = true;
        rebuild(self, false);
    }
    hubtail_location at;
    do
        at = hubtail_urn_propose(&self->urn, &self->urn.uniform, &self->rng).at;
    while (at.place >= self->urn.bins[at.bin].count);
    take(self, at);
}

static bool outweighs(hubtail_weighted *self, hubtail_location at, double level)
{
    hubtail_ball ball = *hubtail_ball_at(self, at);
    bool taken = ball.degree & HUBTAIL_TAKEN;
    if (taken && hubtail_leaves_out_taken(self))
        return false;
    if (taken)
        ball = self->taken[ball.degree - HUBTAIL_TAKEN].ball;
    double ageless = hubtail_ageless_weight(&self->weights, ball.node, ball.degree);
    if (self->options->aging == 0)
        return ageless > level;
    if (hubtail_aged_above(&self->weights, ageless, self->newest - ball.node, level))
        return true;
    double weight = hubtail_weight_of(self, ball);
    if (!taken && !hubtail_urn_suits(&self->urn, at.bin, weight))
        hubtail_move_ball(self, at, ball, weight);
    return false;
}

/* Proposes giants, and leaves out each that it takes, until the step has this many picks or the
 * next proposal falls to the alias table. */
static inline void take_giants(hubtail_weighted *self, size_t picks)
{
    const hubtail_giants *giants = &self->urn.giants;
    const hubtail_bin *bins = self->urn.bins;
    uint64_t total = giants->total, open = UINT64_MAX; /* a bit for each */
    size_t count = giants->count, n = self->num_taken;
    while (n < picks) {
        uint64_t level = hubtail_rng_below(&self->rng, total), within = level;
        size_t giant = 0;
        for (size_t i = 0; i < count; i++) {
            level -= giants->shares[i] & -(open >> i & 1);
            giant += ~level >> 63;
            within = level < within ? level : within;
        }
        if (giant == count)
            break;
        hubtail_location at = giants->at[giant];
        const hubtail_bin *bin = &bins[at.bin];
        double weight = (double)(int64_t)within * giants->unit;
        if (at.place < bin->count && !(bin->balls[at.place].degree & HUBTAIL_TAKEN)) {
            if (weight >= bin->floor && !outweighs(self, at, weight))
                continue;
            hubtail_ball *ball = &bin->balls[at.place];
            self->taken[n] = (hubtail_taken_ball){at, *ball, 1};
            self->picks[n] = ball->node;
            ball->degree = HUBTAIL_TAKEN | (uint32_t)n++;
        }
        total -= giants->shares[giant];
        open ^= UINT64_C(1) << giant;
    }
    self->num_taken = self->num_picks = n;
}

/* Makes one draw; or, if repeats are left out, draws until the step has this many picks. */
static inline void draw_by_weight(hubtail_weighted *self, size_t picks)
{
    hubtail_urn *urn = &self->urn;
    bool leave_out = hubtail_leaves_out_taken(self), ages = self->options->aging > 0;
    for (size_t failures = 0; self->num_picks < picks && !self->out_of_memory;) {
        if (urn->stale || failures >= PATIENCE) {
            bool partial = failures >= PATIENCE && leave_out;
            rebuild(self, partial);
            self->tables_partial |= partial;
            failures = 0;
        }
        if (urn->by_weight.size == 0) {
            draw_uniformly(self);
            if (leave_out)
                continue;
            return;
        }
        size_t before = self->num_picks;
        if (urn->giants.count > 0)
            take_giants(self, picks);
        if (self->num_picks == picks)
            return;
        hubtail_proposal next = hubtail_urn_propose(urn, &urn->by_weight, &self->rng);
        const hubtail_bin *bin = &urn->bins[next.at.bin];
        if (next.at.place < bin->count &&
            ((!ages && next.level < bin->floor) || outweighs(self, next.at, next.level))) {
            take(self, next.at);
            if (!leave_out)
                return;
        }
        failures = self->num_picks > before ? 0 : failures + 1;
    }
}

static double taken_weight(hubtail_weighted *self)
{
    double sum = 0;
    for (size_t i = 0; i < self->num_taken; i++) {
        hubtail_ball ball = self->taken[i].ball;
        sum += hubtail_ageless_weight(&self->weights, ball.node, ball.degree) *
               pow(self->newest - ball.node, -self->options->aging);
    }
    return sum;
}

/* With alpha near 1, taken nodes of nearly all the weight make nearly every draw a repeat. Given no
 * repeat, the odds are alpha F for a pick by weight to c (T + F) for a uniform one, where T and F
 * are the taken and the free weight, and c is 1 - alpha times the share of nodes that are free.
 * Returns whether the pick is to be uniform, and otherwise makes it. */
static bool skip_repeats(hubtail_weighted *self)
{
    hubtail_urn *urn = &self->urn;
    double alpha = self->options->alpha, taken = taken_weight(self);
    double c = (1 - alpha) * (1 - (double)self->num_taken / self->newest);
    for (size_t tries = 0; !self->out_of_memory; tries++) {
        if (urn->stale || tries % PATIENCE == 0)
            rebuild(self, true);
        double untaken = (alpha + c) * (urn->by_weight.total + urn->by_weight.spare);
        if (hubtail_rng_uniform(&self->rng) * (c * taken + untaken) >= untaken)
            return true;
        hubtail_proposal next = hubtail_urn_propose(urn, &urn->by_weight, &self->rng);
        if (next.at.place >= urn->bins[next.at.bin].count ||
            hubtail_ball_at(self, next.at)->degree & HUBTAIL_TAKEN ||
            !outweighs(self, next.at, next.level))
            continue;
        if (hubtail_rng_uniform(&self->rng) * (alpha + c) < c)
            return true;
        take(self, next.at);
        break;
    }
    return false;
}

/* One pick that is by weight with chance alpha. */
static void draw_mixed(hubtail_weighted *self)
{
    size_t picks = self->num_picks + 1;
    for (size_t tries = 0; tries < PATIENCE; tries++) {
        if (hubtail_rng_uniform(&self->rng) < self->options->alpha)
            draw_by_weight(self, picks);
        else
            draw_uniformly(self);
        if (self->num_picks == picks || self->out_of_memory)
            return;
    }
    for (bool uniform = skip_repeats(self); uniform && self->num_picks < picks;)
        draw_uniformly(self);
    self->urn.stale = true; /* its tables left the taken nodes out */
}

static bool draw_friend(hubtail_weighted *self)
{
    uint32_t friend;
    if (!hubtail_friends_draw(self->friends, self->picks, self->num_picks, &self->rng, &friend))
        return false;
    take(self, self->locations[friend]);
    return true;
}

void hubtail_pick_targets(hubtail_weighted *self)
{
    size_t m = self->options->edges_per_node;
    while (self->num_picks < m && !self->out_of_memory) {
        if (self->friends && draw_friend(self))
            continue;
        if (self->options->alpha < 1)
            draw_mixed(self);
        else
            draw_by_weight(self, self->friends ? self->num_picks + 1 : m);
    }
}
