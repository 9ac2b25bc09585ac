/* Linear models without repeats. Whether a draw stands depends on its step's other targets, so all
 * targets are kept. Where a draw will look is known ahead, so the look-ups are prefetched. */
#include <stdlib.h>

#include "core/memory.h"
#include "grow/linear.h"

enum { FEW = 16 }; /* up to this many targets a step are searched for a repeat */

typedef struct {
    hubtail_linear_rule rule;
    uint32_t *targets; /* by pick */
    uint64_t *taken;   /* with more than a few targets a step: a bit for each node */
} copier;

static double copier_memory(const hubtail_grow_options *settled)
{
    return (double)settled->nodes * (4 * (double)settled->edges_per_node + 0.125);
}

static void free_copier(void *state)
{
    copier *self = state;
    if (!self)
        return;
    free(self->rule.start_alias);
    free(self->targets);
    free(self->taken);
    free(self);
}

static void *make_copier(const hubtail_growth *growth)
{
    copier *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    uint64_t nodes = growth->options.nodes, m = growth->options.edges_per_node;
    self->targets =
        hubtail_allocate((nodes - growth->options.start.nodes) * m, sizeof *self->targets);
    self->taken = hubtail_allocate_zeros(m > FEW ? nodes / 64 + 1 : 0, sizeof *self->taken);
    if (hubtail_linear_rule_init(&self->rule, growth) && self->targets && self->taken)
        return self;
    free_copier(self);
    return NULL;
}

/* Whether the node is new to the step, whose `count` targets so far are at `chosen`. */
static inline bool take(const copier *self, uint32_t node, const uint32_t *chosen, size_t count)
{
    if (self->rule.m > FEW) {
        uint64_t *word = &self->taken[node / 64], bit = UINT64_C(1) << node % 64, before = *word;
        *word |= bit;
        return !(before & bit);
    }
    bool repeat = false;
    for (size_t i = 0; i < count; i++)
        repeat |= chosen[i] == node;
    return !repeat;
}

__attribute__((noinline)) static uint32_t draw_again(const copier *self, uint64_t step,
                                                     uint64_t slot)
{
    const uint32_t *chosen = self->targets + step * self->rule.m;
    for (uint64_t attempt = slot + HUBTAIL_NEXT_ATTEMPT;; attempt += HUBTAIL_NEXT_ATTEMPT) {
        uint64_t index = step, copied = attempt;
        hubtail_linear_draw(&self->rule, 1, &index, &copied);
        uint32_t node = copied == HUBTAIL_NAMED ? (uint32_t)index
                                                : self->targets[index * self->rule.m + copied];
        if (take(self, node, chosen, slot))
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

static bool copy(void *state, uint64_t first_step, size_t num_steps, uint64_t *out)
{
    enum { AHEAD = 64 };
    const copier *self = state;
    uint32_t *targets = self->targets;
    uint64_t m = self->rule.m, step = first_step, slot = 0, end = (first_step + num_steps) * m;
    uint64_t steps[HUBTAIL_DRAW_BATCH], sources[HUBTAIL_DRAW_BATCH + AHEAD] = {0};
    for (uint64_t pick = first_step * m; pick < end;) {
        size_t n = end - pick < HUBTAIL_DRAW_BATCH ? end - pick : HUBTAIL_DRAW_BATCH;
        hubtail_list_picks(m, pick, n, steps, sources);
        hubtail_linear_draw(&self->rule, n, steps, sources);
        find_sources(m, pick, n, steps, sources, targets);
        for (size_t i = 0; i < AHEAD; i++)
            __builtin_prefetch(&targets[sources[i]]);
        for (size_t i = 0; i < n; i++, pick++, out += 2) {
            __builtin_prefetch(&targets[sources[i + AHEAD]]);
            uint32_t node = targets[sources[i]];
            if (!take(self, node, targets + pick - slot, slot))
                node = draw_again(self, step, slot);
            *out = targets[pick] = node;
            if (++slot < m)
                continue;
            for (size_t back = 0; m > FEW && back < m; back++)
                self->taken[targets[pick - back] / 64] = 0;
            slot = 0;
            step++;
        }
    }
    return true;
}

const hubtail_engine HUBTAIL_COPYING_ENGINE = {true, make_copier, copy, free_copier, copier_memory};
