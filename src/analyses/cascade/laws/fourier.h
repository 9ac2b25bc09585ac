/* The Fourier transform of a real sequence, in pieces that are short enough to hear a cancel. */
#ifndef HUBTAIL_ANALYSES_CASCADE_LAWS_FOURIER_H
#define HUBTAIL_ANALYSES_CASCADE_LAWS_FOURIER_H

#include <complex.h>

#include <hubtail/core.h>

enum { HUBTAIL_FOURIER_PIECE = 1 << 20 };

/* Replaces m coefficients, for a power of two from 4, with their polynomial's values at the m-th
 * roots of unity, in GSL's packing. False without memory, or if the task is cancelled. */
bool hubtail_fourier_transform(double *values, size_t m);

/* The value at e^(-2 pi i j / m), for j up to m / 2. */
static inline double complex hubtail_fourier_value(const double *packed, size_t m, size_t j)
{
    return j == 0 ? packed[0] : 2 * j == m ? packed[m - 1] : packed[2 * j - 1] + I * packed[2 * j];
}

#endif
