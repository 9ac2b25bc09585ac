/* The shifted law's parameters at one threshold, and the exponent's interval. */
#ifndef HUBTAIL_TAIL_SHIFTED_ESTIMATE_H
#define HUBTAIL_TAIL_SHIFTED_ESTIMATE_H

#include "tail/shifted/laws.h"

/* Fills in the members of the result from `threshold` to `log_normaliser`. */
void hubtail_shifted_estimate(const hubtail_cell_tail *tail, hubtail_shifted_tail *result);

#endif
