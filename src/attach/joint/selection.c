#include "attach/joint/selection.h"

#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "attach/joint/ages.h"
#include "attach/steps.h"
#include "core/memory.h"

#define NO_FITNESS HUBTAIL_FITNESS_LAW_NONE

/* Half of chi-squared at 1%. A variance of 0 is on a boundary, which halves its p-value. The shapes
 * add 2, 1 and 3 degrees of freedom. */
static const double FITNESS_PRICE = 2.70595, OFFSET_PRICE = 3.31745;
static const double PRICES[] = {0, 3.31745, 4.60517, 5.67243};
/* Two groups add two parameters, of which one means nothing if the groups are alike. Three degrees
 * of freedom allow for that. */
static const double GROUPS_PRICE = 5.67243;
static const double SHAPE_PRICES[HUBTAIL_SHAPES] = {0, 4.60517, 7.92262, 13.59505};

static size_t index_of(hubtail_variant v)
{
    return ((NO_FITNESS - v.family) * HUBTAIL_SHAPES + v.shape) * 4 + 2 * v.offset + v.head;
}

static hubtail_variant variant_at(size_t index)
{
    return (hubtail_variant){NO_FITNESS - index / 4 / HUBTAIL_SHAPES, index / 4 % HUBTAIL_SHAPES,
                             index / 2 % 2, index % 2};
}

hubtail_frailty *hubtail_fit_of(const hubtail_selection *s, hubtail_variant variant)
{
    return (hubtail_frailty *)&s->fits[index_of(variant)];
}

static bool is_allowed(const hubtail_selection *s, hubtail_variant v)
{
    return (v.family == NO_FITNESS || s->family == HUBTAIL_FITNESS_LAW_AUTO ||
            v.family == s->family) &&
           v.shape <= s->most_shape && (!v.offset || s->offset_parameters) &&
           (!v.head || s->head_parameters);
}

static double price_of(const hubtail_selection *s, hubtail_variant v)
{
    double fitness = v.family != NO_FITNESS ? FITNESS_PRICE : s->family_stays ? INFINITY : 0;
    fitness += v.family == HUBTAIL_FITNESS_LAW_GROUPS && s->family != v.family ? GROUPS_PRICE : 0;
    return fitness + SHAPE_PRICES[v.shape] + OFFSET_PRICE * v.offset +
           PRICES[v.head * __builtin_popcount(s->head_parameters)];
}

static double score_of(const hubtail_selection *s, hubtail_variant v)
{
    return hubtail_fit_of(s, v)->loglik - price_of(s, v);
}

static bool nests(hubtail_variant whole, hubtail_variant part)
{
    return (part.family == NO_FITNESS || part.family == whole.family) &&
           part.shape <= whole.shape && part.offset <= whole.offset && part.head <= whole.head;
}

static unsigned differences(hubtail_variant a, hubtail_variant b)
{
    return (a.family != b.family) + (a.shape != b.shape) + (a.offset != b.offset) +
           (a.head != b.head);
}

