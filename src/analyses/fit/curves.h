/* Laws as curves, on the scale of a whole sample, for drawing beside it. */
#ifndef HUBTAIL_ANALYSES_FIT_CURVES_H
#define HUBTAIL_ANALYSES_FIT_CURVES_H

#include <hubtail/bins.h>
#include <hubtail/degrees.h>

enum { HUBTAIL_CURVE_POINTS = 100, HUBTAIL_CCDF_POINTS = 240 };

/* P(X >= x), and the density or the mass at x. */
typedef struct {
    size_t size;
    double x[HUBTAIL_CURVE_POINTS], ccdf[HUBTAIL_CURVE_POINTS], density[HUBTAIL_CURVE_POINTS];
} hubtail_curve;

/* Fills x with up to `most` >= 2 increasing numbers of about equal ratio, from low > 0 to high, and
 * returns how many: none if high < low. */
size_t hubtail_log_grid(double low, double high, bool integers, size_t most, double *x);

/* The same for a Poisson law, however narrow: the start of the range, then those of its integers
 * where the law is above about 1e-20. */
size_t hubtail_poisson_grid(double mean, hubtail_interval range, double *x);

/* The sample's P(X >= x) at its values from index `first`, which must be positive. Of more than
 * half of HUBTAIL_CCDF_POINTS, it gives the two ends and a spread that is even on log-log axes.
 * Returns how many. */
size_t hubtail_spread_ccdf(const hubtail_histogram *histogram, size_t first, double *x,
                           double *ccdf);

hubtail_distribution hubtail_fitted_power_law(const hubtail_power_law *fit);

/* A law fitted to the result's tail, from xmin to `end`. It is scaled by n_tail / n, and its CCDF
 * counts the values past xmax, so that it meets the sample's at xmin. */
hubtail_status hubtail_fitted_curve(const hubtail_fit_result *result,
                                    const hubtail_distribution *law, double end,
                                    hubtail_curve *curve, hubtail_error *err);

/* Minus the slope of the shifted law's density at x, on log-log axes. NaN below its pole. */
double hubtail_shifted_slope(const hubtail_shifted_tail *tail, double x);

/* The result's shifted law from its threshold to `end`, scaled likewise. Values that are rounded to
 * multiples of `grid` stand for all within half of that. */
void hubtail_shifted_curve(const hubtail_fit_result *result, double grid, double end,
                           hubtail_curve *curve);

/* Pointwise 95% limits of the resamples' power laws, scaled likewise. One whose own xmin is larger
 * is continued down to the result's. The curves are empty if no resample could be fitted. */
void hubtail_fitted_band(const hubtail_fit_result *result, const hubtail_resampled_fits *fits,
                         double end, hubtail_curve *low, hubtail_curve *high);

/* The Poisson law at integers of this range, which starts at 1 or more. */
hubtail_status hubtail_poisson_curve(double mean, hubtail_interval range, hubtail_curve *curve,
                                     hubtail_error *err);

/* A bin's share of the sample over its width, at its geometric centre; 0 for an open bin. */
void hubtail_bin_densities(const hubtail_bins *bins, double *centre, double *density);

#endif
