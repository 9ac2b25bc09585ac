#include "analyses/cascade/ongoing/results.h"

#include <stdlib.h>

#include "analyses/cascade/ongoing/depth_test.h"
#include "analyses/cascade/ongoing/last_days.h"
#include "analyses/cascade/ongoing/second_fit.h"
#include "core/parallel.h"

/* With the delays' law of this fit. */
static hubtail_offspring_fit fit_first_cases(hubtail_timed_fit *fit)
{
    hubtail_timed_likelihood part = fit->likelihood;
    part.groups[0] = &fit->tally.roots;
    part.links = NULL;
    hubtail_timed_prepare(&part, 0);
    hubtail_timed_set_delays(&part, fit->peak.x);
    hubtail_objective objective = {.loglik = hubtail_timed_loglik,
                                   .context = &part,
                                   .mean_guess = exp(fit->peak.x[HUBTAIL_AT_R]),
                                   .events = fmax(part.all_children, 0)};
    hubtail_surface surface;
    return hubtail_fit_objective(&objective, HUBTAIL_MODEL_NEGATIVE_BINOMIAL, &surface);
}

/* One law for all may have bent the law of the delays, so that is fitted again without the roots'
 * counts. */
static hubtail_status fit_roots(const hubtail_timed_fit *fit, const hubtail_evidence *plain,
                                hubtail_cascade_fit_result *result, hubtail_error *err)
{
    bool fixed = fit->options->fixed_R > 0 || fit->options->fixed_k > 0;
    result->roots.outcome = fixed ? HUBTAIL_ROOTS_OTHER_MODEL : HUBTAIL_ROOTS_TOO_FEW;
    if (fixed || plain->roots->total < HUBTAIL_MIN_ROOTS || !(fit->tally.others.all_cases > 0.5))
        return HUBTAIL_OK;
    hubtail_timed_fit *later = malloc(sizeof *later);
    if (!later)
        return hubtail_cases_no_memory(err);
    *later = *fit;
    later->without_roots = true;
    later->asked.law = fit->likelihood.law;
    hubtail_timed_climb(later);
    hubtail_surface surface;
    hubtail_offspring_fit root = fit_first_cases(later),
                          other = hubtail_timed_fit_model(later, HUBTAIL_MODEL_NEGATIVE_BINOMIAL,
                                                          &surface);
    free(later);
    result->roots = (hubtail_roots_fit){.root_R = root.R,
                                        .root_k = root.k,
                                        .other_R = other.R,
                                        .other_k = other.k,
                                        .loglik = root.loglik + other.loglik};
    hubtail_conclude_roots(plain, &result->corrected[HUBTAIL_MODEL_NEGATIVE_BINOMIAL],
                           &result->roots);
    return HUBTAIL_OK;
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

static bool differ_plainly(const hubtail_roots_fit *roots)
{
    return roots->outcome == HUBTAIL_ROOTS_DIFFER && roots->p < 0.001;
}

/* Whether cascades last is up to the later cases, so where roots plainly differ it is their R that
 * is judged. Where the end itself is in doubt, or which undated cases came before it, R may be that
 * of either fit. */
static void conclude(hubtail_cascade_fit_result *result, bool end_is_given)
{
    hubtail_follow_up *followed = &result->followed;
    hubtail_interval *R = &result->corrected[HUBTAIL_MODEL_NEGATIVE_BINOMIAL].R.interval;
    if (followed->late.dated_only || followed->late.age > 0 ||
        (followed->late.dead_stop && !end_is_given)) {
        *R = (hubtail_interval){fmin(R->low, followed->late.R.interval.low),
                                fmax(R->high, followed->late.R.interval.high)};
        result->R_identified = false;
    }
    result->verdict = judge(*R, followed);
    if (!differ_plainly(&result->roots) || !result->R_identified)
        return;
    hubtail_spread_verdict later = judge(result->roots.other_R.interval, followed);
    followed->by_later_cases = later != result->verdict && !followed->late.dead_stop;
    if (followed->by_later_cases)
        result->verdict = later;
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
    hubtail_status status = fit_roots(fit, plain, result, err);
    result->verdict = HUBTAIL_SPREAD_CANNOT_TELL;
    if (status != HUBTAIL_OK || fit->options->fixed_R > 0)
        return status;
    if (tells_nothing(plain, result)) {
        result->R_identified = false;
        return HUBTAIL_OK;
    }
    if (fit->truncated) {
        double ratio = result->roots.root_R.value / result->roots.other_R.value;
        result->followed.resurgence = hubtail_find_resurgence(fit);
        status = hubtail_fit_without_last_days(
            outbreak, lead->R.interval,
            differ_plainly(&result->roots) && isnormal(ratio) ? ratio : 1, &result->followed.late,
            err);
    }
    if (result->followed.late.dated_only)
        result->followed.resurgence = (hubtail_recent_spread){0};
    conclude(result, outbreak->cases.end_is_given);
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
