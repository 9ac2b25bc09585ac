#ifndef HUBTAIL_ANALYSES_ATTACH_MODELS_PRODUCTS_H
#define HUBTAIL_ANALYSES_ATTACH_MODELS_PRODUCTS_H

#include "core/math/dot.h"
#include "core/math/vector_math.h"

/* Sixteen factors from 1e-17 to 1e10 can share one logarithm. */
enum { HUBTAIL_FACTORS = 16 * HUBTAIL_LANES };

HUBTAIL_INLINE double hubtail_log_of_product(const double factors[HUBTAIL_FACTORS])
{
    double product[HUBTAIL_LANES];
    for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
        product[lane] = factors[lane];
    for (size_t i = HUBTAIL_LANES; i < HUBTAIL_FACTORS; i += HUBTAIL_LANES)
        for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
            product[lane] *= factors[i + lane];
    hubtail_log_array(product, HUBTAIL_LANES);
    return hubtail_sum_lanes(product);
}

/* A whole block of the n values from `values` on: those themselves, or a padded copy. */
HUBTAIL_INLINE const double *hubtail_whole_block(const double *values, size_t n, double padding,
                                                 double copy[HUBTAIL_FACTORS])
{
    if (n >= HUBTAIL_FACTORS)
        return values;
    for (size_t i = 0; i < HUBTAIL_FACTORS; i++)
        copy[i] = i < n ? values[i] : padding;
    return copy;
}

#endif
