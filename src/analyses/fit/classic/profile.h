/* How the estimates depend on where the tail is taken to start. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_PROFILE_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_PROFILE_H

#include <hubtail/bins.h>

enum { HUBTAIL_PROFILE_POINTS = 299 };

/* Exact fits at candidates for xmin: all of them, or a spread that holds the chosen one. */
typedef struct {
    size_t size;
    double xmin[HUBTAIL_PROFILE_POINTS], ks[HUBTAIL_PROFILE_POINTS];
    double exponent[HUBTAIL_PROFILE_POINTS], n_tail[HUBTAIL_PROFILE_POINTS];
} hubtail_profile;

/* `chosen` is the xmin that these options gave, and they must not fix it. */
hubtail_status hubtail_profile_values(const hubtail_histogram *histogram,
                                      const hubtail_power_law_options *options, double chosen,
                                      const hubtail_run *run, hubtail_profile *profile,
                                      hubtail_error *err);
hubtail_status hubtail_profile_bins(const hubtail_bins *bins,
                                    const hubtail_power_law_options *options, double chosen,
                                    hubtail_profile *profile, hubtail_error *err);

/* An estimate of the extreme value index against the number of largest values used. */
typedef struct {
    size_t size;
    double k[HUBTAIL_PROFILE_POINTS], xi[HUBTAIL_PROFILE_POINTS];
} hubtail_index_curve;

/* Goes no further than the distinct values that hold the `most` largest. The curve is empty if
 * fewer than two of those are positive. */
hubtail_status hubtail_profile_index(const hubtail_histogram *histogram,
                                     hubtail_estimator estimator, uint64_t seed, uint64_t most,
                                     const hubtail_run *run, hubtail_index_curve *curve,
                                     hubtail_error *err);

#endif
