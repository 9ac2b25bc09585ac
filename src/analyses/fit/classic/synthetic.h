/* Bootstrap samples, drawn straight into steps: the cost follows the distinct values, not n. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_SYNTHETIC_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_SYNTHETIC_H

#include "analyses/fit/classic/procedure.h"
#include "core/random/random.h"

typedef struct hubtail_synthetic hubtail_synthetic;

/* What samples are drawn from. */
typedef struct {
    const hubtail_histogram *histogram;
    hubtail_procedure procedure;
    hubtail_slice slice;
    const hubtail_power_law *fit;
    bool from_law;  /* the fit's tail comes from its law, and only the rest is resampled */
    bool no_blocks; /* draw value by value, however many there are */
} hubtail_recipe;

/* Samples of the histogram's size, with the values outside the slice left out of their steps. Large
 * ones are drawn in blocks (blocks.h). Refuses if `workers` at once would not fit in memory. */
hubtail_status hubtail_synthetic_new(const hubtail_recipe *recipe, unsigned workers,
                                     hubtail_synthetic **source, hubtail_error *err);
void hubtail_synthetic_free(hubtail_synthetic *source);

/* About how many steps a sample has. */
double hubtail_synthetic_size(const hubtail_synthetic *source);

/* One worker's sample. Start it as all zeros, and use it with one source. */
typedef struct {
    hubtail_steps steps;
    uint64_t *counts;
    double *past;
    size_t past_capacity;
} hubtail_sample;

void hubtail_sample_release(hubtail_sample *sample);

/* An unbounded continuous tail gets only its logs, and 0 for its values, unless the procedure
 * needs them. */
hubtail_status hubtail_synthetic_draw(const hubtail_synthetic *source, hubtail_rng *rng,
                                      hubtail_sample *sample, hubtail_error *err);

#endif
