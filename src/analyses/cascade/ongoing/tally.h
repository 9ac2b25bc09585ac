/* All that the likelihood needs of the cases. A case's window is the ticks from its onset to the
 * end. The sums are weighted, as they may be means over draws of the unknown onsets, or the
 * differences between two ends. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_TALLY_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_TALLY_H

#include "analyses/cascade/ongoing/cases.h"
#include "analyses/cascade/ongoing/knots.h"

typedef struct {
    double children, cases;
} hubtail_offspring_class;

typedef struct {
    /* By the knot of the window. `selected` counts the roots that were seen for having a child. */
    double cases[HUBTAIL_MAX_KNOTS], children[HUBTAIL_MAX_KNOTS], selected[HUBTAIL_MAX_KNOTS];
    double all_cases, all_children;
    /* Class x has x children, up to a few hundred; larger counts follow, each time they occur. */
    hubtail_offspring_class *classes;
    size_t num_classes, capacity;
} hubtail_case_sums;

/* Of the links that have both onsets. The second of each pair is for the delays below 0. */
typedef struct {
    double by_delay[2][HUBTAIL_MAX_KNOTS], by_window[2][HUBTAIL_MAX_KNOTS], all[2];
} hubtail_link_sums;

typedef struct {
    hubtail_case_sums roots, others;
    hubtail_link_sums links;
} hubtail_timed_tally;

typedef struct {
    int32_t end; /* later cases are left out, and a case whose parent is one of them is a root */
    /* With 2, roots are taken as seen for having a child. With more, a tree counts only from the
     * end of the tick in which it reached that size. */
    uint64_t min_size;
    uint64_t censor_at; /* and only up to the end of the tick in which it reached this, unless 0 */
    bool coarse;        /* a typical delay is at most a tick */
    int32_t age;        /* if not 0, a tree counts only for so many ticks after its root */
    bool dated_only;    /* the floating cases are taken to have come after the end */
} hubtail_watch;

/* Adds to a tally that began as all zeros. An age and sizes above 2 need the cases' roots. */
hubtail_status hubtail_timed_tally_add(const hubtail_cases *cases, hubtail_watch watch,
                                       double weight, hubtail_timed_tally *tally,
                                       hubtail_error *err);

/* Adds `weight` roots with no child and this window. */
void hubtail_timed_tally_add_lone(hubtail_timed_tally *tally, double window, double weight);

/* Leaves all zeros. */
void hubtail_timed_tally_clear(hubtail_timed_tally *tally);

#endif
