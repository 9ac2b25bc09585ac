#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_SECOND_FIT_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_SECOND_FIT_H

#include "analyses/cascade/ongoing/outbreak.h"

/* If the last days look incomplete, fits R without them. R is the interval of the first fit, and
 * root_weight is how many times more fertile roots are than the others. */
hubtail_status hubtail_fit_without_last_days(hubtail_outbreak *outbreak, hubtail_interval R,
                                             double root_weight, hubtail_late_reports *late,
                                             hubtail_error *err);

#endif
