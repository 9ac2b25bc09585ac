/* Rules out candidates for xmin a batch at a time, with vector arithmetic of known accuracy. A
 * candidate that it keeps is fitted again exactly, so screening never changes the answer. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_SCREEN_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_SCREEN_H

#include "analyses/fit/classic/distance.h"

enum { HUBTAIL_BATCH = 4 * HUBTAIL_LANES };

/* Lane i is the candidate at step top - i * stride. The columns are hubtail_candidate's. */
typedef struct {
    size_t top, stride;
    uint32_t live; /* a bit for each lane not yet ruled out */
    double log[HUBTAIL_BATCH], share[HUBTAIL_BATCH];
    double rate[HUBTAIL_BATCH], scale[HUBTAIL_BATCH], beyond[HUBTAIL_BATCH];
    double slack[HUBTAIL_BATCH]; /* a bound on the error of a gap; infinite if there is none */
} hubtail_batch;

/* Fits as many candidates as there are from `top` down, and no more than a batch. */
void hubtail_batch_fit(const hubtail_procedure *procedure, const hubtail_steps *steps, size_t top,
                       size_t stride, hubtail_batch *batch);

/* Rules out the lanes whose gap at this step surely exceeds the bound. */
void hubtail_batch_probe(const hubtail_procedure *procedure, const hubtail_steps *steps,
                         size_t step, double bound, hubtail_batch *batch);

/* A lane's rough fit. Its gaps are right to within the lane's slack. */
static inline hubtail_candidate hubtail_batch_candidate(const hubtail_batch *batch, size_t lane)
{
    return (hubtail_candidate){.first = batch->top - lane * batch->stride,
                               .log = batch->log[lane],
                               .share = batch->share[lane],
                               .rate = batch->rate[lane],
                               .scale = batch->scale[lane],
                               .beyond = batch->beyond[lane]};
}

#endif
