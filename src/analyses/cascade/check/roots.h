/* Do roots have other numbers of children than later nodes, whatever the selection on size? */
#ifndef HUBTAIL_ANALYSES_CASCADE_CHECK_ROOTS_H
#define HUBTAIL_ANALYSES_CASCADE_CHECK_ROOTS_H

#include <hubtail/cascade_check.h>

/* Sets all but `separate`, for trees of which one has a child. O(nodes), and draws nothing. */
hubtail_status hubtail_compare_roots(const hubtail_forest *forest, const hubtail_run *run,
                                     hubtail_check_roots *roots, hubtail_error *err);

#endif
