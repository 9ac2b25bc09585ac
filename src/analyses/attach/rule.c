#include "analyses/attach/rule.h"

/* A model whose likelihood was sampled must lead by two standard errors. */
static double cautious_aic(const hubtail_attach_fit *fit)
{
    return fit->aic + 4 * fit->loglik_se;
}

/* Of models that tie, the earlier and simpler stays ahead. */
void hubtail_rank_models(hubtail_attach_result *result)
{
    for (hubtail_attach_model model = 0; model < HUBTAIL_NUM_ATTACH_MODELS; model++) {
        if (!result->fits[model].fitted)
            continue;
        size_t place = result->num_ranked++;
        for (; place > 0 && cautious_aic(&result->fits[result->ranking[place - 1]]) >
                                cautious_aic(&result->fits[model]) + 1e-6;
             place--)
            result->ranking[place] = result->ranking[place - 1];
        result->ranking[place] = model;
    }
}

static bool is_near(const hubtail_attach_fit *fit, const hubtail_attach_fit *best)
{
    return fit->fitted && fit->aic - best->aic <= 4 + 1e-6 + 4 * (fit->loglik_se + best->loglik_se);
}

bool hubtail_is_in_running(const hubtail_attach_result *result, hubtail_attach_model model)
{
    return is_near(&result->fits[model], &result->fits[result->ranking[0]]);
}

static double aic_by_windows(const hubtail_attach_result *result, hubtail_attach_model model)
{
    double aic = result->num_windows > 1 ? 0 : INFINITY;
    for (size_t i = 0; i < result->num_windows; i++)
        aic +=
            result->windows[i].fits[model].fitted ? result->windows[i].fits[model].aic : INFINITY;
    return aic;
}

hubtail_attach_model hubtail_explained_by_change(const hubtail_attach_result *result)
{
    const hubtail_attach_fit *joint = &result->fits[HUBTAIL_ATTACH_JOINT];
    double least = fmin(joint->aic, aic_by_windows(result, HUBTAIL_ATTACH_JOINT) +
                                        2 * (joint->parameters - 1.0));
    for (hubtail_attach_model model = HUBTAIL_ATTACH_MIXTURE;
         hubtail_allows_for_nodes(result, HUBTAIL_ATTACH_JOINT) && model <= HUBTAIL_ATTACH_POWER;
         model++)
        if (aic_by_windows(result, model) < fmin(least, result->fits[model].aic) - 4)
            return model;
    return HUBTAIL_ATTACH_JOINT;
}

static bool joint_is_needed(const hubtail_attach_result *result)
{
    const hubtail_node_effects *effects = &result->joint.effects;
    return result->fits[HUBTAIL_ATTACH_JOINT].fitted &&
           (hubtail_calls_for_effects(effects) || result->joint.offset != result->offset) &&
           hubtail_explained_by_change(result) == HUBTAIL_ATTACH_JOINT;
}

/* At the 1% level, with Bonferroni's correction. */
static bool has_clear_feature(const hubtail_attach_fit *logit, const hubtail_feature *features)
{
    for (size_t i = 0; logit->fitted && i < logit->num_estimates; i++) {
        const hubtail_estimate *at = &logit->estimates[i];
        if (features[i].kind != HUBTAIL_FEATURE_DEGREE &&
            (at->kind == HUBTAIL_ESTIMATE_SEPARATED ||
             erfc(fabs(at->estimate) / at->se / M_SQRT2) * (double)logit->num_estimates < 0.01))
            return true;
    }
    return false;
}

hubtail_attach_model hubtail_speaking_model(const hubtail_attach_result *result,
                                            const hubtail_feature *features)
{
    const hubtail_attach_fit *fits = result->fits;
    bool joint = joint_is_needed(result), may_speak[HUBTAIL_NUM_ATTACH_MODELS];
    for (hubtail_attach_model model = 0; model < HUBTAIL_NUM_ATTACH_MODELS; model++)
        may_speak[model] = true;
    may_speak[HUBTAIL_ATTACH_JOINT] = joint || !fits[HUBTAIL_ATTACH_POWER].fitted;
    may_speak[HUBTAIL_ATTACH_UNIFORM] = may_speak[HUBTAIL_ATTACH_POWER] = !joint;
    may_speak[HUBTAIL_ATTACH_LOGIT] = !joint;
    may_speak[HUBTAIL_ATTACH_KERNEL] = hubtail_explained_by_change(result) == HUBTAIL_ATTACH_JOINT;
    size_t first = 0;
    while (!may_speak[result->ranking[first]])
        first++;
    hubtail_attach_model simplest = result->ranking[first];
    for (size_t place = first + 1; place < result->num_ranked; place++) {
        hubtail_attach_model model = result->ranking[place];
        if (may_speak[model] && is_near(&fits[model], &fits[result->ranking[first]]) &&
            fits[model].parameters < fits[simplest].parameters)
            simplest = model;
    }
    bool logit_leads =
        fits[HUBTAIL_ATTACH_LOGIT].aic < fits[simplest].aic || simplest == HUBTAIL_ATTACH_JOINT;
    return joint && logit_leads && has_clear_feature(&fits[HUBTAIL_ATTACH_LOGIT], features)
               ? HUBTAIL_ATTACH_LOGIT
               : simplest;
}
