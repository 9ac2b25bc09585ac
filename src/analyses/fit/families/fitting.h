/* Maximum-likelihood solvers that several families share. Each finds the root of a score inside a
 * bracket, in units of the data's own spread, so it cannot wander and ignores the data's units. */
#ifndef HUBTAIL_ANALYSES_FIT_FAMILIES_FITTING_H
#define HUBTAIL_ANALYSES_FIT_FAMILIES_FITTING_H

#include "analyses/fit/families/condense.h"
#include "core/math/bent_power_law.h"

/* A score at the power-law limit below this, in units of the spread, is rounding error. */
#define HUBTAIL_LEAST_SCORE 1e-10

typedef double hubtail_objective(double x, void *context);

/* Finds the log of the bend at which a profile likelihood's score vanishes, and leaves that as the
 * last call. The score is positive at `low`, which is -infinity for the power-law limit. */
void hubtail_fit_bend(hubtail_objective *score, void *context, double low, double score_at_low,
                      double high);

/* Observations of t in [0, span], each known to lie in [start, start + width]. */
typedef struct {
    size_t size;
    const double *start, *width, *weight;
    double span;
} hubtail_grouped_data;

/* The rate of the density exp(-rate t). It may be negative if the span is finite. */
double hubtail_fit_decay(const hubtail_grouped_data *data);

/* The exponent, less 1, of the continuous power law, binned as the tail is. */
double hubtail_fit_limit_slope(const hubtail_condensed_tail *tail);

/* The arc about the tail's origin: a density in y, or the masses of a discrete cutoff. Returns
 * false if no bend raises the likelihood. */
bool hubtail_fit_arc(const hubtail_condensed_tail *tail, bool cutoff, hubtail_arc *arc);

/* At the best cutoff, the determinant of one value's information on the slope and the log of the
 * curvature, over its information on the slope alone at the power-law limit. */
double hubtail_cutoff_information(const hubtail_condensed_tail *tail, const hubtail_arc *best);

/* Where a smooth function with one peak, about 1 wide or more, is greatest. Starts at 0. */
double hubtail_find_peak(hubtail_objective *objective, void *context);

#endif
