/* The logit with the fitness and aging that the joint model found. */
#include <stdlib.h>

#include "analyses/attach/joint/joint.h"
#include "analyses/attach/joint/selection.h"
#include "analyses/attach/rule.h"
#include "core/math/special.h"
#include "core/memory.h"

/* Fitness goes with degree, and aging with age, so those propose negatives even if they are no
 * features. */
static hubtail_status sample_rows(hubtail_joint_job *job, const hubtail_logit *logit,
                                  hubtail_error *err)
{
    hubtail_logit *rows = &job->sample;
    *rows = *logit;
    rows->exact = NULL;
    rows->sampled = NULL;
    bool pairs = false;
    for (size_t i = 0; i < rows->size; i++)
        pairs |= hubtail_is_pair_feature(rows->features[i].kind);
    if (!pairs)
        return HUBTAIL_OK;
    const hubtail_feature_kind helpers[] = {HUBTAIL_FEATURE_DEGREE, HUBTAIL_FEATURE_AGE};
    for (size_t i = 0; i < 2 && rows->size < HUBTAIL_MAX_FEATURES; i++)
        if (!rows->kinds[helpers[i]])
            rows->features[rows->size++] = (hubtail_logit_feature){.kind = helpers[i], .unit = 1};
    hubtail_status status = hubtail_sampled_logit_prepare(rows, true, job->run, err);
    if (status != HUBTAIL_OK)
        return status;
    const hubtail_history *history = &job->study->history;
    size_t width = rows->sampled->rows;
    job->row_bins = hubtail_allocate(history->steps, width * sizeof *job->row_bins);
    for (size_t i = 0; job->row_bins && i < history->steps * width && hubtail_goes_on(i); i++)
        job->row_bins[i] = (uint16_t)hubtail_age_bin(
            &job->ages,
            job->ages.entry[rows->sampled->nodes[i]] * (history->flags[i / width] & HUBTAIL_SCORED),
            job->ages.now[i / width]);
    return hubtail_outcome(job->row_bins, "the logit's rows", err);
}

/* The features' bits, but for those that are collinear. 0 if any is separated. */
static uint32_t free_features(const hubtail_attach_fit *fit)
{
    uint32_t free = 0;
    for (size_t i = 0; i < fit->num_estimates; i++) {
        if (fit->estimates[i].kind == HUBTAIL_ESTIMATE_SEPARATED)
            return 0;
        free |= (uint32_t)(fit->estimates[i].kind == HUBTAIL_ESTIMATE_REGULAR) << i;
    }
    return free;
}

/* It starts from the joint fit. The age feature takes the place of the curve's first term. */
static hubtail_selection plan_selection(const hubtail_joint_job *job, const hubtail_design *design,
                                        const hubtail_attach_result *result)
{
    const hubtail_attach_fit *fit = &result->fits[HUBTAIL_ATTACH_LOGIT];
    const hubtail_node_effects *found = &result->joint.effects;
    hubtail_selection s = {
        design,
        job->run,
        job->workers,
        {.family = HUBTAIL_FITNESS_LAW_NONE, .free = free_features(fit)},
        fit->num_estimates,
        found->law.family == HUBTAIL_FITNESS_LAW_NONE ? found->law.family
                                                      : job->study->options.fitness,
        found->law.family != HUBTAIL_FITNESS_LAW_NONE &&
            job->study->options.fitness == found->law.family,
        .extras = {0, found->head_start ? job->record.trait_bits & HUBTAIL_HEAD_BITS : 0,
                   found->cohorts ? HUBTAIL_COHORT_BITS : 0},
        .held = (uint32_t)(job->sample.kinds[HUBTAIL_FEATURE_AGE] > 0) << fit->num_estimates};
    while (hubtail_terms_of_shape(s.most_shape) < found->aging_terms)
        s.most_shape++;
    for (size_t i = 0; i < fit->num_estimates; i++)
        if (s.plain.free >> i & 1)
            s.plain.theta[i] = fit->estimates[i].estimate * job->sample.features[i].unit;
    return s;
}

