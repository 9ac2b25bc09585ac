/* Attachment events with every candidate listed, straight from the definitions. */
#ifndef TESTS_SLOW_ATTACH_H
#define TESTS_SLOW_ATTACH_H

#include <hubtail/attach.h>

#include "core/random/random.h"

enum { SLOW_MAX_NODES = 400, SLOW_MAX_EDGES = 2000 };

/* The graph that an event is scored against. */
typedef struct {
    uint32_t nodes, chooser, target;
    uint64_t number;    /* of the event, from 0 */
    uint64_t in_clique; /* how many events came before the graph was last complete */
    bool candidate[SLOW_MAX_NODES];
    double degree[SLOW_MAX_NODES]; /* in-degree if directed or bipartite */
    double age[SLOW_MAX_NODES];    /* of a candidate; 0 counts as half the least gap in time */
    bool linked[SLOW_MAX_NODES][SLOW_MAX_NODES]; /* from, to; symmetric if undirected */
} slow_event;

typedef struct {
    uint64_t loops, repeats, no_target, history, unseen_target, scored; /* the rows, by kind */
    uint64_t choices, in_clique;
    double least_degree, least_after_clique; /* of any candidate */
    double offset;                           /* the default */
} slow_counts;

typedef void slow_visit(void *context, const slow_event *event);

/* Visits each event in order. Of the options it reads `ties` and `ends`. visit may be NULL. */
slow_counts slow_events(const hubtail_timed_edges *network, const hubtail_attach_options *options,
                        slow_visit *visit, void *context);

typedef struct {
    hubtail_timed_edges network;
    uint32_t ends[2 * SLOW_MAX_EDGES];
    double times[SLOW_MAX_EDGES], entries[SLOW_MAX_NODES];
} slow_network;

/* What a random network has. */
enum {
    WITH_DIRECTION = 1 << 0,
    WITH_TWO_MODES = 1 << 1, /* the even nodes choose the odd */
    WITH_ENTRIES = 1 << 2,   /* for most nodes; some are later than the first row */
    WITH_LONE_ROWS = 1 << 3,
    WITH_HISTORY = 1 << 4,
    WITH_RUNS = 1 << 5, /* most times do not tie, and the newest node makes most rows */
    WITH_ANY_ABOVE = 1 << 6,
    WITH_BUSY_NODE = 1 << 6, /* node 0 makes a quarter of the rows */
    WITH_FITNESS = 1 << 7,
    WITH_AGING = 1 << 8 /* the young are chosen, and the times are 25 whole numbers */
};

/* Rows in no order, with ties, loops and repeats. */
void random_network(slow_network *made, uint32_t nodes, uint32_t rows, unsigned traits,
                    hubtail_rng *rng);

/* Fails the test unless it succeeds. */
hubtail_attach_result *attach(const hubtail_timed_edges *network,
                              const hubtail_attach_options *options);

/* Uniform and this model, with no fitness, no aging and nothing held out. */
hubtail_attach_options options_for(hubtail_attach_model model, const hubtail_feature *features,
                                   size_t num_features);

#endif
