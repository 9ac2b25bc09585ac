/* Is this tail a power law? The whole analysis in one call. */
#ifndef HUBTAIL_FIT_H
#define HUBTAIL_FIT_H

#include <hubtail/alternatives.h>
#include <hubtail/fit/family.h>
#include <hubtail/fit/shifted.h>
#include <hubtail/growth_fit.h>
#include <hubtail/tail_index.h>

HUBTAIL_BEGIN_API

#define HUBTAIL_KEPT_FITS 2000

/* The power laws of the first HUBTAIL_KEPT_FITS resamples, less any that could not be fitted. */
typedef struct {
    size_t size;
    double exponent[HUBTAIL_KEPT_FITS], xmin[HUBTAIL_KEPT_FITS], n_tail[HUBTAIL_KEPT_FITS];
} hubtail_resampled_fits;

/* Consecutive samples of the two bootstraps, so that several machines can share the drawing. Parts
 * join by adding their counts and putting their arrays end to end. */
typedef struct {
    uint64_t replicates, resamples;
    uint64_t fitted,
        as_far; /* replicates that could be fitted, and that fit as badly as the data */
    double *exponent, *xmin, *n_tail; /* the caller's, by resample; NaN where none was fitted */
} hubtail_bootstrap_part;

typedef struct {
    hubtail_power_law_options power_law;
    uint64_t replicates; /* 2500; 0 skips the p-value */
    uint64_t resamples;  /* 1000; 0 skips the intervals */
    /* The alternatives to fit: all by default. Discrete-only ones are passed over on continuous
     * data. The power law's own entry is ignored. */
    bool compare[HUBTAIL_NUM_FAMILIES];
    hubtail_binning binning;
    bool growth_model; /* also fit the growth model to all the values, as degrees */
    hubtail_growth_fit_options growth;
    bool tail_index; /* also estimate the tail index from all the positive values */
    uint64_t seed;
    hubtail_resampled_fits *resampled; /* NULL, or where to keep them, if there are resamples */
    /* NULL, or all the parts for this histogram and these options, joined. hubtail_fit() then
     * draws no replicate or resample itself, and gives the same result. */
    const hubtail_bootstrap_part *drawn;
    /* HUBTAIL_POWER_LAW, or another family to fit as the main model, with the same range of xmin,
     * xmax, binning and rivals. Not the Poisson, and not for bins. */
    hubtail_family family;
    /* 400 and 200, as its fits cost more. It takes no more than `replicates` and `resamples`. */
    uint64_t family_replicates, family_resamples;
} hubtail_fit_options;

void hubtail_fit_options_init(hubtail_fit_options *options);

#define HUBTAIL_MIN_TAIL 50      /* values that a verdict needs */
#define HUBTAIL_MIN_SPAN 5       /* largest tail value over xmin that a verdict needs */
#define HUBTAIL_SIGNIFICANCE 0.1 /* of the p-value and of the ratio tests */
#define HUBTAIL_MIN_RATIO 1.35   /* size of a log-likelihood ratio that can decide a test */

typedef struct {
    uint64_t n;           /* all values, as histogram->total */
    uint64_t nonpositive; /* of those, zero or negative */
    uint64_t above_xmax;
    uint64_t tied; /* tail values of a continuous fit that repeat an earlier one */
    hubtail_power_law power_law;
    double largest, span; /* the largest tail value, and it over xmin */
    bool finite_mean, finite_variance;
    hubtail_goodness_of_fit goodness_of_fit; /* p is NaN if skipped */
    /* NaN if skipped. The exponent's is widened to hold its likelihood-ratio interval at xmin. */
    hubtail_power_law_intervals intervals;
    hubtail_standing standing[HUBTAIL_NUM_FAMILIES];        /* by family */
    hubtail_alternative alternatives[HUBTAIL_NUM_FAMILIES]; /* NaN where failed; 0 if untested */
    hubtail_verdict verdict;
    hubtail_growth_fit growth_model; /* all zeros unless asked for */
    hubtail_tail_index tail_index;   /* the same */
    hubtail_shifted_tail tail;       /* the headline, whose verdict is `verdict` */
    /* Of all that is above but the headline: too little data if n_tail < HUBTAIL_MIN_TAIL, rejected
     * if p < HUBTAIL_SIGNIFICANCE, a short tail if span < HUBTAIL_MIN_SPAN, and plausible if a
     * rival that is not nested stands, or a test was skipped. */
    hubtail_verdict power_law_verdict;
    hubtail_family_fit family; /* all zeros unless asked for */
} hubtail_fit_result;

/* options may be NULL for the defaults. */
hubtail_status hubtail_fit(const hubtail_histogram *histogram, const hubtail_fit_options *options,
                           const hubtail_run *run, hubtail_fit_result *result, hubtail_error *err);

/* Fills in a part whose `replicates`, `resamples` and arrays are set, from these places in the
 * seed's samples. Of the options it uses only `power_law` and `seed`. */
hubtail_status hubtail_bootstrap_draw(const hubtail_histogram *histogram,
                                      const hubtail_fit_options *options, uint64_t first_replicate,
                                      uint64_t first_resample, const hubtail_run *run,
                                      hubtail_bootstrap_part *part, hubtail_error *err);

HUBTAIL_END_API
#endif
