/* The power law p(x) ~ x^-exponent on a tail xmin <= x <= xmax: its fit and two bootstraps.
 * Below, d is the number of distinct values. Costs follow d, and for the test also the number of
 * distinct values in a sample from the fitted law. */
#ifndef HUBTAIL_POWER_LAW_H
#define HUBTAIL_POWER_LAW_H

#include <hubtail/histogram.h>

HUBTAIL_BEGIN_API

typedef enum {
    HUBTAIL_SUPPORT_AUTO, /* discrete if every value is an integer */
    HUBTAIL_SUPPORT_DISCRETE,
    HUBTAIL_SUPPORT_CONTINUOUS
} hubtail_support;

typedef enum {
    HUBTAIL_KS_SUP, /* the true supremum, on both sides of every step */
    HUBTAIL_KS_RANK /* max |F(x_i) - i/n| for i from 0, as in published fits; continuous only */
} hubtail_ks;

typedef struct {
    hubtail_support support;
    /* The values to try as xmin: by default [0, infinity]. Equal ends fix xmin, which then need
     * not occur in the data. */
    hubtail_interval xmin;
    double xmax; /* infinity by default; larger values count in n and stay out of the tail */
    hubtail_ks ks;
} hubtail_power_law_options;

void hubtail_power_law_options_init(hubtail_power_law_options *options);

typedef struct {
    bool discrete;
    double xmin, xmax; /* integers if discrete */
    double exponent;   /* above 1 unless xmax is finite */
    double se;         /* of the exponent, from the information, as if xmin were known */
    uint64_t n_tail;
    size_t first, size; /* the tail is histogram->values[first .. first + size) */
    double ks;
    double loglik;
} hubtail_power_law;

/* The maximum-likelihood exponent at the xmin with the smallest KS distance; of equals, the
 * smallest xmin. HUBTAIL_EDATA if no allowed tail has two distinct values. Exact; about O(d). */
hubtail_status hubtail_power_law_fit(const hubtail_histogram *histogram,
                                     const hubtail_power_law_options *options,
                                     const hubtail_run *run, hubtail_power_law *fit,
                                     hubtail_error *err);

/* The closed form 1 + n / sum log(x / (xmin - 1/2)) over the integers x >= xmin >= 1. It is close
 * to the exact discrete exponent only from an xmin of about 6. O(d). */
hubtail_status hubtail_power_law_approximate(const hubtail_histogram *histogram, double xmin,
                                             double *exponent, hubtail_error *err);

#define HUBTAIL_MAX_REPLICATES 1000000000

typedef struct {
    double p;            /* NaN if no replicate could be fitted */
    double se;           /* the Monte Carlo standard error of p */
    uint64_t replicates; /* those fitted, on which p rests */
    uint64_t failed;     /* those that could not be fitted */
    bool by_bound; /* none was drawn: each has a chance under 1e-20 of fitting as badly, so p = 0 */
} hubtail_goodness_of_fit;

/* The semi-parametric bootstrap: how often data drawn from `fit` (the rest resampled) fit as badly
 * as the histogram did. `fit` must come from the same histogram and options. Both bootstraps draw a
 * large sample in blocks of values, at a cost that grows as log n (docs/bootstrap.md). */
hubtail_status hubtail_power_law_test(const hubtail_histogram *histogram,
                                      const hubtail_power_law_options *options,
                                      const hubtail_power_law *fit, uint64_t replicates,
                                      uint64_t seed, const hubtail_run *run,
                                      hubtail_goodness_of_fit *test, hubtail_error *err);

typedef struct {
    /* The middle 95% of the resamples; NaN if none could be fitted. For xmin and n_tail that is no
     * confidence interval: a body that joins the tail smoothly draws every xmin too low. */
    hubtail_interval exponent, xmin, n_tail;
    double exponent_sd;
    uint64_t resamples; /* those fitted */
    uint64_t failed;
} hubtail_power_law_intervals;

/* Percentile intervals from resampling the data and repeating the fit, xmin search included. The
 * exponent's covers too seldom on a small tail, which hubtail_fit() mends. */
hubtail_status hubtail_power_law_resample(const hubtail_histogram *histogram,
                                          const hubtail_power_law_options *options,
                                          uint64_t resamples, uint64_t seed, const hubtail_run *run,
                                          hubtail_power_law_intervals *intervals,
                                          hubtail_error *err);

HUBTAIL_END_API
#endif
