/* A node's fitness f is drawn once from a law of mean 1. Given its n choices and its exposure E,
 * the choices that a fitness of 1 would have brought, its part of the likelihood is the mean of f^n
 * exp(-f E). */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_FITNESS_LAWS_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_FITNESS_LAWS_H

#include <math.h>

#include <hubtail/attach.h>

double hubtail_fitness_variance(hubtail_fitness_law law);

/* The mean of the less fit of two groups. */
static inline double hubtail_lower_mean(hubtail_fitness_law law)
{
    return 1 / (1 + law.share * (law.ratio - 1));
}

/* The log of a (a + 1) ... (a + n - 1) / a^n. */
double hubtail_log_rising(double a, double n);

typedef struct {
    double log_mass;       /* of that mean */
    double mean, variance; /* of f, given n and E */
} hubtail_fitness_moments;

/* For a positive spread and exposure, and a law of one group. Each costs O(1), or O(sqrt n) under
 * the bounded law. */
hubtail_fitness_moments hubtail_fitness_given(hubtail_fitness_law law, double n, double exposure);

/* The central 95% of f, given n and E, to about three digits. */
hubtail_interval hubtail_fitness_range(hubtail_fitness_law law, double n, double exposure);

#endif
