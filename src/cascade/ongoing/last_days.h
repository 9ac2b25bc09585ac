/* Two checks on whether the last days before the end are like the rest. */
#ifndef HUBTAIL_CASCADE_ONGOING_LAST_DAYS_H
#define HUBTAIL_CASCADE_ONGOING_LAST_DAYS_H

#include "cascade/ongoing/timed_fit.h"

/* Whether the last onsets are plainly fewer than the earlier cases should have led to, as they
 * would be if reports came late. */
bool hubtail_onsets_thin_out(hubtail_timed_fit *fit);

/* All zeros, unless the latest cases that are not roots have an R above 1, and plainly above the
 * fit's. */
hubtail_recent_spread hubtail_find_resurgence(hubtail_timed_fit *fit);

#endif
