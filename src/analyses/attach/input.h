/* A call's operand as timed edges, from a file or from memory. */
#ifndef HUBTAIL_ANALYSES_ATTACH_INPUT_H
#define HUBTAIL_ANALYSES_ATTACH_INPUT_H

#include <hubtail/read_attach.h>

#include "api/analysis.h"

typedef struct {
    hubtail_timed_options read;
    hubtail_timed_input input;
    bool borrowed; /* the network's arrays last only until the call has run */
} hubtail_given_edges;

/* Fills in the rest from `read`. `first_chose` says that it matters which end is the source. */
hubtail_status hubtail_call_timed_edges(hubtail_call *call, bool first_chose,
                                        hubtail_given_edges *given);
void hubtail_given_edges_clear(hubtail_given_edges *given);

#endif
