#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_DEPTH_TEST_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_DEPTH_TEST_H

#include <hubtail/cascade_fit.h>

/* Are the trees too shallow to have finished? `min_size` is 1 or 2 if every tree from that size up
 * was seen; any other value stands for any selection by size. Trees of `censor_at` cases or more
 * are left out, unless that is 0. The time is linear in the largest tree, plus a constant. */
hubtail_status hubtail_test_depth(const hubtail_forest *forest, uint64_t min_size,
                                  uint64_t censor_at, uint64_t seed, hubtail_depth_test *test,
                                  hubtail_error *err);

#endif
