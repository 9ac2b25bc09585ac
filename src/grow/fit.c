/* The likelihood treats the degrees as independent draws from the limiting law. Those of one
 * network are neither: their sum is fixed, and its hubs are still young. So networks grown with the
 * fitted alpha give the mean and the variance of the score, which correct the interval. */
#include <math.h>
#include <sys/param.h>

#include <gsl/gsl_statistics_double.h>

#include <hubtail/degree_law.h>
#include <hubtail/growth_fit.h>

#include "core/error.h"
#include "core/parallel.h"
#include "core/random.h"
#include "grow/degree_likelihood.h"

enum {
    REPLICATES = HUBTAIL_GROWTH_REPLICATES,
    MIN_NODES = 50,
    SIMULATED_EDGES = 200000,
    MAX_ROUNDS = 4
};
static const double CHI_SQUARED_95 = 3.841458820694124;

typedef struct {
    hubtail_grow_options model;
    double score[REPLICATES], information[REPLICATES], ks[REPLICATES];
} simulation;

static hubtail_status simulate_one(void *context, unsigned worker, uint64_t item,
                                   hubtail_error *err)
{
    (void)worker;
    simulation *all = context;
    hubtail_grow_options model = all->model;
    hubtail_rng rng;
    hubtail_rng_init(&rng, model.seed, HUBTAIL_STREAM_GROWTH_REPLICATE, item);
    model.seed = hubtail_rng_word(&rng);
    hubtail_histogram *degrees;
    hubtail_status status =
        hubtail_grow_degrees(&model, &(hubtail_run){.threads = 1}, &degrees, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_degree_sample sample =
        hubtail_degree_sample_of(degrees, (double)model.edges_per_node, model.directed);
    hubtail_degree_score score = hubtail_degree_score_at(&sample, model.alpha);
    all->score[item] = score.mean;
    all->information[item] = score.mean_square;
    /* One step of Fisher scoring refits it. */
    all->ks[item] =
        hubtail_degree_ks(&sample, fmax(0, fmin(1, model.alpha + score.mean / score.mean_square)));
    hubtail_histogram_free(degrees);
    return HUBTAIL_OK;
}

static double exponent_at(const hubtail_degree_sample *sample, double alpha)
{
    return 1 + 1 / hubtail_sample_rate(sample, alpha).slope;
}

static hubtail_interval hull(hubtail_interval a, hubtail_interval b)
{
    return (hubtail_interval){fmin(a.low, b.low), fmax(a.high, b.high)};
}

/* Sets the errors and the p-value, and returns alpha less its bias. Past the size that is
 * simulated, errors shrink as the root of the number of nodes; the bias may shrink faster, down to
 * none. */
static double calibrate(const hubtail_degree_sample *sample, const simulation *all,
                        hubtail_growth_fit *fit)
{
    double shrink = sqrt((double)all->model.nodes / sample->n);
    double information = gsl_stats_mean(all->information, 1, REPLICATES);
    double bias = shrink * gsl_stats_mean(all->score, 1, REPLICATES);
    fit->se = shrink * gsl_stats_sd(all->score, 1, REPLICATES) / information;
    double drop = CHI_SQUARED_95 / 2 * information * fit->se * fit->se;
    fit->interval = hull(hubtail_likely_alphas(sample, bias, drop),
                         shrink < 1 ? hubtail_likely_alphas(sample, 0, drop)
                                    : (hubtail_interval){fit->alpha, fit->alpha});
    fit->exponent_interval = (hubtail_interval){exponent_at(sample, fit->interval.high),
                                                exponent_at(sample, fit->interval.low)};
    double as_far = 1;
    for (size_t i = 0; i < REPLICATES; i++)
        as_far += shrink * all->ks[i] >= fit->ks;
    fit->p = as_far / (REPLICATES + 1);
    fit->verdict =
        fit->p < HUBTAIL_GROWTH_SIGNIFICANCE ? HUBTAIL_GROWTH_REJECTED : HUBTAIL_GROWTH_CONSISTENT;
    return hubtail_likeliest_alpha(sample, bias);
}

/* The bias depends on alpha, so where it is large the networks are grown again without it. */
static hubtail_status simulate(const hubtail_degree_sample *sample, uint64_t seed,
                               const hubtail_run *run, hubtail_growth_fit *fit, hubtail_error *err)
{
    simulation all;
    uint64_t m = fit->edges_per_node;
    hubtail_grow_options_init(&all.model);
    all.model.nodes = MIN(fit->n, MAX(SIMULATED_EDGES / m, 100 * m));
    all.model.edges_per_node = m;
    all.model.alpha = fit->alpha;
    all.model.directed = fit->directed;
    all.model.seed = seed;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        hubtail_status status =
            hubtail_parallel_for(run, "growth model", REPLICATES,
                                 hubtail_num_workers(run, REPLICATES), simulate_one, &all, err);
        if (status != HUBTAIL_OK)
            return status;
        double unbiased = calibrate(sample, &all, fit);
        if (fabs(unbiased - all.model.alpha) < fit->se / 2)
            break;
        all.model.alpha = unbiased;
    }
    return HUBTAIL_OK;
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
    made.alpha = hubtail_likeliest_alpha(&sample, 0);
    made.exponent = exponent_at(&sample, made.alpha);
    made.loglik = sample.n * hubtail_degree_loglik(&sample, made.alpha);
    made.ks = hubtail_degree_ks(&sample, made.alpha);
    made.verdict = first_look(&made);
    hubtail_status status = made.verdict == HUBTAIL_GROWTH_CONSISTENT
                                ? simulate(&sample, seed, run, &made, err)
                                : HUBTAIL_OK;
    if (status == HUBTAIL_OK)
        *fit = made;
    return status;
}
