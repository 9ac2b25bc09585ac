/* Arithmetic and 32-bit floats leave 0.7 as 0.699999988 and 1 as 0.9999999999999999, which a
 * threshold or a test for whole numbers would take at its word. */
#ifndef HUBTAIL_DATA_NOISE_H
#define HUBTAIL_DATA_NOISE_H

#include <hubtail/histogram.h>
#include <math.h>

#define HUBTAIL_NOISE 1e-13 /* of a double, as a share of its size */

/* The whole number that this is but for noise; or else itself. */
static inline double hubtail_whole_without_noise(double x)
{
    double whole = rint(x);
    return fabs(x - whole) <= HUBTAIL_NOISE * fabs(x) && fabs(x) < 1e8 ? whole : x;
}

/* If all the values are short decimals but for noise, makes them those, and merges any that meet.
 */
void hubtail_histogram_drop_noise(hubtail_histogram *histogram);

/* The value of the histogram that a threshold is but for noise; or else the threshold. */
double hubtail_threshold_without_noise(const hubtail_histogram *histogram, double threshold);

#endif
