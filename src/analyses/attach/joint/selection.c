#include "analyses/attach/joint/selection.h"

#include <gsl/gsl_cdf.h>

#include "core/error.h"

#define NO_FITNESS HUBTAIL_FITNESS_LAW_NONE

/* A cautious guess at what the fit would lose as that variant: a tenth of Wald's statistic for the
 * clearest of the parameters that it drops. */
static double least_loss(const hubtail_selection *s, const hubtail_frailty *fit, hubtail_variant v)
{
    uint32_t dropped = fit->free & ~hubtail_free_parameters(s, v);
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
    for (const hubtail_fitted_variant *at = s->fitted; at < s->fitted + s->num_fitted; at++) {
        if (at->variant.family != family)
            continue;
        hubtail_variant then = {s->kept.family, at->variant.shape, at->variant.extras};
        double rival = hubtail_fit_of(s, then)->loglik, gap = rival - at->fit.loglik;
        double since = hubtail_fit_of(s, s->kept)->loglik - rival;
        if (gap > 20 + 2 * since ||
            (family == HUBTAIL_FITNESS_LAW_GROUPS && gap > -2 && since < 100))
            return true;
    }
    return false;
}

/* Where the data call for no fitness, the gamma law goes first, and two groups are not tried. */
static bool is_law_worth_trying(const hubtail_selection *s, hubtail_variant v)
{
    hubtail_variant gamma = {HUBTAIL_FITNESS_LAW_GAMMA, v.shape, v.extras};
    if (s->kept.family != NO_FITNESS)
        return !has_trailed(s, v.family);
    return s->family != HUBTAIL_FITNESS_LAW_AUTO || v.family == gamma.family ||
           (v.family != HUBTAIL_FITNESS_LAW_GROUPS && hubtail_fit_of(s, gamma)->fitness);
}

/* A term may be needless, or stand in for another. A variant is no likelier than any that nests it.
 */
static bool may_do_better(const hubtail_selection *s, hubtail_variant v)
{
    double most = INFINITY;
    for (const hubtail_fitted_variant *at = s->fitted; at < s->fitted + s->num_fitted; at++)
        if (hubtail_nests(at->variant, v))
            most = fmin(most, at->fit.loglik - least_loss(s, &at->fit, v));
    return most < INFINITY && most - hubtail_price_of(s, v) > hubtail_score_of(s, s->kept);
}

/* Fitness with cohorts may be linear preference in disguise, which no fit near it would show. */
static bool is_linear_twin(const hubtail_selection *s, hubtail_variant v)
{
    return s->kept.family != NO_FITNESS && s->kept.extras & HUBTAIL_COHORTS &&
           v.family == NO_FITNESS && v.shape == s->kept.shape &&
           (v.extras | HUBTAIL_FREE_OFFSET) ==
               ((s->kept.extras ^ HUBTAIL_COHORTS) | HUBTAIL_FREE_OFFSET);
}

/* Needless terms go first, as they slow every fit. The law comes next, since a wrong one would seem
 * to call for more terms. */
typedef enum { ONE_LESS, OTHER_LAW, ONE_MORE, ANY_OTHER, FOR_A_TEST, NOT_NOW } urgency;

static urgency urgency_of(const hubtail_selection *s, hubtail_variant v)
{
    if (!hubtail_is_due(s, v))
        return NOT_NOW;
    bool next = hubtail_differences(v, s->kept) == 1, less = hubtail_nests(s->kept, v);
    if (next && !less && v.family != s->kept.family && is_law_worth_trying(s, v))
        return OTHER_LAW;
    if (next && !less && v.family == s->kept.family && v.shape <= s->kept.shape + 1)
        return ONE_MORE;
    if (may_do_better(s, v))
        return next && less ? ONE_LESS : ANY_OTHER;
    if (is_linear_twin(s, v))
        return ANY_OTHER;
    bool tested = v.family != s->kept.family || (v.shape == 0 && s->kept.shape) ||
                  (v.extras ^ s->kept.extras) == HUBTAIL_FREE_OFFSET;
    return next && less && tested ? FOR_A_TEST : NOT_NOW;
}

static size_t plan_round(const hubtail_selection *s, hubtail_variant variants[HUBTAIL_ROUND])
{
    size_t count = 0;
    urgency most = FOR_A_TEST;
    for (size_t i = 0; i < HUBTAIL_VARIANTS; i++) {
        urgency own = urgency_of(s, hubtail_variant_at(i));
        count = own < most ? 0 : count;
        most = own < most ? own : most;
        if (own == most && count < HUBTAIL_ROUND)
            variants[count++] = hubtail_variant_at(i);
    }
    return count;
}

