/* Which rule the fits support. AIC alone would name a wrong one whenever chance favoured it. */
#ifndef HUBTAIL_ANALYSES_ATTACH_RULE_H
#define HUBTAIL_ANALYSES_ATTACH_RULE_H

#include <math.h>

#include <hubtail/attach.h>

/* Sets the ranking, from the fits. */
void hubtail_rank_models(hubtail_attach_result *result);

/* Whether the model was fitted, and is within 4 AIC of the best, or two standard errors more if
 * either was sampled. A true model falls further behind any one other at most about 2% of the time:
 * whether that nests it, with any number of parameters more, or has as many. */
bool hubtail_is_in_running(const hubtail_attach_result *result, hubtail_attach_model model);

static inline bool hubtail_calls_for_effects(const hubtail_node_effects *effects)
{
    return effects->fitness || effects->aging_terms || effects->head_start || effects->bursts ||
           effects->cohorts;
}

/* A law that was asked for stays, whether or not the data call for it. */
static inline bool hubtail_has_effects(const hubtail_node_effects *effects)
{
    return effects->law.family != HUBTAIL_FITNESS_LAW_NONE || hubtail_calls_for_effects(effects);
}

/* Whether the model's fit has fitness or aging; or, for the joint model, an offset of its own. */
static inline bool hubtail_allows_for_nodes(const hubtail_attach_result *result,
                                            hubtail_attach_model model)
{
    return result->fits[model].fitted &&
           (model == HUBTAIL_ATTACH_JOINT
                ? result->joint.is_own_fit
                : model == HUBTAIL_ATTACH_LOGIT && hubtail_has_effects(&result->logit_effects));
}

/* The simple model whose change over time explains the choices better than the joint model
 * does, with or without one, by more than 4 AIC; or HUBTAIL_ATTACH_JOINT if there is none. */
hubtail_attach_model hubtail_explained_by_change(const hubtail_attach_result *result);

/* The model that the verdict describes: of those in the running, the one with the fewest
 * parameters, and then the best. The joint model's own tests decide between it and the models that
 * it nests, and the features' tests between it and the logit. */
hubtail_attach_model hubtail_speaking_model(const hubtail_attach_result *result,
                                            const hubtail_feature *features);

/* With the interval's end on that side moved by the shift. */
static inline hubtail_estimate hubtail_stretched(hubtail_estimate at, double shift)
{
    *(shift < 0 ? &at.interval.low : &at.interval.high) += shift;
    return at;
}

/* Whether a rule with no parameter, such as alpha or beta at 1, is in the running. Its margin is a
 * chi-squared of 6, and so a quarter more than the 95% interval's. */
static inline bool hubtail_may_be(const hubtail_estimate *at, double value)
{
    double end = at->estimate < value ? at->interval.high : at->interval.low;
    return fabs(value - at->estimate) <= 1.25 * fabs(end - at->estimate);
}

#endif
