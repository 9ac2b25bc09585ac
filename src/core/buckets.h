/* Keys dealt into buckets by their high bits, so that the work on each bucket fits in the cache. */
#ifndef HUBTAIL_CORE_BUCKETS_H
#define HUBTAIL_CORE_BUCKETS_H

#include <hubtail/core.h>

enum { HUBTAIL_DEAL_BITS = 11, HUBTAIL_DEAL_BLOCK = 1 << 17 };

typedef struct {
    uint64_t *keys;
    uint64_t *payload; /* moves with the keys, or is NULL */
} hubtail_keys;

/* A key's bucket is (key - least) >> shift, which must be below `count`. */
typedef struct {
    uint64_t least;
    int shift;
    size_t count;
    size_t start[(1 << HUBTAIL_DEAL_BITS) + 1]; /* set by the deal; the last is the end */
} hubtail_buckets;

/* The keys of a bucket stay in their order. O(n), on the run's threads. */
hubtail_status hubtail_deal(hubtail_keys from, hubtail_keys to, size_t n, hubtail_buckets *buckets,
                            const hubtail_run *run, hubtail_error *err);

/* A pass over n items goes in blocks, which are the unit of threads and of cancelling. */
static inline size_t hubtail_num_blocks(size_t n)
{
    return (n + HUBTAIL_DEAL_BLOCK - 1) / HUBTAIL_DEAL_BLOCK;
}

static inline size_t hubtail_block_end(size_t block, size_t n)
{
    size_t end = (block + 1) * HUBTAIL_DEAL_BLOCK;
    return end < n ? end : n;
}

#endif
