/* gzread() is no use here: it takes a file that is cut where a block ends for a whole one, and
 * passes over a damaged second member. libarchive leaves gzip's checksum unchecked. */
#include <zlib.h>

#include "io/stream/layer.h"

typedef struct {
    hubtail_layer layer;
    z_stream stream;
    bool inside_member, in_padding;
    char packed[HUBTAIL_SOURCE_BLOCK];
} gzip_layer;

/* Tapes and some writers fill the last block with zeros. Nothing else may follow those. */
static hubtail_status skip_padding(gzip_layer *g, hubtail_error *err)
{
    g->in_padding = true;
    for (z_stream *z = &g->stream; z->avail_in; z->avail_in--)
        if (*z->next_in++)
            return hubtail_fail(err, HUBTAIL_EDATA, "%s: the gzip data are corrupt",
                                g->layer.origin->name);
    return HUBTAIL_OK;
}

static hubtail_status inflate_some(gzip_layer *g, hubtail_error *err)
{
    if (g->in_padding || (!g->inside_member && g->stream.avail_in && !*g->stream.next_in))
        return skip_padding(g, err);
    int code = inflate(&g->stream, Z_NO_FLUSH);
    g->inside_member = code != Z_STREAM_END;
    if (code == Z_STREAM_END)
        inflateReset(&g->stream);
    else if (code == Z_MEM_ERROR)
        return hubtail_layer_no_memory(g->layer.origin, err);
    else if (code != Z_OK)
        return hubtail_fail(err, HUBTAIL_EDATA, "%s: the gzip data are %s", g->layer.origin->name,
                            code == Z_BUF_ERROR ? "truncated" : "corrupt");
    return HUBTAIL_OK;
}

static hubtail_status read_gzip(hubtail_layer *layer, char *block, size_t *size, hubtail_error *err)
{
    gzip_layer *g = (gzip_layer *)layer;
    z_stream *z = &g->stream;
    z->next_out = (unsigned char *)block;
    z->avail_out = HUBTAIL_SOURCE_BLOCK;
    hubtail_status status = HUBTAIL_OK;
    while (z->avail_out && !layer->ended && status == HUBTAIL_OK) {
        if (z->avail_in == 0 && !hubtail_layer_ended(layer->below)) {
            size_t got;
            status = hubtail_layer_read(layer->below, g->packed, &got, err);
            z->next_in = (unsigned char *)g->packed;
            z->avail_in = got;
        } else {
            status = inflate_some(g, err);
        }
        layer->ended = z->avail_in == 0 && !g->inside_member && hubtail_layer_ended(layer->below);
    }
    *size = HUBTAIL_SOURCE_BLOCK - z->avail_out;
    return status == HUBTAIL_OK ? hubtail_layer_count(layer, *size, err) : status;
}

static void clear_gzip(hubtail_layer *layer)
{
    inflateEnd(&((gzip_layer *)layer)->stream);
}

hubtail_status hubtail_push_gzip(hubtail_layer **top, hubtail_error *err)
{
    gzip_layer *g = hubtail_layer_push(top, sizeof *g, (*top)->origin);
    if (!g || inflateInit2(&g->stream, 16 + MAX_WBITS) != Z_OK)
        return hubtail_layer_no_memory((*top)->origin, err);
    g->layer.read = read_gzip;
    g->layer.clear = clear_gzip;
    return HUBTAIL_OK;
}
