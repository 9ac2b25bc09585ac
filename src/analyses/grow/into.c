/* Growth into the caller's buffer. */
#include <string.h>

#include "analyses/grow/model.h"
#include "core/error.h"

typedef struct {
    void *ends;
    size_t id_bytes;
    uint64_t capacity, edges;
} edge_array;

HUBTAIL_KERNEL(extern, hubtail_narrow_ids, (const uint64_t *ids, size_t n, uint32_t *restrict out),
               (ids, n, out))
{
    for (size_t i = 0; i < n; i++)
        out[i] = (uint32_t)ids[i];
}

static hubtail_status append(void *user, const hubtail_edge_block *block, hubtail_error *err)
{
    edge_array *array = user;
    if (block->count > array->capacity - array->edges)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the network has more than the buffer's %llu edges",
                            (unsigned long long)array->capacity);
    if (block->count == 0)
        return HUBTAIL_OK;
    if (array->id_bytes == 4)
        hubtail_narrow_ids(block->ends, 2 * block->count,
                           (uint32_t *)array->ends + 2 * array->edges);
    else
        memcpy((uint64_t *)array->ends + 2 * array->edges, block->ends,
               2 * block->count * sizeof *block->ends);
    array->edges += block->count;
    return HUBTAIL_OK;
}

hubtail_status hubtail_grow_into(const hubtail_grow_options *options, const hubtail_run *run,
                                 void *ends, size_t id_bytes, uint64_t capacity, uint64_t *edges,
                                 hubtail_error *err)
{
    if (id_bytes != 8 && (id_bytes != 4 || options->nodes > UINT64_C(1) << 32))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "ids must have 8 bytes, or 4 for up to 2^32 nodes");
    edge_array array = {ends, id_bytes, capacity, 0};
    hubtail_status status =
        hubtail_grow(options, &(hubtail_edge_sink){NULL, append, &array}, run, err);
    if (status == HUBTAIL_OK)
        *edges = array.edges;
    return status;
}
