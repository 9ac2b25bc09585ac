#include "analyses/cascade/ongoing/unknown_onsets.h"

#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/memory.h"

enum {
    SETTLING_SWEEPS = 4,
    MOST_DRAWS = 20,
    CASES_TALLIED = 20000, /* over all the draws, where that allows more than one */
    ENOUGH_LONE = 5
};

static bool undated(const hubtail_cases *cases, uint32_t node)
{
    return node != HUBTAIL_NO_PARENT && cases->flags[node] & HUBTAIL_CASE_UNDATED;
}

static void list_children(hubtail_unknown_onsets *unknown)
{
    const hubtail_cases *cases = unknown->cases;
    for (size_t i = 0; i < cases->size; i++)
        if (undated(cases, cases->parents[i]))
            unknown->starts[cases->parents[i] + 2]++;
    for (size_t i = 0; i < cases->size; i++)
        unknown->starts[i + 2] += unknown->starts[i + 1];
    for (size_t i = 0; i < cases->size; i++)
        if (undated(cases, cases->parents[i]))
            unknown->children[unknown->starts[cases->parents[i] + 1]++] = i;
        else if (undated(cases, i) && !hubtail_case_is_adrift(cases, i))
            unknown->order[unknown->count++] = i;
    for (size_t i = 0; i < unknown->count; i++)
        for (size_t j = unknown->starts[unknown->order[i]];
             j < unknown->starts[unknown->order[i] + 1]; j++)
            if (undated(cases, unknown->children[j]))
                unknown->order[unknown->count++] = unknown->children[j];
}

static int32_t within(const hubtail_cases *cases, int64_t tick)
{
    return (int32_t)(tick < cases->first ? cases->first : tick > cases->last ? cases->last : tick);
}

/* From the leaves up, each case goes a little before the first of its children that has a tick. */
static void place_above_dates(const hubtail_unknown_onsets *unknown)
{
    hubtail_cases *cases = unknown->cases;
    for (size_t i = unknown->count; i-- > 0;) {
        uint32_t node = unknown->order[i], parent = cases->parents[node];
        int64_t earliest = INT64_MAX;
        for (size_t j = unknown->starts[node]; j < unknown->starts[node + 1]; j++) {
            uint32_t child = unknown->children[j];
            if (!(cases->flags[child] & HUBTAIL_CASE_FLOATING) && cases->ticks[child] < earliest)
                earliest = cases->ticks[child];
        }
        if (earliest == INT64_MAX)
            cases->flags[node] |= HUBTAIL_CASE_FLOATING;
        else if (parent == HUBTAIL_NO_PARENT || undated(cases, parent))
            cases->ticks[node] = within(cases, earliest - cases->typical);
        else
            cases->ticks[node] = (int32_t)((earliest + cases->ticks[parent]) / 2);
    }
}

/* A tree without any date starts when some other did, and the rest follow their parents. */
static bool place_below_dates(hubtail_unknown_onsets *unknown)
{
    hubtail_cases *cases = unknown->cases;
    int32_t *pool = hubtail_allocate((size_t)cases->trees, sizeof *pool);
    size_t count = 0;
    for (int lone = 0; pool && lone < 2 && !count; lone++)
        for (size_t i = 0; i < cases->size; i++)
            if (cases->parents[i] == HUBTAIL_NO_PARENT && !hubtail_case_is_adrift(cases, i) &&
                !(cases->flags[i] & (HUBTAIL_CASE_FLOATING | (lone ? 0 : HUBTAIL_CASE_LONE))))
                pool[count++] = cases->ticks[i];
    for (size_t i = 0; count && i < unknown->count; i++) {
        uint32_t node = unknown->order[i], parent = cases->parents[node];
        if (cases->flags[node] & HUBTAIL_CASE_FLOATING)
            cases->ticks[node] =
                parent == HUBTAIL_NO_PARENT
                    ? pool[hubtail_rng_below(&unknown->rng, count)]
                    : within(cases, (int64_t)cases->ticks[parent] + cases->typical);
    }
    free(pool);
    return pool != NULL;
}

hubtail_status hubtail_unknown_onsets_init(hubtail_unknown_onsets *unknown, hubtail_cases *cases,
                                           uint64_t seed, hubtail_error *err)
{
    *unknown = (hubtail_unknown_onsets){.cases = cases};
    if (!cases->undated)
        return HUBTAIL_OK;
    hubtail_rng_init(&unknown->rng, seed, HUBTAIL_STREAM_ONSETS, 0);
    unknown->order = hubtail_allocate(cases->undated, sizeof *unknown->order);
    unknown->starts = hubtail_allocate_zeros(cases->size + 2, sizeof *unknown->starts);
    unknown->children = hubtail_allocate(cases->size, sizeof *unknown->children);
    if (!unknown->order || !unknown->starts || !unknown->children)
        return hubtail_cases_no_memory(err);
    list_children(unknown);
    place_above_dates(unknown);
    return place_below_dates(unknown) ? HUBTAIL_OK : hubtail_cases_no_memory(err);
}

/* A fit as the draws use it. */
typedef struct {
    const hubtail_timed_likelihood *likelihood;
    double R, k, median, log_early;
} fitted_law;

static fitted_law law_of(hubtail_timed_fit *fit)
{
    double early = 1 / (1 + exp(-fit->peak.x[HUBTAIL_AT_EARLY])),
           median = hubtail_timed_median(fit);
    return (fitted_law){&fit->likelihood, exp(fit->peak.x[HUBTAIL_AT_R]),
                        fmin(hubtail_timed_k(fit->peak.x), 1e6), median,
                        log(fmax(early / (1 - early), 1e-12) / median)};
}

