/* Any kernel, with fitness, aging and closure. Aging only ever lowers a weight, so a bin's bound
 * holds as its nodes age, and a node moves down only when a proposal finds it out of place. */
#include <float.h>
#include <stdlib.h>

#include "core/memory.h"
#include "grow/friends.h"
#include "grow/urn.h"

enum { REMEMBERED = 1024, PATIENCE = 64 /* failed proposals in a row before a rebuild */ };

typedef struct {
    uint32_t bin, place;
} location;

/* A target of the current step. Its ball stays in place, marked, until the step ends. */
typedef struct {
    location at;
    hubtail_ball ball; /* as it was */
    uint32_t picks;
} taken_ball;

typedef struct {
    const hubtail_grow_options *options;
    uint32_t newest;          /* the node that is choosing */
    double *fitness;          /* NULL if there is none */
    hubtail_friends *friends; /* this and the next are for closure */
    location *locations;
    taken_ball *taken;
    uint32_t *picks;
    size_t num_taken, num_picks;
    bool tables_partial, out_of_memory; /* the first: the urn leaves out taken nodes */
    hubtail_rng rng;
    struct {
        uint32_t degree_and_one; /* 0 while the entry is empty */
        double kernel;
    } remembered[REMEMBERED];
    hubtail_urn urn;
} weighted_growth;

static inline double kernel(weighted_growth *self, uint32_t degree)
{
    __auto_type entry = &self->remembered[degree % REMEMBERED];
    if (entry->degree_and_one != degree + 1) {
        entry->degree_and_one = degree + 1;
        entry->kernel = pow(degree, self->options->power) + self->options->offset;
    }
    return entry->kernel;
}

static inline double weight_of(weighted_growth *self, hubtail_ball ball)
{
    double weight = kernel(self, ball.degree);
    if (self->fitness)
        weight *= self->fitness[ball.node];
    if (self->options->aging > 0)
        weight *= pow(self->newest - ball.node, -self->options->aging);
    return weight >= DBL_MIN ? weight : 0;
}

static inline hubtail_ball *ball_at(const weighted_growth *self, location at)
{
    return &self->urn.bins[at.bin].balls[at.place];
}

static inline void add_ball(weighted_growth *self, hubtail_ball ball, double weight)
{
    hubtail_bin *bin = hubtail_urn_add(&self->urn, ball, weight);
    if (!bin)
        self->out_of_memory = true;
    else if (self->locations)
        self->locations[ball.node] = (location){(uint32_t)(bin - self->urn.bins), bin->count - 1};
}

/* The bin's last ball fills the gap. */
static inline void move_ball(weighted_growth *self, location from, hubtail_ball ball, double weight)
{
    hubtail_bin *bin = &self->urn.bins[from.bin];
    hubtail_ball last = bin->balls[from.place] = bin->balls[--bin->count];
    if (last.degree & HUBTAIL_TAKEN)
        self->taken[last.degree - HUBTAIL_TAKEN].at = from;
    if (self->locations)
        self->locations[last.node] = from;
    add_ball(self, ball, weight);
}

/* Where every pick is by weight, drawing a repeat again is the same as leaving it out. That matters
 * when the taken nodes hold nearly all the weight, or all. */
static bool leaves_out_taken(const weighted_growth *self)
{
    return self->options->alpha == 1 && !self->options->multi;
}

static void rebuild(weighted_growth *self, bool without_taken)
{
    for (size_t i = 0; without_taken && i < self->num_taken; i++)
        self->urn.bins[self->taken[i].at.bin].taken++;
    hubtail_urn_rebuild(&self->urn);
    for (size_t i = 0; without_taken && i < self->num_taken; i++)
        self->urn.bins[self->taken[i].at.bin].taken = 0;
}

/* Takes a ball that is not yet taken, or does nothing, without a branch to mispredict: among hubs
 * of nearly all the weight, half the proposals are repeats. */
