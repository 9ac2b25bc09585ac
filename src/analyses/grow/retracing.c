/* Linear models with repeats allowed, in no memory: to copy an earlier pick, make its draw again
 * (Sanders and Schulz's method). A chain of copies is two long on average in the Barabasi-Albert
 * model, and never more than about log(edges). */
#include <stdlib.h>

#include "analyses/grow/linear.h"

static void free_rule(void *state)
{
    if (state)
        free(((hubtail_linear_rule *)state)->start_alias);
    free(state);
}

static void *make_rule(const hubtail_growth *growth)
{
    hubtail_linear_rule *rule = malloc(sizeof *rule);
    if (rule && hubtail_linear_rule_init(rule, growth))
        return rule;
    free_rule(rule);
    return NULL;
}

/* Keeps a batch of chains going, and fills the places of those that end with new ones. */
static bool retrace(void *state, uint64_t first_step, size_t num_steps, uint64_t *targets)
{
    const hubtail_linear_rule *rule = state;
    uint64_t steps[HUBTAIL_DRAW_BATCH], slots[HUBTAIL_DRAW_BATCH];
    uint32_t owners[HUBTAIL_DRAW_BATCH];
    size_t picks = num_steps * rule->m, open = 0;
    for (size_t begun = 0; begun < picks || open > 0;) {
        size_t fresh =
            HUBTAIL_DRAW_BATCH - open < picks - begun ? HUBTAIL_DRAW_BATCH - open : picks - begun;
        hubtail_list_picks(rule->m, first_step * rule->m + begun, fresh, steps + open,
                           slots + open);
        for (size_t i = 0; i < fresh; i++)
            owners[open + i] = (uint32_t)(begun + i);
        begun += fresh;
        size_t chains = open + fresh;
        hubtail_linear_draw(rule, chains, steps, slots);

        /* Every chain writes its step and moves down, with no branch to mispredict. */
        open = 0;
        for (size_t i = 0; i < chains; i++) {
            uint64_t step = steps[i], slot = slots[i];
            uint32_t owner = owners[i];
            targets[2 * (size_t)owner] = steps[open] = step;
            slots[open] = slot;
            owners[open] = owner;
            open += slot != HUBTAIL_NAMED;
        }
    }
    return true;
}

static double no_memory_needed(const hubtail_grow_options *settled)
{
    (void)settled;
    return 0;
}

const hubtail_engine HUBTAIL_RETRACING_ENGINE = {false, make_rule, retrace, free_rule,
                                                 no_memory_needed};
