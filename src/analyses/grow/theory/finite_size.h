/* What a network's size does to the fit of the limiting law. */
#ifndef HUBTAIL_ANALYSES_GROW_THEORY_FINITE_SIZE_H
#define HUBTAIL_ANALYSES_GROW_THEORY_FINITE_SIZE_H

#include <hubtail/growth_fit.h>

#include "analyses/grow/theory/degree_likelihood.h"

/* From a plain fit, sets alpha, se, interval and p. */
hubtail_status hubtail_correct_for_size(const hubtail_degree_sample *sample, uint64_t seed,
                                        const hubtail_run *run, hubtail_growth_fit *fit,
                                        hubtail_error *err);

#endif
