#include "analyses/attach/joint/variants.h"

#include <stdlib.h>
#include <string.h>

#include "analyses/attach/steps.h"
#include "core/memory.h"

#define NO_FITNESS HUBTAIL_FITNESS_LAW_NONE

/* Half of chi-squared at 1%, by degrees of freedom. A variance of 0 is on a boundary, which halves
 * its p-value. */
static const double PRICES[] = {0, 3.31745, 4.60517, 5.67243}, FITNESS_PRICE = 2.70595;

static hubtail_fitted_variant *find(const hubtail_selection *s, hubtail_variant v)
{
    for (size_t i = 0; i < s->num_fitted; i++)
        if (!memcmp(&s->fitted[i].variant, &v, sizeof v))
            return &s->fitted[i];
    return NULL;
}

const hubtail_frailty *hubtail_fit_of(const hubtail_selection *s, hubtail_variant variant)
{
    static const hubtail_frailty unfitted = {.loglik = -INFINITY};
    const hubtail_fitted_variant *found = find(s, variant);
    return found ? &found->fit : &unfitted;
}

hubtail_frailty *hubtail_kept_fit(hubtail_selection *s)
{
    return &find(s, s->kept)->fit;
}

/* Two groups add two parameters, of which one means nothing if the groups are alike. Three degrees
 * of freedom allow for that. The shapes add 2, 1 and 3 terms. */
double hubtail_price_of(const hubtail_selection *s, hubtail_variant v)
{
    double price = v.family != NO_FITNESS ? FITNESS_PRICE : s->family_stays ? INFINITY : 0;
    price += v.family == HUBTAIL_FITNESS_LAW_GROUPS && s->family != v.family ? PRICES[3] : 0;
    price += (v.shape > 0) * PRICES[2] + (v.shape > 1) * PRICES[1] + (v.shape > 2) * PRICES[3];
    for (size_t i = 0; i < HUBTAIL_EXTRAS; i++)
        price += v.extras >> i & 1 ? PRICES[__builtin_popcount(s->extras[i])] : 0;
    return price;
}

double hubtail_score_of(const hubtail_selection *s, hubtail_variant v)
{
    return hubtail_fit_of(s, v)->loglik - hubtail_price_of(s, v);
}

uint32_t hubtail_free_parameters(const hubtail_selection *s, hubtail_variant v)
{
    uint32_t aging = ((1U << hubtail_terms_of_shape(v.shape)) - 1) << s->first_aging;
    uint32_t free = s->plain.free | (aging & ~s->held) |
                    ((1U << hubtail_parameters_of(v.family)) - 1) << HUBTAIL_SPREAD;
    for (size_t i = 0; i < HUBTAIL_EXTRAS; i++)
        free |= v.extras >> i & 1 ? s->extras[i] : 0;
    return free;
}

/* Near a variance of 0 the laws are all alike, so where one ends there the others need no fit. */
bool hubtail_is_due(const hubtail_selection *s, hubtail_variant v)
{
    for (size_t i = 0; i < HUBTAIL_EXTRAS; i++)
        if (v.extras >> i & 1 && !s->extras[i])
            return false;
    if (v.shape > s->most_shape || find(s, v))
        return false;
    const hubtail_fitted_variant *gamma =
        find(s, (hubtail_variant){HUBTAIL_FITNESS_LAW_GAMMA, v.shape, v.extras});
    return v.family == NO_FITNESS || v.family == s->family ||
           (s->family == HUBTAIL_FITNESS_LAW_AUTO &&
            !(gamma && hubtail_law_of(&gamma->fit).spread < 2 * HUBTAIL_LEAST_SPREAD));
}

/* The likeliest of the fitted variants that differ least. */
static const hubtail_frailty *nearest_fit(const hubtail_selection *s, hubtail_variant v)
{
    const hubtail_frailty *nearest = &s->plain;
    unsigned least = HUBTAIL_EXTRAS + 3;
    for (const hubtail_fitted_variant *at = s->fitted; at < s->fitted + s->num_fitted; at++) {
        unsigned distance = hubtail_differences(at->variant, v);
        if (distance <= least &&
            at->fit.loglik > (distance < least ? -INFINITY : nearest->loglik)) {
            nearest = &at->fit;
            least = distance;
        }
    }
    return nearest;
}

