#include "analyses/attach/joint/joint.h"

#include <stdlib.h>

#include "analyses/attach/joint/profile.h"
#include "analyses/attach/joint/traits.h"
#include "analyses/attach/models/newton.h"
#include "analyses/attach/rule.h"
#include "core/memory.h"

enum { FEW_EVENTS = 100000 };

hubtail_status hubtail_make_ledger(void *record, hubtail_span span, hubtail_design **design,
                                   hubtail_error *err)
{
    hubtail_status status = hubtail_ledger_new(record, span, design, err);
    if (status == HUBTAIL_OK)
        ((hubtail_ledger *)*design)->unmodelled = hubtail_unmodelled_loglik(record, span);
    return status;
}

static double fixed_offset(const hubtail_study *study)
{
    return isnan(study->given_offset) ? study->options.offset : study->given_offset;
}

/* The terms for coarse times and cohorts go with aging. */
static bool may_age(const hubtail_joint_job *job)
{
    return job->study->options.aging == HUBTAIL_AGING_AUTO && job->ages.num_bins > 1;
}

/* With an extreme offset, a unit of beta changes the weights far more or less than usual. */
static hubtail_status prepare(hubtail_joint_job *job, hubtail_error *err)
{
    const hubtail_study *study = job->study;
    uint32_t least = study->least.after_clique;
    double range = fmax(1, study->history.max_degree - least);
    double unit = log1p(range / (least + fixed_offset(study))) / log1p(range);
    job->record = (hubtail_joint_record){study,       &study->history,
                                         &job->ages,  study->least.clique_end,
                                         least,       unit < 0.25 || unit > 4 ? unit : 1,
                                         .gains = {0}};
    bool flat = study->options.aging == HUBTAIL_AGING_NONE;
    for (size_t i = 0;
         study->options.models[HUBTAIL_ATTACH_LOGIT] && i < study->options.num_features; i++)
        flat &= study->options.features[i].kind != HUBTAIL_FEATURE_AGE;
    hubtail_status status =
        hubtail_check_memory(130.0 * study->history.steps + 300.0 * study->history.candidates,
                             "the joint model, which --models can leave out,", err);
    if (status == HUBTAIL_OK)
        status = hubtail_ages_init(&job->ages, &study->history, flat, err);
    if (status == HUBTAIL_OK)
        status = hubtail_joint_record_init(&job->record, err);
    if (status == HUBTAIL_OK && may_age(job))
        status =
            hubtail_outcome(hubtail_find_traits(&job->record) && hubtail_find_bursts(&job->record),
                            "the joint model", err);
    return status;
}

static hubtail_selection plan_selection(const hubtail_joint_job *job, const hubtail_design *design,
                                        const hubtail_attach_fit *power)
{
    const hubtail_study *study = job->study;
    hubtail_fitness_family family = study->options.fitness;
    bool repeats = design && may_age(job) &&
                   ((const hubtail_ledger *)design)->repeated_ties >= HUBTAIL_FEW_TO_FIT;
    double start = power->estimates[0].estimate * job->record.unit;
    return (hubtail_selection){design,
                               job->run,
                               job->workers,
                               {.family = HUBTAIL_FITNESS_LAW_NONE,
                                .free = 1 << HUBTAIL_BETA,
                                .theta = {fabs(start) < 3 ? start : 0,
                                          log(job->record.least_degree + fixed_offset(study))}},
                               HUBTAIL_FIRST_AGING,
                               family,
                               family != HUBTAIL_FITNESS_LAW_AUTO &&
                                   family != HUBTAIL_FITNESS_LAW_NONE,
                               may_age(job) ? HUBTAIL_SHAPES - 1 : 0,
                               .extras = {isnan(study->given_offset) ? 1 << HUBTAIL_OFFSET : 0,
                                          (job->record.trait_bits & HUBTAIL_HEAD_BITS) |
                                              (repeats ? 1 << HUBTAIL_AT_ONCE : 0),
                                          job->record.trait_bits & HUBTAIL_COHORT_BITS}};
}

