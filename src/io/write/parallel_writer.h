/* A file made of pieces, which many threads prepare and one at a time writes. With gzip each piece
 * is deflated alone and ends on a whole byte, so that together they are one ordinary member. */
#ifndef HUBTAIL_IO_WRITE_PARALLEL_WRITER_H
#define HUBTAIL_IO_WRITE_PARALLEL_WRITER_H

#define ZLIB_CONST
#include <zlib.h>

#include <hubtail/output.h>

/* Start it with the first two members set and the rest zeros, on an output that has been flushed.
 */
typedef struct {
    hubtail_output *output;
    bool gzip;
    bool begun, takes_pages;
    uint32_t crc, size; /* of the bytes so far, before compression; the size wraps round */
} hubtail_piece_file;

/* Start it as all zeros. It may be packed again and again. */
typedef struct {
    const void *bytes; /* as they will be written */
    size_t size;
    uint32_t crc, plain_size;
    z_stream deflater;
    unsigned char *packed;
    size_t capacity;
    char *room; /* a mapping, of which `used` bytes have been given to a pipe */
    size_t room_size, used;
} hubtail_piece;

/* Memory for the piece's next bytes, or NULL if there is none. A pipe takes these without a copy,
 * which would otherwise be the one step that threads cannot share. */
void *hubtail_piece_room(hubtail_piece *piece, size_t size);

/* Borrows the bytes, fewer than 2^31, until the piece is written. Threads may do so at once. */
hubtail_status hubtail_piece_pack(hubtail_piece *piece, const hubtail_piece_file *file,
                                  const void *bytes, size_t size, hubtail_error *err);
void hubtail_piece_release(hubtail_piece *piece);

hubtail_status hubtail_piece_write(hubtail_piece *piece, hubtail_piece_file *file,
                                   hubtail_error *err);

/* After the last piece, of at least one. A later piece starts another member. */
hubtail_status hubtail_piece_file_end(hubtail_piece_file *file, hubtail_error *err);

#endif
