/* The logit with fitness and aging. A feature can depend on the chooser, so there are no running
 * sums, and each choice is compared with sampled negatives. */
#include <stdlib.h>
#include <string.h>

#include "attach/joint/joint.h"
#include "attach/joint/selection.h"
#include "attach/products.h"
#include "attach/rule.h"
#include "core/memory.h"

typedef struct {
    hubtail_design design;
    const hubtail_joint_job *job;
    hubtail_span span;
    size_t features; /* the user's, which come first in theta */
    double unmodelled, by_age[HUBTAIL_MAX_AGE_BINS];
} row_design;

typedef struct {
    const row_design *rows;
    const double *theta, *fitness;
    double *exposure, *gradient;
    double *age_weight, *age_exposure, *weights, *shares;
    double loglik;
    hubtail_logit_pass whole;
} row_pass;

HUBTAIL_KERNEL(static, add_event, (row_pass * p, uint32_t step), (p, step))
{
    const hubtail_logit *logit = &p->rows->job->rows;
    size_t rows = logit->sampled->rows, features = p->rows->features;
    const float *columns = logit->sampled->columns + (size_t)step * (logit->size + 1) * rows;
    const uint32_t *nodes = logit->sampled->nodes + (size_t)step * rows;
    const uint16_t *bins = p->rows->job->row_bins + (size_t)step * rows;
    double *restrict weights = p->weights, *restrict shares = p->shares;
    for (size_t row = 0; row < rows; row++)
        weights[row] = columns[logit->size * rows + row];
    for (size_t i = 0; i < features; i++)
        for (size_t row = 0; row < rows; row++)
            weights[row] += p->theta[i] * columns[i * rows + row];
    double own = weights[0];
    for (size_t row = 0; row < rows; row++)
        weights[row] = hubtail_max(weights[row] - own, -700);
    hubtail_exp_array(weights, rows);
    for (size_t row = 0; row < rows; row++)
        shares[row] = weights[row] * p->age_weight[bins[row]] * p->fitness[nodes[row]];
    double total = hubtail_dot(shares, NULL, rows), rate = 1 / total;
    p->loglik -= log(total);
    p->whole.whole_loglik -= log(shares[0] * rate);
    hubtail_estimate_whole(&p->whole, log(shares[0]), -columns[logit->size * rows], total,
                           hubtail_dot(shares, shares, rows), logit->sampled->hits[step]);
    for (size_t row = 0; row < rows; row++) {
        p->exposure[nodes[row]] += rate * weights[row] * p->age_weight[bins[row]];
        p->age_exposure[bins[row]] += rate * weights[row] * p->fitness[nodes[row]];
    }
    for (size_t i = 0; i < features; i++) {
        for (size_t row = 0; row < rows; row++)
            weights[row] = columns[i * rows + row];
        p->gradient[i] += weights[0] - rate * hubtail_dot(weights, shares, rows);
    }
}

static double weigh_rows(const hubtail_design *design, const double *theta, uint32_t wanted,
                         const double *fitness, double *exposure, double *gradient, double *scratch)
{
    const row_design *rows = (const row_design *)design;
    const hubtail_joint_job *job = rows->job;
    size_t terms = wanted >> rows->features ? HUBTAIL_AGING_TERMS : 0;
    row_pass p = {rows, theta, fitness, exposure, gradient, .whole.logit = &job->rows};
    p.age_exposure = scratch + HUBTAIL_PASS_NOTES;
    p.age_weight = p.age_exposure + HUBTAIL_MAX_AGE_BINS;
    p.weights = p.age_weight + HUBTAIL_MAX_AGE_BINS;
    p.shares = p.weights + job->rows.sampled->rows;
    memset(p.age_exposure, 0, HUBTAIL_MAX_AGE_BINS * sizeof *scratch);
    memset(exposure, 0, design->nodes * sizeof *exposure);
    hubtail_aging_weights(&job->ages, theta + rows->features, terms, p.age_weight);
    for (uint32_t step = rows->span.first;
         step < rows->span.end && hubtail_goes_on(64 * (size_t)(step - rows->span.first)); step++)
        if (hubtail_is_modelled(&job->record, step))
            add_event(&p, step);
    scratch[0] = p.whole.whole_loglik + rows->unmodelled;
    scratch[1] = p.whole.whole_variance;
    p.loglik += hubtail_aging_score(&job->ages, p.age_weight, rows->by_age, p.age_exposure, terms,
                                    gradient + rows->features);
    return isfinite(p.loglik) && !hubtail_task_cancelled() ? p.loglik : NAN;
}

static void release_rows(hubtail_design *design)
{
    free(design->choices);
    free(design);
}

