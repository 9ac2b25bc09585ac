/* Uniform choice, and its mixture with choice in proportion to the degree. */
#include <math.h>
#include <stdlib.h>

#include "analyses/attach/choice_sets.h"
#include "analyses/attach/models/products.h"
#include "analyses/attach/models/share.h"
#include "core/error.h"
#include "core/memory.h"

static void record_baseline(void *context, const hubtail_set_batch *batch)
{
    hubtail_study *study = context;
    for (size_t event = 0; event < batch->count; event++) {
        const double *row = batch->rows + event * batch->row_size;
        uint32_t edge = batch->edges[event];
        study->baseline.candidates[edge] = (uint32_t)row[0];
        study->baseline.lift[edge] = row[1] > 0 ? study->degrees.chosen[edge] * row[0] / row[1] : 1;
        study->baseline.mean_degrees += row[1] / row[0];
    }
}

/* Sums of integers are exact, so one bin will do. */
hubtail_status hubtail_find_baseline(hubtail_study *study, hubtail_cursor *cursor,
                                     hubtail_error *err)
{
    uint32_t edges = study->history.steps, degrees = study->history.max_degree + 1;
    hubtail_baseline *baseline = &study->baseline;
    baseline->candidates = hubtail_allocate(edges, sizeof *baseline->candidates);
    baseline->lift = hubtail_allocate(edges, sizeof *baseline->lift);
    double *terms = hubtail_allocate_zeros(degrees, HUBTAIL_TERMS * sizeof *terms);
    if (!baseline->candidates || !baseline->lift || !terms) {
        free(terms);
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %u events", edges);
    }
    for (size_t edge = 0; edge < edges && hubtail_goes_on(edge); edge++)
        baseline->lift[edge] = baseline->candidates[edge] = 1;
    for (size_t degree = 0; degree < degrees && hubtail_goes_on(degree); degree++) {
        terms[HUBTAIL_TERMS * degree] = 1;
        terms[HUBTAIL_TERMS * degree + 1] = (double)degree;
    }
    hubtail_set_sums sums = {1, (uint32_t[]){0, degrees}, terms, record_baseline, study};
    hubtail_status status = hubtail_sum_choice_sets(cursor, (hubtail_span){0, edges}, &sums, err);
    free(terms);
    return status;
}

double hubtail_uniform_loglik(const hubtail_study *study, hubtail_span span)
{
    double sum = 0, factors[HUBTAIL_FACTORS];
    for (size_t start = span.first; start < span.end && hubtail_goes_on(start - span.first);
         start += HUBTAIL_FACTORS) {
        for (size_t i = 0; i < HUBTAIL_FACTORS; i++)
            factors[i] = start + i < span.end ? study->baseline.candidates[start + i] : 1;
        sum -= hubtail_log_of_product(factors);
    }
    return sum;
}

static hubtail_status fit_uniform(const hubtail_fit_task *task, hubtail_attach_fit *fit,
                                  hubtail_error *err)
{
    (void)err;
    fit->loglik = hubtail_uniform_loglik(task->study, task->span);
    fit->held_out_loglik = hubtail_uniform_loglik(task->study, task->held_out);
    return HUBTAIL_OK;
}

const hubtail_model_class HUBTAIL_UNIFORM_MODEL = {.name = "uniform", .fit = fit_uniform};

typedef struct {
    const double *lift;
    hubtail_span span;
} mixture_data;

/* The log-likelihood here is the gain over uniform choice. */
HUBTAIL_KERNEL(static, evaluate, (const mixture_data *data, hubtail_share_point *at), (data, at))
{
    double alpha = at->share, padded[HUBTAIL_FACTORS], factors[HUBTAIL_FACTORS],
           scores[HUBTAIL_FACTORS];
    for (size_t start = data->span.first;
         start < data->span.end && hubtail_goes_on(start - data->span.first);
         start += HUBTAIL_FACTORS) {
        const double *lift =
            hubtail_whole_block(data->lift + start, data->span.end - start, 1, padded);
        for (size_t i = 0; i < HUBTAIL_FACTORS; i++) {
            factors[i] = (1 - alpha) + alpha * lift[i];
            scores[i] = (lift[i] - 1) / factors[i];
        }
        at->loglik += hubtail_log_of_product(factors);
        at->slope += hubtail_dot(scores, NULL, HUBTAIL_FACTORS);
        at->information += hubtail_dot(scores, scores, HUBTAIL_FACTORS);
    }
}

static hubtail_share_point mixture_at(void *data, double alpha)
{
    hubtail_share_point at = {.share = alpha};
    evaluate(data, &at);
    return at;
}

static hubtail_status fit_mixture(const hubtail_fit_task *task, hubtail_attach_fit *fit,
                                  hubtail_error *err)
{
    mixture_data data = {task->study->baseline.lift, task->span},
                 later = {data.lift, task->held_out};
    hubtail_share_point peak = hubtail_share_peak(mixture_at, &data, 0.5);
    fit_uniform(task, fit, err);
    fit->estimates[fit->num_estimates++] = hubtail_share_estimate(mixture_at, &data, peak);
    fit->parameters = fit->estimates[0].kind != HUBTAIL_ESTIMATE_COLLINEAR;
    fit->loglik += peak.loglik;
    fit->held_out_loglik += mixture_at(&later, peak.share).loglik;
    return HUBTAIL_OK;
}

const hubtail_model_class HUBTAIL_MIXTURE_MODEL = {.name = "mixture", .fit = fit_mixture};
