/* The tokens of a GML file, which is read a block at a time. */
#ifndef HUBTAIL_IO_GRAPH_GML_TOKENS_H
#define HUBTAIL_IO_GRAPH_GML_TOKENS_H

#include "io/table/table.h"

typedef struct {
    enum {
        HUBTAIL_GML_END, /* of the file */
        HUBTAIL_GML_OPEN,
        HUBTAIL_GML_CLOSE,
        HUBTAIL_GML_WORD, /* a key, a number, or text without quotes */
        HUBTAIL_GML_STRING
    } kind;
    hubtail_cell text; /* lasts until the next token; a string's is decoded and has no quotes */
} hubtail_gml_token;

/* Moves table->line to the token's end, and *used, which starts at 0, past it in table->buffer. */
hubtail_status hubtail_gml_next(hubtail_table *table, size_t *used, hubtail_gml_token *token,
                                hubtail_error *err);

#endif
