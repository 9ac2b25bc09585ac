/* The formats of an edge file. A new one is a row in write_edges_formats.c. */
#ifndef HUBTAIL_ANALYSES_GROW_FILES_WRITE_EDGES_H
#define HUBTAIL_ANALYSES_GROW_FILES_WRITE_EDGES_H

#include <glib.h>

#include <hubtail/grow_files.h>

/* How pairs of ids become lines. `after` and `before` together, like `between`, are at most 32
 * bytes. */
typedef struct {
    const char *before, *between, *after;
    unsigned first_id; /* the name of node 0 */
    bool larger_first; /* in an undirected network */
} hubtail_line_style;

typedef struct {
    const char *name; /* and extension */
    /* Appends what comes first. `edges` is set only if the format is `counted`. */
    void (*head)(GString *text, const hubtail_grow_options *settled, uint64_t edges);
    bool counted;
    hubtail_line_style line;              /* all zeros for binary ids */
    const char *before_node, *after_node; /* if the nodes are listed above the edges */
    const char *foot;
} hubtail_edge_syntax;

extern const hubtail_edge_syntax HUBTAIL_EDGE_SYNTAX[HUBTAIL_NUM_EDGE_FORMATS];

static inline size_t hubtail_binary_id_bytes(const hubtail_grow_options *settled)
{
    return settled->nodes - 1 <= INT32_MAX ? sizeof(int32_t) : sizeof(int64_t);
}

/* The room that hubtail_format_edges() needs. */
size_t hubtail_edge_text_bytes(const hubtail_line_style *style, size_t edges);

/* Writes a line for each edge of the block, and returns their end. */
char *hubtail_format_edges(char *text, const hubtail_line_style *style,
                           const hubtail_grow_options *settled, const hubtail_edge_block *block);

#endif