/* A law of the same variance. Two groups start with most of it between them. */
static void start_law(const hubtail_frailty *from, hubtail_fitness_family family,
                      double *parameters)
{
    memset(parameters, 0, HUBTAIL_LAW_PARAMETERS * sizeof *parameters);
    double variance = fmin(hubtail_fitness_variance(hubtail_law_of(from)), HUBTAIL_MOST_SPREAD);
    double spread = family == HUBTAIL_FITNESS_LAW_LOGNORMAL ? log1p(variance) : variance;
    if (family == HUBTAIL_FITNESS_LAW_GROUPS) {
        spread = log1p(variance) / 3;
        parameters[1] = -2;
        parameters[2] = log1p(3 * sqrt(variance + 0.01));
    }
    if (family == from->family)
        memcpy(parameters, from->theta + HUBTAIL_SPREAD,
               HUBTAIL_LAW_PARAMETERS * sizeof *parameters);
    else if (family != NO_FITNESS)
        parameters[0] = from->family == NO_FITNESS
                            ? NAN
                            : hubtail_spread_parameter(fmax(HUBTAIL_LEAST_SPREAD, spread));
}

typedef struct {
    hubtail_selection *selection;
    size_t count;
    bool starved;
    hubtail_fitted_variant fits[HUBTAIL_ROUND];
    hubtail_responses *responses[HUBTAIL_ROUND];
} round_of_fits;

static void add_fit(round_of_fits *round, hubtail_variant v, const hubtail_frailty *from)
{
    const hubtail_selection *s = round->selection;
    for (size_t i = 0; i < round->count; i++)
        if (!hubtail_differences(round->fits[i].variant, v))
            return;
    double *fitness = hubtail_allocate(s->design->nodes, sizeof *fitness);
    round->starved |= !fitness;
    if (!fitness)
        return;
    hubtail_fitted_variant *added = &round->fits[round->count];
    *added = (hubtail_fitted_variant){
        v,
        {v.family, hubtail_free_parameters(s, v), .fitness = fitness, .lent = s->responses,
         .keeps = s->settled ? NULL : &round->responses[round->count]}};
    round->count++;
    for (size_t i = 0; i < HUBTAIL_SPREAD; i++)
        added->fit.theta[i] = (added->fit.free >> i & 1 ? from : &s->plain)->theta[i];
    start_law(from, v.family, added->fit.theta + HUBTAIL_SPREAD);
    for (size_t node = 0; node < s->design->nodes; node++)
        fitness[node] = from->fitness ? from->fitness[node] : 1;
}

/* The tests and the interval need every fit that is near the kept one, whatever its price; but two
 * groups matter only if they may be kept. */
static hubtail_status fit_one(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker;
    round_of_fits *round = context;
    const hubtail_selection *s = round->selection;
    hubtail_fitted_variant *own = &round->fits[item];
    hubtail_precision precision = hubtail_usual_precision(s->design);
    precision.rival = own->variant.family == HUBTAIL_FITNESS_LAW_GROUPS
                          ? hubtail_score_of(s, s->kept) + hubtail_price_of(s, own->variant)
                          : hubtail_fit_of(s, s->kept)->loglik;
    hubtail_status status = hubtail_fit_frailty(s->design, precision, &own->fit, err);
    if (status == HUBTAIL_ELIMIT) { /* equal weights can always be summed */
        for (size_t i = 0; i < HUBTAIL_SPREAD; i++)
            own->fit.theta[i] =
                own->fit.free >> i & 1 && !(s->extras[0] >> i & 1) ? 0 : s->plain.theta[i];
        for (size_t node = 0; node < s->design->nodes; node++)
            own->fit.fitness[node] = 1;
        status = hubtail_fit_frailty(s->design, precision, &own->fit, err);
    }
    own->fit.loglik = status == HUBTAIL_OK ? own->fit.loglik : -INFINITY;
    return status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
}

