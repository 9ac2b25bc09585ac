/* Linear models without repeats. Whether a draw stands depends on its step's other targets, so all
 * targets are kept. Where a draw will look is known ahead, so the look-ups are prefetched. */
#include <stdlib.h>

#include "analyses/grow/friends.h"
#include "analyses/grow/linear.h"
#include "core/memory.h"

enum { BATCH = 128 }; /* few enough that their look-ups go on while the next are drawn */

/* A step's targets, as a nearly empty hash table. An entry is the step, from 1, above the node, so
 * those of earlier steps need no clearing. */
typedef struct {
    uint64_t *entries, mask;
} target_set;

typedef struct {
    hubtail_linear_rule rule;
    uint32_t *targets; /* by pick */
    target_set taken;
    hubtail_friends *friends; /* NULL without closure */
    hubtail_rng rng;          /* for closure */
} copier;

static double copier_memory(const hubtail_grow_options *settled)
{
    return (double)settled->nodes * 4 * (double)settled->edges_per_node +
           hubtail_friends_memory(settled);
}

static void free_copier(void *state)
{
    copier *self = state;
    if (!self)
        return;
    free(self->rule.start_alias);
    free(self->targets);
    free(self->taken.entries);
    hubtail_friends_free(self->friends);
    free(self);
}

static void *make_copier(const hubtail_growth *growth)
{
    copier *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    const hubtail_grow_options *options = &growth->options;
    uint64_t m = options->edges_per_node, mask = UINT64_MAX >> __builtin_clzll(128 * m);
    self->targets =
        hubtail_allocate((options->nodes - options->start.nodes) * m, sizeof *self->targets);
    self->taken = (target_set){hubtail_allocate_zeros(mask + 1, sizeof(uint64_t)), mask};
    hubtail_rng_init(&self->rng, options->seed, HUBTAIL_STREAM_WEIGHTED_GROWTH, 0);
    if (hubtail_linear_rule_init(&self->rule, growth) && self->targets && self->taken.entries &&
        (options->closure == 0 || (self->friends = hubtail_friends_new(growth))))
        return self;
    free_copier(self);
    return NULL;
}

/* Whether the node is new to the step. */
static inline bool take(target_set taken, uint64_t step, uint32_t node)
{
    uint64_t stamp = (step + 1) << 32, at = node * UINT64_C(0x9E3779B97F4A7C15) >> 32 & taken.mask;
    for (; __builtin_expect(taken.entries[at] >= stamp, 0); at = (at + 1) & taken.mask)
        if (taken.entries[at] == (stamp | node))
            return false;
    taken.entries[at] = stamp | node;
    return true;
}

__attribute__((noinline)) static uint32_t draw_again(const copier *self, uint64_t step,
                                                     uint64_t slot)
{
    for (uint64_t attempt = slot + HUBTAIL_NEXT_ATTEMPT;; attempt += HUBTAIL_NEXT_ATTEMPT) {
        uint64_t index = step, copied = attempt;
        hubtail_linear_draw(&self->rule, 1, &index, &copied);
        uint32_t node = copied == HUBTAIL_NAMED ? (uint32_t)index
                                                : self->targets[index * self->rule.m + copied];
        if (take(self->taken, step, node))
            return node;
    }
}

/* A named node is put in its own pick's place, so that every pick is then one look-up. */
HUBTAIL_KERNEL(static, find_sources,
               (uint64_t m, uint64_t first, size_t n, const uint64_t *steps,
                uint64_t *restrict slots, uint32_t *restrict targets),
               (m, first, n, steps, slots, targets))
{
    for (size_t i = 0; i < n; i++) {
        targets[first + i] = (uint32_t)steps[i];
        slots[i] = slots[i] == HUBTAIL_NAMED ? first + i : steps[i] * m + slots[i];
    }
}

/* Where in the targets each of a batch of picks will look. */
static void draw_batch(const copier *self, uint64_t first, uint64_t end, uint64_t *sources)
{
    uint64_t steps[BATCH];
    size_t n = end - first < BATCH ? end - first : BATCH;
    hubtail_list_picks(self->rule.m, first, n, steps, sources);
    hubtail_linear_draw(&self->rule, n, steps, sources);
    find_sources(self->rule.m, first, n, steps, sources, self->targets);
    for (size_t i = 0; i < n; i++)
        __builtin_prefetch(&self->targets[sources[i]]);
}

/* Of the picks whose source is settled: a named node, or a pick of an earlier batch. */
static void prefetch_friends(const copier *self, uint64_t first, size_t n, const uint64_t *sources)
{
    uint32_t nodes[BATCH];
    for (size_t i = 0; i < n; i++)
        nodes[i] = sources[i] < first || sources[i] == first + i ? self->targets[sources[i]] : 0;
    hubtail_friends_prefetch(self->friends, nodes, n);
}

/* A friend is a target like any other, so copying a pick is still a choice by degree. */
HUBTAIL_INLINE bool copy_steps(copier *self, hubtail_friends *friends, uint64_t step,
                               size_t num_steps, uint64_t *out)
{
    const target_set taken = self->taken;
    uint32_t *targets = self->targets;
    uint64_t m = self->rule.m, slot = 0, pick = step * m, end = pick + num_steps * m;
    uint64_t sources[2][BATCH];
    draw_batch(self, pick, end, sources[0]);
    for (size_t turn = 0; pick < end; turn = !turn) {
        uint64_t stop = end - pick < BATCH ? end : pick + BATCH;
        draw_batch(self, stop, end, sources[!turn]);
        if (friends)
            prefetch_friends(self, pick, stop - pick, sources[turn]);
        for (const uint64_t *source = sources[turn]; pick < stop; pick++, out += 2) {
            uint32_t node = targets[*source++];
            if (friends)
                hubtail_friends_draw(friends, targets + pick - slot, slot, &self->rng, &node);
            if (!take(taken, step, node))
                node = draw_again(self, step, slot);
            *out = targets[pick] = node;
            if (++slot < m)
                continue;
            if (friends && !hubtail_friends_add(friends, targets + pick + 1 - m, m))
                return false;
            slot = 0;
            step++;
        }
    }
    return true;
}

static bool copy(void *state, uint64_t first_step, size_t steps, uint64_t *out)
{
    copier *self = state;
    return self->friends ? copy_steps(self, self->friends, first_step, steps, out)
                         : copy_steps(self, NULL, first_step, steps, out);
}

const hubtail_engine HUBTAIL_COPYING_ENGINE = {true, make_copier, copy, free_copier, copier_memory};
