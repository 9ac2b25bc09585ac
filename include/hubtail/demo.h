/* The two texts behind hubtail, computed afresh: the chapter on preferential attachment, and Golub
 * and Jackson's paper on selection bias. */
#ifndef HUBTAIL_DEMO_H
#define HUBTAIL_DEMO_H

#include <hubtail/report.h>

HUBTAIL_BEGIN_API

/* One report, with its figures, that sets each published number beside ours. Its JSON also holds
 * the whole result of each analysis. The caller frees it. */
hubtail_status hubtail_demo(uint64_t seed, const hubtail_run *run, hubtail_report **report,
                            hubtail_error *err);

HUBTAIL_END_API
#endif
