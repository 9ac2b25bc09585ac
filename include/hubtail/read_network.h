/* Files to networks with their weights, layers and sides. The conventions are those of read.h. */
#ifndef HUBTAIL_READ_NETWORK_H
#define HUBTAIL_READ_NETWORK_H

#include <hubtail/network.h>
#include <hubtail/read.h>

HUBTAIL_BEGIN_API

typedef enum {
    HUBTAIL_FORMAT_TABLE,
    HUBTAIL_FORMAT_SNAP,
    HUBTAIL_FORMAT_KONECT,
    HUBTAIL_FORMAT_MATRIX_MARKET,
    HUBTAIL_FORMAT_GML,
    HUBTAIL_FORMAT_GRAPHML,
    HUBTAIL_FORMAT_PAJEK,
    HUBTAIL_NUM_NETWORK_FORMATS
} hubtail_network_format;

/* "table", "SNAP", "KONECT", "Matrix Market", "GML", "GraphML" or "Pajek"; otherwise NULL. */
const char *hubtail_network_format_name(hubtail_network_format format);

/* All zeros, like NULL, gives the defaults. A column is a name, or a number from 1. In GML, GraphML
 * and Pajek it is the name of an attribute of the edges. */
typedef struct {
    const char *source, *target;
    const char *weight, *layer; /* "none" passes over those that the file has */
    bool bipartite;             /* the same as `modes` of HUBTAIL_TWO_MODES */
    hubtail_direction direction;
    hubtail_dialect dialect;
    hubtail_modes modes;
} hubtail_network_options;

typedef struct {
    hubtail_full_network network;
    hubtail_network_format format;
    hubtail_column_used columns[4]; /* the source, the target, the weight and the layer */
    uint64_t missing;               /* rows left out for lack of an end */
    size_t unread_columns;          /* without a name, which may hold weights */
    hubtail_bipartite_by bipartite_by;
} hubtail_network_input;

/* Reads the edges in the file's order, with their loops and repeats. Nodes that the file declares
 * count, up to HUBTAIL_MAX_NODES. There is at least one node, but there may be no edge. Time is
 * linear in the file. */
hubtail_status hubtail_read_network(const char *path, const hubtail_network_options *options,
                                    const hubtail_run *run, hubtail_network_input *input,
                                    hubtail_error *err);

/* Frees what was read, and leaves all zeros. */
void hubtail_network_input_clear(hubtail_network_input *input);

HUBTAIL_END_API
#endif
