/* Exact variates in constant expected time. The counts are ours because GSL's go wrong or stall
 * from about 1e9; they are doubles, exact up to HUBTAIL_MAX_COUNT. */
#ifndef HUBTAIL_CORE_RANDOM_VARIATES_H
#define HUBTAIL_CORE_RANDOM_VARIATES_H

#include "core/random/random.h"

double hubtail_rng_normal(hubtail_rng *rng);
double hubtail_rng_gamma(hubtail_rng *rng, double shape); /* of scale 1 */
double hubtail_rng_poisson(hubtail_rng *rng, double mean);
double hubtail_rng_binomial(hubtail_rng *rng, double trials, double p);

#endif
