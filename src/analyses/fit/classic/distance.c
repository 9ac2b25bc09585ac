/* Both tail functions fall, so their values at a block's ends bound every gap inside it. Probe a
 * block at a few steps, and look closer only between probes where a larger gap could hide. */
#include "analyses/fit/classic/distance.h"

#include <math.h>
#include <string.h>

#include "core/math/special.h"
#include "core/math/vector_math.h"

enum { PROBES = 2 * HUBTAIL_LANES, STRETCH = 4 * PROBES };

hubtail_candidate hubtail_candidate_fit(const hubtail_procedure *procedure,
                                        const hubtail_steps *steps, size_t first, double xmin,
                                        double log_xmin)
{
    bool discrete = procedure->discrete;
    double xmax = procedure->xmax, n_tail = steps->at_least[first];
    double mean_log = steps->log_sum[first] / n_tail + (steps->log[first] - log_xmin);
    hubtail_candidate candidate = {.first = first, .log = log_xmin, .share = 1 / n_tail};
    if (!discrete && isinf(xmax)) {
        candidate.rate = candidate.scale = 1 / mean_log;
        candidate.model.exponent = 1 + candidate.rate;
        return candidate;
    }
    candidate.model = hubtail_power_model_fit(discrete, mean_log, xmin, xmax);
    candidate.rate = candidate.model.exponent - 1;
    candidate.scale = exp(log(xmin) - candidate.model.moments.log_total);
    candidate.scalar_below = discrete ? hubtail_series_start(candidate.model.exponent) : 0;
    if (isfinite(xmax)) {
        double end = xmax + discrete, fall = candidate.rate * hubtail_log_ratio(end, xmin);
        candidate.beyond =
            hubtail_law_at_step(discrete, candidate.rate, candidate.scale, 0, exp(-fall), 1 / end)
                .from;
        if (fabs(fall) < 0.01 || fall < -500) /* the form cancels, or overflows */
            candidate.scalar_below = INFINITY;
    }
    return candidate;
}

typedef struct {
    size_t step[PROBES + 1];
    double law_from[PROBES + 1], law_past[PROBES], data_from[PROBES + 1], data_past[PROBES];
    double gap[PROBES];
    double hidden[PROBES]; /* bounds the gaps between this probe and the next */
    size_t worst;          /* the probe with the largest gap */
    uint64_t open;         /* a bit for each probe whose `hidden` is above the level */
    size_t likeliest;      /* the one of those with the largest, or about */
} probes;

typedef struct {
    const hubtail_procedure *procedure;
    const hubtail_steps *steps;
    const hubtail_candidate *candidate;
    double level;                 /* only gaps above this matter */
    hubtail_witnesses *witnesses; /* if set, stop at the first such gap; if not, raise the level */
} gap_search;

HUBTAIL_INLINE void evaluate_law(bool discrete, const hubtail_candidate *candidate,
                                 const double *decay, const double *x, probes *restrict at)
{
    for (size_t i = 0; i < PROBES; i++) {
        hubtail_step_tail law =
            hubtail_law_at_step(discrete, candidate->rate, candidate->scale, candidate->beyond,
                                decay[i], discrete ? 1 / x[i] : 0);
        at->law_from[i] = law.from;
        at->law_past[i] = law.past;
    }
}

static void evaluate_exactly(const hubtail_power_model *model, const double *x, double below,
                             probes *at)
{
    for (size_t i = 0; i < PROBES && x[i] < below; i++) {
        bool repeat = i > 0 && x[i] == x[i - 1], next = i > 0 && x[i] == x[i - 1] + model->discrete;
        at->law_from[i] = repeat ? at->law_from[i - 1]
                          : next ? at->law_past[i - 1]
                                 : hubtail_power_model_tail(model, x[i]);
        double mass = model->discrete ? exp(hubtail_power_model_log_density(model, x[i])) : 0;
        at->law_past[i] = at->law_from[i] - mass;
    }
}

/* Numbers that are not negative order as their bits do, so with the index in the last four bits one
 * integer maximum finds the largest, to within a few ulps. */
