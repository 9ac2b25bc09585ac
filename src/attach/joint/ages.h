/* Ages in bins, and the aging curve on them.
 *
 * Time is cut into ticks, whose length follows the youngest ages at which nodes are chosen, and so
 * not the unit. An age is a difference of two times, each rounded down to a block of 2^level ticks,
 * at the highest level that leaves `per_octave` blocks between them. So the nodes of a block always
 * share a bin, and a block changes its bin the more seldom the older it is. */
#ifndef HUBTAIL_ATTACH_JOINT_AGES_H
#define HUBTAIL_ATTACH_JOINT_AGES_H

#include "attach/history.h"

/* The log of the curve is a sum of terms in log age, age, (log age)^2, and three bumps in log age.
 * Each is made orthogonal to the earlier ones over the choices. */
enum { HUBTAIL_AGING_TERMS = 6, HUBTAIL_MAX_AGE_BINS = 1024 };

typedef struct {
    double tick;           /* half its length in the data's time, like hubtail_half_gap() */
    unsigned octave_bits;  /* log2 of per_octave */
    uint32_t *now, *entry; /* the tick of each step, and of each candidate */
    size_t num_bins;
    double terms[HUBTAIL_MAX_AGE_BINS][HUBTAIL_AGING_TERMS];
} hubtail_ages;

/* Start from all zeros, and release them even after a failure. With `flat` there is one bin. */
hubtail_status hubtail_ages_init(hubtail_ages *ages, const hubtail_history *history, bool flat,
                                 hubtail_error *err);
void hubtail_ages_release(hubtail_ages *ages);

static inline uint32_t hubtail_age_bin(const hubtail_ages *ages, uint32_t entry, uint32_t now)
{
    unsigned bits = ages->octave_bits, level = 31 - __builtin_clz((now - entry) >> bits | 1);
    level += ((now >> level >> 1) - (entry >> level >> 1)) >> bits;
    return (level << bits) + (now >> level) - (entry >> level);
}

static inline unsigned hubtail_level_of_bin(const hubtail_ages *ages, uint32_t bin)
{
    unsigned octave = bin >> ages->octave_bits;
    return octave - (octave > 0);
}

/* In ticks. Bin 0 is for ages under a tick, and has the mean of those. */
double hubtail_age_of_bin(const hubtail_ages *ages, uint32_t bin);

/* Each bin's weight, from the first `size` terms. It is about 1 at the ages of most choices, and
 * never below 1e-9, so that a long pause in the data leaves the candidates some weight. */
void hubtail_aging_weights(const hubtail_ages *ages, const double *theta, size_t size,
                           double *weights);

/* Given each bin's choices, and its expected choices over its weight: sets the gradient, and returns
 * the sum of the choices' log weights. */
double hubtail_aging_score(const hubtail_ages *ages, const double *weights, const double *observed,
                           const double *exposure, size_t size, double *gradient);

#endif
