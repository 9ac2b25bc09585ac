/* GML, GraphML and Pajek, which are read to the end when they are opened. The attributes of their
 * edges then pass for the columns of a table, after the source and the target, and so are found and
 * read like any other. */
#ifndef HUBTAIL_IO_GRAPH_GRAPH_FILE_H
#define HUBTAIL_IO_GRAPH_GRAPH_FILE_H

#include "data/edges.h"
#include "data/ids.h"
#include "io/table/table.h"

enum { HUBTAIL_MAX_NESTING = 32, HUBTAIL_MAX_ATTRIBUTES = 256, HUBTAIL_MAX_TOKEN_BYTES = 1 << 24 };

/* The cells of the first `count` edges or nodes, each with a terminator. Later ones are empty. */
typedef struct {
    char *name, *cells;
    size_t count, size, capacity;
    size_t latest;         /* where the last cell starts */
    size_t taken;          /* bytes that have been handed over as rows */
    hubtail_cell fallback; /* stands for an empty cell, if it has a length */
} hubtail_attribute;

typedef struct hubtail_graph_file {
    hubtail_edges edges; /* in the file's order, and with their ends as written */
    hubtail_ids ids;     /* of all the nodes; or empty, and they go by their positions */
    uint8_t *sides;      /* or NULL */
    hubtail_attribute attributes[HUBTAIL_MAX_ATTRIBUTES];
    size_t num_attributes;
} hubtail_graph_file;

/* As hubtail_table_open(), but for a graph file it sets format.graph. */
hubtail_status hubtail_network_open(const char *path, const hubtail_table_options *options,
                                    const hubtail_run *run, hubtail_table **table,
                                    hubtail_error *err);

/* Takes the outcome of the reading, and returns it. */
hubtail_status hubtail_network_close(hubtail_table *table, hubtail_status status,
                                     hubtail_error *err);

/* The next batch of attributes, which starts at this edge. Its "lines" are edges, from 1. */
hubtail_rows hubtail_graph_file_rows(hubtail_table *table, size_t first, size_t num_edges);

/* The rest is for the readers of the formats, which fill in table->format and its graph. */
hubtail_status hubtail_read_gml(hubtail_table *table, hubtail_error *err);
hubtail_status hubtail_read_graphml(hubtail_table *table, hubtail_error *err);
hubtail_status hubtail_read_pajek(hubtail_table *table, hubtail_error *err);

/* Drops the first `used` bytes of table->buffer, and reads on until it holds `wanted` bytes, or the
 * file is finished. The text is terminated, as a cell must be. table->line is that of its start. */
hubtail_status hubtail_graph_file_read(hubtail_table *table, size_t used, size_t wanted,
                                       hubtail_error *err);

typedef enum {
    HUBTAIL_TOO_DEEP,
    HUBTAIL_TOO_MANY_ATTRIBUTES,
    HUBTAIL_TOO_LONG
} hubtail_graph_limit;

/* Fails with HUBTAIL_ELIMIT at table->line. */
hubtail_status hubtail_graph_file_refuse(const hubtail_table *table, hubtail_graph_limit limit,
                                         hubtail_error *err);

/* Finds or adds the edges' attribute of this name. */
hubtail_status hubtail_attribute_find(hubtail_table *table, const char *name,
                                      hubtail_attribute **attribute, hubtail_error *err);

/* Items come in order, and a second cell for the last one replaces its first. */
hubtail_status hubtail_attribute_put(hubtail_attribute *attribute, size_t item, hubtail_cell cell,
                                     hubtail_error *err);

/* Copies the cell, unless there is a fallback already. */
hubtail_status hubtail_attribute_set_fallback(hubtail_attribute *attribute, hubtail_cell cell,
                                              hubtail_error *err);

void hubtail_attribute_clear(hubtail_attribute *attribute);

#endif
