/* Binary search. */
#ifndef HUBTAIL_CORE_BINARY_SEARCH_H
#define HUBTAIL_CORE_BINARY_SEARCH_H

#include <stddef.h>

/* How many of the increasing values are below x; and how many are at most x. */
size_t hubtail_count_below(const double *values, size_t n, double x);
size_t hubtail_count_up_to(const double *values, size_t n, double x);

#endif
