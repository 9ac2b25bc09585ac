/* One power law, discrete or continuous, bounded or not: its normaliser, tail probability,
 * quantiles and maximum-likelihood exponent, one value at a time. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_POWER_MODEL_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_POWER_MODEL_H

#include <stddef.h>

#include <hubtail/core.h>

#include "core/math/power_sum.h"
#include "core/math/special.h"

typedef struct {
    bool discrete;
    double exponent, xmin, xmax;
    hubtail_power_moments moments;
} hubtail_power_model;

hubtail_power_model hubtail_power_model_make(bool discrete, double exponent, double xmin,
                                             double xmax);

static inline double hubtail_power_model_log_density(const hubtail_power_model *model, double x)
{
    return -model->exponent * hubtail_log_ratio(x, model->xmin) - model->moments.log_total;
}

/* The maximum-likelihood law for data whose mean of log(x / xmin) is mean_log, which must lie
 * strictly between 0 and log(xmax / xmin). */
hubtail_power_model hubtail_power_model_fit(bool discrete, double mean_log, double xmin,
                                            double xmax);

/* The 95% likelihood-ratio interval of the exponent, given the law that fits n values best. */
hubtail_interval hubtail_power_model_interval(const hubtail_power_model *best, double n);

/* P(X >= x), for an integer x if the law is discrete. */
double hubtail_power_model_tail(const hubtail_power_model *model, double x);

/* The largest x with P(X >= x) >= probability, which is in (0, 1]. So a uniform probability gives
 * an exact draw. Infinite where it is past the largest double. */
void hubtail_power_model_quantiles(const hubtail_power_model *model, const double *probability,
                                   size_t n, double *x);

static inline double hubtail_power_model_quantile(const hubtail_power_model *model,
                                                  double probability)
{
    double x;
    hubtail_power_model_quantiles(model, &probability, 1, &x);
    return x;
}

#endif