/* Beside a law of positive delays, negative ones are given an exponential law. */
static double log_mass(const fitted_law *law, int32_t from, int32_t to)
{
    const hubtail_delay_table *table = &law->likelihood->table;
    double delay = (double)to - from;
    return delay >= 0 ? hubtail_knots_read(table->log_mass, delay)
           : law->likelihood->law == HUBTAIL_DELAY_NORMAL
               ? hubtail_knots_read(table->log_early, -delay)
               : law->log_early + delay / law->median;
}

static double reached(const fitted_law *law, const hubtail_cases *cases, int32_t tick)
{
    return hubtail_knots_read(law->likelihood->reached, (double)cases->last - tick);
}

static double log_density(const hubtail_unknown_onsets *unknown, const fitted_law *law,
                          uint32_t node, int32_t tick)
{
    const hubtail_cases *cases = unknown->cases;
    uint32_t parent = cases->parents[node], first = unknown->starts[node];
    uint32_t children = unknown->starts[node + 1] - first;
    double sum = parent == HUBTAIL_NO_PARENT ? 0 : log_mass(law, cases->ticks[parent], tick);
    for (size_t j = 0; j < children; j++)
        sum += log_mass(law, tick, cases->ticks[unknown->children[first + j]]);
    return cases->flags[node] & HUBTAIL_CASE_UNTRACED
               ? sum
               : sum - (children + law->k) * log1p(law->R * reached(law, cases, tick) / law->k);
}

/* A proposal moves either way by up to a delay. */
static void sweep(hubtail_unknown_onsets *unknown, const fitted_law *law)
{
    hubtail_cases *cases = unknown->cases;
    hubtail_rng *rng = &unknown->rng;
    for (size_t i = 0; i < unknown->count && !hubtail_stops_at(i); i++) {
        uint32_t node = unknown->order[i];
        if (cases->flags[node] & HUBTAIL_CASE_FLOATING && cases->parents[node] == HUBTAIL_NO_PARENT)
            continue;
        double reach = hubtail_delay_quantile(&law->likelihood->mesh, &law->likelihood->table,
                                              hubtail_rng_uniform(rng));
        int64_t move = 1 + (int64_t)hubtail_rng_below(rng, (uint64_t)reach + 1);
        int64_t tick = cases->ticks[node] + (hubtail_rng_word(rng) & 1 ? move : -move);
        if (tick == within(cases, tick) &&
            hubtail_rng_uniform(rng) < exp(log_density(unknown, law, node, (int32_t)tick) -
                                           log_density(unknown, law, node, cases->ticks[node])))
            cases->ticks[node] = (int32_t)tick;
    }
}

/* Lone cases with no date are spread in time like those with one. If there are too few of those,
 * each other root stands for the lone ones of its tick, by its odds of having no child. The floor
 * keeps one late root from standing for all. */
static double lone_weight(const hubtail_cases *cases, const fitted_law *law, size_t node)
{
    if (cases->parents[node] != HUBTAIL_NO_PARENT || hubtail_case_is_adrift(cases, node))
        return 0;
    double dated = cases->lone - cases->adrift;
    bool lone = cases->flags[node] & HUBTAIL_CASE_LONE;
    if (dated >= fmin(fmax(ENOUGH_LONE, cases->adrift / 10), cases->adrift))
        return lone;
    if (lone || !law)
        return 1;
    return 1 / expm1(law->k *
                     log1p(law->R * fmax(reached(law, cases, cases->ticks[node]), 0.05) / law->k));
}

static void add_adrift(const hubtail_cases *cases, const fitted_law *law, hubtail_timed_fit *fit)
{
    double total = 0;
    for (size_t i = 0; i < cases->size; i++)
        total += lone_weight(cases, law, i);
    for (size_t i = 0; i < cases->size; i++) {
        double weight = lone_weight(cases, law, i);
        double window = fmin((double)fit->watch.end - cases->ticks[i],
                             fit->watch.age ? fit->watch.age : INFINITY);
        if (weight > 0 && window >= fit->watch.coarse)
            hubtail_timed_tally_add_lone(&fit->tally, window, cases->adrift * weight / total);
    }
}

hubtail_status hubtail_unknown_onsets_tally(hubtail_unknown_onsets *unknown,
                                            hubtail_timed_fit *known, hubtail_timed_fit *fit,
                                            hubtail_error *err)
{
    const hubtail_cases *cases = unknown->cases;
    fitted_law law = known ? law_of(known) : (fitted_law){0};
    bool drawn = known && unknown->count;
    size_t draws = drawn ? (size_t)fmin(1 + CASES_TALLIED / (double)cases->size, MOST_DRAWS) : 1;
    hubtail_status status = HUBTAIL_OK;
    hubtail_timed_tally_clear(&fit->tally);
    for (size_t draw = 0; draw < draws && status == HUBTAIL_OK; draw++) {
        for (size_t i = 0; drawn && i < (draw ? 2 : SETTLING_SWEEPS); i++)
            sweep(unknown, &law);
        status = hubtail_timed_tally_add(cases, fit->watch, 1 / (double)draws, &fit->tally, err);
    }
    if (status == HUBTAIL_OK && cases->adrift > 0 && fit->watch.min_size == 1)
        add_adrift(cases, known ? &law : NULL, fit);
    return status;
}

void hubtail_unknown_onsets_clear(hubtail_unknown_onsets *unknown)
{
    free(unknown->order);
    free(unknown->starts);
    free(unknown->children);
}
