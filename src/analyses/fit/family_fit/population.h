/* What bootstrap samples are drawn from: a few thousand narrow groups of values. A sample is one
 * multinomial draw over them, so its cost does not grow with n. */
#ifndef HUBTAIL_ANALYSES_FIT_FAMILY_FIT_POPULATION_H
#define HUBTAIL_ANALYSES_FIT_FAMILY_FIT_POPULATION_H

#include "analyses/fit/family_fit/search.h"
#include "core/random/multinomial.h"

typedef struct {
    double low, x, high; /* as in hubtail_groups */
    double expected;
} hubtail_group;

typedef struct {
    hubtail_group *groups;
    size_t size, capacity;
    size_t from_data; /* the first groups; the rest are the law's */
    double *expected; /* by group, and last for the values that no tail may hold */
    hubtail_multinomial *counts;
} hubtail_population;

/* Samples of `total` values, of which `data` are those that a tail may hold. With `fit`, its tail
 * comes from its law; with NULL, all is resampled. False if there is no memory, or in a cancelled
 * task. Start it as all zeros, and release it even after a failure. */
bool hubtail_population_make(const hubtail_groups *data, uint64_t total,
                             const hubtail_family_tail *fit, hubtail_population *population);
void hubtail_population_release(hubtail_population *population);

/* The fit's KS distance as a sample's is measured: at the ends of the law's groups only. */
double hubtail_population_distance(const hubtail_population *population, const hubtail_groups *data,
                                   const hubtail_family_tail *fit);

/* Start a sample as all zeros, and use it with one population. False if there is no memory. */
bool hubtail_population_draw(const hubtail_population *population, hubtail_rng *rng,
                             hubtail_groups *sample);
void hubtail_groups_release(hubtail_groups *sample);

#endif
