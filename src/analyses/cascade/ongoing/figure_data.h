/* What the figures show of an outbreak that has been fitted. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_FIGURE_DATA_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_FIGURE_DATA_H

#include "analyses/cascade/estimate/curves.h"
#include "analyses/cascade/ongoing/outbreak.h"

/* The children of the cases that were counted. It leaves *offspring alone if the trees count only
 * from some size on, or if no case does. */
hubtail_status hubtail_outbreak_offspring(const hubtail_outbreak *outbreak,
                                          hubtail_histogram **offspring, hubtail_error *err);

/* The share of those cases that should have so many children by the end. */
double hubtail_outbreak_share(hubtail_outbreak *outbreak, hubtail_closed_law law, double children);

/* As in hubtail_cascade_curves. The third is left empty if it is the second. */
void hubtail_outbreak_delays(hubtail_outbreak *outbreak, hubtail_polyline lines[3]);

#endif