static inline void take_if(weighted_growth *self, location at, hubtail_ball *ball, bool wanted)
{
    hubtail_ball before = *ball;
    uint32_t mask = -(uint32_t)wanted;
    self->taken[self->num_taken] = (taken_ball){at, before, 1};
    self->picks[self->num_picks] = before.node;
    ball->degree = (before.degree & ~mask) | ((HUBTAIL_TAKEN | (uint32_t)self->num_taken) & mask);
    self->num_taken += wanted;
    self->num_picks += wanted;
}

/* A repeat is a pick only with `multi`. */
static inline void take(weighted_growth *self, location at)
{
    hubtail_ball *ball = ball_at(self, at);
    if (!(ball->degree & HUBTAIL_TAKEN)) {
        take_if(self, at, ball, true);
    } else if (self->options->multi) {
        self->taken[ball->degree - HUBTAIL_TAKEN].picks++;
        self->picks[self->num_picks++] = ball->node;
    }
}

static void draw_uniformly(weighted_growth *self)
{
    if (self->urn.stale || !self->urn.with_uniform) {
        self->urn.with_uniform = true;
        rebuild(self, false);
    }
    hubtail_proposal next;
    do
        next = hubtail_urn_propose(&self->urn, &self->urn.uniform, &self->rng);
    while (next.place >= self->urn.bins[next.bin].count);
    take(self, (location){next.bin, next.place});
}

static bool outweighs(weighted_growth *self, location at, double level)
{
    hubtail_ball ball = *ball_at(self, at);
    if (ball.degree & HUBTAIL_TAKEN)
        return !leaves_out_taken(self) &&
               weight_of(self, self->taken[ball.degree - HUBTAIL_TAKEN].ball) > level;
    double weight = weight_of(self, ball);
    if (weight <= level && self->options->aging > 0 &&
        !hubtail_urn_suits(&self->urn, at.bin, weight))
        move_ball(self, at, ball, weight);
    return weight > level;
}

/* Makes one draw; or, if repeats are left out, draws until the step has this many picks. */
static inline void draw_by_weight(weighted_growth *self, size_t picks)
{
    hubtail_urn *urn = &self->urn;
    bool leave_out = leaves_out_taken(self), ages = self->options->aging > 0;
    for (unsigned tries = 1; self->num_picks < picks && !self->out_of_memory; tries++) {
        if (urn->stale || tries % PATIENCE == 0) {
            bool partial = tries >= PATIENCE && leave_out;
            rebuild(self, partial);
            self->tables_partial |= partial;
        }
        if (urn->by_weight.size == 0) {
            draw_uniformly(self);
            return;
        }
        hubtail_proposal next = hubtail_urn_propose(urn, &urn->by_weight, &self->rng);
        location at = {next.bin, next.place};
        const hubtail_bin *bin = &urn->bins[at.bin];
        if (at.place >= bin->count ||
            ((ages || next.level >= bin->floor) && !outweighs(self, at, next.level)))
            continue;
        if (!leave_out) {
            take(self, at);
            return;
        }
        hubtail_ball *ball = &bin->balls[at.place];
        bool fresh = !(ball->degree & HUBTAIL_TAKEN);
        take_if(self, at, ball, fresh);
        tries &= (unsigned)fresh - 1;
    }
}

static bool draw_friend(weighted_growth *self)
{
    uint32_t friend;
    if (self->num_picks == 0 || hubtail_rng_uniform(&self->rng) >= self->options->closure ||
        !hubtail_friends_draw(self->friends, self->picks, self->num_picks, &self->rng, &friend))
        return false;
    take(self, self->locations[friend]);
    return true;
}

static inline void pick_targets(weighted_growth *self)
{
    size_t m = self->options->edges_per_node;
    double alpha = self->options->alpha;
    while (self->num_picks < m && !self->out_of_memory) {
        size_t picks = self->friends ? self->num_picks + 1 : m;
        if (self->friends && draw_friend(self))
            continue;
        while (self->num_picks < picks && !self->out_of_memory) {
            if (alpha == 1 || hubtail_rng_uniform(&self->rng) < alpha)
                draw_by_weight(self, picks);
            else
                draw_uniformly(self);
        }
    }
}

