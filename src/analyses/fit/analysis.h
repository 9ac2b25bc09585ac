/* What the analyses of single values and of bins share: the standings and the verdict. */
#ifndef HUBTAIL_ANALYSES_FIT_ANALYSIS_H
#define HUBTAIL_ANALYSES_FIT_ANALYSIS_H

#include <hubtail/fit.h>

/* A result in which everything is skipped. */
hubtail_fit_result hubtail_analysis_begin(void);

/* Whether a family is an alternative to the power law for such values. */
bool hubtail_is_alternative(hubtail_family family, bool discrete);

/* Does for `data` what hubtail_alternative_fit() does for a histogram. */
typedef hubtail_status hubtail_comparison(const void *data, const hubtail_power_law *fit,
                                          hubtail_family family, hubtail_binning binning,
                                          const hubtail_run *run, hubtail_alternative *alternative,
                                          hubtail_error *err);

/* Given the power law and its test, adds the alternatives, the tail's extent and the verdict. */
hubtail_status hubtail_analysis_finish(const hubtail_histogram *histogram,
                                       const hubtail_fit_options *options,
                                       hubtail_comparison *compare, const void *data,
                                       const hubtail_run *run, hubtail_fit_result *result,
                                       hubtail_error *err);

#endif
