/* One draw of a linear model. A node's weight is what it was born with plus one for each time it
 * has been picked. So a draw either names a node outright or copies the target of a uniform earlier
 * pick, and which it does depends only on the seed and its own place in the sequence. */
#ifndef HUBTAIL_ANALYSES_GROW_LINEAR_H
#define HUBTAIL_ANALYSES_GROW_LINEAR_H

#include "analyses/grow/model.h"
#include "core/simd.h"

typedef struct {
    uint64_t seed, m, start_nodes;
    double alpha;
    double start_weight; /* of all the starting nodes, before any pick */
    double birth_weight; /* of each later node */
    uint64_t *start_alias;
} hubtail_linear_rule;

/* False without memory, or if the task is cancelled. free() the rule's start_alias. */
bool hubtail_linear_rule_init(hubtail_linear_rule *rule, const hubtail_growth *growth);

/* A pick is known by its step and its slot in the step. A draw that is made again has the number
 * of the attempt in its slot's upper half. */
#define HUBTAIL_NEXT_ATTEMPT (UINT64_C(1) << 32)
/* In place of a slot: the `step` is a node. */
#define HUBTAIL_NAMED UINT64_MAX

/* Replaces each of up to a batch of (step, slot) with its draw: a node, or the pick to copy. */
void hubtail_linear_draw(const hubtail_linear_rule *rule, size_t n, uint64_t *steps,
                         uint64_t *slots);

/* The first attempts of n consecutive picks, from pick number `first` on. */
void hubtail_list_picks(uint64_t m, uint64_t first, size_t n, uint64_t *steps, uint64_t *slots);

enum { HUBTAIL_DRAW_BATCH = 512 };

#endif
