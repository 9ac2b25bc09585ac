#include "core/random/variates.h"

#include <math.h>

#include <gsl/gsl_randist.h>

#include "core/math/special.h"

static unsigned long gsl_word(void *rng)
{
    return hubtail_rng_word(rng) >> 32;
}

static double gsl_uniform(void *rng)
{
    return hubtail_rng_uniform(rng);
}

static const gsl_rng_type stream_type = {
    .name = "hubtail", .max = UINT32_MAX, .get = gsl_word, .get_double = gsl_uniform};

double hubtail_rng_normal(hubtail_rng *rng)
{
    /* The ratio method draws full doubles; the ziggurat would leave a grid of 24 bits. */
    return gsl_ran_gaussian_ratio_method(&(gsl_rng){&stream_type, rng}, 1);
}

double hubtail_rng_gamma(hubtail_rng *rng, double shape)
{
    return gsl_ran_gamma(&(gsl_rng){&stream_type, rng}, shape, 1);
}

/* Below this mean, inversion is the quicker; from it on, the rejection constants hold. */
static const double REJECTION_FROM = 10;

/* Inverts a law with P(k) / P(k - 1) = a / k - b: Poisson if b is 0, otherwise binomial. */
static double invert_count(hubtail_rng *rng, double p_zero, double a, double b)
{
    for (;;) {
        double u = hubtail_rng_uniform(rng), mass = p_zero;
        for (int k = 1; mass > 0; k++) {
            if (u <= mass)
                return k - 1;
            u -= mass;
            mass *= a / k - b;
        }
    }
}

/* Hormann's transformed rejection: k = floor((2a / (1/2 - |u|) + b) u + shift) for u uniform on
 * (-1/2, 1/2), accepted at once inside a box that holds most of the area. */
typedef struct {
    double a, b, box_height, height;
    double base, shift; /* the centre, as an integer and the rest: a sum would round near 2^53 */
} hat;

/* Returns the proposal. Sets *level to the mass that it must reach, or 0 inside the box. */
static double propose(hubtail_rng *rng, const hat *shape, double *level)
{
    double u = hubtail_rng_uniform(rng) - 0.5, v = hubtail_rng_uniform(rng);
    double edge = 0.5 - fabs(u);
    bool in_box = edge >= 0.07 && v <= shape->box_height;
    *level = in_box ? 0 : v * shape->height / (shape->a / (edge * edge) + shape->b);
    return shape->base + floor((2 * shape->a / edge + shape->b) * u + shape->shift);
}

double hubtail_rng_poisson(hubtail_rng *rng, double mean)
{
    if (mean < REJECTION_FROM)
        return invert_count(rng, exp(-mean), mean, 0);
    double b = 0.931 + 2.53 * sqrt(mean);
    hat shape = {.a = -0.059 + 0.02483 * b,
                 .b = b,
                 .box_height = 0.9277 - 3.6224 / (b - 2),
                 .height = 1.1239 + 1.1328 / (b - 3.4),
                 .base = floor(mean),
                 .shift = mean - floor(mean) + 0.43};
    for (;;) {
        double level, k = propose(rng, &shape, &level);
        if (k >= 0 && (level == 0 || log(level) <= hubtail_log_poisson(k, mean)))
            return k;
    }
}

static double binomial_up_to_half(hubtail_rng *rng, double trials, double p)
{
    double mean = trials * p, odds = p / (1 - p);
    if (mean < REJECTION_FROM)
        return fmin(trials, invert_count(rng, exp(trials * log1p(-p)), (trials + 1) * odds, odds));
    double sd = sqrt(mean * (1 - p)), b = 1.15 + 2.53 * sd;
    hat shape = {.a = -0.0873 + 0.0248 * b + 0.01 * p,
                 .b = b,
                 .box_height = 0.92 - 4.2 / b,
                 .height = (2.83 + 5.1 / b) * sd,
                 .base = floor(mean),
                 .shift = mean - floor(mean) + 0.5};
    for (;;) {
        double level, k = propose(rng, &shape, &level);
        if (k < 0 || k > trials)
            continue;
        if (level == 0 || log(level) <= hubtail_log_binomial(k, trials, p) -
                                            hubtail_log_binomial(floor(mean + p), trials, p))
            return k;
    }
}

double hubtail_rng_binomial(hubtail_rng *rng, double trials, double p)
{
    return p <= 0.5 ? binomial_up_to_half(rng, trials, p)
                    : trials - binomial_up_to_half(rng, trials, 1 - p);
}
