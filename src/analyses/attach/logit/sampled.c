/* The logit's likelihood among an event's choice and its sampled negatives. Dividing each weight by
 * its chance of being proposed makes this the true chance of which row was the choice, given the
 * rows (McFadden's correction). So the estimate is consistent, and its information is honest. */
#include <stdlib.h>

#include "analyses/attach/logit/logit.h"
#include "analyses/attach/models/products.h"
#include "core/memory.h"

enum { EVENTS_BETWEEN_POLLS = 64 };

/* The negatives' mean weight estimates the whole normaliser. The choice's own weight is known, so
 * it takes the place of the rows that hit it. The log of an estimate falls short by half its
 * relative variance, which is added back. */
static void estimate_whole(hubtail_logit_pass *pass, double log_chosen, double log_chance,
                           double sum, double squares, double hits)
{
    double n = (double)pass->logit->sampled->negatives, chosen = exp(log_chosen);
    double mean = fmax(0, sum - (1 + hits) * chosen) / n;
    double spread = fmax(0, (squares - (1 + hits) * chosen * chosen) / n - mean * mean) / (n - 1);
    double total = mean + exp(log_chosen + log_chance),
           variance = total > 0 ? spread / total / total : 0;
    pass->whole_loglik += log_chosen + log_chance - log(total) - variance / 2;
    pass->whole_variance += variance;
}

/* `scratch` has two columns more than there are features. */
HUBTAIL_KERNEL(static, add_event,
               (hubtail_logit_pass * pass, const double *theta, uint32_t edge,
                double *restrict scratch, hubtail_curvature *at),
               (pass, theta, edge, scratch, at))
{
    const hubtail_sampled_logit *sampled = pass->logit->sampled;
    size_t size = pass->logit->size, rows = sampled->rows;
    const float *columns = sampled->columns + (size_t)edge * (size + 1) * rows;
    double *weights = scratch + size * rows, *weighted = weights + rows, mean[HUBTAIL_MAX_FEATURES];
    for (size_t i = 0; i < (size + 1) * rows; i++)
        scratch[i] = columns[i];
    for (size_t i = 0; i < size; i++)
        for (size_t row = 0; row < rows; row++)
            weights[row] += theta[i] * columns[i * rows + row];
    double peak = weights[0];
#pragma omp simd reduction(max : peak)
    for (size_t row = 0; row < rows; row++)
        peak = hubtail_max(weights[row], peak);
    double log_chosen = weights[0] - peak;
    for (size_t row = 0; row < rows; row++)
        weights[row] -= peak;
    hubtail_exp_array(weights, rows);

    double total = hubtail_dot(weights, NULL, rows);
    at->loglik += log_chosen - log(total);
    estimate_whole(pass, log_chosen, -columns[size * rows], total,
                   hubtail_dot(weights, weights, rows), sampled->hits[edge]);
    for (size_t i = 0; i < size; i++) {
        for (size_t row = 0; row < rows; row++)
            weighted[row] = weights[row] * columns[i * rows + row];
        mean[i] = hubtail_dot(weighted, NULL, rows) / total;
        at->gradient[i] += columns[i * rows] - mean[i];
        for (size_t j = 0; j <= i; j++) {
            double second = hubtail_dot(weighted, scratch + j * rows, rows) / total;
            at->information[i][j] += second - mean[i] * mean[j];
            at->scale[i] += i == j ? second : 0;
        }
    }
}

hubtail_status hubtail_sampled_likelihood(void *context, const double *theta, hubtail_curvature *at,
                                          hubtail_error *err)
{
    hubtail_logit_pass *pass = context;
    const hubtail_logit *logit = pass->logit;
    double *scratch = hubtail_allocate((logit->size + 2) * logit->sampled->rows, sizeof *scratch);
    pass->whole_loglik = pass->whole_variance = 0;
    for (uint32_t edge = pass->span.first; scratch && edge < pass->span.end; edge++) {
        if (edge % EVENTS_BETWEEN_POLLS == 0 && hubtail_task_cancelled())
            break;
        if (logit->study->history.flags[edge] & HUBTAIL_SCORED)
            add_event(pass, theta, edge, scratch, at);
    }
    hubtail_status status = hubtail_outcome(scratch, "the logit's rows", err);
    free(scratch);
    return status;
}
