/* The analysis of fit.h for data that come only as counts in intervals, by Virkar and Clauset's
 * method. */
#ifndef HUBTAIL_BINS_H
#define HUBTAIL_BINS_H

#include <hubtail/fit.h>

HUBTAIL_BEGIN_API

#define HUBTAIL_BINS_LIMIT 10000
#define HUBTAIL_MIN_TAIL_BINS 3 /* that hold values: some exponent fits any two perfectly */

/* Bin i holds the values x with edges[i] <= x < edges[i + 1]. Read the fields freely; make it only
 * with hubtail_bins_new(). */
typedef struct {
    size_t size;
    double *edges;             /* size + 1, strictly increasing; only the last may be infinite */
    uint64_t *counts;          /* each may be 0 */
    bool discrete;             /* the values are integers, and so are the edges */
    hubtail_histogram *starts; /* the same sample, with each value at the start of its bin */
} hubtail_bins;

/* Copies size + 1 edges and `size` counts. HUBTAIL_EDATA for edges that are not as above, and
 * HUBTAIL_ELIMIT for more than HUBTAIL_BINS_LIMIT bins or HUBTAIL_MAX_COUNT values. */
hubtail_status hubtail_bins_new(const double *edges, const uint64_t *counts, size_t size,
                                bool discrete, hubtail_bins **bins, hubtail_error *err);

void hubtail_bins_free(hubtail_bins *bins);

/* As hubtail_fit(), with xmin among the edges and the KS distance taken at the edges. A fixed xmin
 * must start a bin, and xmax must end one. Past a closed last bin the count is 0. The support must
 * be automatic or that of the bins, and no option that needs single values may be set.
 *
 * In the result, power_law.first and .size index bins->starts, and `largest` is the start of the
 * last bin in the tail that holds a value. A family is not tested unless the tail's occupied bins
 * outnumber its parameters by two. A sample costs at most O(size^2), whatever the counts. */
hubtail_status hubtail_fit_bins(const hubtail_bins *bins, const hubtail_fit_options *options,
                                const hubtail_run *run, hubtail_fit_result *result,
                                hubtail_error *err);

/* As hubtail_shifted_fit(), on cells that are unions of bins. The limits are as above. O(size). */
hubtail_status hubtail_shifted_fit_bins(const hubtail_bins *bins,
                                        const hubtail_power_law_options *options,
                                        hubtail_shifted_tail *tail, hubtail_error *err);

HUBTAIL_END_API
#endif
