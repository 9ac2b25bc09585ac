/* Attachment events with every candidate listed, straight from the definitions. */
#ifndef TESTS_SLOW_ATTACH_H
#define TESTS_SLOW_ATTACH_H

#include <hubtail/attach.h>

#include "core/random.h"

enum { SLOW_MAX_NODES = 400, SLOW_MAX_EDGES = 2000 };

/* The graph that an event is scored against. */
typedef struct {
    uint32_t nodes, chooser, target;
    uint64_t number; /* of the event, from 0 */
    bool candidate[SLOW_MAX_NODES];
    double degree[SLOW_MAX_NODES];     /* in-degree if directed */
    double first_time[SLOW_MAX_NODES]; /* the batch in which it came, from 1; 0 if unseen */
    bool linked[SLOW_MAX_NODES][SLOW_MAX_NODES]; /* from, to; symmetric if undirected */
} slow_event;

/* Visits each event in order, and returns how many there are. */
uint64_t slow_events(const hubtail_timed_edges *network, hubtail_ties ties,
                     void visit(void *context, const slow_event *event), void *context);

typedef struct {
    hubtail_timed_edges network;
    uint32_t ends[2 * SLOW_MAX_EDGES];
    double times[SLOW_MAX_EDGES];
} slow_network;

/* Rows in no order, with ties, loops and repeats. With `busy`, node 0 makes a quarter of them. */
void random_network(slow_network *made, uint32_t nodes, uint32_t rows, bool directed, bool busy,
                    hubtail_rng *rng);

#endif
