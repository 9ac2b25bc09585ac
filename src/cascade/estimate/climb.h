/* Peaks and level crossings of a function of one variable. They stop by the function's values, so
 * they need not know how wide a peak is, and they end on a plateau. */
#ifndef HUBTAIL_CASCADE_ESTIMATE_CLIMB_H
#define HUBTAIL_CASCADE_ESTIMATE_CLIMB_H

#include <hubtail/core.h>

typedef struct {
    double (*height)(double x, void *context);
    void *context;
    double flat; /* heights closer than this count as equal */
    double step; /* a first step */
} hubtail_curve;

typedef struct {
    double x, height;
} hubtail_point;

/* The peak of a curve that has one in `range`. An end that is as high as the peak wins. */
hubtail_point hubtail_climb(const hubtail_curve *curve, hubtail_interval range, double guess);

/* The peak next to the highest of n >= 1 points, which are in order and include both ends. */
hubtail_point hubtail_climb_among(const hubtail_curve *curve, const hubtail_point *points,
                                  size_t n);

/* Where the curve, whose greatest height is `top`, falls to `level` on the way from `from` to
 * `edge`; or the edge, if it never does. */
double hubtail_descend(const hubtail_curve *curve, hubtail_point from, double top, double level,
                       double edge);

#endif
