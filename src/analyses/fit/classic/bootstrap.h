/* The two bootstraps of single values, for the whole analysis. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_BOOTSTRAP_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_BOOTSTRAP_H

#include <hubtail/fit.h>

/* hubtail_power_law_test(), as the analysis' options ask for it. */
hubtail_status hubtail_test_values(const hubtail_histogram *histogram,
                                   const hubtail_fit_options *options, const hubtail_power_law *fit,
                                   const hubtail_run *run, hubtail_goodness_of_fit *test,
                                   hubtail_error *err);

/* hubtail_power_law_resample(), as the analysis' options ask for it. */
hubtail_status hubtail_resample_values(const hubtail_histogram *histogram,
                                       const hubtail_fit_options *options,
                                       const hubtail_power_law *fit, const hubtail_run *run,
                                       hubtail_power_law_intervals *intervals, hubtail_error *err);

#endif
