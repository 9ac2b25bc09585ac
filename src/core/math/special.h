/* Special functions where the usual formula cancels or a library's is unsafe. */
#ifndef HUBTAIL_CORE_MATH_SPECIAL_H
#define HUBTAIL_CORE_MATH_SPECIAL_H

/* The normal quantile of a 95% interval. */
#define HUBTAIL_Z_95 1.959963984540054

/* log |Gamma(x)|. Unlike lgamma() it writes no global sign. */
double hubtail_log_gamma(double x);

/* What Stirling's formula leaves out: log x! - (x log x - x + log(2 pi x) / 2), for x > 0. */
double hubtail_stirling_error(double x);

/* Log masses at an integer k in the support, accurate for counts up to 2^53. */
double hubtail_log_poisson(double k, double mean);
double hubtail_log_binomial(double k, double trials, double p);

/* log(x / y) for positive x and y, without cancelling when they are close or overflowing when they
 * are far apart. */
double hubtail_log_ratio(double x, double y);

/* log(e^a + e^b); either may be -infinity. */
double hubtail_log_add(double a, double b);

/* log(1 + x) - x for x >= -1, without cancelling near 0. */
double hubtail_log1p_less_x(double x);

#endif
