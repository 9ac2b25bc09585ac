/* Choice in proportion to (degree + offset)^beta: a logit in one feature, the log of that. */
#include <math.h>
#include <stdlib.h>

#include "analyses/attach/choice_sets.h"
#include "analyses/attach/models/newton.h"
#include "core/error.h"
#include "core/math/vector_math.h"
#include "core/memory.h"

typedef struct {
    const hubtail_fit_task *task;
    hubtail_span span;
    double *logs, *terms; /* by degree */
    double beta, peak;    /* w = exp(beta (log - peak)), which is at most 1 */
    hubtail_curvature *at;
    bool opposed; /* some event alone would pull beta back towards 0 */
} power_pass;

static void add_events(void *context, const hubtail_set_batch *batch)
{
    power_pass *pass = context;
    double totals[HUBTAIL_SET_BATCH][HUBTAIL_TERMS], weights[HUBTAIL_SET_BATCH];
    double loglik = 0, slope = 0, information = 0, scale = 0;
    hubtail_total_rows(batch, totals);
    for (size_t event = 0; event < batch->count; event++) {
        double chosen = pass->logs[pass->task->study->degrees.chosen[batch->edges[event]]];
        double inverse = 1 / totals[event][1], mean = totals[event][2] * inverse;
        weights[event] = totals[event][1] > 1e-290 ? totals[event][1] : NAN;
        loglik += pass->beta * (chosen - pass->peak);
        slope += chosen - mean;
        pass->opposed |= pass->beta * (chosen - mean) < -1e-6;
        information += totals[event][3] * inverse - mean * mean;
        scale += totals[event][3] * inverse;
    }
    hubtail_log_array(weights, batch->count);
    for (size_t event = 0; event < batch->count; event++)
        loglik -= weights[event];
    pass->at->loglik += loglik;
    pass->at->gradient[0] += slope;
    pass->at->information[0][0] += information;
    pass->at->scale[0] += scale;
}

static hubtail_status power_likelihood(void *context, const double *beta, hubtail_curvature *at,
                                       hubtail_error *err)
{
    power_pass *pass = context;
    const hubtail_study *study = pass->task->study;
    size_t most = study->history.max_degree;
    pass->at = at;
    pass->opposed = false;
    pass->beta = *beta;
    pass->peak = pass->logs[*beta > 0 ? most : 0];
    hubtail_power_terms(pass->logs, most, *beta, pass->peak, pass->terms);
    uint32_t edges[HUBTAIL_MAX_KERNEL_BINS + 1];
    hubtail_set_sums sums = {hubtail_log_bins(&study->history, edges), edges, pass->terms,
                             add_events, pass};
    return hubtail_sum_choice_sets(pass->task->cursor, pass->span, &sums, err);
}

static hubtail_status fit_power(const hubtail_fit_task *task, hubtail_attach_fit *fit,
                                hubtail_error *err)
{
    const hubtail_history *history = &task->study->history;
    size_t degrees = (size_t)history->max_degree + 1;
    power_pass pass = {.task = task, .span = task->span};
    pass.logs = hubtail_allocate(degrees, (1 + HUBTAIL_TERMS) * sizeof *pass.logs);
    if (!pass.logs)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the power kernel");
    pass.terms = pass.logs + degrees;
    for (size_t degree = 0; degree < degrees && hubtail_goes_on(degree); degree++)
        pass.logs[degree] = hubtail_log_degree(task->study, (uint32_t)degree);

    /* With an offset near its lower limit, one more edge multiplies a weight many times over. */
    double beta = 0.8 / fmax(1, hubtail_log_degree(task->study, task->study->least.overall + 1));
    hubtail_status status =
        hubtail_maximise(power_likelihood, &pass, 1, &beta,
                         task->guess ? &task->guess->estimates[0].estimate : NULL, fit, err);
    if (status == HUBTAIL_ELIMIT) {
        /* That is separation if every choice is of an extreme degree. */
        status = power_likelihood(&pass, &beta, &(hubtail_curvature){0}, err);
        status = status == HUBTAIL_OK && pass.opposed ? HUBTAIL_ELIMIT : status;
    }
    if (status == HUBTAIL_OK && task->held_out.first < task->held_out.end) {
        hubtail_curvature later = {0};
        pass.span = task->held_out;
        status = power_likelihood(&pass, &beta, &later, err);
        fit->held_out_loglik = later.loglik;
    }
    free(pass.logs);
    return status;
}

const hubtail_model_class HUBTAIL_POWER_MODEL = {
    .name = "power", .fit = fit_power, .takes_guess = true};
