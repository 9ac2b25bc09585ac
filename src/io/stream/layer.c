#include "io/stream/layer.h"

#include <stdlib.h>
#include <string.h>

/* Tables shrink 3 to 100 times, and one gzip at most 1,032 times. */
enum { FREE_MIB = HUBTAIL_SOURCE_BLOCK / 256, MAX_RATIO = 2000 };

void *hubtail_layer_push(hubtail_layer **top, size_t size, hubtail_origin *origin)
{
    hubtail_layer *layer = calloc(1, size);
    if (layer) {
        layer->below = *top;
        layer->origin = origin;
        *top = layer;
    }
    return layer;
}

hubtail_status hubtail_layer_peek(hubtail_layer *layer, hubtail_error *err)
{
    if (layer->peeked)
        return HUBTAIL_OK;
    hubtail_status status = hubtail_layer_read(layer, layer->ahead, &layer->num_ahead, err);
    layer->ahead[layer->num_ahead] = '\0';
    layer->peeked = status == HUBTAIL_OK;
    return status;
}

hubtail_status hubtail_layer_read(hubtail_layer *layer, char *block, size_t *size,
                                  hubtail_error *err)
{
    if (!layer->peeked) {
        *size = 0;
        return layer->ended ? HUBTAIL_OK : layer->read(layer, block, size, err);
    }
    layer->peeked = false;
    *size = layer->num_ahead;
    memcpy(block, layer->ahead, *size);
    return HUBTAIL_OK;
}

bool hubtail_layer_ended(const hubtail_layer *layer)
{
    return layer->ended && !layer->peeked;
}

bool hubtail_layer_has_at(const hubtail_layer *layer, size_t offset, const char *mark)
{
    return layer->num_ahead >= offset + strlen(mark) &&
           memcmp(layer->ahead + offset, mark, strlen(mark)) == 0;
}

hubtail_status hubtail_layer_count(hubtail_layer *layer, size_t size, hubtail_error *err)
{
    hubtail_origin *origin = layer->origin;
    origin->unpacked += size;
    if (origin->unpacked > ((uint64_t)FREE_MIB << 20) + MAX_RATIO * origin->position)
        return hubtail_fail(err, HUBTAIL_ELIMIT,
                            "%s unpacks to more than the limit of %d MiB plus %d times its size; "
                            "if you trust it, unpack it first or save it as CSV",
                            origin->name, FREE_MIB, MAX_RATIO);
    return hubtail_progress_report(&origin->progress, origin->position, err);
}

void hubtail_layer_free(hubtail_layer *top)
{
    for (hubtail_layer *below; top; top = below) {
        below = top->below;
        if (top->clear)
            top->clear(top);
        free(top);
    }
}