/* A feature that is not free keeps its estimate of no value. */
static void set_fit(const hubtail_joint_job *job, const hubtail_frailty *found,
                    hubtail_attach_fit *fit)
{
    for (size_t i = 0; i < fit->num_estimates; i++)
        if (found->free >> i & 1)
            fit->estimates[i] = hubtail_estimate_in_unit(hubtail_frailty_estimate(found, i),
                                                         job->sample.features[i].unit);
    fit->parameters = __builtin_popcount(found->free);
    fit->negatives = job->sample.sampled ? job->sample.sampled->negatives : 0;
    fit->loglik = found->loglik + found->unmodelled;
    fit->loglik_se = sqrt(found->unmodelled_variance);
    fit->aic = 2 * (fit->parameters - fit->loglik);
    fit->held_out_loglik = NAN;
}

/* Each interval also takes in those under the laws that fit about as well. */
static void take_in_other_laws(const hubtail_joint_job *job, const hubtail_selection *s,
                               hubtail_attach_fit *fit)
{
    const hubtail_frailty *kept = &job->logit.whole;
    for (hubtail_variant v = {HUBTAIL_FITNESS_LAW_GAMMA, s->kept.shape, s->kept.extras};
         v.family < HUBTAIL_FITNESS_LAW_GROUPS; v.family++) {
        const hubtail_frailty *other = hubtail_fit_of(s, v);
        double squared = HUBTAIL_Z_95 * HUBTAIL_Z_95 - 2 * fmax(0, kept->loglik - other->loglik);
        for (size_t i = 0; squared > 0 && v.family != kept->family && i < fit->num_estimates; i++) {
            hubtail_estimate *at = &fit->estimates[i];
            double estimate = other->theta[i] / job->sample.features[i].unit,
                   reach = sqrt(squared) * at->se;
            at->interval = (hubtail_interval){fmin(at->interval.low, estimate - reach),
                                              fmax(at->interval.high, estimate + reach)};
        }
    }
}

hubtail_status hubtail_protect_logit(hubtail_joint_job *job, const hubtail_logit *logit,
                                     hubtail_attach_result *result, hubtail_error *err)
{
    hubtail_attach_fit *fit = &result->fits[HUBTAIL_ATTACH_LOGIT];
    if (!job->joint.whole.fitness || !hubtail_has_effects(&result->joint.effects) ||
        !free_features(fit))
        return HUBTAIL_OK;
    hubtail_span all = {0, job->study->history.steps};
    hubtail_design *design = NULL;
    hubtail_status status = sample_rows(job, logit, err);
    if (status == HUBTAIL_OK)
        status = hubtail_make_logit_design(job, all, &design, err);
    hubtail_selection s = plan_selection(job, design, result);
    if (status == HUBTAIL_OK)
        status = hubtail_select(&s, err);
    if (status == HUBTAIL_OK) {
        hubtail_describe_selection(&s, &result->logit_effects);
        result->logit_effects.bursts = job->record.joins;
    }
    if (status == HUBTAIL_OK && hubtail_has_effects(&result->logit_effects)) {
        hubtail_frailty *kept = hubtail_kept_fit(&s);
        job->logit = (hubtail_course){hubtail_make_logit_design, job, design->nodes, *kept};
        kept->fitness = NULL;
        job->logit.whole.lent = s.responses;
        status = hubtail_fit_frailty(design, (hubtail_precision){1e-5, -INFINITY, s.plain.free},
                                     &job->logit.whole, err);
        set_fit(job, &job->logit.whole, fit);
        take_in_other_laws(job, &s, fit);
    }
    hubtail_selection_release(&s);
    if (design)
        design->release(design);
    if (status == HUBTAIL_OK && job->logit.whole.fitness && result->held_out)
        status =
            hubtail_hold_out(&job->logit, job->training, (hubtail_span){job->training.end, all.end},
                             &fit->held_out_loglik, err);
    return status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
}

typedef struct {
    const hubtail_joint_job *job;
    hubtail_attach_result *result;
} window_list;

static void take_window(void *context, size_t window, const hubtail_frailty *found)
{
    const window_list *list = context;
    hubtail_attach_fit *fit = &list->result->windows[window].fits[HUBTAIL_ATTACH_LOGIT];
    *fit = list->result->fits[HUBTAIL_ATTACH_LOGIT];
    set_fit(list->job, found, fit);
}

hubtail_status hubtail_fit_logit_windows(hubtail_joint_job *job, const hubtail_span *windows,
                                         hubtail_attach_result *result, hubtail_error *err)
{
    window_list list = {job, result};
    uint32_t features = (UINT32_C(1) << job->study->options.num_features) - 1;
    return hubtail_fit_course(&job->logit, windows, result->num_windows,
                              job->logit.whole.free & features, take_window, &list, err);
}
