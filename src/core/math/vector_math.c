/* Each function is sums, products and quotients of doubles, with no branch and no table. So its
 * loop vectorises, and rounds alike everywhere. The polynomials interpolate at Chebyshev nodes. */
#include "core/math/vector_math.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/simd.h"

/* log 2 in two parts. The first has 40 bits, so its product with an exponent is exact. */
static const double LN2_HIGH = 0x1.62e42fefa2p-1, LN2_LOW = 0x1.9ef35793c7673p-41;
/* Adding this rounds a small number to a whole one, and leaves that in the lowest bits. */
static const double ROUNDER = 0x1p52;
enum { BIAS = 1023, FRACTION_BITS = 52 };

HUBTAIL_INLINE uint64_t bits_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

HUBTAIL_INLINE double from_bits(uint64_t bits)
{
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* (e^r - 1 - r) / r^2, for |r| up to log(2) / 2. */
HUBTAIL_INLINE double exp_remainder(double r, double r2)
{
    double r4 = r2 * r2;
    return (0.5000000000000001 + 0.16666666666666669 * r) +
           r2 * (0.041666666666623824 + 0.008333333333330039 * r) +
           r4 * ((0.0013888888917367081 + 0.00019841269863171557 * r) +
                 r2 * (2.4801521057868204e-05 + 2.7557268276905696e-06 * r) +
                 r4 * (2.7620201591031547e-07 + 2.5100472505694996e-08 * r));
}

/* e^x = 2^k e^r. The power is two factors, so that results may be subnormal or overflow. */
HUBTAIL_INLINE double exp_of(double x)
{
    x = hubtail_max(-750, hubtail_min(750, x));
    double rounded = x * M_LOG2E + (ROUNDER + 2 * BIAS), k = rounded - (ROUNDER + 2 * BIAS);
    double high = x - k * LN2_HIGH, low = k * LN2_LOW, r = high - low, r2 = r * r;
    uint64_t both = bits_of(rounded), half = both >> 1;
    return (1 + (high + (r2 * exp_remainder(r, r2) - low))) * from_bits(half << FRACTION_BITS) *
           from_bits((both - half) << FRACTION_BITS);
}

/* (2 atanh(s) - 2s) / s, for z = s^2 up to 0.0295. */
HUBTAIL_INLINE double atanh_remainder(double z)
{
    double z2 = z * z;
    return z *
           ((0.666666666666667 + 0.3999999999989889 * z) +
            z2 * (0.28571428626253836 + 0.22222211089379496 * z) +
            z2 * z2 * ((0.1818289243253687 + 0.15331611722055008 * z) + 0.14617807153417325 * z2));
}

/* log(x) + small. With x = 2^k (1 + f) and 1 + f within a factor of sqrt(2) of 1, log(1 + f) is
 * 2 atanh(s) for s = f / (2 + f). As 2s = f - sf, the exact f carries most of it. */
HUBTAIL_INLINE double log_plus(double x, double small)
{
    bool subnormal = x < DBL_MIN;
    uint64_t bits = bits_of(subnormal ? x * ROUNDER : x);
    uint64_t biased = (bits + (bits_of(1) - bits_of(M_SQRT1_2))) >> FRACTION_BITS;
    double k = from_bits(biased | bits_of(ROUNDER)) -
               (subnormal ? ROUNDER + BIAS + FRACTION_BITS : ROUNDER + BIAS);
    double f = from_bits(bits + bits_of(1) - (biased << FRACTION_BITS)) - 1, s = f / (2 + f);
    double result = k * LN2_HIGH + (f - (s * (f - atanh_remainder(s * s)) - (k * LN2_LOW + small)));
    double otherwise = x == 0 ? -INFINITY : NAN;
    return x > 0 ? (x < INFINITY ? result : x) : otherwise;
}

HUBTAIL_KERNEL(extern, hubtail_exp_array, (double *x, size_t n), (x, n))
{
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        x[i] = exp_of(x[i]);
}

HUBTAIL_KERNEL(extern, hubtail_log_array, (double *x, size_t n), (x, n))
{
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        x[i] = log_plus(x[i], 0);
}

/* What rounding took from 1 + x is put back, to the first order. */
HUBTAIL_KERNEL(extern, hubtail_log1p_array, (double *x, size_t n), (x, n))
{
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        double sum = 1 + x[i];
        x[i] = log_plus(sum, (x[i] - (sum - 1)) / sum);
    }
}
