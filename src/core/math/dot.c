#include "core/math/dot.h"

HUBTAIL_KERNEL(static, dot, (const double *a, const double *b, size_t n, double *sum),
               (a, b, n, sum))
{
    size_t whole = n - n % HUBTAIL_LANES;
    *sum = hubtail_dot(a, b, whole);
    for (size_t i = whole; i < n; i++)
        *sum += a[i] * b[i];
}

double hubtail_long_dot(const double *a, const double *b, size_t n)
{
    double sum;
    dot(a, b, n, &sum);
    return sum;
}