HUBTAIL_INLINE size_t index_of_largest(const double x[PROBES])
{
    int64_t largest = 0;
    for (int64_t i = 0; i < PROBES; i++) {
        int64_t bits;
        memcpy(&bits, &x[i], sizeof bits);
        bits = (bits & -PROBES) | i;
        largest = bits > largest ? bits : largest;
    }
    return (size_t)(largest % PROBES);
}

HUBTAIL_INLINE void compare(double level, probes *restrict at)
{
    at->step[PROBES] = at->step[PROBES - 1];
    at->law_from[PROBES] = at->data_from[PROBES] = 0;
    uint64_t open = 0;
    for (uint64_t i = 0; i < PROBES; i++) {
        at->gap[i] = hubtail_gap((hubtail_step_tail){at->law_from[i], at->law_past[i]},
                                 (hubtail_step_tail){at->data_from[i], at->data_past[i]});
        double hidden = hubtail_max(at->law_past[i] - at->data_from[i + 1],
                                    at->data_past[i] - at->law_from[i + 1]);
        uint64_t is_open = (at->step[i + 1] - at->step[i] > 1) & (hidden > level);
        at->hidden[i] = is_open ? hidden : 0;
        open |= is_open << i;
    }
    at->open = open;
    at->worst = index_of_largest(at->gap);
    at->likeliest = index_of_largest(at->hidden);
}

/* Spreads the probes over the steps low..high. Most of a discrete tail's mass is on its first few
 * steps, so there they start close together. */
HUBTAIL_KERNEL(static, probe,
               (const gap_search *search, size_t low, size_t high, probes *restrict at),
               (search, low, high, at))
{
    const hubtail_steps steps = *search->steps;
    const hubtail_candidate *candidate = search->candidate;
    const hubtail_procedure *procedure = search->procedure;
    bool skewed = procedure->discrete && low == candidate->first;
    size_t span = high - low, spare = span < PROBES ? 0 : span - (PROBES - 1);
    double decay[PROBES], x[PROBES];
    for (int i = 0; i < PROBES; i++) {
        double part = (double)(skewed ? i * i : i * (PROBES - 1)) / ((PROBES - 1) * (PROBES - 1));
        size_t step = low + (size_t)i + (size_t)(int64_t)(part * (double)(int64_t)spare);
        at->step[i] = step < high ? step : high;
    }
    for (size_t i = 0; i < PROBES; i++) {
        size_t step = at->step[i];
        x[i] = steps.value[step];
        decay[i] = steps.log[step];
        at->data_from[i] = steps.at_least[step];
        at->data_past[i] = steps.past[step];
    }
    double rank = procedure->rank, share = candidate->share;
    for (size_t i = 0; i < PROBES; i++) {
        decay[i] = -candidate->rate * (decay[i] - candidate->log);
        at->data_from[i] *= share;
        at->data_past[i] = (at->data_past[i] + rank) * share;
    }
    hubtail_exp_array(decay, PROBES);
    if (procedure->discrete)
        evaluate_law(true, candidate, decay, x, at);
    else
        evaluate_law(false, candidate, decay, x, at);
    if (candidate->scalar_below > 0)
        evaluate_exactly(&candidate->model, x, candidate->scalar_below, at);
    if (procedure->binned)
        memcpy(at->law_past, at->law_from, sizeof at->law_past);
    compare(search->level, at);
}

HUBTAIL_INLINE uint64_t gaps_above_level(bool discrete, bool binned, const gap_search *search,
                                         size_t low, size_t n, const double *decay)
{
    const hubtail_steps steps = *search->steps;
    const hubtail_candidate fit = *search->candidate;
    double rank = search->procedure->rank, level = search->level;
    uint64_t above = 0;
    for (uint64_t i = 0; i < n; i++) {
        hubtail_step_tail law =
            hubtail_law_at_step(discrete, fit.rate, fit.scale, fit.beyond, decay[i],
                                discrete ? 1 / steps.value[low + i] : 0);
        law.past = binned ? law.from : law.past;
        hubtail_step_tail data = {steps.at_least[low + i] * fit.share,
                                  (steps.past[low + i] + rank) * fit.share};
        above |= (uint64_t)(hubtail_gap(law, data) > level) << i;
    }
    return above;
}

