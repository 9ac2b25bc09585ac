/* A workbook is a zip archive of parts, which must be read in an order of their own, and some of
 * them twice. So its packed bytes are kept, and a part is unpacked as it is read. */
#ifndef HUBTAIL_IO_STREAM_WORKBOOK_PACKAGE_H
#define HUBTAIL_IO_STREAM_WORKBOOK_PACKAGE_H

#include "io/stream/layer.h"

/* Start it as all zeros, and set the first. Release the bytes with free(). */
typedef struct {
    hubtail_layer *layer; /* the workbook's own */
    char *bytes;
    size_t size, capacity;
} hubtail_package;

struct archive;

/* Takes all that the layer below has. */
hubtail_status hubtail_package_load(hubtail_package *package, hubtail_error *err);

/* Sets *entry, to NULL if there is no part with this path. Close it even after a failure. */
hubtail_status hubtail_package_find(const hubtail_package *package, const char *path,
                                    struct archive **entry, hubtail_error *err);

/* Gives up to HUBTAIL_SOURCE_BLOCK bytes, and none once the checksum has been found right. */
hubtail_status hubtail_package_read(const hubtail_package *package, struct archive *entry,
                                    char *block, size_t *size, hubtail_error *err);
void hubtail_package_close(struct archive *entry);

/* The format is a literal, and has at least one argument. */
#define hubtail_package_damaged(package, err, format, ...)                                         \
    hubtail_fail(err, HUBTAIL_EDATA, "%s: the workbook is truncated or corrupt (" format ")",      \
                 (package)->layer->origin->name, __VA_ARGS__)

#define hubtail_package_no_memory(package, err)                                                    \
    hubtail_layer_no_memory((package)->layer->origin, err)

#endif