/* The likeliest of the fitted variants that differ least. */
static const hubtail_frailty *nearest_fit(const hubtail_selection *s, hubtail_variant v)
{
    const hubtail_frailty *nearest = &s->plain;
    unsigned least = 5;
    for (size_t i = 0; i < HUBTAIL_VARIANTS; i++) {
        unsigned distance = differences(variant_at(i), v);
        if (s->fits[i].loglik > (distance < least ? -INFINITY : nearest->loglik) &&
            distance <= least) {
            nearest = &s->fits[i];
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

static uint32_t free_parameters(const hubtail_selection *s, hubtail_variant v)
{
    uint32_t aging = ((1U << hubtail_terms_of_shape(v.shape)) - 1) << s->first_aging;
    return s->plain.free | (aging & ~s->held) | v.offset * s->offset_parameters |
           v.head * s->head_parameters |
           ((1U << hubtail_parameters_of(v.family)) - 1) << HUBTAIL_SPREAD;
}

static void start_from(const hubtail_selection *s, const hubtail_frailty *from, hubtail_variant v,
                       hubtail_frailty *fit)
{
    fit->family = v.family;
    fit->free = free_parameters(s, v);
    for (size_t i = 0; i < HUBTAIL_SPREAD; i++)
        fit->theta[i] = (fit->free >> i & 1 ? from : &s->plain)->theta[i];
    start_law(from, v.family, fit->theta + HUBTAIL_SPREAD);
    for (size_t node = 0; node < s->design->nodes; node++)
        fit->fitness[node] = from->fitness ? from->fitness[node] : 1;
}

typedef struct {
    hubtail_selection *selection;
    size_t count, indices[HUBTAIL_VARIANTS];
    hubtail_frailty fits[HUBTAIL_VARIANTS];
    hubtail_responses *responses[HUBTAIL_VARIANTS];
} round_of_fits;

static hubtail_status fit_one(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker;
    round_of_fits *round = context;
    hubtail_frailty *fit = &round->fits[item];
    /* The tests and the interval need every fit that is near the kept one, whatever its price. */
    hubtail_variant v = variant_at(round->indices[item]);
    const hubtail_selection *s = round->selection;
    hubtail_precision precision = hubtail_usual_precision(s->design);
    precision.rival = v.family == HUBTAIL_FITNESS_LAW_GROUPS ? score_of(s, s->kept) + price_of(s, v)
                                                             : hubtail_fit_of(s, s->kept)->loglik;
    hubtail_status status = hubtail_fit_frailty(s->design, precision, fit, err);
    fit->loglik = status == HUBTAIL_OK ? fit->loglik : -INFINITY;
    return status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
}

static bool has_fit(const round_of_fits *round, hubtail_variant v)
{
    for (size_t i = 0; i < round->count; i++)
        if (round->indices[i] == index_of(v))
            return true;
    return false;
}

static bool add_fit(round_of_fits *round, hubtail_variant v, const hubtail_frailty *from)
{
    hubtail_frailty *fit = &round->fits[round->count];
    if (!(fit->fitness = hubtail_allocate(round->selection->design->nodes, sizeof *fit->fitness)))
        return false;
    fit->lent = round->selection->responses;
    fit->keeps = round->selection->settled ? NULL : &round->responses[round->count];
    round->indices[round->count++] = index_of(v);
    start_from(round->selection, from, v, fit);
    return true;
}

/* All the starts are settled first, so the threads change nothing. A fit replaces a worse one. */
static hubtail_status run_round(round_of_fits *round, bool ready, hubtail_error *err)
{
    hubtail_selection *s = round->selection;
    hubtail_status status = hubtail_outcome(ready, "the nodes' fitnesses", err);
    if (status == HUBTAIL_OK && round->count)
        status = hubtail_parallel_for(
            s->run, "fitness and aging", round->count,
            round->count < s->workers ? (unsigned)round->count : s->workers, fit_one, round, err);
    for (size_t i = 0; i < round->count; i++) {
        hubtail_frailty *old = &s->fits[round->indices[i]], *fit = &round->fits[i];
        bool better = status == HUBTAIL_OK && (!old->fitness || fit->loglik > old->loglik);
        free(better ? old->fitness : fit->fitness);
        *old = better ? *fit : *old;
    }
    for (size_t i = 0; i < HUBTAIL_VARIANTS && !s->settled; i++)
        if (score_of(s, variant_at(i)) > score_of(s, s->kept))
            s->kept = variant_at(i);
    for (size_t i = 0; i < round->count; i++) {
        bool kept = round->responses[i] && round->indices[i] == index_of(s->kept);
        free(kept ? s->responses : round->responses[i]);
        s->responses = kept ? round->responses[i] : s->responses;
    }
    return status;
}

/* Near a variance of 0 the laws are all alike, so where one ends there the others need no fit. */
static bool has_no_spread(const hubtail_selection *s, hubtail_variant v)
{
    const hubtail_frailty *gamma =
        hubtail_fit_of(s, (hubtail_variant){HUBTAIL_FITNESS_LAW_GAMMA, v.shape, v.offset, v.head});
    return v.family != NO_FITNESS && gamma->fitness &&
           hubtail_law_of(gamma).spread < 2 * HUBTAIL_LEAST_SPREAD;
}

static bool is_due(const hubtail_selection *s, hubtail_variant v)
{
    return is_allowed(s, v) && !hubtail_fit_of(s, v)->fitness && !has_no_spread(s, v);
}

/* A variant that falls short of one nested in it has found a lesser peak, and starts again there.
 */
static hubtail_status mend_peaks(hubtail_selection *s, const round_of_fits *last,
                                 hubtail_error *err)
{
    round_of_fits round = {.selection = s};
    bool ready = true;
    for (size_t i = 0; i < HUBTAIL_VARIANTS && ready; i++) {
        const hubtail_frailty *best = &s->fits[i];
        bool news = false;
        for (size_t j = 0; s->fits[i].fitness && j < HUBTAIL_VARIANTS; j++)
            if (nests(variant_at(i), variant_at(j)) && s->fits[j].loglik > best->loglik)
                best = &s->fits[j];
        for (size_t k = 0; k < last->count; k++)
            news |= last->indices[k] == i || &s->fits[last->indices[k]] == best;
        news &= !s->settled || i != index_of(s->kept);
        if (news && best->loglik > s->fits[i].loglik + 0.1 &&
            best->loglik > hubtail_fit_of(s, s->kept)->loglik - 20)
            ready = add_fit(&round, variant_at(i), best);
    }
    return run_round(&round, ready, err);
}

hubtail_status hubtail_fit_variants(hubtail_selection *s, const hubtail_variant *variants,
                                    size_t count, hubtail_error *err)
{
    round_of_fits round = {.selection = s};
    bool ready = true;
    for (size_t i = 0; i < count && ready; i++)
        if (is_due(s, variants[i]) && !has_fit(&round, variants[i]))
            ready = add_fit(&round, variants[i], nearest_fit(s, variants[i]));
    hubtail_status status = run_round(&round, ready, err);
    return status == HUBTAIL_OK ? mend_peaks(s, &round, err) : status;
}

/* A cautious guess at what the fit would lose as that variant: a tenth of Wald's statistic for the
 * clearest of the parameters that it drops. */
static double least_loss(const hubtail_selection *s, const hubtail_frailty *fit, hubtail_variant v)
{
    uint32_t dropped = fit->free & ~free_parameters(s, v);
    double most = 0;
    for (size_t i = 0; i <= HUBTAIL_SPREAD; i++) {
        double none = i < HUBTAIL_SPREAD ? s->plain.theta[i] : hubtail_spread_parameter(0);
        if (dropped >> i & 1)
            most = fmax(most, fabs(fit->theta[i] - none) / fit->se[i]);
    }
    return most * most / 20;
}

/* Whether the law trailed the kept one, with other terms, by far more than the kept terms have
 * gained since. Two groups are costly, and get a second try only if they had gained something. */
static bool has_trailed(const hubtail_selection *s, hubtail_fitness_family family)
{
    for (size_t i = 0; i < HUBTAIL_VARIANTS; i++) {
        hubtail_variant then = variant_at(i);
        if (then.family != family || !s->fits[i].fitness)
            continue;
        then.family = s->kept.family;
        double rival = hubtail_fit_of(s, then)->loglik,
               since = hubtail_fit_of(s, s->kept)->loglik - rival;
        double gap = rival - s->fits[i].loglik;
        if (gap > 20 + 2 * since ||
            (family == HUBTAIL_FITNESS_LAW_GROUPS && gap > -2 && since < 100))
            return true;
    }
    return false;
}

/* Where the data call for no fitness, the gamma law goes first, and two groups are not tried. */
static bool is_law_worth_trying(const hubtail_selection *s, hubtail_variant v)
{
    hubtail_variant gamma = {HUBTAIL_FITNESS_LAW_GAMMA, v.shape, v.offset, v.head};
    if (s->kept.family != NO_FITNESS)
        return !has_trailed(s, v.family);
    return s->family != HUBTAIL_FITNESS_LAW_AUTO || v.family == gamma.family ||
           (v.family != HUBTAIL_FITNESS_LAW_GROUPS && hubtail_fit_of(s, gamma)->fitness);
}

/* One more term, or another law. */
static bool is_next_to_kept(const hubtail_selection *s, hubtail_variant v)
{
    return differences(v, s->kept) == 1 && !nests(s->kept, v) && v.shape <= s->kept.shape + 1 &&
           (v.family == s->kept.family || is_law_worth_trying(s, v));
}

/* A term may be needless, or stand in for another. A variant is no likelier than any that nests it.
 */
static bool may_do_better(const hubtail_selection *s, hubtail_variant v)
{
    double most = INFINITY;
    for (size_t i = 0; i < HUBTAIL_VARIANTS; i++)
        if (s->fits[i].fitness && nests(variant_at(i), v))
            most = fmin(most, s->fits[i].loglik - least_loss(s, &s->fits[i], v));
    return most < INFINITY && most - price_of(s, v) > score_of(s, s->kept);
}

/* Needless terms go first, as they slow every fit. The law comes next, since a wrong one would seem
 * to call for more terms. */
static size_t plan_round(const hubtail_selection *s, hubtail_variant *variants)
{
    size_t count = 0;
    for (int turn = 0; turn < 4 && count == 0; turn++)
        for (size_t i = 0; i < HUBTAIL_VARIANTS; i++) {
            hubtail_variant v = variant_at(i);
            bool less = nests(s->kept, v) && differences(s->kept, v) == 1;
            if (is_due(s, v) && (turn % 3 == 0 ? (less || turn == 3) && may_do_better(s, v)
                                               : is_next_to_kept(s, v) &&
                                                     (turn == 2 || v.family != s->kept.family)))
                variants[count++] = v;
        }
    return count;
}

hubtail_status hubtail_select(hubtail_selection *s, hubtail_error *err)
{
    for (size_t i = 0; i < HUBTAIL_VARIANTS; i++)
        s->fits[i].loglik = -INFINITY;
    s->kept = variant_at(0);
    hubtail_fitness_family first =
        s->family == HUBTAIL_FITNESS_LAW_AUTO ? HUBTAIL_FITNESS_LAW_GAMMA : s->family;
    unsigned shape = s->most_shape > 0;
    hubtail_variant variants[HUBTAIL_VARIANTS] = {
        {NO_FITNESS, 0, false, false},
        {NO_FITNESS, shape, false, s->head_parameters != 0},
        {first, shape, false, s->head_parameters != 0}};
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < 3 && status == HUBTAIL_OK; i++)
        status = hubtail_fit_variants(s, variants + i, 1, err);
    for (size_t count; status == HUBTAIL_OK && (count = plan_round(s, variants));)
        status = hubtail_fit_variants(s, variants, count, err);
    s->settled = true;
    variants[0] = variants[1] = variants[2] = s->kept;
    variants[0].family = NO_FITNESS;
    variants[1].shape = 0;
    variants[2].offset = false;
    if (status == HUBTAIL_OK)
        status = hubtail_fit_variants(s, variants, 3, err);
    if (status == HUBTAIL_OK && score_of(s, s->kept) == -INFINITY)
        return hubtail_fail(err, HUBTAIL_ELIMIT,
                            "the candidates' weights are too far apart to be summed");
    return status;
}

void hubtail_selection_release(hubtail_selection *s)
{
    for (size_t i = 0; i < HUBTAIL_VARIANTS; i++)
        free(s->fits[i].fitness);
    free(s->responses);
}

/* Of those fitted with the rest of this variant; NONE if there is none. */
static hubtail_fitness_family best_family(const hubtail_selection *s, hubtail_variant v)
{
    hubtail_fitness_family best = NO_FITNESS;
    double most = -INFINITY;
    for (v.family = HUBTAIL_FITNESS_LAW_GAMMA; v.family < NO_FITNESS; v.family++)
        if (score_of(s, v) > most) {
            most = score_of(s, v);
            best = v.family;
        }
    return best;
}

/* NaN if either was not fitted. */
static double test(const hubtail_selection *s, hubtail_variant with, hubtail_variant without,
                   unsigned df)
{
    double gain = hubtail_fit_of(s, with)->loglik - hubtail_fit_of(s, without)->loglik;
    return isfinite(gain) && index_of(with) != index_of(without)
               ? gsl_cdf_chisq_Q(2 * fmax(gain, 0), df)
               : NAN;
}

void hubtail_describe_selection(const hubtail_selection *s, hubtail_node_effects *effects)
{
    hubtail_variant kept = s->kept;
    hubtail_fitness_law law = hubtail_law_of(hubtail_fit_of(s, kept));
    unsigned shape = kept.shape ? kept.shape : 1;
    effects->law = law;
    effects->variance = hubtail_fitness_variance(law);
    hubtail_fitness_family family = best_family(s, kept);
    double p = test(s, (hubtail_variant){family, kept.shape, kept.offset, kept.head},
                    (hubtail_variant){NO_FITNESS, kept.shape, kept.offset, kept.head},
                    hubtail_parameters_of(family));
    effects->fitness_p = p > 0.99 ? 1 : p / 2;
    effects->aging_terms = hubtail_terms_of_shape(kept.shape);
    effects->aging_p = test(s, (hubtail_variant){kept.family, shape, kept.offset, kept.head},
                            (hubtail_variant){kept.family, 0, kept.offset, kept.head},
                            hubtail_terms_of_shape(shape) - (s->held != 0));
    effects->offset_p = test(s, (hubtail_variant){kept.family, kept.shape, true, kept.head},
                             (hubtail_variant){kept.family, kept.shape, false, kept.head}, 1);
    effects->fitness = kept.family != NO_FITNESS && !(s->family_stays && effects->fitness_p > 0.01);
    effects->free_offset = kept.offset;
    effects->head_start = kept.head;
}
