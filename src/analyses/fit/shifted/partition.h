/* The cells that the shifted law is fitted on. From the top down, each holds about 0.4 times as
 * many values as lie above it, so that every part of the tail has its say. */
#ifndef HUBTAIL_ANALYSES_FIT_SHIFTED_PARTITION_H
#define HUBTAIL_ANALYSES_FIT_SHIFTED_PARTITION_H

#include <hubtail/bins.h>

enum { HUBTAIL_MAX_CELLS = 112 }; /* the count above an edge doubles every two, up to 2^53 */

/* Cell i runs from edge[i] to edge[i + 1]. The edges are positive and increasing. */
typedef struct {
    size_t size;
    double edge[HUBTAIL_MAX_CELLS + 1]; /* the last is infinite, unless there is an xmax */
    double count[HUBTAIL_MAX_CELLS];    /* each is at least 3; one may end in a half */
    double n;                           /* positive values in the range, in a cell or not */
    double highest_start;               /* the end of the range of xmin, as an edge */
    double grid;                        /* the step of which all values are multiples, or 0 */
    bool heaped, top_coded;
} hubtail_partition;

/* Both take options that have been checked. The first makes up to four passes over the values, and
 * leaves its work unfinished if its task is cancelled. */
void hubtail_partition_values(const hubtail_histogram *histogram,
                              const hubtail_power_law_options *options, hubtail_partition *cells);
void hubtail_partition_bins(const hubtail_bins *bins, const hubtail_power_law_options *options,
                            hubtail_partition *cells);

#endif
