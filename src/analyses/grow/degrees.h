#ifndef HUBTAIL_ANALYSES_GROW_DEGREES_H
#define HUBTAIL_ANALYSES_GROW_DEGREES_H

#include <hubtail/degree_law.h>

/* hubtail_grow() and hubtail_grow_degrees() in one pass. */
hubtail_status hubtail_grow_counting(const hubtail_grow_options *options,
                                     const hubtail_edge_sink *sink, const hubtail_run *run,
                                     hubtail_histogram **histogram, hubtail_error *err);

#endif
