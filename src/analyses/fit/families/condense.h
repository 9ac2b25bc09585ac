/* A tail of any length as a few thousand weighted points, on which every fit then runs.
 *
 * Log densities are smooth, so a run of close values can give way to the two-point Gauss rule that
 * has its count and first three moments. Runs span under 1/64 of their value and shorten towards
 * both ends of the tail, which keeps a mean log density to about 1e-10. */
#ifndef HUBTAIL_ANALYSES_FIT_FAMILIES_CONDENSE_H
#define HUBTAIL_ANALYSES_FIT_FAMILIES_CONDENSE_H

#include <hubtail/distribution.h>

typedef struct {
    hubtail_distribution law; /* the support and the binning */
    bool binned;
    double fineness; /* 0, or a number from 2 up in place of that 64, for fewer points */
    size_t size;
    double *x, *weight; /* x increases, and the weights sum to 1 */
    double *last; /* NULL, or the data came in bins, and each point stands for all from x to this */

    /* The same on the scale y = log(x / origin), where the origin is a typical point. */
    double origin;
    double *y, *width; /* the start and the width of each point's bin; unless binned, y and 0 */
    double from, to;   /* the ends of the support */
    double spread;     /* the root mean square of y, with a bin's width as the least resolved */

    double *scratch; /* 2 * size numbers, for the fit to use */
} hubtail_condensed_tail;

/* Fills in a tail whose law and `binned` are set, from at least two increasing values. One pass. */
hubtail_status hubtail_condense(hubtail_condensed_tail *tail, const double *values,
                                const uint64_t *counts, size_t size, const hubtail_run *run,
                                hubtail_error *err);

void hubtail_condensed_tail_free(hubtail_condensed_tail *tail);

/* Where the bin of the count k starts. It ends where that of k + 1 starts. */
static inline double hubtail_bin_start(const hubtail_distribution *law, double k)
{
    return law->discrete && law->binning == HUBTAIL_BINNING_ROUND ? k - 0.5 : k;
}

/* Where the support ends, for a family that is binned if discrete. */
static inline double hubtail_bins_end(const hubtail_distribution *law)
{
    return law->discrete ? hubtail_bin_start(law, law->xmax + 1) : law->xmax;
}

#endif
