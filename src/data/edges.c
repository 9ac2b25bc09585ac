/* Repeats are found by dealing the edges into buckets by their hash, so that each bucket's set
 * fits in the cache however the degrees are spread. */
#include "data/edges.h"

#include <stdlib.h>
#include <string.h>

#include "core/buckets.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/simd.h"
#include "data/hash.h"

enum { BUCKET_EDGES = 8192, SLOT_SHIFT = 21 };

hubtail_status hubtail_edges_reserve(hubtail_edges *edges, size_t more, hubtail_error *err)
{
    if (hubtail_reserve(&edges->ends, &edges->capacity, edges->count + more, 2 * sizeof(uint32_t)))
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu edges", edges->count + more);
}

/* Replaces each edge with a key that is equal for two edges just when one repeats the other, and 0
 * just for a loop. */
HUBTAIL_KERNEL(static, edges_to_keys, (uint32_t * ends, size_t n, bool directed),
               (ends, n, directed))
{
    for (size_t i = 0; i < n; i++) {
        uint64_t key;
        memcpy(&key, &ends[2 * i], sizeof key);
        uint64_t reversed = key << 32 | key >> 32, either = key > reversed ? key : reversed;
        key = hubtail_hash(key == reversed ? 0 : directed ? key : either);
        memcpy(&ends[2 * i], &key, sizeof key);
    }
}

HUBTAIL_KERNEL(static, keys_to_edges, (const uint64_t *keys, size_t n, uint32_t *ends),
               (keys, n, ends))
{
    for (size_t i = 0; i < n; i++) {
        uint64_t edge = hubtail_unhash(keys[i]);
        memcpy(&ends[2 * i], &edge, sizeof edge);
    }
}

typedef struct {
    uint64_t *slots;
    size_t capacity;
} key_set;

typedef struct {
    hubtail_edges *edges;
    bool directed;
    uint64_t *keys, loops;
    hubtail_buckets buckets;
    size_t kept[(1 << HUBTAIL_DEAL_BITS) + 1]; /* by the bucket before; and then by all before */
    key_set *sets;                             /* one a worker */
} simplifier;

static hubtail_status make_keys(void *context, unsigned worker, uint64_t block, hubtail_error *err)
{
    (void)worker, (void)err;
    const simplifier *s = context;
    size_t first = block * HUBTAIL_DEAL_BLOCK;
    edges_to_keys(s->edges->ends + 2 * first, hubtail_block_end(block, s->edges->count) - first,
                  s->directed);
    return HUBTAIL_OK;
}

/* Moves one copy of each key but 0 to the front, and returns how many there are. It gives up at
 * num_slots / 2 of them, and every key is then still somewhere in the array. */
static size_t keep_distinct(uint64_t *keys, size_t n, uint64_t *slots, size_t num_slots)
{
    memset(slots, 0, num_slots * sizeof *slots);
    size_t kept = 0;
    for (size_t i = 0; i < n && kept < num_slots / 2; i++) {
        uint64_t key = keys[i];
        size_t at = key >> SLOT_SHIFT & (num_slots - 1);
        /* Neither empty nor this key, as one branch: which of the two it is cannot be foreseen. */
        while ((slots[at] < (slots[at] ^ key) ? slots[at] : slots[at] ^ key) != 0)
            at = (at + 1) & (num_slots - 1);
        keys[kept] = key;
        kept += slots[at] != key;
        slots[at] = key;
    }
    return kept;
}

/* Only repeats make a bucket much larger than the mean, so the mean sizes the set. */
static hubtail_status simplify_bucket(void *context, unsigned worker, uint64_t k,
                                      hubtail_error *err)
{
    simplifier *s = context;
    key_set *set = &s->sets[worker];
    uint64_t *keys = s->keys + s->buckets.start[k];
    size_t size = s->buckets.start[k + 1] - s->buckets.start[k];
    for (size_t i = 0; k == 0 && i < size; i++)
        s->loops += keys[i] == 0;
    size_t num_slots = 4, mean = s->edges->count / s->buckets.count;
    while (num_slots < mean * (mean > BUCKET_EDGES ? 3 : 6))
        num_slots *= 2;
    for (;; num_slots *= 2) {
        if (!hubtail_reserve(&set->slots, &set->capacity, num_slots, sizeof *set->slots))
            return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to find repeated edges");
        s->kept[k + 1] = keep_distinct(keys, size, set->slots, num_slots);
        if (s->kept[k + 1] < num_slots / 2)
            return HUBTAIL_OK;
    }
}

static hubtail_status gather_bucket(void *context, unsigned worker, uint64_t k, hubtail_error *err)
{
    (void)worker, (void)err;
    const simplifier *s = context;
    keys_to_edges(s->keys + s->buckets.start[k], s->kept[k + 1] - s->kept[k],
                  s->edges->ends + 2 * s->kept[k]);
    return HUBTAIL_OK;
}

static hubtail_status drop_repeats(simplifier *s, unsigned workers, const hubtail_run *run,
                                   hubtail_error *err)
{
    static const char stage[] = "finding repeated edges";
    const size_t n = s->edges->count, count = s->buckets.count;
    hubtail_status status =
        hubtail_parallel_for(run, stage, hubtail_num_blocks(n), workers, make_keys, s, err);
    if (status == HUBTAIL_OK)
        status = hubtail_deal((hubtail_keys){(uint64_t *)s->edges->ends, NULL},
                              (hubtail_keys){s->keys, NULL}, n, &s->buckets, run, err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, stage, count, workers, simplify_bucket, s, err);
    if (status != HUBTAIL_OK)
        return status;
    for (size_t k = 0; k < count; k++)
        s->kept[k + 1] += s->kept[k];
    return hubtail_parallel_for(run, stage, count, workers, gather_bucket, s, err);
}

hubtail_status hubtail_edges_simplify(hubtail_edges *edges, bool directed, const hubtail_run *run,
                                      hubtail_graph_summary *summary, hubtail_error *err)
{
    const size_t n = edges->count;
    unsigned workers = hubtail_num_workers(run, hubtail_num_blocks(n));
    int bits = 1;
    while (bits < HUBTAIL_DEAL_BITS && (size_t)BUCKET_EDGES << bits < n)
        bits++;
    simplifier s = {.edges = edges,
                    .directed = directed,
                    .keys = hubtail_allocate(n, sizeof *s.keys),
                    .buckets = {.shift = 64 - bits, .count = (size_t)1 << bits},
                    .sets = hubtail_allocate_zeros(workers, sizeof *s.sets)};
    hubtail_status status =
        !s.keys || !s.sets ? hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to sort %zu edges", n)
        : n                ? drop_repeats(&s, workers, run, err)
                           : HUBTAIL_OK;
    if (status == HUBTAIL_OK) {
        edges->count = s.kept[s.buckets.count];
        *summary = (hubtail_graph_summary){directed, edges->nodes, edges->count, s.loops,
                                           n - s.loops - edges->count};
    }
    for (unsigned i = 0; s.sets && i < workers; i++)
        free(s.sets[i].slots);
    free(s.sets);
    free(s.keys);
    return status;
}
