/* The list of features, and the node table that some of them come from. */
#ifndef HUBTAIL_ANALYSES_ATTACH_READ_FEATURES_H
#define HUBTAIL_ANALYSES_ATTACH_READ_FEATURES_H

#include <hubtail/read_attach.h>

#include "analyses/attach/read/node_ids.h"
#include "io/table/columns.h"
#include "io/values/times.h"

typedef struct {
    hubtail_table *table; /* NULL if there is none */
    const hubtail_run *run;
    size_t id_column;
    size_t entry_column;                  /* or HUBTAIL_NO_COLUMN */
    size_t columns[HUBTAIL_MAX_FEATURES]; /* of each feature, or HUBTAIL_NO_COLUMN */
} hubtail_node_table;

/* Gives the input's features their kinds and names, and opens its node table. The caller closes
 * that, after a failure too. */
hubtail_status hubtail_features_find(hubtail_timed_input *input, const hubtail_run *run,
                                     hubtail_node_table *nodes, hubtail_error *err);

/* Gives the features their values, for the nodes of the input's network. With a column of entries
 * it adds the nodes that have one and are in no edge. The entries then join the edges' `times`, and
 * network.entries holds their places there. */
hubtail_status hubtail_node_table_read(const hubtail_node_table *nodes, hubtail_node_ids *ids,
                                       hubtail_times *times, hubtail_timed_input *input,
                                       hubtail_error *err);

#endif