/* Fitness that came into view by cohorts can mimic linear preference so well that the likelihood
 * has a peak for each. So there a second fit starts from no effect of degree. */
static hubtail_status start(hubtail_selection *s, hubtail_error *err)
{
    hubtail_fitness_family first =
        s->family == HUBTAIL_FITNESS_LAW_AUTO ? HUBTAIL_FITNESS_LAW_GAMMA : s->family;
    unsigned shape = s->most_shape > 0, coarse = s->extras[1] ? HUBTAIL_COARSE_TIMES : 0;
    const hubtail_variant variants[] = {
        hubtail_variant_at(0), {NO_FITNESS, shape, coarse}, {first, shape, coarse}};
    s->kept = variants[0];
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < 3 && status == HUBTAIL_OK; i++)
        status = hubtail_fit_variants(s, variants + i, 1, err);
    if (status != HUBTAIL_OK || !s->extras[2] || first == NO_FITNESS)
        return status;
    hubtail_frailty flat = s->plain;
    flat.theta[0] = 0;
    first = s->family == HUBTAIL_FITNESS_LAW_AUTO ? HUBTAIL_FITNESS_LAW_LOGNORMAL : first;
    return hubtail_fit_variant_from(s, (hubtail_variant){first, shape, coarse | HUBTAIL_COHORTS},
                                    &flat, err);
}

hubtail_status hubtail_select(hubtail_selection *s, hubtail_error *err)
{
    hubtail_variant variants[HUBTAIL_ROUND];
    hubtail_status status = start(s, err);
    for (size_t count; status == HUBTAIL_OK && (count = plan_round(s, variants));)
        status = hubtail_fit_variants(s, variants, count, err);
    s->settled = true;
    if (status == HUBTAIL_OK && hubtail_score_of(s, s->kept) == -INFINITY)
        return hubtail_fail(err, HUBTAIL_ELIMIT,
                            "the candidates' weights are too far apart to be summed");
    return status;
}

/* Of those fitted with the rest of this variant; NONE if there is none. */
static hubtail_fitness_family best_family(const hubtail_selection *s, hubtail_variant v)
{
    hubtail_fitness_family best = NO_FITNESS;
    double most = -INFINITY;
    for (v.family = HUBTAIL_FITNESS_LAW_GAMMA; v.family < NO_FITNESS; v.family++)
        if (hubtail_score_of(s, v) > most) {
            most = hubtail_score_of(s, v);
            best = v.family;
        }
    return best;
}

/* NaN if either was not fitted. */
static double test(const hubtail_selection *s, hubtail_variant with, hubtail_variant without,
                   unsigned df)
{
    double gain = hubtail_fit_of(s, with)->loglik - hubtail_fit_of(s, without)->loglik;
    return isfinite(gain) && hubtail_differences(with, without)
               ? gsl_cdf_chisq_Q(2 * fmax(gain, 0), df)
               : NAN;
}

void hubtail_describe_selection(const hubtail_selection *s, hubtail_node_effects *effects)
{
    hubtail_fitness_family kept = s->kept.family, best = best_family(s, s->kept);
    unsigned shape = s->kept.shape, extras = s->kept.extras, tried = shape ? shape : 1;
    effects->law = hubtail_law_of(hubtail_fit_of(s, s->kept));
    effects->variance = hubtail_fitness_variance(effects->law);
    double p = test(s, (hubtail_variant){best, shape, extras},
                    (hubtail_variant){NO_FITNESS, shape, extras}, hubtail_parameters_of(best));
    effects->fitness_p = p > 0.99 ? 1 : p / 2;
    effects->aging_terms = hubtail_terms_of_shape(shape);
    effects->aging_p =
        test(s, (hubtail_variant){kept, tried, extras}, (hubtail_variant){kept, 0, extras},
             hubtail_terms_of_shape(tried) - (s->held != 0));
    effects->offset_p = test(s, (hubtail_variant){kept, shape, extras | HUBTAIL_FREE_OFFSET},
                             (hubtail_variant){kept, shape, extras & ~HUBTAIL_FREE_OFFSET}, 1);
    effects->fitness = kept != NO_FITNESS && !(s->family_stays && effects->fitness_p > 0.01);
    effects->free_offset = extras & HUBTAIL_FREE_OFFSET;
    effects->head_start = extras & HUBTAIL_COARSE_TIMES;
    effects->cohorts = extras & HUBTAIL_COHORTS;
}
