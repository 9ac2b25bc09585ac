/* The double bootstrap's choice of k. */
#ifndef HUBTAIL_ANALYSES_FIT_INDEX_THRESHOLD_H
#define HUBTAIL_ANALYSES_FIT_INDEX_THRESHOLD_H

#include "analyses/fit/index/resample.h"

/* The k for a sample of n values, or 0 if there is no stable one. `pilot` is a rough xi. */
uint64_t hubtail_choose_k(const hubtail_error_curve curves[2], hubtail_estimator estimator,
                          size_t n, double pilot);

#endif
