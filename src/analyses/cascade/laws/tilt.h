/* Laws as tables, and their exponential tilts. Weighting P(k) by e^(tk) changes no tree's chance
 * given its size, and the t that brings the mean near 1 makes that size typical. */
#ifndef HUBTAIL_ANALYSES_CASCADE_LAWS_TILT_H
#define HUBTAIL_ANALYSES_CASCADE_LAWS_TILT_H

#include <hubtail/core.h>

/* The numbers of children that can occur, in increasing order from 0. It may be a law cut short,
 * whose masses add up to less than 1. A view. */
typedef struct {
    size_t size;
    const double *children, *log_mass;
    double
        roots; /* the trees that share each size: 1, or the children of a root with its own law */
} hubtail_cells;

/* The cells with fewer than this many children. */
hubtail_cells hubtail_cells_below(hubtail_cells cells, double children);

typedef struct {
    double t;
    double log_total;      /* log of the sum of P(k) e^(tk) */
    double mean, variance; /* of the tilted law */
    double roots;          /* as in its cells */
} hubtail_tilt;

/* Writes the tilted law's masses unless `masses` is NULL. Like all that follows, it may give
 * nonsense for a long table in a task that is cancelled. */
hubtail_tilt hubtail_tilt_by(hubtail_cells cells, double t, double *masses);

/* The tilt to the mean of a forest of this size, 1 - roots / size. It needs two cells, and a size
 * above the roots. */
hubtail_tilt hubtail_tilt_for_size(hubtail_cells cells, double size);

/* log of P(n draws add up to n - roots) over the same under the tilt, which is also Chernoff's
 * bound.
 */
static inline double hubtail_tilt_log_factor(const hubtail_tilt *tilt, double n)
{
    return n * (tilt->log_total - tilt->t) + tilt->roots * tilt->t;
}

#endif
