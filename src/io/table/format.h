/* What a file says about itself, in its first bytes and its comments. */
#ifndef HUBTAIL_IO_TABLE_FORMAT_H
#define HUBTAIL_IO_TABLE_FORMAT_H

#include <hubtail/read_network.h>

#include "io/table/cell.h"

typedef struct {
    hubtail_network_format kind;
    struct hubtail_graph_file *graph; /* for GML, GraphML and Pajek, and otherwise NULL */
    size_t weight_column;             /* as the format fixes it, or 0 */
    size_t change_column;             /* the same, for one that adds or removes each edge */
    bool edges;                       /* the first two columns are an edge */
    bool matrix;       /* Matrix Market: a line of sizes comes first, and the rows must fit it */
    bool ragged;       /* cells are set apart by blanks, and rows may differ in length */
    bool bipartite;    /* the two columns number their nodes separately */
    unsigned first_id; /* 1 where the format numbers its nodes from there */
    hubtail_direction direction;
    uint64_t rows, sources, targets; /* as declared, or 0 */
} hubtail_file_format;

/* For a file that starts with this terminated text and is not a table, what it is and what to do
 * about it. Otherwise NULL. */
const char *hubtail_foreign_format(const char *text);

/* GML, GraphML or Pajek, if a file starts with this terminated text; otherwise a table. */
hubtail_network_format hubtail_graph_format(const char *text);

/* Notes what a comment above the rows says, in the way of SNAP, KONECT or Matrix Market. */
void hubtail_format_note_comment(hubtail_file_format *format, hubtail_cell comment);

/* Reads Matrix Market's line of sizes. */
bool hubtail_format_note_sizes(hubtail_file_format *format, hubtail_cell line);

#endif
