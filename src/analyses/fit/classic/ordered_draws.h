/* Exact draws from a power law that come out already sorted. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_ORDERED_DRAWS_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_ORDERED_DRAWS_H

#include "analyses/fit/classic/power_model.h"
#include "analyses/fit/classic/steps.h"
#include "core/random/random.h"

typedef struct {
    hubtail_power_model model;
    bool with_values;
    /* If unbounded, P(X >= x) is ((x - 1/2) / origin)^(1 - exponent) or just under it; without the
     * 1/2, and exactly, if continuous. */
    double origin, log_origin;
} hubtail_ordered_law;

/* Logs will be relative to the reference. Unless with_values is set, an unbounded continuous law
 * gives only logs, and 0 for its values. */
hubtail_ordered_law hubtail_ordered_law_make(const hubtail_power_model *model, double reference,
                                             bool with_values);

/* Appends n draws, each distinct value with its own count, to steps that have room for n. */
void hubtail_append_ordered_draws(const hubtail_ordered_law *law, hubtail_rng *rng, size_t n,
                                  hubtail_steps *steps);

#endif
