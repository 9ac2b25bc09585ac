/* An arc is a power law that bends down: on log-log axes, the height -slope y - bend(y) at
 * y = log(x / origin). Its integrals and sums normalise the lognormal, the cutoff and the Poisson
 * law. They are taken outwards from the peak, so they hold to about 1e-13 where error and
 * incomplete gamma functions underflow or cancel. All cost O(1). */
#ifndef HUBTAIL_CORE_MATH_BENT_POWER_LAW_H
#define HUBTAIL_CORE_MATH_BENT_POWER_LAW_H

#include <stdbool.h>

typedef struct {
    bool cutoff; /* bend(y) is curvature (e^y - 1 - y) if true, otherwise curvature y^2 / 2 */
    double slope;
    double curvature, log_curvature; /* positive; the log still serves where it underflows */
} hubtail_arc;

double hubtail_arc_bend(const hubtail_arc *arc, double y);

static inline double hubtail_arc_height(const hubtail_arc *arc, double y)
{
    return -arc->slope * y - hubtail_arc_bend(arc, y);
}

/* Under the weight exp(height(y)). */
typedef struct {
    double log_total;
    double mean, variance; /* of y */
    double bend;           /* the mean of bend(y) */
} hubtail_arc_moments;

/* Over from < y < to, either of which may be infinite if the integral converges. */
hubtail_arc_moments hubtail_arc_integral(const hubtail_arc *arc, double from, double to);

/* The same from `from` to from + width, however small the width, for an arc that is no cutoff. */
hubtail_arc_moments hubtail_arc_bin(const hubtail_arc *arc, double from, double width);

/* Over the integers 1 <= low <= x <= high, for a cutoff. */
hubtail_arc_moments hubtail_arc_sum(const hubtail_arc *arc, double origin, double low, double high);

#endif
