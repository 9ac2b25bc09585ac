/* The shifted power law and its rivals, as masses on the cells above an edge u.
 *
 * Each has two parameters, which are free of the data's scale: a is about the log of how far the
 * tail thins out from u to the last cell, and b >= 0 is a bend. With y = x - u and t = log(x / u),
 * each divided by its value where the last cell starts, the share past x is exp(-H):
 *
 *   shifted    H = a log(1 + (e^b - 1) y) / b     exponent 1 + a / b; exponential at b = 0
 *   Weibull    H = a (e^(b t) - 1) / (e^b - 1)    these three are the pure power law at b = 0
 *   tapered    H = a t + b y
 *   lognormal  the density of t is exp(-a t - b t^2 / 2), up to a constant
 *
 * A law is normalised on the cells, so where they end at an xmax, a may be negative. */
#ifndef HUBTAIL_ANALYSES_FIT_SHIFTED_LAWS_H
#define HUBTAIL_ANALYSES_FIT_SHIFTED_LAWS_H

#include "analyses/fit/shifted/partition.h"

typedef enum {
    HUBTAIL_CELL_SHIFTED,
    HUBTAIL_CELL_LOGNORMAL,
    HUBTAIL_CELL_WEIBULL,
    HUBTAIL_CELL_TAPERED,
    HUBTAIL_NUM_CELL_LAWS
} hubtail_cell_law;

/* The cells from one edge up. It borrows their counts. */
typedef struct {
    size_t size;
    const double *count;
    double n, threshold, span; /* the span runs from the threshold to the start of the last cell */
    double y[HUBTAIL_MAX_CELLS + 1], t[HUBTAIL_MAX_CELLS + 1]; /* by edge */
    const double *edge;
} hubtail_cell_tail;

/* There must be two cells or more from `first` on. */
void hubtail_cell_tail_make(const hubtail_partition *cells, size_t first, hubtail_cell_tail *tail);

/* A cell's mass, up to a factor that all share, and the slopes of its log in a and b. */
typedef struct {
    double mass, by_a, by_b;
} hubtail_cell_mass;

/* Parameters outside the law's domain give a mass that is NaN or negative. */
void hubtail_cell_law_masses(hubtail_cell_law law, const hubtail_cell_tail *tail, double a,
                             double b, hubtail_cell_mass *masses);

#endif
