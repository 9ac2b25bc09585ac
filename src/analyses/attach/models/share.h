/* Estimates a share from 0 to 1 whose log-likelihood has a single peak. */
#ifndef HUBTAIL_ANALYSES_ATTACH_MODELS_SHARE_H
#define HUBTAIL_ANALYSES_ATTACH_MODELS_SHARE_H

#include <hubtail/attach.h>

typedef struct {
    double share, loglik, slope, information;
} hubtail_share_point;

typedef hubtail_share_point hubtail_share_fn(void *context, double share);

/* The peak, from a guess strictly inside the range. With no information at all, that at 0. */
hubtail_share_point hubtail_share_peak(hubtail_share_fn *likelihood, void *context, double guess);

/* With the likelihood-ratio interval, which is one-sided at 0 or 1. */
hubtail_estimate hubtail_share_estimate(hubtail_share_fn *likelihood, void *context,
                                        hubtail_share_point peak);

#endif
