/* A large bootstrap sample is drawn in blocks: runs of neighbouring values that share one count.
 * A block holds at most 1/512 of the values above it, so every tail is resolved alike, and there
 * are about 512 log n of them. The largest values stay single. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_BLOCKS_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_BLOCKS_H

#include "analyses/fit/classic/power_model.h"
#include "analyses/fit/classic/steps.h"

typedef struct {
    double value;    /* its least */
    double expected; /* count */
    double excess;   /* the mean of log(x / value) */
    double own;      /* the share of the count that is at `value` itself */
    double margin;   /* how far a count of values strays unseen inside the block; 0 if single */
} hubtail_block;

/* In falling order. Start it as all zeros, and release `block` with free(). */
typedef struct {
    size_t size, capacity;
    hubtail_block *block;
} hubtail_blocks;

/* Adds blocks for all but the top of a law that expects *n values, and narrows the law and *n to
 * that top. False if there is no memory. */
bool hubtail_blocks_add_law(hubtail_power_model *law, double *n, hubtail_blocks *blocks);

/* Adds blocks for resampling increasing values, which have `above` values over them: either none or
 * the n_tail of the fitted tail. False if there is no memory, or in a cancelled task. */
bool hubtail_blocks_add_data(const double *values, const uint64_t *counts, size_t size,
                             double above, double n_tail, hubtail_blocks *blocks);

/* Starts empty steps, which have room for two a block. Logs and counts are in rising order. */
void hubtail_blocks_append(const hubtail_blocks *blocks, const double *logs, const uint64_t *counts,
                           hubtail_steps *steps);

/* Completes those steps once they are accumulated. They borrow `past`, which is as long. */
void hubtail_blocks_finish(const hubtail_blocks *blocks, const uint64_t *counts, size_t appended,
                           double *past, hubtail_steps *steps);

#endif
