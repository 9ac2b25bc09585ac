/* What a fit of attachment rests on, and the edges can contradict. */
#ifndef HUBTAIL_ANALYSES_ATTACH_FACTS_H
#define HUBTAIL_ANALYSES_ATTACH_FACTS_H

#include <hubtail/read_attach.h>

/* Fails if the order of the rows stands for time and cannot be, or if the sources and targets are
 * plainly the wrong way round. O(edges). */
hubtail_status hubtail_check_growth(const hubtail_timed_input *input, const char *name,
                                    hubtail_error *err);

#endif
