/* The weight exp(-rate t) on [0, width]. The rate may have either sign, and the width may be
 * infinite if the rate is positive. */
#ifndef HUBTAIL_CORE_MATH_DECAY_H
#define HUBTAIL_CORE_MATH_DECAY_H

#include <math.h>

static inline double hubtail_decay_log_total(double rate, double width)
{
    double z = fabs(rate) * width;
    if (z < 1e-17)
        return log(width);
    return log(-expm1(-z)) - log(fabs(rate)) + (rate < 0 ? z : 0);
}

static inline double hubtail_decay_mean(double rate, double width)
{
    double z = rate * width, z2 = z * z;
    if (z > 45)
        return 1 / rate;
    if (fabs(z) >= 0.2)
        return width * (1 / z - 1 / expm1(z));
    /* The closed form cancels; this is its Bernoulli series. */
    double rest = 1. / 720 - z2 * (1. / 30240 - z2 * (1. / 1209600 - z2 * (1. / 47900160)));
    return width * (0.5 - z * (1. / 12 - z2 * rest));
}

#endif
