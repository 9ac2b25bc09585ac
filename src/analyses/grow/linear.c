#include "analyses/grow/linear.h"

#include <stdlib.h>

#include <Random123/threefry.h>

#include "core/cancel_checks.h"
#include "core/memory.h"
#include "core/random/alias.h"
#include "core/random/random.h"

bool hubtail_linear_rule_init(hubtail_linear_rule *rule, const hubtail_growth *growth)
{
    const hubtail_grow_options *options = &growth->options;
    size_t nodes = options->start.nodes;
    double offset = options->alpha > 0 ? options->offset : 0;
    *rule = (hubtail_linear_rule){
        .seed = options->seed,
        .m = options->edges_per_node,
        .start_nodes = nodes,
        .alpha = options->alpha,
        .birth_weight = offset + (options->directed ? 0 : (double)options->edges_per_node),
        .start_alias = hubtail_allocate(nodes, sizeof *rule->start_alias)};
    double *weights = hubtail_allocate(nodes, sizeof *weights);
    bool made = weights && rule->start_alias;
    for (size_t node = 0; made && node < nodes && !hubtail_stops_at(node); node++)
        rule->start_weight += weights[node] = growth->start_degrees[node] + offset;
    made = made && !hubtail_cut_short(nodes);
    if (made && rule->start_weight > 0)
        hubtail_alias_build(weights, nodes, rule->start_alias);
    free(weights);
    return made;
}

/* The high half of a 128-bit product, from the 32-bit products that vector units have. */
HUBTAIL_INLINE uint64_t high_product(uint64_t a, uint64_t b)
{
    uint64_t a_low = a & UINT32_MAX, a_high = a >> 32, b_low = b & UINT32_MAX, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (middle & UINT32_MAX)) >> 32);
}

/* For n < 2^52; AVX2 has no such conversion of its own. */
HUBTAIL_INLINE double to_double(uint64_t n)
{
    union {
        uint64_t bits;
        double value;
    } shifted = {.bits = n | 0x4330000000000000};
    return shifted.value - 0x1p52;
}

/* In place of a slot, until the alias table has turned the word in `step` into a starting node. */
#define IN_START (HUBTAIL_NAMED - 1)

HUBTAIL_KERNEL(extern, hubtail_linear_draw,
               (const hubtail_linear_rule *rule, size_t n, uint64_t *restrict steps,
                uint64_t *restrict slots),
               (rule, n, steps, slots))
{
    const hubtail_linear_rule model = *rule;
    const threefry2x64_key_t key = {{model.seed, HUBTAIL_STREAM_LINEAR_GROWTH}};
    uint64_t any_in_start = 0;
    uint64_t coins[HUBTAIL_DRAW_BATCH], words[HUBTAIL_DRAW_BATCH];
    /* Each round waits for the last, so two halves go through them side by side. */
    for (size_t i = 0, half = (n + 1) / 2, rest = n - half; i < half; i++) {
        threefry2x64_ctr_t low = {{steps[i], slots[i]}},
                           high = {{steps[rest + i], slots[rest + i]}};
        low = threefry2x64_R(20, low, key);
        high = threefry2x64_R(20, high, key);
        coins[i] = low.v[0];
        words[i] = low.v[1];
        coins[rest + i] = high.v[0];
        words[rest + i] = high.v[1];
    }
    for (size_t i = 0; i < n; i++) {
        uint64_t step = steps[i];
        /* Lay the weights end to end: the picks, the starting nodes, the later nodes, and then the
         * uniform choice, which takes everything if there is no weight at all. */
        double done = to_double(step), picks = done * (double)model.m;
        double with_start = picks + model.start_weight,
               all = with_start + done * model.birth_weight;
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the two halves cover all n
        double level = hubtail_word_to_uniform(coins[i]) * all;
        uint64_t copies = -(uint64_t)(level < model.alpha * picks);
        uint64_t in_start = -(uint64_t)(level < model.alpha * with_start) & ~copies;
        uint64_t by_weight = -(uint64_t)(level < model.alpha * all);

        uint64_t word = words[i], range = step + (model.start_nodes & ~by_weight);
        uint64_t index = high_product(word, range) + (model.start_nodes & by_weight & ~copies);
        uint64_t slot = high_product(word * range, model.m & UINT32_MAX);
        steps[i] = (index & ~in_start) | (word & in_start);
        slots[i] = (slot | ~copies) + in_start;
        any_in_start |= in_start;
    }
    for (size_t i = 0; any_in_start && i < n; i++)
        if (slots[i] == IN_START) {
            steps[i] = hubtail_alias_draw(model.start_alias, model.start_nodes, steps[i]);
            slots[i] = HUBTAIL_NAMED;
        }
}

/* For m and n this small, the half keeps the rounded quotient on the right side of an integer. */
HUBTAIL_KERNEL(extern, hubtail_list_picks,
               (uint64_t m, uint64_t first, size_t n, uint64_t *restrict steps,
                uint64_t *restrict slots),
               (m, first, n, steps, slots))
{
    uint64_t first_step = first / m;
    int32_t first_slot = (int32_t)(first % m);
    float inverse = 1 / (float)m;
    for (int32_t i = 0; i < (int32_t)n; i++) {
        int32_t place = first_slot + i, more = (int32_t)(((float)place + 0.5F) * inverse);
        steps[i] = first_step + (uint32_t)more;
        slots[i] = (uint32_t)(place - more * (int32_t)m);
    }
}
