/* Degrees against the limiting law of the mixture model, as a function of alpha. */
#ifndef HUBTAIL_GROW_DEGREE_LIKELIHOOD_H
#define HUBTAIL_GROW_DEGREE_LIKELIHOOD_H

#include <hubtail/histogram.h>

#include "grow/rate_law.h"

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

/* The alpha from 0 to 1 that maximises loglik - tilt alpha. */
double hubtail_likeliest_alpha(const hubtail_degree_sample *sample, double tilt);

/* The alphas at which that is within `drop` of its maximum. */
hubtail_interval hubtail_likely_alphas(const hubtail_degree_sample *sample, double tilt,
                                       double drop);

#endif
