/* The growth model of a network's degrees: which model, whether it can apply, and its estimate. */
#include <math.h>
#include <sys/param.h>

#include <hubtail/grow.h>

#include "analyses/grow/theory/finite_size.h"
#include "core/error.h"

enum { MIN_NODES = 50 };

static double exponent_at(const hubtail_degree_sample *sample, double alpha)
{
    return 1 + 1 / hubtail_sample_rate(sample, alpha).slope;
}

/* The model has m n - m (m + 1) / 2 edges, which in-degrees add up to. */
static void choose_model(const hubtail_histogram *degrees, hubtail_growth_fit_options options,
                         hubtail_growth_fit *fit)
{
    double n = (double)degrees->total, sum = 0, m = (double)options.edges_per_node;
    for (size_t i = 0; i < degrees->size; i++)
        sum += degrees->values[i] * (double)degrees->counts[i];
    bool zeros = degrees->values[0] == 0;
    fit->directed = zeros && !options.undirected;
    if (m == 0 && fit->directed)
        m = round(2 * sum / (n - 0.5 + sqrt(fmax(0, (n - 0.5) * (n - 0.5) - 2 * sum))));
    else if (m == 0)
        m = degrees->values[zeros && degrees->size > 1];
    m = fmax(1, fmin(m, HUBTAIL_MAX_COUNT));
    fit->edges_per_node = (uint64_t)m;
    fit->mean = sum / n;
    fit->model_mean = (fit->directed ? 1 : 2) * m * fmax(0, 1 - (m + 1) / (2 * n));
}

static hubtail_growth_verdict first_look(const hubtail_growth_fit *fit)
{
    uint64_t m = fit->edges_per_node, nodes = fit->n + fit->left_out;
    if (fit->left_out > m + nodes / 100)
        return HUBTAIL_GROWTH_LOW_DEGREES;
    if (fit->n < MAX(MIN_NODES, 10 * m))
        return HUBTAIL_GROWTH_TOO_FEW_NODES;
    return fabs(fit->mean - fit->model_mean) > 0.1 * fit->model_mean ? HUBTAIL_GROWTH_WRONG_MEAN
                                                                     : HUBTAIL_GROWTH_CONSISTENT;
}

hubtail_status hubtail_fit_growth(const hubtail_histogram *degrees,
                                  const hubtail_growth_fit_options *options, uint64_t seed,
                                  const hubtail_run *run, hubtail_growth_fit *fit,
                                  hubtail_error *err)
{
    if (degrees->size == 0 || !degrees->integers || degrees->values[0] < 0 ||
        degrees->values[degrees->size - 1] > HUBTAIL_MAX_GROWN_EDGES)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "the growth model needs degrees: whole numbers from 0 to 1e15");
    hubtail_growth_fit made = {
        .se = NAN, .p = NAN, .interval = {NAN, NAN}, .exponent_interval = {NAN, NAN}};
    choose_model(degrees, options ? *options : (hubtail_growth_fit_options){0}, &made);
    hubtail_degree_sample sample =
        hubtail_degree_sample_of(degrees, (double)made.edges_per_node, made.directed);
    if (sample.size == 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "no degree reaches the %.0f edges a node",
                            sample.m);
    made.n = (uint64_t)sample.n;
    made.left_out = degrees->total - made.n;
    made.alpha = made.plain_alpha = hubtail_likeliest_alpha(&sample);
    made.loglik = sample.n * hubtail_degree_loglik(&sample, made.alpha);
    made.ks = hubtail_degree_ks(&sample, made.alpha);
    made.verdict = first_look(&made);
    if (made.verdict == HUBTAIL_GROWTH_CONSISTENT) {
        hubtail_status status = hubtail_correct_for_size(&sample, seed, run, &made, err);
        if (status != HUBTAIL_OK)
            return status;
        made.exponent_interval = (hubtail_interval){exponent_at(&sample, made.interval.high),
                                                    exponent_at(&sample, made.interval.low)};
        if (made.p < HUBTAIL_GROWTH_SIGNIFICANCE)
            made.verdict = HUBTAIL_GROWTH_REJECTED;
    }
    made.exponent = exponent_at(&sample, made.alpha);
    *fit = made;
    return HUBTAIL_OK;
}
