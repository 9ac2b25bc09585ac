/* Cholesky's factor of a small information matrix. GSL's pivots by size, where we must keep the
 * earlier of two collinear parameters. */
#ifndef HUBTAIL_CORE_MATH_CHOLESKY_H
#define HUBTAIL_CORE_MATH_CHOLESKY_H

#include <hubtail/core.h>

enum { HUBTAIL_MAX_ORDER = 32 };

/* Set the size, and the parameters that are left out from the start. */
typedef struct {
    size_t size;
    bool left_out[HUBTAIL_MAX_ORDER];
    double lower[HUBTAIL_MAX_ORDER][HUBTAIL_MAX_ORDER];
} hubtail_cholesky;

/* Both read the entries matrix[i * stride + j] with j <= i. This one also leaves out each parameter
 * whose pivot is not above least * scale[i]. */
void hubtail_cholesky_factor(hubtail_cholesky *root, const double *matrix, size_t stride,
                             double least, const double *scale);

/* For a matrix that need not be positive: takes each diagonal entry's size plus `ridge`, and raises
 * those by as small a share as makes it so. */
void hubtail_cholesky_factor_damped(hubtail_cholesky *root, const double *matrix, size_t stride,
                                    double ridge);

/* Multiplies x by the inverse of the matrix, and sets the parameters that are left out to 0. */
void hubtail_cholesky_solve(const hubtail_cholesky *root, double *x);

/* A diagonal entry of that inverse. */
double hubtail_cholesky_variance(const hubtail_cholesky *root, size_t index);

#endif
