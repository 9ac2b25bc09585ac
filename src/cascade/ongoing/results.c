#include "cascade/ongoing/results.h"

#include "cascade/ongoing/depth_test.h"
#include "cascade/ongoing/last_days.h"
#include "core/parallel.h"

/* The delays' law stays as it was fitted, and the two log-likelihoods add up to that of all. */
static hubtail_offspring_fit fit_group(hubtail_timed_fit *fit, bool roots)
{
    hubtail_timed_likelihood part = fit->likelihood;
    part.groups[0] = roots ? &fit->tally.roots : &fit->tally.others;
    part.groups[1] = NULL;
    part.links = roots ? NULL : fit->likelihood.links;
    hubtail_timed_prepare(&part, 0);
    hubtail_timed_set_delays(&part, fit->peak.x);
    hubtail_objective objective = {.loglik = hubtail_timed_loglik,
                                   .context = &part,
                                   .mean_guess = exp(fit->peak.x[HUBTAIL_AT_R]),
                                   .events = fmax(part.all_children, 0)};
    hubtail_surface surface;
    return hubtail_fit_objective(&objective, HUBTAIL_MODEL_NEGATIVE_BINOMIAL, &surface);
}

static hubtail_roots_fit fit_roots(hubtail_timed_fit *fit, const hubtail_evidence *plain,
                                   const hubtail_offspring_fit *one_law)
{
    if (fit->options->fixed_R > 0 || fit->options->fixed_k > 0)
        return (hubtail_roots_fit){.outcome = HUBTAIL_ROOTS_OTHER_MODEL};
    if (plain->roots->total < HUBTAIL_MIN_ROOTS || !(fit->tally.others.all_cases > 0.5))
        return (hubtail_roots_fit){.outcome = HUBTAIL_ROOTS_TOO_FEW};
    hubtail_offspring_fit root = fit_group(fit, true), other = fit_group(fit, false);
    hubtail_roots_fit roots = {.root_R = root.R,
                               .root_k = root.k,
                               .other_R = other.R,
                               .other_k = other.k,
                               .loglik = root.loglik + other.loglik};
    hubtail_conclude_roots(plain, one_law, &roots);
    return roots;
}

/* A tree that has ended has one link fewer than it has cases, whatever R is. */
static bool tells_nothing(const hubtail_evidence *plain, const hubtail_cascade_fit_result *result)
{
    uint64_t largest = plain->classes[plain->num_classes - 1].size;
    return (result->clusters == 1 && result->followed.to_come < 1) ||
           (result->min_size > 1 && largest <= result->min_size);
}

static hubtail_spread_verdict judge(hubtail_interval R, const hubtail_follow_up *followed)
{
    if (R.low > 1)
        return HUBTAIL_SPREAD_SUPERCRITICAL;
    if (followed->resurgence.R.interval.low > 1)
        return HUBTAIL_SPREAD_GROWING;
    return R.high < 1 && followed->late.R.interval.high < 1 && followed->resurgence.span == 0
               ? HUBTAIL_SPREAD_SUBCRITICAL
               : HUBTAIL_SPREAD_UNDECIDED;
}

hubtail_status hubtail_fit_outbreak(hubtail_outbreak *outbreak, const hubtail_evidence *plain,
                                    hubtail_cascade_fit_result *result, hubtail_error *err)
{
    hubtail_timed_fit *fit = &outbreak->fit;
    const hubtail_offspring_fit *lead = &result->corrected[HUBTAIL_MODEL_NEGATIVE_BINOMIAL];
    result->min_size = fit->watch.min_size;
    result->corrects = true;
    if (outbreak->strays)
        result->selection = (hubtail_selection_check){.outcome = HUBTAIL_SELECTION_STRAYS,
                                                      .strays_statistic = NAN,
                                                      .sentinel_statistic = NAN,
                                                      .strays = outbreak->strays};
    hubtail_surface surface;
    for (hubtail_offspring_model model = 0; model < HUBTAIL_NUM_MODELS; model++) {
        result->corrected[model] = hubtail_timed_fit_model(fit, model, &surface);
        if (result->corrected[model].aic < result->corrected[result->best].aic)
            result->best = model;
    }
    if (hubtail_task_cancelled())
        return HUBTAIL_ECANCELLED;
    hubtail_describe_spread(&surface, result);
    result->R_identified &= !fit->truncated || result->followed.serial_interval.identified;
    result->dual_R = NAN;
    result->top = hubtail_check_top(
        plain, (hubtail_closed_law){exp(surface.log_mean), exp(surface.log_shape)});
    result->roots = fit_roots(fit, plain, lead);
    result->verdict = HUBTAIL_SPREAD_CANNOT_TELL;
    if (fit->options->fixed_R > 0)
        return HUBTAIL_OK;
    if (tells_nothing(plain, result)) {
        result->R_identified = false;
        return HUBTAIL_OK;
    }
    if (fit->truncated)
        result->followed.resurgence = hubtail_find_resurgence(fit);
    hubtail_status status = hubtail_outbreak_trim(outbreak, &result->followed.late, err);
    result->verdict = judge(lead->R.interval, &result->followed);
    return status;
}

void hubtail_withhold_fits(hubtail_cascade_fit_result *result)
{
    const hubtail_ranged_estimate none = {NAN, {NAN, NAN}};
    for (hubtail_offspring_model model = 0; model < HUBTAIL_NUM_MODELS; model++)
        result->plain[model] = result->corrected[model] =
            (hubtail_offspring_fit){none, none, NAN, NAN};
    result->best = HUBTAIL_NUM_MODELS;
    result->extinction = result->top_share = none;
    result->dual_R = result->top.largest = result->top.p = NAN;
    result->roots.outcome = HUBTAIL_ROOTS_NO_TREES;
    result->verdict = HUBTAIL_SPREAD_CANNOT_TELL;
}

hubtail_status hubtail_doubt_finish(const hubtail_forest *forest,
                                    const hubtail_cascade_fit_options *options,
                                    hubtail_cascade_fit_result *result, hubtail_error *err)
{
    bool sharp = result->detection == HUBTAIL_DETECTION_COMPLETE && !result->selection.strays;
    hubtail_depth_test *test = &result->followed.depth;
    hubtail_status status = hubtail_test_depth(forest, sharp ? result->min_size : 0,
                                               options->censor_at, options->seed, test, err);
    if (result->verdict == HUBTAIL_SPREAD_SUBCRITICAL)
        result->verdict = HUBTAIL_SPREAD_SUBCRITICAL_IF_FINISHED;
    if (test->p <= 0.05 && result->verdict != HUBTAIL_SPREAD_CANNOT_TELL &&
        result->verdict != HUBTAIL_SPREAD_SUPERCRITICAL)
        result->verdict = HUBTAIL_SPREAD_GROWING;
    return status;
}