static hubtail_status compare_betas(hubtail_selection *s, double unit, hubtail_joint_fit *joint,
                                    hubtail_error *err)
{
    hubtail_variant kept = s->kept;
    unsigned offset = kept.extras & HUBTAIL_FREE_OFFSET;
    const hubtail_variant without[] = {{HUBTAIL_FITNESS_LAW_NONE, kept.shape, offset},
                                       {kept.family, 0, kept.extras},
                                       {HUBTAIL_FITNESS_LAW_NONE, 0, offset}};
    double *betas[] = {&joint->beta_without_fitness, &joint->beta_without_aging,
                       &joint->beta_without_both};
    hubtail_status status = hubtail_fit_variants(s, without, 3, err);
    for (size_t i = 0; i < 3; i++) {
        const hubtail_frailty *fit = hubtail_fit_of(s, without[i]);
        *betas[i] = fit->loglik > -INFINITY ? fit->theta[HUBTAIL_BETA] / unit : NAN;
    }
    return status;
}

/* Where it has nothing to add, the joint model is the power model, but for beta's interval. */
static void set_fit(const hubtail_joint_job *job, hubtail_estimate beta,
                    hubtail_attach_result *result)
{
    const hubtail_frailty *whole = &job->joint.whole;
    hubtail_attach_fit *fit = &result->fits[HUBTAIL_ATTACH_JOINT];
    const hubtail_attach_fit *power = &result->fits[HUBTAIL_ATTACH_POWER];
    bool free_offset = result->joint.effects.free_offset;
    result->joint.offset = free_offset
                               ? exp(whole->theta[HUBTAIL_OFFSET]) - job->record.least_degree
                               : fixed_offset(job->study);
    beta = hubtail_estimate_in_unit(beta, job->record.unit);
    if (whole->free == 1 << HUBTAIL_BETA && !job->record.joins && power->fitted &&
        result->joint.offset == result->offset) {
        *fit = *power;
        hubtail_interval *ends = &fit->estimates[0].interval;
        if (fit->estimates[0].kind == HUBTAIL_ESTIMATE_REGULAR)
            *ends = (hubtail_interval){fmin(ends->low, beta.interval.low),
                                       fmax(ends->high, beta.interval.high)};
        return;
    }
    if (fabs(whole->theta[HUBTAIL_BETA]) >= HUBTAIL_MOST_BETA ||
        isinf(beta.interval.low) != isinf(beta.interval.high)) {
        double limit = isinf(beta.interval.low) ? -INFINITY : INFINITY;
        beta = (hubtail_estimate){HUBTAIL_ESTIMATE_SEPARATED, limit, NAN, {NAN, NAN}};
    } else if (isinf(beta.interval.low)) {
        beta = (hubtail_estimate){HUBTAIL_ESTIMATE_COLLINEAR, NAN, NAN, {NAN, NAN}};
    }
    *fit = (hubtail_attach_fit){true,
                                1,
                                {beta},
                                .parameters =
                                    __builtin_popcount(whole->free) + (job->record.joins != NULL)};
    fit->loglik = fmin(0, whole->loglik + whole->unmodelled);
    fit->aic = 2 * (fit->parameters - fit->loglik);
    fit->held_out_loglik = NAN;
    result->joint.is_own_fit = true;
}