/* A fit replaces a worse one. Takes over what it holds. */
static void take_fit(hubtail_selection *s, hubtail_fitted_variant *found,
                     hubtail_responses *responses)
{
    hubtail_fitted_variant *old = find(s, found->variant);
    if (old && found->fit.loglik <= old->fit.loglik) {
        free(found->fit.fitness);
        free(responses);
        return;
    }
    if (old)
        free(old->fit.fitness);
    *(old ? old : &s->fitted[s->num_fitted++]) = *found;
    if (!s->settled && hubtail_score_of(s, found->variant) >= hubtail_score_of(s, s->kept)) {
        s->kept = found->variant;
        free(s->responses);
        s->responses = responses;
    } else {
        free(responses);
    }
}

/* All the starts are settled first, so the threads change nothing. */
static hubtail_status run_round(round_of_fits *round, hubtail_error *err)
{
    hubtail_selection *s = round->selection;
    if (!s->fitted)
        s->fitted = hubtail_allocate(HUBTAIL_VARIANTS, sizeof *s->fitted);
    hubtail_status status =
        hubtail_outcome(s->fitted && !round->starved, "the nodes' fitnesses", err);
    if (status == HUBTAIL_OK && round->count)
        status = hubtail_parallel_for(
            s->run, "fitness and aging", round->count,
            round->count < s->workers ? (unsigned)round->count : s->workers, fit_one, round, err);
    for (size_t i = 0; i < round->count; i++)
        if (status == HUBTAIL_OK) {
            take_fit(s, &round->fits[i], round->responses[i]);
        } else {
            free(round->fits[i].fit.fitness);
            free(round->responses[i]);
        }
    return status;
}

/* A variant that falls short of one nested in it has found a lesser peak, and starts again there.
 * Only the fits from `first_new` on bring news, and only those near the kept one matter. */
static hubtail_status mend_peaks(hubtail_selection *s, size_t first_new, hubtail_error *err)
{
    round_of_fits round = {.selection = s};
    for (size_t i = 0; i < s->num_fitted && round.count < HUBTAIL_ROUND; i++) {
        const hubtail_fitted_variant *own = &s->fitted[i], *best = own;
        for (size_t j = i < first_new ? first_new : 0; j < s->num_fitted; j++)
            if (hubtail_nests(own->variant, s->fitted[j].variant) &&
                s->fitted[j].fit.loglik > best->fit.loglik)
                best = &s->fitted[j];
        const hubtail_frailty *kept = hubtail_fit_of(s, s->kept);
        if (best->fit.loglik > fmax(own->fit.loglik + 0.1, kept->loglik - 20) &&
            !(s->settled && &own->fit == kept))
            add_fit(&round, own->variant, &best->fit);
    }
    return run_round(&round, err);
}

hubtail_status hubtail_fit_variants(hubtail_selection *s, const hubtail_variant *variants,
                                    size_t count, hubtail_error *err)
{
    round_of_fits round = {.selection = s};
    size_t first_new = s->num_fitted;
    for (size_t i = 0; i < count; i++)
        if (hubtail_is_due(s, variants[i]))
            add_fit(&round, variants[i], nearest_fit(s, variants[i]));
    hubtail_status status = run_round(&round, err);
    return status == HUBTAIL_OK ? mend_peaks(s, first_new, err) : status;
}

hubtail_status hubtail_fit_variant_from(hubtail_selection *s, hubtail_variant variant,
                                        const hubtail_frailty *start, hubtail_error *err)
{
    round_of_fits round = {.selection = s};
    add_fit(&round, variant, start);
    return run_round(&round, err);
}

void hubtail_selection_release(hubtail_selection *s)
{
    for (size_t i = 0; i < s->num_fitted; i++)
        free(s->fitted[i].fit.fitness);
    free(s->fitted);
    free(s->responses);
}
