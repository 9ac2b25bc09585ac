/* The peak and the 95% region of a likelihood of two positive parameters: a mean, and a shape such
 * as k. The region is explored one shape at a time, so it may be a ridge of any length. Work is in
 * logs, and the ends of the ranges stand for the limits there. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ESTIMATE_SURFACE_H
#define HUBTAIL_ANALYSES_CASCADE_ESTIMATE_SURFACE_H

#include "core/math/special.h"
#include "core/optimize/line_maximum.h"

typedef double hubtail_surface_fn(double mean, double shape, void *context);

enum { HUBTAIL_MAX_SHAPES = 16, HUBTAIL_MAX_SECTIONS = 128 };

/* The likelihood at one shape, as a curve in the log of the mean. */
typedef struct {
    double log_shape;
    hubtail_point peaks[2]; /* below and above the critical mean, or twice the same */
    double ends[2];         /* of the region; NaN until needed */
} hubtail_section;

typedef struct {
    hubtail_surface_fn *loglik;
    void *context;
    hubtail_interval means;
    const double *shapes; /* rising, from one end of the range to the other; or one fixed shape */
    size_t num_shapes;
    double mean_guess;
    double events;  /* the children seen: it sets the first steps and the rounding to expect */
    bool two_peaks; /* there may be one on each side of the critical mean */
    double log_critical;
    double own_shapes[HUBTAIL_MAX_SHAPES]; /* room for `shapes` to point to */
    bool joint; /* the region covers both at once; otherwise its shadows are profile intervals */

    /* Set by hubtail_surface_fit(). */
    double top, log_mean, log_shape;
    hubtail_interval log_shapes; /* all that lie in the region, should it have several parts */
    hubtail_section sections[HUBTAIL_MAX_SECTIONS];
    size_t num_sections;
} hubtail_surface;

void hubtail_surface_fit(hubtail_surface *surface);

/* The log of the least (side 0) or greatest (side 1) mean that the region holds at this shape. */
double hubtail_surface_end(hubtail_surface *surface, double log_shape, int side);

/* The least (side 0) or greatest (side 1) value in the region, to about 1e-6, of a quantity that
 * rises with the mean. */
double hubtail_surface_extreme(hubtail_surface *surface, hubtail_surface_fn *quantity, int side);

/* The same for the log of the mean. */
hubtail_interval hubtail_surface_log_means(hubtail_surface *surface);

#endif