/* If the weight follows the degree alone, looking ahead spares a hub a pow() at each new edge. */
static inline void reweigh(weighted_growth *self, location at, hubtail_ball ball)
{
    double weight = weight_of(self, ball);
    if (!hubtail_urn_suits(&self->urn, at.bin, weight)) {
        move_ball(self, at, ball, weight);
    } else if (ball.degree >= REMEMBERED && !self->fitness && self->options->aging == 0) {
        ball.degree += ball.degree / 256;
        if (hubtail_urn_suits(&self->urn, at.bin, weight_of(self, ball)))
            self->urn.bins[at.bin].last_degree = ball.degree;
    }
}

static inline void end_step(weighted_growth *self)
{
    const hubtail_grow_options *options = self->options;
    if (self->friends && !hubtail_friends_add(self->friends, self->picks, self->num_taken))
        self->out_of_memory = true;
    hubtail_ball born = {self->newest++, options->directed ? 0 : (uint32_t)options->edges_per_node};
    for (size_t i = 0; i < self->num_taken; i++) {
        taken_ball taken = self->taken[i];
        hubtail_ball ball = {taken.ball.node, taken.ball.degree + taken.picks};
        *ball_at(self, taken.at) = ball;
        if (ball.degree > self->urn.bins[taken.at.bin].last_degree)
            reweigh(self, taken.at, ball);
    }
    add_ball(self, born, weight_of(self, born));
    self->urn.stale |= self->tables_partial;
    self->tables_partial = false;
    self->num_taken = self->num_picks = 0;
}

static bool pick_by_weight(void *state, uint64_t first_step, size_t steps, uint64_t *targets)
{
    (void)first_step;
    weighted_growth *self = state;
    for (size_t step = 0; step < steps && !self->out_of_memory; step++) {
        pick_targets(self);
        for (size_t i = 0, m = self->num_picks; i < m; i++, targets += 2)
            *targets = self->picks[i];
        end_step(self);
    }
    return !self->out_of_memory;
}

static void free_weighted(void *state)
{
    weighted_growth *self = state;
    if (!self)
        return;
    hubtail_urn_release(&self->urn);
    hubtail_friends_free(self->friends);
    free(self->fitness);
    free(self->locations);
    free(self->taken);
    free(self->picks);
    free(self);
}

static bool allocate_parts(weighted_growth *self, const hubtail_growth *growth)
{
    const hubtail_grow_options *options = self->options;
    if (options->fitness.kind != HUBTAIL_FITNESS_NONE) {
        if (!(self->fitness = hubtail_allocate(options->nodes, sizeof *self->fitness)))
            return false;
        hubtail_fill_fitness(options, options->nodes, self->fitness);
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
    weighted_growth *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    const hubtail_grow_options *options = self->options = &growth->options;
    self->newest = (uint32_t)options->start.nodes;
    self->urn.fine_bits = options->aging > 0 ? 0 : 4; /* aging rebuilds often, so wants few bins */
    self->urn.with_uniform = options->alpha < 1;
    hubtail_rng_init(&self->rng, options->seed, HUBTAIL_STREAM_WEIGHTED_GROWTH, 0);
    self->out_of_memory = !allocate_parts(self, growth);
    for (uint32_t node = 0; node < self->newest && !self->out_of_memory; node++) {
        hubtail_ball ball = {node, growth->start_degrees[node]};
        add_ball(self, ball, weight_of(self, ball));
    }
    if (!self->out_of_memory)
        return self;
    free_weighted(self);
    return NULL;
}

static double weighted_memory(const hubtail_grow_options *settled)
{
    double friends = 24 + (settled->directed ? 4 : 20) * (double)settled->edges_per_node;
    return (double)settled->nodes * (12 + (settled->fitness.kind != HUBTAIL_FITNESS_NONE ? 8 : 0) +
                                     (settled->closure > 0 ? friends : 0));
}

const hubtail_engine HUBTAIL_WEIGHTED_ENGINE = {true, make_weighted, pick_by_weight, free_weighted,
                                                weighted_memory};
