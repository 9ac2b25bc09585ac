/* A source is a stack of layers. The file is at the bottom, and each layer above undoes one packing
 * or encoding of the one below. */
#ifndef HUBTAIL_IO_STREAM_LAYER_H
#define HUBTAIL_IO_STREAM_LAYER_H

#include "core/error.h"
#include "core/parallel.h"
#include "io/stream/source.h"

/* What the layers of a source share. */
typedef struct {
    const char *name;
    hubtail_progress progress;
    _Atomic uint64_t position; /* in the file */
    uint64_t unpacked;         /* by all layers */
} hubtail_origin;

typedef struct hubtail_layer hubtail_layer;

/* The first member of each kind of layer. */
struct hubtail_layer {
    /* Gives a whole block or sets `ended`, except that text may come in shorter blocks. */
    hubtail_status (*read)(hubtail_layer *layer, char *block, size_t *size, hubtail_error *err);
    void (*clear)(hubtail_layer *layer); /* may be NULL */
    hubtail_layer *below;
    hubtail_origin *origin;
    bool ended, peeked;
    size_t num_ahead;
    char ahead[HUBTAIL_SOURCE_BLOCK + 1];
};

/* Puts a layer of `size` zero bytes on top, and returns it or NULL. */
void *hubtail_layer_push(hubtail_layer **top, size_t size, hubtail_origin *origin);

/* Holds the next block in `ahead`, with a terminator, until it is read. */
hubtail_status hubtail_layer_peek(hubtail_layer *layer, hubtail_error *err);
hubtail_status hubtail_layer_read(hubtail_layer *layer, char *block, size_t *size,
                                  hubtail_error *err);
bool hubtail_layer_ended(const hubtail_layer *layer);
bool hubtail_layer_has_at(const hubtail_layer *layer, size_t offset, const char *mark);

/* Counts bytes that were unpacked against their limit, and reports progress. */
hubtail_status hubtail_layer_count(hubtail_layer *layer, size_t size, hubtail_error *err);

/* Frees the whole stack. */
void hubtail_layer_free(hubtail_layer *top);

#define hubtail_layer_no_memory(origin, err)                                                       \
    hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to read %s", (origin)->name)

typedef enum {
    HUBTAIL_UNPACKED,
    HUBTAIL_GZIP,
    HUBTAIL_BZIP2,
    HUBTAIL_XZ,
    HUBTAIL_ZSTD,
    HUBTAIL_ZIP,
    HUBTAIL_TAR,
    HUBTAIL_WORKBOOK /* or another zip archive of Microsoft Office's */
} hubtail_packing;

/* These push a layer, which stays on the stack even if they fail. */
hubtail_status hubtail_push_gzip(hubtail_layer **top, hubtail_error *err);
hubtail_status hubtail_push_archive(hubtail_layer **top, hubtail_packing packing,
                                    const hubtail_dialect *dialect, hubtail_error *err);
hubtail_status hubtail_push_text(hubtail_layer **top, const char *encoding, hubtail_error *err);

/* Only for hubtail_push_archive(), since the two share a module. */
hubtail_status hubtail_push_workbook(hubtail_layer **top, const hubtail_dialect *dialect,
                                     hubtail_error *err);

#endif
