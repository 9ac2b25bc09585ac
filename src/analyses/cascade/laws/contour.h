/* Size probabilities of a tabled law, as Cauchy integrals of its generating function f round a
 * circle near the saddle point. The trapezoid rule needs about sqrt(size) points, of which a few
 * dozen matter, and keeps its relative accuracy however rare the size. */
#ifndef HUBTAIL_ANALYSES_CASCADE_LAWS_CONTOUR_H
#define HUBTAIL_ANALYSES_CASCADE_LAWS_CONTOUR_H

#include <complex.h>

#include "analyses/cascade/laws/tilt.h"

typedef struct {
    double complex log_ratio; /* log of f(z) / z, over its value on the real axis */
    double complex weight;
} hubtail_contour_point;

typedef struct {
    hubtail_tilt radius; /* the circle's is e^t */
    size_t num_points;
    hubtail_contour_point *points; /* release with free() */
} hubtail_contour;

/* A contour for the sizes low..high, given the cells below `high` and their tilt for that size. */
hubtail_status hubtail_contour_for_sizes(hubtail_cells cells, const hubtail_tilt *saddle,
                                         double low, double high, hubtail_contour *contour,
                                         hubtail_error *err);

enum { HUBTAIL_SIZE_CHUNK = 2048 };

/* log P(size = first + i) for i < count <= HUBTAIL_SIZE_CHUNK; -infinity where that is lost in the
 * rounding error. Returns the log of what their sum would be if no terms cancelled. */
double hubtail_contour_log_sizes(const hubtail_contour *contour, double first, size_t count,
                                 double *log_mass);

/* log P(size > n), for n >= roots and a whole law of mean at most 1 with at least two cells. Where
 * the terms cancel, it gives an upper bound in its place and sets *is_bound. */
hubtail_status hubtail_contour_log_above(hubtail_cells cells, double n, double *log_above,
                                         bool *is_bound, hubtail_error *err);

#endif
