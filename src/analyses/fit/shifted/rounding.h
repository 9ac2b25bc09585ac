/* How a sample was rounded. */
#ifndef HUBTAIL_ANALYSES_FIT_SHIFTED_ROUNDING_H
#define HUBTAIL_ANALYSES_FIT_SHIFTED_ROUNDING_H

#include <hubtail/histogram.h>

typedef struct {
    double grid; /* the values' greatest common divisor; 0 if they have over six decimals */
    bool heaped; /* multiples of 5, or of 50 or 500, are plainly commoner than their neighbours */
} hubtail_rounding;

/* Of the positive values. At most two passes, which are cut short if the task is cancelled. */
hubtail_rounding hubtail_rounding_find(const hubtail_histogram *histogram);

#endif
