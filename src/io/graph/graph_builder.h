/* What GML and GraphML share: nodes and edges that come one at a time, and name each other by ids
 * in any order. They go to the table's graph. */
#ifndef HUBTAIL_IO_GRAPH_GRAPH_BUILDER_H
#define HUBTAIL_IO_GRAPH_GRAPH_BUILDER_H

#include "io/graph/graph_file.h"
#include "io/values/format_number.h"

typedef struct hubtail_graph_builder hubtail_graph_builder;

/* The table's format sets the rules. In GML, each node is declared once and takes its number from
 * that, and 12 and 12.0 are one id. In GraphML, a node takes its number when its id first comes, in
 * an edge too. Returns NULL if there is no memory. */
hubtail_graph_builder *hubtail_builder_new(hubtail_table *table);
void hubtail_builder_free(hubtail_graph_builder *builder);

hubtail_status hubtail_builder_add_node(hubtail_graph_builder *builder, hubtail_error *err);
hubtail_status hubtail_builder_add_edge(hubtail_graph_builder *builder, hubtail_error *err);

typedef enum { HUBTAIL_SOURCE_ID, HUBTAIL_TARGET_ID, HUBTAIL_NODE_ID } hubtail_id_role;

/* Gives an id to the latest node or to an end of the latest edge. Both ends must get one. */
hubtail_status hubtail_builder_put_id(hubtail_graph_builder *builder, hubtail_id_role role,
                                      hubtail_cell id, hubtail_error *err);

/* The nodes' attribute of this name, or NULL if it has no use. */
hubtail_attribute *hubtail_builder_node_attribute(hubtail_graph_builder *builder, const char *name);

/* Gives a value to the latest node, or else to the latest edge. */
hubtail_status hubtail_builder_put_value(hubtail_graph_builder *builder, bool of_node,
                                         hubtail_attribute *attribute, hubtail_cell value,
                                         hubtail_error *err);

/* Settles the nodes' numbers, ids and sides. */
hubtail_status hubtail_builder_finish(hubtail_graph_builder *builder, hubtail_error *err);

/* If the cell is a number as C writes them, points it at the one spelling of that double, in
 * `room`, so that the layers 1 and 1.0 are the same. Otherwise returns false. */
bool hubtail_respell_number(hubtail_cell *cell, hubtail_number_text *room);

#endif
