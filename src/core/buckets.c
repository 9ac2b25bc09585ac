#include "core/buckets.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"

enum { KEYS_A_PAGE = 512 };

typedef struct {
    hubtail_keys from, to;
    size_t n;
    const hubtail_buckets *buckets;
    size_t *places; /* by block and bucket: how many keys it has, and then where they go */
} dealer;

/* It also touches its share of the memory to deal into. The first block to move would otherwise
 * wait for a huge page in every bucket, alone and deaf to the user. */
static hubtail_status count_block(void *context, unsigned worker, uint64_t block,
                                  hubtail_error *err)
{
    (void)worker, (void)err;
    const dealer *d = context;
    const uint64_t *keys = d->from.keys, least = d->buckets->least;
    const int shift = d->buckets->shift;
    size_t *counts = d->places + block * d->buckets->count;
    const size_t first = block * HUBTAIL_DEAL_BLOCK, end = hubtail_block_end(block, d->n);
    for (size_t i = first; i < end; i++)
        counts[(keys[i] - least) >> shift]++;
    for (size_t i = first; i < end; i += KEYS_A_PAGE) {
        d->to.keys[i] = 0;
        if (d->from.payload)
            d->to.payload[i] = 0;
    }
    return HUBTAIL_OK;
}

static hubtail_status move_block(void *context, unsigned worker, uint64_t block, hubtail_error *err)
{
    (void)worker, (void)err;
    const dealer d = *(const dealer *)context;
    const uint64_t least = d.buckets->least;
    const int shift = d.buckets->shift;
    size_t *places = d.places + block * d.buckets->count;
    for (size_t i = block * HUBTAIL_DEAL_BLOCK, end = hubtail_block_end(block, d.n); i < end; i++) {
        uint64_t key = d.from.keys[i];
        size_t place = places[(key - least) >> shift]++;
        d.to.keys[place] = key;
        __builtin_prefetch(&d.to.keys[place + 8 < d.n ? place + 8 : place], 1);
        if (d.from.payload)
            d.to.payload[place] = d.from.payload[i];
    }
    return HUBTAIL_OK;
}

/* Both loops run along the table's rows. */
static void find_places(size_t *places, size_t blocks, hubtail_buckets *buckets)
{
    const size_t count = buckets->count;
    size_t *start = buckets->start;
    for (size_t k = 0; k <= count; k++)
        start[k] = 0;
    for (size_t block = 0; block < blocks; block++)
        for (size_t k = 0; k < count; k++)
            start[k] += places[block * count + k];
    for (size_t k = 0; k < count; k++)
        start[k + 1] += start[k];
    for (size_t block = blocks; block-- > 0;)
        for (size_t k = 0; k < count; k++)
            places[block * count + k] = start[k] -= places[block * count + k];
}

hubtail_status hubtail_deal(hubtail_keys from, hubtail_keys to, size_t n, hubtail_buckets *buckets,
                            const hubtail_run *run, hubtail_error *err)
{
    size_t blocks = hubtail_num_blocks(n);
    unsigned workers = hubtail_num_workers(run, blocks);
    dealer d = {from, to, n, buckets,
                hubtail_allocate_zeros(blocks * buckets->count, sizeof *d.places)};
    if (!d.places)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to sort %zu items", n);
    hubtail_status status =
        hubtail_parallel_for(run, "sorting", blocks, workers, count_block, &d, err);
    if (status == HUBTAIL_OK) {
        find_places(d.places, blocks, buckets);
        status = hubtail_parallel_for(run, "sorting", blocks, workers, move_block, &d, err);
    }
    free(d.places);
    return status;
}
