/* Ages in bins, and the aging curve on them.
 *
 * Time is cut into ticks, whose length follows the youngest ages at which nodes are chosen, and so
 * not the unit. An age is a difference of two times, each rounded down to a block of 2^level ticks,
 * at the highest level that leaves 32 blocks between them. So the nodes of a block always share a
 * bin, and a block changes its bin the more seldom the older it is.
 *
 * Within a bin the older nodes have the higher degrees, which biases beta by the square of its
 * width: by up to 0.001 here. Young ages cost the most and matter least, so up to `young_level`, 4
 * blocks will do. */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_AGES_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_AGES_H

#include "analyses/attach/history.h"

/* The log of the curve is a sum of terms in log age, age, (log age)^2, and three bumps in log age.
 * Each is made orthogonal to the earlier ones over the choices. */
enum { HUBTAIL_AGING_TERMS = 6, HUBTAIL_MAX_AGE_BINS = 1024 };

typedef struct {
    double tick; /* half its length in the data's time, like hubtail_half_gap() */
    unsigned young_level;
    uint32_t *now, *entry; /* the tick of each step, and of each candidate */
    size_t num_bins;
    uint8_t levels[HUBTAIL_MAX_AGE_BINS];
    double age[HUBTAIL_MAX_AGE_BINS]; /* in ticks */
    double log_age_spread;            /* the first term is log age over this, less a constant */
    double terms[HUBTAIL_MAX_AGE_BINS][HUBTAIL_AGING_TERMS];
} hubtail_ages;

/* Start from all zeros, and release them even after a failure. With `flat` there is one bin. */
hubtail_status hubtail_ages_init(hubtail_ages *ages, const hubtail_history *history, bool flat,
                                 hubtail_error *err);
void hubtail_ages_release(hubtail_ages *ages);

enum { HUBTAIL_YOUNG_BITS = 2, HUBTAIL_OLD_BITS = 5 };

/* The highest level that leaves 2^bits blocks between two ticks, or 0. */
static inline unsigned hubtail_level_between(uint32_t entry, uint32_t now, unsigned bits)
{
    unsigned level = 31 - __builtin_clz((now - entry) >> bits | 1);
    return level + (((now >> level >> 1) - (entry >> level >> 1)) >> bits);
}

/* A bin's number is this, plus the blocks between the two ticks. */
static inline uint32_t hubtail_bin_base(const hubtail_ages *ages, unsigned level)
{
    unsigned young = level < ages->young_level ? level : ages->young_level;
    return (young << HUBTAIL_YOUNG_BITS) + ((level - young) << HUBTAIL_OLD_BITS);
}

static inline uint32_t hubtail_age_bin(const hubtail_ages *ages, uint32_t entry, uint32_t now)
{
    unsigned level = hubtail_level_between(entry, now, HUBTAIL_OLD_BITS);
    if (level <= ages->young_level) {
        level = hubtail_level_between(entry, now, HUBTAIL_YOUNG_BITS);
        level = level < ages->young_level ? level : ages->young_level;
    }
    return hubtail_bin_base(ages, level) + (now >> level) - (entry >> level);
}

/* Each bin's weight, from the first `size` terms. It is about 1 at the ages of most choices, and
 * never below 1e-9, so that a long pause in the data leaves the candidates some weight. */
void hubtail_aging_weights(const hubtail_ages *ages, const double *theta, size_t size,
                           double *weights);

/* Given each bin's choices, and its expected choices over its weight: sets the gradient, and
 * returns the sum of the choices' log weights. */
double hubtail_aging_score(const hubtail_ages *ages, const double *weights, const double *observed,
                           const double *exposure, size_t size, double *gradient);

#endif
