/* Spans of time, in ticks, are gathered on knots: one for each whole number up to 64, and then 16
 * for each factor of e. A span between knots is shared among four of them, with the weights of
 * cubic interpolation, so that a sum of a smooth function over any number of spans is a sum over
 * the knots, to about six digits. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_KNOTS_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_KNOTS_H

#include <math.h>
#include <stddef.h>

enum { HUBTAIL_NEAR = 64, HUBTAIL_KNOTS_AN_E = 16, HUBTAIL_MAX_KNOTS = 352 };
#define HUBTAIL_MAX_TICKS 0x1p30

typedef struct {
    size_t first, count;
    double weights[4];
} hubtail_knot_shares;

static inline double hubtail_knot(size_t index)
{
    double far = (double)index - HUBTAIL_NEAR;
    return far <= 0 ? (double)index : HUBTAIL_NEAR * exp(far / HUBTAIL_KNOTS_AN_E);
}

/* For a whole number of ticks from 0 to twice HUBTAIL_MAX_TICKS. */
static inline hubtail_knot_shares hubtail_knot_shares_of(double ticks)
{
    if (ticks <= HUBTAIL_NEAR)
        return (hubtail_knot_shares){(size_t)(int)ticks, 1, {1}};
    double place = HUBTAIL_KNOTS_AN_E * log(ticks / HUBTAIL_NEAR);
    int before = place < 1 ? 0 : (int)place - 1;
    double a = place - before, b = a - 1, c = a - 2, d = a - 3;
    return (hubtail_knot_shares){
        (size_t)(HUBTAIL_NEAR + before),
        4,
        {b * c * d * (-1.0 / 6), a * c * d * 0.5, a * b * d * -0.5, a * b * c * (1.0 / 6)}};
}

/* How many knots the spans up to this one use. */
static inline size_t hubtail_knots_for(double ticks)
{
    hubtail_knot_shares last = hubtail_knot_shares_of(ticks);
    return last.first + last.count;
}

static inline void hubtail_knots_add(double *sums, const hubtail_knot_shares *shares, double weight)
{
    for (size_t i = 0; i < shares->count; i++)
        sums[shares->first + i] += weight * shares->weights[i];
}

static inline double hubtail_knots_read(const double *values, double ticks)
{
    hubtail_knot_shares shares = hubtail_knot_shares_of(ticks);
    double sum = 0;
    for (size_t i = 0; i < shares.count; i++)
        sum += shares.weights[i] * values[shares.first + i];
    return sum;
}

#endif
