/* What a package adds to a call: inputs in memory, and a result's tables as columns. */
#ifndef HUBTAIL_API_CALL_DATA_H
#define HUBTAIL_API_CALL_DATA_H

#include <hubtail/api/call.h>

HUBTAIL_BEGIN_API

typedef enum {
    HUBTAIL_DATA_TABLE,  /* the frame, which is read as a file would be */
    HUBTAIL_DATA_VALUES, /* the frame's one column, whose numbers have 4 or 8 bytes */
    HUBTAIL_DATA_PAIRS,  /* edges: the `ends`, or else the frame's two columns */
    HUBTAIL_DATA_GRAPH,  /* the same of a graph, whose direction is a fact and no default */
    HUBTAIL_DATA_MATRIX  /* the same of an adjacency matrix's entries, in no order of time */
} hubtail_data_kind;

/* An array of edges x 2 integers. In the pairs of cascades, INT64_MIN stands for no id. */
typedef struct {
    const void *first; /* NULL for none */
    uint64_t edges;
    ptrdiff_t strides[2]; /* in bytes, and not 0: to the next edge, and to an edge's target */
    size_t id_bytes;      /* 4 or 8, and aligned so */
    bool is_unsigned;
} hubtail_edge_array;

/* The text for a node's number, which must last until the next call; or NULL. */
typedef const char *hubtail_label_fn(void *user, uint64_t node);

/* Start from all zeros. */
typedef struct {
    hubtail_data_kind kind;
    const char *name; /* for messages and for the result's options */
    hubtail_frame frame;
    hubtail_edge_array ends;

    /* What a network knows beyond its edges. Any may be left out. */
    uint64_t nodes; /* the ids are then below it */
    hubtail_direction direction;
    /* By node: 0 or 1. Except in a survey, each edge must run from side 0 to side 1. */
    const uint8_t *sides;
    const double *weights;  /* by edge */
    const uint32_t *layers; /* by edge, and below num_layers */
    size_t num_layers;
    const char *const *layer_names;
    hubtail_label_fn *label;
    void *user;

    /* For values that are degrees: the network in which they were counted, and the rows of it that
     * lacked an end. */
    const hubtail_graph_summary *counted_in;
    uint64_t missing;
} hubtail_data;

/* Adds an operand if `option` is NULL. Otherwise gives an input option its data, or a column option
 * the values to set beside the operand's. It copies the struct and its name, and borrows all else
 * until hubtail_call_run() returns. */
hubtail_status hubtail_call_add_data(hubtail_call *call, const char *option,
                                     const hubtail_data *data, hubtail_error *err);

/* The paths that the call may have read, with the files of folders; NULL past the last. */
const char *hubtail_call_input(const hubtail_call *call, size_t index);

/* The messages that are warnings, without "warning: "; NULL past the last. */
const char *hubtail_call_warning(const hubtail_call *call, size_t index);

typedef enum {
    HUBTAIL_CELLS_INT32,
    HUBTAIL_CELLS_INT64,
    HUBTAIL_CELLS_DOUBLE,
    HUBTAIL_CELLS_TEXT /* one after another, each ending in a zero byte */
} hubtail_cell_type;

typedef struct {
    const char *name; /* lasts as long as the call; NULL past a table's last column */
    hubtail_cell_type type;
    void *values; /* the caller's, to release with free() */
    size_t bytes;
} hubtail_result_column;

/* Makes a column of a table, once the call has run. A table that the result lacks has no column.
 *
 *   "edges"  of grow with no output: "ends", each source and its target in turn, grown in place.
 *   "rows"   of trees, one for each. A graph's "root" is a node's number, or -1.
 *   "trees"  that were kept: "ends", each parent and its child in turn, tree after tree. They are
 *            handed over, and so can be had only once. */
hubtail_status hubtail_call_column(hubtail_call *call, const char *table, size_t index,
                                   const hubtail_run *run, hubtail_result_column *column,
                                   hubtail_error *err);

/* Does an analysis's long part elsewhere. `fit` gives its histogram and hubtail_fit_options, for a
 * hubtail_bootstrap_part or NULL; `cascade simulate` gives its law and hubtail_simulate_options,
 * for a hubtail_simulation. What is `joined` must outlast the call. False cancels. */
typedef bool hubtail_spread_fn(void *user, const void *model, const void *options, void **joined);
void hubtail_call_set_spread(hubtail_call *call, hubtail_spread_fn *spread, void *user);

HUBTAIL_END_API
#endif
