/* A free weight for each bin of degrees: a logit with one feature a bin, less the reference. */
#include <math.h>
#include <string.h>

#include "analyses/attach/choice_sets.h"
#include "analyses/attach/models/newton.h"
#include "core/binary_search.h"
#include "core/math/vector_math.h"
#include "core/simd.h"

enum { LEAST_CHOICES = 10, BINS = HUBTAIL_MAX_KERNEL_BINS };

typedef struct {
    const hubtail_fit_task *task;
    hubtail_span span;
    size_t num_bins, reference;
    uint32_t edges[BINS + 1];
    hubtail_degree_bin bins[BINS];

    /* Sums over events of the log normaliser, each bin's chance p, and p p'. */
    double weights[BINS], log_totals, expected[BINS];
    _Alignas(64) double products[BINS][BINS];
} kernel_pass;

/* The choices of the pass's span in each of its bins. Until they are merged, mean_degree is a sum.
 */
static void count_choices(kernel_pass *pass)
{
    enum { TABLED = 256 };
    const hubtail_study *study = pass->task->study;
    double edges[BINS];
    uint8_t bin_of[TABLED];
    for (size_t bin = 0; bin < pass->num_bins; bin++) {
        edges[bin] = pass->edges[bin];
        pass->bins[bin] = (hubtail_degree_bin){pass->edges[bin], pass->edges[bin + 1] - 1, 0, 0};
    }
    for (size_t degree = 0; degree < TABLED; degree++)
        bin_of[degree] = (uint8_t)(hubtail_count_up_to(edges, pass->num_bins, (double)degree) - 1);
    for (size_t edge = pass->span.first; edge < pass->span.end && hubtail_goes_on(edge); edge++) {
        if (!(study->history.flags[edge] & HUBTAIL_SCORED))
            continue;
        uint32_t degree = study->degrees.chosen[edge];
        size_t bin = degree < TABLED ? bin_of[degree]
                                     : hubtail_count_up_to(edges, pass->num_bins, degree) - 1;
        pass->bins[bin].choices++;
        pass->bins[bin].mean_degree += degree;
    }
}

/* Merges upwards; what is left at the top joins the last bin. So no degree has a weight of 0, and
 * the fit can score later hubs. */
static void choose_bins(kernel_pass *pass)
{
    const hubtail_history *history = &pass->task->study->history;
    pass->num_bins = hubtail_log_bins(history, pass->edges);
    count_choices(pass);
    size_t merged = 0;
    for (size_t bin = 0, choices = 0; bin < pass->num_bins; bin++) {
        choices += pass->bins[bin].choices;
        if (choices >= LEAST_CHOICES) {
            pass->edges[++merged] = pass->edges[bin + 1];
            choices = 0;
        }
    }
    pass->num_bins = merged ? merged : 1;
    pass->edges[pass->num_bins] = history->max_degree + 1;
    count_choices(pass);
    pass->bins[0].low = !history->directed && pass->task->study->least.overall > 0;
    for (size_t bin = 0; bin < pass->num_bins; bin++) {
        pass->bins[bin].mean_degree /= (double)pass->bins[bin].choices;
        if (pass->bins[bin].choices > pass->bins[pass->reference].choices)
            pass->reference = bin;
    }
}

/* Four rows of a block at a time, to keep the adders busy. */
HUBTAIL_INLINE void add_products(kernel_pass *restrict pass, const double p[][BINS], size_t count)
{
    for (size_t row = 0; row < pass->num_bins; row += 4)
        for (size_t column = 0; column <= row; column += HUBTAIL_LANES) {
            double sum[4][HUBTAIL_LANES];
            for (size_t i = 0; i < 4; i++)
                memcpy(sum[i], &pass->products[row + i][column], sizeof sum[i]);
            for (size_t event = 0; event < count; event++)
#pragma GCC unroll 4
                for (size_t i = 0; i < 4; i++)
#pragma omp simd
                    for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
                        sum[i][lane] += p[event][row + i] * p[event][column + lane];
            for (size_t i = 0; i < 4; i++)
                memcpy(&pass->products[row + i][column], sum[i], sizeof sum[i]);
        }
}

