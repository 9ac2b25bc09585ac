/* Elementary functions over arrays, in place, with the same bits on every instruction set. The
 * error is under 1 ulp. */
#ifndef HUBTAIL_CORE_MATH_VECTOR_MATH_H
#define HUBTAIL_CORE_MATH_VECTOR_MATH_H

#include <stddef.h>

void hubtail_exp_array(double *x, size_t n);
void hubtail_log_array(double *x, size_t n);
void hubtail_log1p_array(double *x, size_t n);

#endif
