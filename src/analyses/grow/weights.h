/* A node's weight, with as few calls of pow() as may be. */
#ifndef HUBTAIL_ANALYSES_GROW_WEIGHTS_H
#define HUBTAIL_ANALYSES_GROW_WEIGHTS_H

#include "analyses/grow/model.h"

enum { HUBTAIL_REMEMBERED = 1024, HUBTAIL_AGE_BITS = 6 };

/* Start it as all zeros, but for the first two. */
typedef struct {
    const hubtail_grow_options *options;
    double *fitness; /* by node; NULL if there is none */
    struct {
        uint32_t degree_and_one; /* 0 while the entry is empty */
        double kernel;
    } remembered[HUBTAIL_REMEMBERED];
    /* Ages that share their first bits make a class. This is the factor of each one's youngest. */
    double decay[32 << HUBTAIL_AGE_BITS];
    size_t classes; /* filled so far */
} hubtail_weights;

/* Before any aging. */
static inline double hubtail_ageless_weight(hubtail_weights *weights, uint32_t node,
                                            uint32_t degree)
{
    __auto_type entry = &weights->remembered[degree % HUBTAIL_REMEMBERED];
    if (entry->degree_and_one != degree + 1) {
        entry->degree_and_one = degree + 1;
        entry->kernel = pow(degree, weights->options->power) + weights->options->offset;
    }
    return weights->fitness ? entry->kernel * weights->fitness[node] : entry->kernel;
}

static inline size_t hubtail_age_class(uint32_t age)
{
    unsigned shift = 31 - HUBTAIL_AGE_BITS - __builtin_clz(age | 1U << HUBTAIL_AGE_BITS);
    return (shift << HUBTAIL_AGE_BITS) + (age >> shift);
}

/* Call it before any node gets this old. */
static inline void hubtail_allow_age(hubtail_weights *weights, uint32_t age)
{
    for (; weights->classes <= hubtail_age_class(age) + 1; weights->classes++) {
        size_t shift = weights->classes >> HUBTAIL_AGE_BITS;
        shift -= shift > 0;
        uint64_t youngest = (weights->classes - (shift << HUBTAIL_AGE_BITS)) << shift;
        weights->decay[weights->classes] = pow((double)youngest, -weights->options->aging);
    }
}

/* At least the weight at this age, and nearly equal to it. */
static inline double hubtail_aged_bound(const hubtail_weights *weights, double ageless,
                                        uint32_t age)
{
    return ageless * weights->decay[hubtail_age_class(age)];
}

static inline bool hubtail_aged_above(const hubtail_weights *weights, double ageless, uint32_t age,
                                      double level)
{
    const double *decay = &weights->decay[hubtail_age_class(age)];
    return ageless * decay[1] > level ||
           (ageless * decay[0] > level && ageless * pow(age, -weights->options->aging) > level);
}

#endif
