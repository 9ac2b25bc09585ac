/* Resamples that come out already in order, and the errors of the estimators on them. */
#ifndef HUBTAIL_ANALYSES_FIT_INDEX_RESAMPLE_H
#define HUBTAIL_ANALYSES_FIT_INDEX_RESAMPLE_H

#include "analyses/fit/index/order.h"
#include "core/random/random.h"

enum {
    HUBTAIL_BLOCK_CELLS = 2048,
    /* A block expects at most one draw a cell, so its chance of more is under 1e-300. */
    HUBTAIL_BLOCK_DRAWS = 2 * HUBTAIL_BLOCK_CELLS,
    HUBTAIL_BLOCK_SLACK = 4,
    HUBTAIL_SINGLE_PICKS = 64 * HUBTAIL_BLOCK_CELLS,
    HUBTAIL_MAX_CANDIDATES = 320 /* enough for HUBTAIL_TAIL_INDEX_LIMIT */
};

/* What is left of a resample: `draws` picks, with replacement, from `cells` logarithms. */
typedef struct {
    const double *logs;
    size_t cells, draws;
    hubtail_rng rng;
} hubtail_ordered_resample;

/* Writes the picks among the next block of cells, in order, and returns their number. `picks` has
 * room for HUBTAIL_BLOCK_DRAWS + HUBTAIL_BLOCK_SLACK. Call it while cells are left. */
size_t hubtail_resample_block(hubtail_ordered_resample *resample, double *picks);

/* The squared contrasts, summed over the resamples of one size, at each candidate k. */
typedef struct {
    size_t size, num_candidates;
    size_t k[HUBTAIL_MAX_CANDIDATES];
    double error[HUBTAIL_MAX_CANDIDATES][HUBTAIL_NUM_ESTIMATORS];
} hubtail_error_curve;

/* Fills in both curves, for resamples of n / sqrt(2) and of n / 2 values. Only the `singles`
 * largest values, a multiple of HUBTAIL_BLOCK_CELLS, are picked one by one. The rest are in groups,
 * each of which gets just a count. */
hubtail_status hubtail_error_curves(const hubtail_order *order, size_t singles, uint64_t seed,
                                    const hubtail_run *run, hubtail_error_curve curves[2],
                                    hubtail_error *err);

#endif
