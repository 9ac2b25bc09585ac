/* A call's operand as cascades, from a file or from memory, and the rows of their trees. */
#ifndef HUBTAIL_ANALYSES_CASCADE_INPUT_H
#define HUBTAIL_ANALYSES_CASCADE_INPUT_H

#include <hubtail/read_cascades.h>

#include "api/analysis.h"

typedef struct {
    hubtail_cascade_read_options read;
    hubtail_cascade_input input;
    int64_t *roots; /* of a graph that needed no reader: each tree's node, or -1 */
} hubtail_given_cascades;

/* Fills in the rest from `read`. */
hubtail_status hubtail_call_cascades(hubtail_call *call, hubtail_given_cascades *given);
void hubtail_given_cascades_clear(hubtail_given_cascades *given);

/* For hubtail_call_column(). */
hubtail_status hubtail_given_cascades_column(hubtail_call *call,
                                             const hubtail_given_cascades *given, const char *table,
                                             size_t index, hubtail_result_column *column);
/* The column "tree", where the trees have only their numbers from 1. */
hubtail_status hubtail_tree_number_column(hubtail_call *call, uint64_t trees,
                                          hubtail_result_column *column);

#endif
