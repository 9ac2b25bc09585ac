/* Likelihood-ratio intervals: where a log-likelihood, with any other parameters at their best, has
 * fallen so far from its peak. Ends hold to about 1e-6 of the curve's step, and cost least if that
 * is about their distance. The curve's `flat` is not used. */
#ifndef HUBTAIL_CORE_OPTIMIZE_PROFILE_INTERVAL_H
#define HUBTAIL_CORE_OPTIMIZE_PROFILE_INTERVAL_H

#include "core/math/special.h"
#include "core/optimize/line_maximum.h"

/* The fall at the ends of a 95% interval: half that point of chi-squared on one degree of freedom.
 */
#define HUBTAIL_FALL_95 (HUBTAIL_Z_95 * HUBTAIL_Z_95 / 2)

/* The range may be infinite. Where the curve never falls so far, the result has the range's end. */
hubtail_interval hubtail_profile_interval(const hubtail_curve *curve, hubtail_point peak,
                                          double fall, hubtail_interval range);

/* One end: where the curve, whose greatest height is `top`, falls to `level` on the way from `from`
 * to `edge`; or the edge, if it never does. */
double hubtail_profile_end(const hubtail_curve *curve, hubtail_point from, double top, double level,
                           double edge);

#endif
