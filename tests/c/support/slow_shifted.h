/* The shifted fit as docs/tail-method.md reads, sharing nothing with the library: each law in its
 * usual parameters, and every optimum by nested golden sections. */
#ifndef TESTS_SLOW_SHIFTED_H
#define TESTS_SLOW_SHIFTED_H

#include <hubtail/fit/shifted.h>

/* For increasing positive reals, or integers from 1 with no heaps, and an exponent above 1. The
 * last cell ends at `top`. It leaves out the flags, `end`, `log_normaliser` and the rival's p. */
hubtail_shifted_tail slow_shifted_fit(const double *values, size_t n, double top);

#endif
