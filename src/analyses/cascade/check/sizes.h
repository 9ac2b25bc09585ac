/* Do the trees' sizes show selection? The largest of many is always unusual, so it cannot say. */
#ifndef HUBTAIL_ANALYSES_CASCADE_CHECK_SIZES_H
#define HUBTAIL_ANALYSES_CASCADE_CHECK_SIZES_H

#include <hubtail/cascade_check.h>

/* Tests whether too many of the trees reach the size of the smallest, or of the median one. The
 * root's law may be NULL. */
hubtail_status hubtail_compare_sizes(const hubtail_cascades *cascades, const hubtail_law *root,
                                     const hubtail_law *law, const hubtail_run *run,
                                     hubtail_check_sizes *sizes, hubtail_error *err);

#endif
