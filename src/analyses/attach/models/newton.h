/* Maximises a concave log-likelihood, and names the parameters that have no finite estimate. */
#ifndef HUBTAIL_ANALYSES_ATTACH_MODELS_NEWTON_H
#define HUBTAIL_ANALYSES_ATTACH_MODELS_NEWTON_H

#include <hubtail/attach.h>

typedef struct {
    double loglik; /* NaN or -infinity where it cannot be worked out */
    double gradient[HUBTAIL_MAX_ESTIMATES];
    /* Less the Hessian. Only the entries [i][j] with j <= i are read. */
    double information[HUBTAIL_MAX_ESTIMATES][HUBTAIL_MAX_ESTIMATES];
    /* The size of the terms that were subtracted to give information[i][i], such as the sum of the
     * feature's second moments. Information under 1e-10 of it is rounding error. */
    double scale[HUBTAIL_MAX_ESTIMATES];
} hubtail_curvature;

/* Adds to `at`, which starts as all zeros. */
typedef hubtail_status hubtail_likelihood_fn(void *context, const double *theta,
                                             hubtail_curvature *at, hubtail_error *err);

/* Starts from theta, where the likelihood is finite and no choice is near certain, and leaves there
 * the best finite point. A guess, if there is one and it is such a start too, takes its place. A
 * unit of each parameter should change log weights by about 1. Those that are collinear with
 * earlier ones stay at their start. Sets the fit's estimates, with Wald's intervals, and its
 * parameters and loglik. It does so too with HUBTAIL_ELIMIT, which means that the likelihood was
 * still rising where it could no longer be worked out. */
hubtail_status hubtail_maximise(hubtail_likelihood_fn *likelihood, void *context, size_t size,
                                double *theta, const double *guess, hubtail_attach_fit *fit,
                                hubtail_error *err);

/* An estimate of `unit` times a parameter, as one of the parameter. */
static inline hubtail_estimate hubtail_estimate_in_unit(hubtail_estimate at, double unit)
{
    return (hubtail_estimate){at.kind,
                              at.estimate / unit,
                              at.se / unit,
                              {at.interval.low / unit, at.interval.high / unit}};
}

#endif
