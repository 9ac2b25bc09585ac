/* A drawn tree. */
#ifndef HUBTAIL_ANALYSES_CASCADE_REPORT_TREE_FIGURE_H
#define HUBTAIL_ANALYSES_CASCADE_REPORT_TREE_FIGURE_H

#include <hubtail/forest.h>

#include "analyses/cascade/simulate/tree_layout.h"
#include "render/figure.h"

/* Takes the name, the title and the caption's first sentences from `words`. A drawing that is all
 * zeros leaves the figure empty. */
hubtail_figure *hubtail_tree_figure(hubtail_report *report, hubtail_figure words,
                                    const hubtail_drawing *drawing, unsigned style);

/* Adds "largest_tree". Unless `beside` is NULL, the two figures get the same depth axis. */
hubtail_status hubtail_largest_tree_figure(hubtail_report *report, const hubtail_forest *forest,
                                           hubtail_figure *beside, const hubtail_run *run,
                                           hubtail_error *err);

#endif
