/* The least degree that a candidate ever has, which bounds the offset. */
#ifndef HUBTAIL_ANALYSES_ATTACH_LEAST_DEGREE_H
#define HUBTAIL_ANALYSES_ATTACH_LEAST_DEGREE_H

#include "analyses/attach/history.h"

typedef struct {
    uint32_t overall;
    /* An undirected network may start as a clique, whose choices are forced. This is the step after
     * it, or 0 if there is none or no choice follows; and the least degree from there on. */
    uint32_t clique_end, after_clique;
} hubtail_least_degree;

hubtail_status hubtail_find_least_degree(const hubtail_history *history,
                                         hubtail_least_degree *least, hubtail_error *err);

#endif