static hubtail_status conclude(hubtail_joint_job *job, hubtail_selection *s,
                               hubtail_attach_result *result, hubtail_error *err)
{
    hubtail_frailty *kept = hubtail_kept_fit(s);
    /* More digits than the error warrants, where they are cheap. */
    hubtail_precision precision = {s->design->events < FEW_EVENTS ? 1e-10 : 1e-4, -INFINITY,
                                   1 << HUBTAIL_BETA};
    kept->lent = s->responses;
    hubtail_status status = hubtail_fit_frailty(s->design, precision, kept, err);
    status = status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
    hubtail_describe_selection(s, &result->joint.effects);
    result->joint.effects.bursts = job->record.joins;
    hubtail_estimate beta;
    if (status == HUBTAIL_OK)
        status = hubtail_profile_beta(s, &beta, &result->joint.distinct_shift, err);
    result->joint.distinct_shift /= job->record.unit;
    double log_base = NAN;
    if (status == HUBTAIL_OK && s->kept.extras & HUBTAIL_FREE_OFFSET &&
        hubtail_may_be(&beta, job->record.unit))
        status = hubtail_refit_holding(s, HUBTAIL_BETA, job->record.unit, HUBTAIL_OFFSET, &log_base,
                                       err);
    result->joint.offset_if_linear = exp(log_base) - job->record.least_degree;
    if (status == HUBTAIL_OK)
        status = compare_betas(s, job->record.unit, &result->joint, err);
    if (status == HUBTAIL_OK)
        status = hubtail_describe_nodes((const hubtail_ledger *)s->design, kept, result, err);
    if (status != HUBTAIL_OK)
        return status;
    job->joint = (hubtail_course){hubtail_make_ledger, &job->record, s->design->nodes, *kept};
    kept->fitness = NULL;
    set_fit(job, beta, result);
    return HUBTAIL_OK;
}

hubtail_status hubtail_fit_joint(hubtail_joint_job *job, hubtail_attach_result *result,
                                 hubtail_error *err)
{
    uint32_t steps = job->study->history.steps;
    hubtail_design *design = NULL;
    hubtail_status status = prepare(job, err);
    if (status == HUBTAIL_OK)
        status = hubtail_make_ledger(&job->record, (hubtail_span){0, steps}, &design, err);
    hubtail_selection selection = plan_selection(job, design, &result->fits[HUBTAIL_ATTACH_POWER]);
    if (status == HUBTAIL_OK)
        status = hubtail_select(&selection, err);
    if (status == HUBTAIL_OK)
        status = conclude(job, &selection, result, err);
    hubtail_selection_release(&selection);
    if (design)
        design->release(design);
    if (status != HUBTAIL_OK || !result->joint.is_own_fit || !result->held_out ||
        !job->study->options.models[HUBTAIL_ATTACH_JOINT])
        return status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
    hubtail_span later = {job->training.end, steps};
    double *loglik = &result->fits[HUBTAIL_ATTACH_JOINT].held_out_loglik;
    return hubtail_hold_out(&job->joint, job->training, later, loglik, err);
}

typedef struct {
    const hubtail_joint_job *job;
    hubtail_attach_window *windows;
} window_list;

static void take_window(void *context, size_t window, const hubtail_frailty *found)
{
    const window_list *list = context;
    double loglik = found->loglik + found->unmodelled;
    list->windows[window].fits[HUBTAIL_ATTACH_JOINT] = (hubtail_attach_fit){
        true,
        1,
        {hubtail_estimate_in_unit(hubtail_frailty_estimate(found, HUBTAIL_BETA),
                                  list->job->record.unit)},
        .parameters = 1,
        .loglik = loglik,
        .aic = 2 - 2 * loglik,
        .held_out_loglik = NAN};
}

hubtail_status hubtail_fit_joint_windows(hubtail_joint_job *job, const hubtail_span *windows,
                                         hubtail_attach_result *result, hubtail_error *err)
{
    window_list list = {job, result->windows};
    return hubtail_fit_course(&job->joint, windows, result->num_windows, 1 << HUBTAIL_BETA,
                              take_window, &list, err);
}

void hubtail_joint_job_release(hubtail_joint_job *job)
{
    hubtail_ages_release(&job->ages);
    hubtail_joint_record_release(&job->record);
    free(job->joint.whole.fitness);
    free(job->logit.whole.fitness);
    hubtail_sampled_logit_free(job->sample.sampled);
    free(job->row_bins);
}
