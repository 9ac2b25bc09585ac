#include "analyses/fit/family_fit/search.h"

#include <string.h>

#include <hubtail/fit.h>

#include "analyses/fit/families/fitting.h"
#include "core/binary_search.h"
#include "core/parallel.h"

/* Two parameters fit fewer distinct values all but perfectly. */
enum { LEAST_DISTINCT = 5 };

/* A continuous tail of k values is practically never closer to its fit than this over sqrt(k). A
 * discrete one is, but by gathering on a few integers, which is no merit. */
static const double LEAST_DISTANCE = 0.2;

/* A lognormal this wide is a power law in double precision. */
static const double FLAT_SIGMA = 1e9;

void hubtail_groups_accumulate(const hubtail_groups *groups)
{
    groups->at_least[groups->size] = 0;
    for (size_t i = groups->size; i-- > 0;)
        groups->at_least[i] = groups->at_least[i + 1] + (double)groups->counts[i];
}

hubtail_status hubtail_family_condense(const hubtail_family_search *search,
                                       const hubtail_groups *groups, size_t first,
                                       hubtail_condensed_tail *tail, hubtail_error *err)
{
    const hubtail_procedure *procedure = &search->procedure;
    double xmin = procedure->fixed ? procedure->low : groups->low[first];
    /* A run's error goes as its width to the fourth, and sampling error as 1 / sqrt(n). */
    *tail = (hubtail_condensed_tail){
        .law = {search->family, procedure->discrete, search->binning, xmin, procedure->xmax, {0}},
        .fineness = search->coarse ? fmax(2, 0.6 * pow(groups->at_least[first], 0.125)) : 0};
    const hubtail_family_row *row;
    hubtail_status status = hubtail_family_find(&tail->law, &row, err);
    if (status != HUBTAIL_OK)
        return status;
    tail->binned = procedure->discrete && row->binned;
    return hubtail_condense(tail, groups->x + first, groups->counts + first, groups->size - first,
                            &(hubtail_run){.threads = 1}, err);
}

static double limit_exponent(const hubtail_condensed_tail *tail)
{
    const hubtail_distribution *law = &tail->law;
    if (!law->discrete || tail->binned)
        return 1 + hubtail_fit_limit_slope(tail);
    double mean_log = 0;
    for (size_t i = 0; i < tail->size; i++)
        mean_log += tail->weight[i] * (tail->y[i] - tail->from);
    return hubtail_power_model_fit(true, mean_log, law->xmin, law->xmax).exponent;
}

/* The power law that a family tends to, and what its parameters do on the way. Where counts are
 * binned, so is that law, which makes it a flat lognormal. */
static hubtail_distribution take_limit(const hubtail_condensed_tail *tail, double *parameters)
{
    double exponent = limit_exponent(tail), far = exponent > 1 ? -INFINITY : INFINITY;
    hubtail_distribution law = tail->law;
    parameters[0] = law.family == HUBTAIL_CUTOFF    ? exponent
                    : law.family == HUBTAIL_WEIBULL ? fmax(1 - exponent, 0)
                                                    : far;
    parameters[1] = law.family == HUBTAIL_CUTOFF    ? 0
                    : law.family == HUBTAIL_WEIBULL ? far
                                                    : INFINITY;
    law.family = tail->binned ? HUBTAIL_LOGNORMAL : HUBTAIL_POWER_LAW;
    law.parameters[0] = tail->binned ? (1 - exponent) * FLAT_SIGMA * FLAT_SIGMA : exponent;
    law.parameters[1] = tail->binned ? FLAT_SIGMA : 0;
    return law;
}

/* False if the fit is beyond double precision. */
static bool fit_tail(const hubtail_condensed_tail *tail, hubtail_family_tail *fit)
{
    const hubtail_family_row *row;
    hubtail_distribution law = tail->law;
    if (hubtail_family_find(&law, &row, NULL) != HUBTAIL_OK)
        return false;
    if (row->fit(tail, law.parameters))
        memcpy(fit->parameters, law.parameters, sizeof fit->parameters);
    else
        law = take_limit(tail, fit->parameters);
    return hubtail_model_make(&law, &fit->model, NULL) == HUBTAIL_OK;
}

/* The last group of low..high whose tail has this many values; `low` if none has. */
static size_t last_with(const hubtail_groups *groups, size_t low, size_t high, double n_tail)
{
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (groups->at_least[middle] >= n_tail)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static size_t last_candidate(const hubtail_groups *groups, size_t allowed)
{
    if (groups->size < LEAST_DISTINCT)
        return 0;
    size_t varied = groups->size - LEAST_DISTINCT;
    return last_with(groups, 0, varied < allowed ? varied : allowed - 1,
                     fmax(HUBTAIL_MIN_TAIL, sqrt(groups->at_least[0])));
}

/* The candidates that are left share the way to the last in equal ratios of their tails' sizes. */
static size_t next_candidate(const hubtail_groups *groups, size_t first, size_t last, size_t left)
{
    if (last - first <= left || left == 0)
        return left ? first + 1 : last + 1;
    double from = groups->at_least[first], to = groups->at_least[last];
    double size = left == 1 ? to : from * pow(to / from, 1 / (double)left);
    return last_with(groups, first + 1, last, size);
}

hubtail_status hubtail_family_best(const hubtail_family_search *search,
                                   const hubtail_groups *groups, double enough,
                                   hubtail_family_tail *best, hubtail_error *err)
{
    *best = (hubtail_family_tail){.ks = INFINITY};
    const hubtail_procedure *procedure = &search->procedure;
    size_t allowed =
        procedure->fixed ? 1 : hubtail_count_up_to(groups->low, groups->size, procedure->high);
    if (groups->size < 2 || allowed == 0)
        return HUBTAIL_OK;
    size_t last = last_candidate(groups, allowed), left = HUBTAIL_FAMILY_CANDIDATES;
    for (size_t first = 0; first <= last; first = next_candidate(groups, first, last, --left)) {
        if (best->ks < fmax(enough, LEAST_DISTANCE / sqrt(groups->at_least[first])))
            break;
        hubtail_condensed_tail tail;
        hubtail_family_tail fit = {.first = first, .ks = INFINITY};
        hubtail_status status = hubtail_family_condense(search, groups, first, &tail, err);
        if (status == HUBTAIL_OK && fit_tail(&tail, &fit))
            fit.ks = hubtail_family_distance(&fit.model, groups, first, best->ks);
        hubtail_condensed_tail_free(&tail);
        if (status != HUBTAIL_OK)
            return status;
        if (fit.ks < best->ks)
            *best = fit;
    }
    return HUBTAIL_OK;
}
