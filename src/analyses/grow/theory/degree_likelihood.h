/* Degrees against the limiting law of the mixture model, as a function of alpha. */
#ifndef HUBTAIL_ANALYSES_GROW_THEORY_DEGREE_LIKELIHOOD_H
#define HUBTAIL_ANALYSES_GROW_THEORY_DEGREE_LIKELIHOOD_H

#include <hubtail/histogram.h>

#include "analyses/grow/theory/rate_law.h"
#include "core/optimize/root.h"

/* The part of a histogram that the model allows. */
typedef struct {
    const double *values;
    const uint64_t *counts;
    size_t size;
    double n, m, least, birth_weight;
} hubtail_degree_sample;

hubtail_degree_sample hubtail_degree_sample_of(const hubtail_histogram *degrees, double m,
                                               bool directed);

hubtail_linear_rate hubtail_sample_rate(const hubtail_degree_sample *sample, double alpha);

/* The log-likelihood, its derivative in alpha and the derivative's square, as means over nodes. */
double hubtail_degree_loglik(const hubtail_degree_sample *sample, double alpha);
typedef struct {
    double mean, mean_square;
} hubtail_degree_score;
hubtail_degree_score hubtail_degree_score_at(const hubtail_degree_sample *sample, double alpha);

double hubtail_degree_ks(const hubtail_degree_sample *sample, double alpha);

/* The function's root from `low` to `high`, or the end that is nearest to it. */
double hubtail_solve_for_alpha(hubtail_function *increasing, void *context, double low,
                               double high);

double hubtail_likeliest_alpha(const hubtail_degree_sample *sample);

#endif
