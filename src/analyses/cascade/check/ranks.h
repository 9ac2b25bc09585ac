/* Monte Carlo tests of several statistics at once. */
#ifndef HUBTAIL_ANALYSES_CASCADE_CHECK_RANKS_H
#define HUBTAIL_ANALYSES_CASCADE_CHECK_RANKS_H

#include <hubtail/cascade_check.h>

typedef struct {
    const double *draws;          /* one for each replicate; NaN where it has none */
    hubtail_placement *placement; /* with its observed value set */
} hubtail_tested;

typedef struct {
    double p;
    double least_p; /* what the most extreme of the replicates would have got */
} hubtail_joint_test;

/* Fills in each placement, and tests them together: the p-value is valid wherever the observed
 * values and the replicates are exchangeable. Departures are marked if it is at most `level`. */
hubtail_status hubtail_test_jointly(const hubtail_tested *tested, size_t num_tested,
                                    size_t replicates, double level, const hubtail_run *run,
                                    hubtail_joint_test *test, hubtail_error *err);

#endif