static hubtail_status make_rows(void *context, hubtail_span span, hubtail_design **design,
                                hubtail_error *err)
{
    const hubtail_joint_job *job = context;
    const hubtail_history *history = &job->study->history;
    row_design *rows = calloc(1, sizeof *rows);
    *design = (hubtail_design *)rows;
    if (!rows)
        return hubtail_outcome(false, "the logit's rows", err);
    size_t width = job->rows.sampled->rows, nodes = hubtail_candidates_before(history, span.end);
    *rows = (row_design){{weigh_rows, release_rows, nodes,
                          HUBTAIL_PASS_NOTES + 2 * HUBTAIL_MAX_AGE_BINS + 2 * width,
                          .choices = hubtail_allocate_zeros(nodes, sizeof(uint32_t)), .head_starts = job->record.head_starts},
                         job,
                         span,
                         job->study->options.num_features, .unmodelled = hubtail_unmodelled_loglik(&job->record, span)};
    for (size_t step = span.first; rows->design.choices && step < span.end; step++)
        if (hubtail_is_modelled(&job->record, step)) {
            hubtail_count_choice(&rows->design, history->choices[step].target);
            rows->by_age[job->row_bins[step * width]]++;
        }
    return hubtail_outcome(rows->design.choices, "the logit's rows", err);
}

/* Fitness goes with degree, and aging with age, so those propose negatives even if they are no
 * features. */
static hubtail_status sample_rows(hubtail_joint_job *job, const hubtail_logit *logit,
                                  hubtail_error *err)
{
    hubtail_logit *rows = &job->rows;
    *rows = *logit;
    rows->exact = NULL;
    rows->sampled = NULL;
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
            &job->ages, job->ages.entry[rows->sampled->nodes[i]] * (history->flags[i / width] & HUBTAIL_SCORED),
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
    hubtail_selection s = {design,
                           job->run,
                           job->workers,
                           {.family = HUBTAIL_FITNESS_LAW_NONE, .free = free_features(fit)},
                           fit->num_estimates,
                           found->law.family == HUBTAIL_FITNESS_LAW_NONE ? found->law.family : job->study->options.fitness,
                           found->law.family != HUBTAIL_FITNESS_LAW_NONE && job->study->options.fitness == found->law.family,
                           .head_parameters = found->head_start ? HUBTAIL_HEAD_BITS : 0,
                           .held = (uint32_t)(job->rows.kinds[HUBTAIL_FEATURE_AGE] > 0)
                                   << fit->num_estimates};
    while (hubtail_terms_of_shape(s.most_shape) < found->aging_terms)
        s.most_shape++;
    for (size_t i = 0; i < fit->num_estimates; i++)
        if (s.plain.free >> i & 1)
            s.plain.theta[i] = fit->estimates[i].estimate * job->rows.features[i].unit;
    return s;
}

/* A feature that is not free keeps its estimate of no value. */
static void set_fit(const hubtail_joint_job *job, const hubtail_frailty *found,
                    hubtail_attach_fit *fit)
{
    for (size_t i = 0; i < fit->num_estimates; i++)
        if (found->free >> i & 1)
            fit->estimates[i] = hubtail_estimate_in_unit(hubtail_frailty_estimate(found, i),
                                                         job->rows.features[i].unit);
    fit->parameters = __builtin_popcount(found->free);
    fit->negatives = job->rows.sampled->negatives;
    fit->loglik = found->loglik + found->unmodelled;
    fit->loglik_se = sqrt(found->unmodelled_variance);
    fit->aic = 2 * (fit->parameters - fit->loglik);
    fit->held_out_loglik = NAN;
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
        status = make_rows(job, all, &design, err);
    hubtail_selection s = plan_selection(job, design, result);
    if (status == HUBTAIL_OK)
        status = hubtail_select(&s, err);
    if (status == HUBTAIL_OK)
        hubtail_describe_selection(&s, &result->logit_effects);
    result->logit_effects.bursts = job->record.joins;
    if (status == HUBTAIL_OK && hubtail_has_effects(&result->logit_effects)) {
        hubtail_frailty *kept = hubtail_fit_of(&s, s.kept);
        job->logit = (hubtail_course){make_rows, job, design->nodes, *kept};
        kept->fitness = NULL;
        job->logit.whole.lent = s.responses;
        status = hubtail_fit_frailty(design, (hubtail_precision){1e-5, -INFINITY, s.plain.free},
                                     &job->logit.whole, err);
        set_fit(job, &job->logit.whole, fit);
    }
    hubtail_selection_release(&s);
    if (design)
        design->release(design);
    if (status == HUBTAIL_OK && job->logit.whole.fitness && result->held_out)
        status = hubtail_hold_out(&job->logit, job->training,
                                  (hubtail_span){job->training.end, all.end}, &fit->held_out_loglik,
                                  err);
    return status;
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
