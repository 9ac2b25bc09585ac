#include "io/write/parallel_writer.h"

#include <stdlib.h>
#include <sys/mman.h>

#include <glib.h>

#include "core/error.h"
#include "core/memory.h"
#include "io/write/output.h"

enum { MEMORY_LEVEL = 8, FLUSH_BYTES = 16 };

static bool deflate_piece(hubtail_piece *piece)
{
    z_stream *stream = &piece->deflater;
    int status = stream->state ? deflateReset(stream)
                               : deflateInit2(stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS,
                                              MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    size_t room = deflateBound(stream, piece->size) + FLUSH_BYTES;
    if (status != Z_OK || !hubtail_reserve(&piece->packed, &piece->capacity, room, 1))
        return false;
    piece->plain_size = (uint32_t)piece->size;
    piece->crc = (uint32_t)crc32(0, piece->bytes, piece->plain_size);
    stream->next_in = piece->bytes;
    stream->avail_in = piece->plain_size;
    piece->bytes = stream->next_out = piece->packed;
    stream->avail_out = (uInt)room;
    status = deflate(stream, Z_SYNC_FLUSH);
    piece->size = room - stream->avail_out;
    return status == Z_OK && stream->avail_out > 0;
}

enum { CACHE_LINE = 64, LEAST_ROOM = 8 << 20 };

/* A used mapping is replaced, never rewritten. Huge pages make fresh memory cheap. */
void *hubtail_piece_room(hubtail_piece *piece, size_t size)
{
    if (piece->room && piece->used + size + CACHE_LINE <= piece->room_size)
        return piece->room + piece->used;
    if (piece->room)
        munmap(piece->room, piece->room_size);
    piece->room_size = size + LEAST_ROOM - size % LEAST_ROOM;
    piece->used = 0;
    void *room =
        mmap(NULL, piece->room_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return piece->room =
               room == MAP_FAILED ? NULL : hubtail_prefer_huge_pages(room, piece->room_size);
}

hubtail_status hubtail_piece_pack(hubtail_piece *piece, const hubtail_piece_file *file,
                                  const void *bytes, size_t size, hubtail_error *err)
{
    piece->bytes = bytes;
    piece->size = size;
    if (file->gzip && !deflate_piece(piece))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to compress the output");
    return HUBTAIL_OK;
}

void hubtail_piece_release(hubtail_piece *piece)
{
    deflateEnd(&piece->deflater);
    free(piece->packed);
    if (piece->room)
        munmap(piece->room, piece->room_size);
}

hubtail_status hubtail_piece_write(hubtail_piece *piece, hubtail_piece_file *file,
                                   hubtail_error *err)
{
    /* Deflated at the fastest level, with no name or time, on an unknown system. */
    static const unsigned char header[] = {0x1F, 0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 4, 0xFF};
    hubtail_status status = HUBTAIL_OK;
    if (!file->begun) {
        hubtail_output_widen(file->output);
        file->takes_pages = hubtail_output_takes_pages(file->output);
        status = hubtail_output_send(file->output, header, file->gzip ? sizeof header : 0, err);
    }
    file->begun = true;
    if (file->gzip) {
        file->crc = (uint32_t)crc32_combine(file->crc, piece->crc, piece->plain_size);
        file->size += piece->plain_size;
    }
    if (status != HUBTAIL_OK)
        return status;
    if (!file->takes_pages || !piece->room || piece->bytes != piece->room + piece->used)
        return hubtail_output_send(file->output, piece->bytes, piece->size, err);
    piece->used += (piece->size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return hubtail_output_give(file->output, piece->bytes, piece->size, err);
}

hubtail_status hubtail_piece_file_end(hubtail_piece_file *file, hubtail_error *err)
{
    static const unsigned char empty_last_block[] = {3, 0};
    const uint32_t trailer[] = {GUINT32_TO_LE(file->crc), GUINT32_TO_LE(file->size)};
    if (!file->gzip)
        return HUBTAIL_OK;
    *file = (hubtail_piece_file){file->output, .gzip = true};
    hubtail_status status =
        hubtail_output_send(file->output, empty_last_block, sizeof empty_last_block, err);
    return status == HUBTAIL_OK ? hubtail_output_send(file->output, trailer, sizeof trailer, err)
                                : status;
}
