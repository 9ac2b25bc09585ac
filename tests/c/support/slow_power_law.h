/* The power-law fit as its definition reads, sharing nothing with the scan: bisection for each
 * exponent, and every gap of every candidate. */
#ifndef TESTS_SLOW_POWER_LAW_H
#define TESTS_SLOW_POWER_LAW_H

#include <hubtail/power_law.h>

typedef struct {
    double xmin, exponent, ks; /* xmin is NaN if there is no tail to fit */
} slow_fit;

/* options->support must be discrete or continuous. */
slow_fit slow_power_law_fit(const hubtail_histogram *histogram,
                            const hubtail_power_law_options *options);

/* The histogram of n values; the test fails if it cannot be made. */
hubtail_histogram *histogram_of(const double *values, size_t n);

#endif
