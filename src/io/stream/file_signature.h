/* What the first bytes of a layer, which has been peeked at, show it to be. */
#ifndef HUBTAIL_IO_STREAM_FILE_SIGNATURE_H
#define HUBTAIL_IO_STREAM_FILE_SIGNATURE_H

#include "io/stream/layer.h"

hubtail_packing hubtail_packing_of(const hubtail_layer *layer);

/* The encoding that a byte-order mark names, or NULL. */
const char *hubtail_marked_encoding(const hubtail_layer *layer);

/* Fails for a known binary format, with its name and the way to export it. */
hubtail_status hubtail_refuse_binary(const hubtail_layer *layer, hubtail_error *err);

/* The same for the file of this name, a zip archive that is an office document but no workbook. */
hubtail_status hubtail_refuse_document(const char *name, hubtail_error *err);

#endif
