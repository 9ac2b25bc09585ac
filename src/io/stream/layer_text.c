/* Text in a named encoding, as UTF-8. */
#include <errno.h>
#include <glib.h>
#include <string.h>

#include "core/fork_guard.h"
#include "io/stream/layer.h"

enum { BLOCK = HUBTAIL_SOURCE_BLOCK, LONGEST_CHARACTER = 16 };

typedef struct {
    hubtail_layer layer;
    const char *encoding;
    GIConv converter;
    size_t size;
    char encoded[BLOCK + LONGEST_CHARACTER];
} text_layer;

static hubtail_status read_text(hubtail_layer *layer, char *block, size_t *size, hubtail_error *err)
{
    text_layer *t = (text_layer *)layer;
    size_t got = 0, room = BLOCK;
    if (t->size <= LONGEST_CHARACTER) {
        hubtail_status status = hubtail_layer_read(layer->below, t->encoded + t->size, &got, err);
        if (status != HUBTAIL_OK)
            return status;
    }
    t->size += got;
    char *in = t->encoded;
    bool stopped = g_iconv(t->converter, &in, &t->size, &block, &room) == (size_t)-1;
    bool last = hubtail_layer_ended(layer->below);
    if (stopped && (errno == EILSEQ || (errno == EINVAL && last)))
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "%s: the %s text is damaged, or is in another encoding",
                            layer->origin->name, t->encoding);
    memmove(t->encoded, in, t->size);
    /* Some converters hold a letter back, in case an accent follows. */
    layer->ended = last && !stopped && g_iconv(t->converter, NULL, NULL, &block, &room) == 0;
    *size = BLOCK - room;
    return HUBTAIL_OK;
}

static void clear_text(hubtail_layer *layer)
{
    hubtail_delay_forks();
    g_iconv_close(((text_layer *)layer)->converter);
    hubtail_allow_forks();
}

hubtail_status hubtail_push_text(hubtail_layer **top, const char *encoding, hubtail_error *err)
{
    text_layer *t = hubtail_layer_push(top, sizeof *t, (*top)->origin);
    if (!t)
        return hubtail_layer_no_memory((*top)->origin, err);
    t->encoding = encoding;
    hubtail_delay_forks();
    t->converter = g_iconv_open("UTF-8", encoding);
    hubtail_allow_forks();
    if ((intptr_t)t->converter == -1)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "this system knows no encoding \"%s\"; iconv -l lists those it does",
                            encoding);
    t->layer.read = read_text;
    t->layer.clear = clear_text;
    return HUBTAIL_OK;
}