HUBTAIL_KERNEL(static, add_events, (void *context, const hubtail_set_batch *batch),
               (context, batch))
{
    kernel_pass *pass = context;
    _Alignas(64) double p[HUBTAIL_SET_BATCH][BINS];
    double totals[HUBTAIL_SET_BATCH];
    size_t size = batch->row_size;
    for (size_t event = 0; event < batch->count; event++) {
        double sum[HUBTAIL_LANES] = {0};
        for (size_t i = 0; i < size; i += HUBTAIL_LANES)
#pragma omp simd
            for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
                sum[lane] += p[event][i + lane] =
                    batch->rows[event * size + i + lane] * pass->weights[i + lane];
        totals[event] = hubtail_sum_lanes(sum);
    }
    for (size_t event = 0; event < batch->count; event++) {
        double inverse = 1 / totals[event];
        for (size_t i = 0; i < size; i += HUBTAIL_LANES)
#pragma omp simd
            for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
                pass->expected[i + lane] += p[event][i + lane] *= inverse;
    }
    add_products(pass, (const double(*)[BINS])p, batch->count);
    hubtail_log_array(totals, batch->count);
    double log_totals = 0;
    for (size_t event = 0; event < batch->count; event++)
        log_totals += totals[event];
    pass->log_totals += log_totals;
}

static size_t bin_of_parameter(const kernel_pass *pass, size_t parameter)
{
    return parameter + (parameter >= pass->reference);
}

static hubtail_status kernel_likelihood(void *context, const double *theta, hubtail_curvature *at,
                                        hubtail_error *err)
{
    kernel_pass *pass = context;
    pass->log_totals = 0;
    memset(pass->expected, 0, sizeof pass->expected);
    memset(pass->products, 0, sizeof pass->products);
    pass->weights[pass->reference] = 1;
    for (size_t i = 0; i + 1 < pass->num_bins; i++)
        pass->weights[bin_of_parameter(pass, i)] = exp(theta[i]);
    hubtail_set_sums sums = {pass->num_bins, pass->edges, NULL, add_events, pass};
    hubtail_status status = hubtail_sum_choice_sets(pass->task->cursor, pass->span, &sums, err);

    at->loglik = -pass->log_totals;
    for (size_t i = 0; i + 1 < pass->num_bins; i++) {
        size_t bin = bin_of_parameter(pass, i);
        double choices = (double)pass->bins[bin].choices;
        at->loglik += choices * theta[i];
        at->gradient[i] = choices - pass->expected[bin];
        for (size_t j = 0; j <= i; j++)
            at->information[i][j] = -pass->products[bin][bin_of_parameter(pass, j)];
        at->information[i][i] += at->scale[i] = pass->expected[bin];
    }
    return status;
}

/* Scaling each weight by its choices over their expectation never lowers the likelihood, and from a
 * rough start it does better than Newton's method. */
static hubtail_status find_start(kernel_pass *pass, double *theta, hubtail_error *err)
{
    const hubtail_degree_bin *reference = &pass->bins[pass->reference];
    for (size_t i = 0; i + 1 < pass->num_bins; i++)
        theta[i] = 0.8 * log((pass->bins[bin_of_parameter(pass, i)].mean_degree + 1) /
                             (reference->mean_degree + 1));
    hubtail_curvature at = {0};
    hubtail_status status = kernel_likelihood(pass, theta, &at, err);
    for (size_t i = 0; i + 1 < pass->num_bins; i++) {
        size_t bin = bin_of_parameter(pass, i);
        theta[i] += log((double)pass->bins[bin].choices / pass->expected[bin] *
                        pass->expected[pass->reference] / (double)reference->choices);
    }
    return status;
}

static hubtail_status fit_kernel(const hubtail_fit_task *task, hubtail_attach_fit *fit,
                                 hubtail_error *err)
{
    kernel_pass pass = {.task = task, .span = task->span};
    choose_bins(&pass);
    double theta[BINS] = {0};
    hubtail_status status = find_start(&pass, theta, err);
    if (status == HUBTAIL_OK)
        status =
            hubtail_maximise(kernel_likelihood, &pass, pass.num_bins - 1, theta, NULL, fit, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_estimate *reference = &fit->estimates[pass.reference];
    memmove(reference + 1, reference, (fit->num_estimates++ - pass.reference) * sizeof *reference);
    *reference = (hubtail_estimate){.kind = HUBTAIL_ESTIMATE_REFERENCE};
    memcpy(fit->bins, pass.bins, sizeof fit->bins);

    if (task->held_out.first < task->held_out.end) {
        hubtail_curvature later = {0};
        pass.span = task->held_out;
        count_choices(&pass);
        status = kernel_likelihood(&pass, theta, &later, err);
        fit->held_out_loglik = later.loglik;
    }
    return status;
}

const hubtail_model_class HUBTAIL_KERNEL_MODEL = {.name = "kernel", .fit = fit_kernel};
