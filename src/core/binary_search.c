#include "core/binary_search.h"

#include <stdbool.h>

static size_t count_before(const double *values, size_t n, double x, bool inclusive)
{
    size_t low = 0, high = n;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (values[middle] < x || (inclusive && values[middle] == x))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t hubtail_count_below(const double *values, size_t n, double x)
{
    return count_before(values, n, x, false);
}

size_t hubtail_count_up_to(const double *values, size_t n, double x)
{
    return count_before(values, n, x, true);
}
