/* The families of tail distributions: densities, tail probabilities and exact samplers. */
#ifndef HUBTAIL_DISTRIBUTION_H
#define HUBTAIL_DISTRIBUTION_H

#include <hubtail/core.h>

HUBTAIL_BEGIN_API

/* Each family with its parameters, in order, and its density up to a constant. */
typedef enum {
    HUBTAIL_POWER_LAW,   /* exponent: x^-exponent */
    HUBTAIL_EXPONENTIAL, /* lam: exp(-lam x) */
    HUBTAIL_LOGNORMAL,   /* mu, sigma: exp(-(log x - mu)^2 / (2 sigma^2)) / x */
    HUBTAIL_WEIBULL,     /* beta, ln_scale: x^(beta-1) exp(-(x / scale)^beta) */
    HUBTAIL_CUTOFF,      /* alpha, lam: x^-alpha exp(-lam x) */
    HUBTAIL_POISSON,     /* mu: mu^x / x!; discrete only */
    HUBTAIL_YULE,        /* alpha: Gamma(x) / Gamma(x + alpha); discrete only */
    HUBTAIL_NUM_FAMILIES
} hubtail_family;

/* The discrete lognormal and Weibull give k the continuous law's mass on one of these. */
typedef enum {
    HUBTAIL_BINNING_ROUND, /* [k - 1/2, k + 1/2) */
    HUBTAIL_BINNING_FLOOR  /* [k, k + 1) */
} hubtail_binning;

#define HUBTAIL_MAX_PARAMETERS 2

/* A family restricted to xmin <= x <= xmax and normalised there, with xmin > 0. xmax may be
 * infinite. If it is not, the parameters may also make the density rise: any exponent, any lam of
 * the exponential, and a Yule alpha above -xmin. The cutoff takes any alpha, and lam >= 0. */
typedef struct {
    hubtail_family family;
    bool discrete;
    hubtail_binning binning;
    double xmin, xmax;
    double parameters[HUBTAIL_MAX_PARAMETERS];
} hubtail_distribution;

/* "power_law", "exponential" and so on; NULL for a number that is no family. */
const char *hubtail_family_name(hubtail_family family);
/* The name of a parameter, as above; NULL past the family's last. */
const char *hubtail_family_parameter(hubtail_family family, size_t index);

/* The log of the constant that makes the family's form, as above, its density or its mass. For a
 * discrete lognormal or Weibull, a mass is the constant times the form's integral over the bin.
 * HUBTAIL_EINVAL for a distribution that does not exist. O(1). */
hubtail_status hubtail_distribution_log_normaliser(const hubtail_distribution *distribution,
                                                   double *log_normaliser, hubtail_error *err);

/* These three return HUBTAIL_EINVAL for a distribution that does not exist, and cost O(n).
 * An x of NaN gives NaN. */

/* The log of the density, or of the mass if discrete; -infinity outside the support. */
hubtail_status hubtail_distribution_log_density(const hubtail_distribution *distribution,
                                                const double *x, size_t n, const hubtail_run *run,
                                                double *log_density, hubtail_error *err);

/* P(X >= x). */
hubtail_status hubtail_distribution_tail_probability(const hubtail_distribution *distribution,
                                                     const double *x, size_t n,
                                                     const hubtail_run *run, double *probability,
                                                     hubtail_error *err);

/* n independent draws. A longer sample begins with the shorter one of the same seed. A draw past
 * the largest double is infinity. */
hubtail_status hubtail_distribution_sample(const hubtail_distribution *distribution, size_t n,
                                           uint64_t seed, const hubtail_run *run, double *x,
                                           hubtail_error *err);

HUBTAIL_END_API
#endif
