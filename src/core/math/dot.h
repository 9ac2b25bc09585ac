/* Sums of products, with the same bits on every instruction set. */
#ifndef HUBTAIL_CORE_MATH_DOT_H
#define HUBTAIL_CORE_MATH_DOT_H

#include "core/simd.h"

/* For kernels: the sum of a[i] b[i], or of a[i] if b is NULL, for n a multiple of the lanes. */
HUBTAIL_INLINE double hubtail_dot(const double *a, const double *b, size_t n)
{
    double sum[HUBTAIL_LANES] = {0};
    for (size_t i = 0; i < n; i += HUBTAIL_LANES)
#pragma omp simd
        for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
            sum[lane] += a[i + lane] * (b ? b[i + lane] : 1);
    return hubtail_sum_lanes(sum);
}

/* The sum of a[i] b[i], for any n. */
double hubtail_long_dot(const double *a, const double *b, size_t n);

#endif
