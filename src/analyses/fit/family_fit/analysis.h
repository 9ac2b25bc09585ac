/* A family as the main model: its search, its test against the power law, and its verdict. */
#ifndef HUBTAIL_ANALYSES_FIT_FAMILY_FIT_ANALYSIS_H
#define HUBTAIL_ANALYSES_FIT_FAMILY_FIT_ANALYSIS_H

#include <hubtail/fit.h>

/* For options whose `family` is not the power law. */
hubtail_status hubtail_fit_family(const hubtail_histogram *histogram,
                                  const hubtail_fit_options *options, const hubtail_run *run,
                                  hubtail_family_fit *result, hubtail_error *err);

#endif
