/* Sums and integrals of x^-s: the normaliser of every power law. */
#ifndef HUBTAIL_CORE_MATH_POWER_SUM_H
#define HUBTAIL_CORE_MATH_POWER_SUM_H

#include "core/simd.h"

/* Everything is relative to the lower end, since zeta(s, low) itself underflows for steep tails. */
typedef struct {
    double log_total;      /* log of the sum or integral of (x / low)^-s */
    double mean, variance; /* of log(x / low) under those weights */
} hubtail_power_moments;

/* Over the integers low <= x <= high, with low >= 1. Any s is allowed if high is finite; otherwise
 * s > 1, and the total is low^s zeta(s, low). Relative error about 1e-13. O(1). */
hubtail_power_moments hubtail_power_sum(double s, double low, double high);

/* The same over the reals, with 0 < low < high. */
hubtail_power_moments hubtail_power_integral(double s, double low, double high);

/* From this x on, the series below is good to 1e-13. */
HUBTAIL_INLINE double hubtail_series_start(double s)
{
    return 1.5 * __builtin_fabs(s) + 8;
}

/* The Euler-Maclaurin correction c in x^(s-1) zeta(s, x) = 1 / (s - 1) + c, where u = 1 / x:
 * c = u/2 + sum_j B_2j / (2j)! s (s+1) ... (s+2j-2) u^2j. With its first two derivatives in s. */
typedef struct {
    double value, slope, curvature;
} hubtail_series;

HUBTAIL_INLINE hubtail_series hubtail_zeta_series(double s, double u)
{
    static const double bernoulli[] = {1. / 12,       -1. / 720,      1. / 30240,
                                       -1. / 1209600, 1. / 47900160., -691. / 1307674368000.};
    double u2 = u * u;
    hubtail_series c = {bernoulli[5], 0, 0};
#pragma GCC unroll 5
    for (int j = 5; j >= 1; j--) {
        double factor = (s + (2 * j - 1)) * u * ((s + 2 * j) * u);
        double factor_slope = (2 * s + (4 * j - 1)) * u2;
        c.curvature = factor * c.curvature + 2 * (factor_slope * c.slope + u2 * c.value);
        c.slope = factor * c.slope + factor_slope * c.value;
        c.value = factor * c.value + bernoulli[j - 1];
    }
    return (hubtail_series){u / 2 + u2 * s * c.value, u2 * (s * c.slope + c.value),
                            u2 * (s * c.curvature + 2 * c.slope)};
}

#endif
