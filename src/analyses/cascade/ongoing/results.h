/* The parts of a cascade fit's result that depend on how far the cases were followed. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_RESULTS_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_RESULTS_H

#include "analyses/cascade/ongoing/outbreak.h"

/* Sets the corrected fits and all that follows from them, where the cases were followed to a date
 * or a generation. The plain fits are set, and `plain` is their evidence. */
hubtail_status hubtail_fit_outbreak(hubtail_outbreak *outbreak, const hubtail_evidence *plain,
                                    hubtail_cascade_fit_result *result, hubtail_error *err);

/* For pairs that cannot give R. */
void hubtail_withhold_fits(hubtail_cascade_fit_result *result);

/* For trees that were fitted as if they had finished: tests that, and amends the verdict. */
hubtail_status hubtail_doubt_finish(const hubtail_forest *forest,
                                    const hubtail_cascade_fit_options *options,
                                    hubtail_cascade_fit_result *result, hubtail_error *err);

#endif
