/* What the figures show of a simulation: its median depths and widths, and a typical tree. */
#ifndef HUBTAIL_ANALYSES_CASCADE_SIMULATE_FIGURE_DATA_H
#define HUBTAIL_ANALYSES_CASCADE_SIMULATE_FIGURE_DATA_H

#include <hubtail/cascade_check.h>

#include "analyses/cascade/simulate/tree_layout.h"

enum { HUBTAIL_PORTRAIT_BINS = 48 };

/* Bin i holds the values whose place is from first + i * step up to the next bin's. A value's place
 * is itself or, if the values are so skewed that bins double, log2(value + shift). */
typedef struct {
    bool doubling;
    double shift, first, step;
    size_t bins;
    double shares[HUBTAIL_PORTRAIT_BINS];
} hubtail_margin;

double hubtail_margin_place(const hubtail_margin *margin, double value);

/* Shares are of the trees that were not capped. If all were, there are no bins. */
typedef struct {
    uint64_t trees, capped;
    hubtail_margin median_depth, width;
    double joint[HUBTAIL_PORTRAIT_BINS][HUBTAIL_PORTRAIT_BINS]; /* by median depth, then width */
    uint64_t typical; /* the tree nearest the medians of size, median depth and width */
} hubtail_portrait;

typedef struct {
    bool conditioned;
    hubtail_portrait asked;         /* the trees of the sizes asked for */
    hubtail_portrait unconditional; /* if conditioned: those of any size, from the same seed */
    hubtail_drawing typical;        /* of `asked`; all zeros if there is none */
} hubtail_gallery;

/* Of what hubtail_simulate() made of this law and these options. */
hubtail_status hubtail_simulation_gallery(const hubtail_law *law,
                                          const hubtail_simulate_options *options,
                                          const hubtail_simulation *simulation,
                                          const hubtail_run *run, hubtail_gallery *gallery,
                                          hubtail_error *err);

/* Of the trees that hubtail_cascade_check() compared the largest one with. */
hubtail_status hubtail_check_gallery(const hubtail_cascades *cascades,
                                     const hubtail_check_options *options,
                                     const hubtail_check_result *result, const hubtail_run *run,
                                     hubtail_gallery *gallery, hubtail_error *err);

/* Grows one tree of a simulation again, which must not be capped, and lays it out. */
hubtail_status hubtail_draw_simulated(const hubtail_law *law,
                                      const hubtail_simulate_options *options, uint64_t index,
                                      const hubtail_run *run, hubtail_drawing *drawing,
                                      hubtail_error *err);

#endif
