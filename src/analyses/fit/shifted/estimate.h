/* The shifted law's parameters at one threshold, and the exponent's interval. */
#ifndef HUBTAIL_ANALYSES_FIT_SHIFTED_ESTIMATE_H
#define HUBTAIL_ANALYSES_FIT_SHIFTED_ESTIMATE_H

#include "analyses/fit/shifted/laws.h"

/* Fills in the members of the result from `threshold` to `log_normaliser`. */
void hubtail_shifted_estimate(const hubtail_cell_tail *tail, hubtail_shifted_tail *result);

#endif
