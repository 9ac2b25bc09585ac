/* What the figures show of the negative binomial fits. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ESTIMATE_CURVES_H
#define HUBTAIL_ANALYSES_CASCADE_ESTIMATE_CURVES_H

#include <hubtail/cascade_fit.h>

enum { HUBTAIL_CURVE_POINTS = 200 };

typedef struct {
    size_t size;
    double x[HUBTAIL_CURVE_POINTS], y[HUBTAIL_CURVE_POINTS];
} hubtail_polyline;

typedef struct {
    hubtail_polyline masses;   /* the share of the fitted cases with x children, or empty */
    hubtail_polyline at_least; /* P(size >= x) of a seen cluster; empty without sizes or lengths */
    /* R and k around the joint 95% likelihood region: the least and greatest R at each k. It is
     * empty if either was held. */
    hubtail_polyline outline;
} hubtail_fit_curves;

typedef struct {
    size_t num_fits;              /* 1 if there is nothing to correct for, and 0 if there is no R */
    hubtail_fit_curves fits[2];   /* plain, then corrected */
    hubtail_interval R, k;        /* what to show of the regions */
    bool open;                    /* one of them runs past that */
    hubtail_histogram *offspring; /* without strays and censored trees, or NULL */
    /* The share of delays up to each time: as seen, as the law would be seen, and under the law. */
    hubtail_polyline delays[3];
} hubtail_cascade_curves;

/* For the result that hubtail_cascade_fit() gave with these options. Free curves->offspring even
 * after a failure. */
hubtail_status hubtail_trace_fits(const hubtail_cascades *cascades,
                                  const hubtail_cascade_fit_options *options,
                                  const hubtail_cascade_fit_result *result, const hubtail_run *run,
                                  hubtail_cascade_curves *curves, hubtail_error *err);

/* Writes the distinct sizes from min_size on, and the share of those clusters that are at least so
 * large, and returns their number. Each array has room for num_clusters. */
size_t hubtail_observed_at_least(const hubtail_cascades *cascades, double min_size,
                                 double censor_at, double *sizes, double *shares);

#endif