/* Sets a bit for each of n steps in a row, at most a stretch, that may have a gap above the level.
 */
HUBTAIL_KERNEL(static, sift, (const gap_search *search, size_t low, size_t n, uint64_t *suspects),
               (search, low, n, suspects))
{
    const hubtail_steps *steps = search->steps;
    const hubtail_candidate *candidate = search->candidate;
    double decay[STRETCH];
    for (size_t i = 0; i < n; i++)
        decay[i] = -candidate->rate * (steps->log[low + i] - candidate->log);
    hubtail_exp_array(decay, n);
    *suspects = !search->procedure->discrete ? gaps_above_level(false, false, search, low, n, decay)
                : search->procedure->binned  ? gaps_above_level(true, true, search, low, n, decay)
                                             : gaps_above_level(true, false, search, low, n, decay);
    for (size_t i = 0;
         candidate->scalar_below > 0 && i < n && steps->value[low + i] < candidate->scalar_below;
         i++)
        *suspects |= UINT64_C(1) << i;
}

static bool search_block(gap_search *search, size_t low, size_t high);

static bool search_every_step(gap_search *search, size_t low, size_t end)
{
    for (size_t n; low < end; low += n) {
        n = end - low < STRETCH ? end - low : STRETCH;
        uint64_t suspects;
        sift(search, low, n, &suspects);
        while (suspects) {
            size_t first = (size_t)__builtin_ctzll(suspects),
                   past = first + PROBES < n ? first + PROBES : n;
            if (search_block(search, low + first, low + past - 1))
                return true;
            suspects = past < n ? suspects >> past << past : 0;
        }
    }
    return false;
}

/* Returns true to stop. Each level is at most a seventh as long as the last. */
static bool search_block(gap_search *search, size_t low, size_t high)
{
    if (hubtail_cut_short(high - low))
        return true;
    probes at;
    probe(search, low, high, &at);
    size_t worst = at.worst;
    if (at.gap[worst] > search->level) {
        if (search->witnesses) {
            search->witnesses->step[at.law_past[worst] > at.data_past[worst]] = at.step[worst];
            search->witnesses->gap = at.gap[worst];
            return true;
        }
        search->level = at.gap[worst];
    }
    /* Where much is open, it is quicker to visit every step. */
    if (high - low > PROBES && (size_t)__builtin_popcountll(at.open) * STRETCH * 2 > high - low)
        return search_every_step(search, low + 1, high);
    for (size_t i = at.likeliest; at.open; i = (size_t)__builtin_ctzll(at.open | 1U << PROBES)) {
        at.open &= ~(UINT64_C(1) << i);
        if (at.hidden[i] > search->level &&
            search_block(search, at.step[i] + 1, at.step[i + 1] - 1))
            return true;
    }
    return false;
}

bool hubtail_distance_exceeds(const hubtail_procedure *procedure, const hubtail_steps *steps,
                              const hubtail_candidate *candidate, double bound,
                              hubtail_witnesses *witnesses)
{
    gap_search search = {procedure, steps, candidate, bound, witnesses};
    /* Where gaps are all about one step high, no block is closed, and a search is a full pass. */
    for (size_t side = 0; bound < 4 * candidate->share && side < 2; side++) {
        size_t step = witnesses->step[side];
        if (step >= candidate->first && step < steps->size && search_block(&search, step, step))
            return true;
    }
    return search_block(&search, candidate->first, steps->size - 1);
}

double hubtail_distance(const hubtail_procedure *procedure, const hubtail_steps *steps,
                        const hubtail_candidate *candidate)
{
    gap_search search = {procedure, steps, candidate, 0, NULL};
    search_block(&search, candidate->first, steps->size - 1);
    return fmin(search.level, 1); /* which rounding may pass */
}
