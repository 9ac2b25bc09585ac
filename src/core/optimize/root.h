/* The root of a function of one variable. */
#ifndef HUBTAIL_CORE_OPTIMIZE_ROOT_H
#define HUBTAIL_CORE_OPTIMIZE_ROOT_H

/* Returns the function's value at x. It may set *slope, which starts as NaN, to its derivative
 * there, which is trusted: one far too steep ends the search early. */
typedef double hubtail_function(double x, void *context, double *slope);

/* The root of an increasing function on the open interval (low, high), either end of which may be
 * infinite, starting from `guess` inside it. Newton's method, or the secant method without a slope,
 * kept inside a shrinking bracket. It stops at a step below tolerance * (1 + |x|). Where the
 * function keeps one sign, the result is at or next to the end that it heads for. */
double hubtail_find_root(hubtail_function *function, void *context, double low, double high,
                         double guess, double tolerance);

#endif
