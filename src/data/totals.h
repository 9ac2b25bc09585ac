/* A table's total among its values, whatever its label. */
#ifndef HUBTAIL_DATA_TOTALS_H
#define HUBTAIL_DATA_TOTALS_H

#include <hubtail/histogram.h>
#include <math.h>

/* Whether the largest value is the sum of the others. Among a few small ones that may be chance,
 * and it is so in a star. */
static inline bool hubtail_largest_is_total(const hubtail_histogram *h)
{
    if (h->size < 4 || h->total < 10 || h->counts[h->size - 1] > 1 || h->values[h->size - 1] < 100)
        return false;
    double largest = h->values[h->size - 1], sum = 0;
    for (size_t i = h->size - 1; i-- && sum < 2 * largest;)
        sum += h->values[i] * (double)h->counts[i];
    return fabs(sum - largest) <= 1e-9 * largest;
}

#endif
