/* Repeats are found by dealing the edges into buckets by their hash, so that each bucket's set
 * fits in the cache however the degrees are spread. */
#include "data/edges.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "data/hash.h"

enum { BUCKET_EDGES = 8192, MAX_BUCKETS = 2048, BUCKET_SHIFT = 53, SLOT_SHIFT = 21 };
enum { EDGES_PER_WORKER = 1 << 17, EDGES_PER_REPORT = 1 << 20 };

hubtail_status hubtail_edges_reserve(hubtail_edges *edges, size_t more, hubtail_error *err)
{
    if (hubtail_reserve(&edges->ends, &edges->capacity, edges->count + more, 2 * sizeof(uint32_t)))
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu edges", edges->count + more);
}

/* Equal for two edges just when one repeats the other, and 0 just for a loop. */
static inline uint64_t edge_key(const uint32_t *ends, bool directed)
{
    uint64_t key = (uint64_t)ends[0] << 32 | ends[1], reversed = key << 32 | key >> 32;
    uint64_t either = key < reversed ? key : reversed;
    return key == reversed ? 0 : directed ? key : either;
}

typedef struct {
    uint64_t *slots;
    size_t capacity;
} key_set;

typedef struct {
    uint64_t *keys;
    size_t count;
    size_t start[MAX_BUCKETS], size[MAX_BUCKETS];
    size_t mean_size;
    key_set *sets; /* one a worker */
} buckets;

static inline size_t bucket_of(uint64_t key, size_t count)
{
    return hubtail_hash(key) >> BUCKET_SHIFT & (count - 1);
}

static hubtail_status deal(const hubtail_edges *edges, bool directed, const hubtail_run *run,
                           buckets *b, uint64_t *loops, hubtail_error *err)
{
    const size_t n = edges->count, count = b->count;
    const uint32_t *ends = edges->ends;
    size_t next[MAX_BUCKETS];
    memset(next, 0, count * sizeof *next);
    for (size_t i = 0; i < n; i++)
        next[bucket_of(edge_key(&ends[2 * i], directed), count)]++;
    for (size_t k = 0, start = 0; k < count; k++) {
        b->size[k] = next[k];
        b->start[k] = next[k] = start;
        start += b->size[k];
    }
    uint64_t *keys = b->keys;
    hubtail_progress progress = {.run = run, .stage = "sorting edges", .total = n};
    for (size_t i = 0; i < n;) {
        hubtail_status status = hubtail_progress_report(&progress, i, err);
        if (status != HUBTAIL_OK)
            return status;
        for (size_t stop = n - i < EDGES_PER_REPORT ? n : i + EDGES_PER_REPORT; i < stop; i++) {
            uint64_t key = edge_key(&ends[2 * i], directed);
            size_t at = next[bucket_of(key, count)]++;
            keys[at] = key;
            __builtin_prefetch(&keys[at + 8], 1);
        }
    }
    *loops = 0;
    for (size_t i = 0; i < b->size[0]; i++) /* 0 hashes to 0 */
        *loops += keys[i] == 0;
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
        size_t at = hubtail_hash(key) >> SLOT_SHIFT & (num_slots - 1);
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
    buckets *b = context;
    key_set *set = &b->sets[worker];
    size_t num_slots = 4, wanted = b->mean_size * (b->mean_size > BUCKET_EDGES ? 3 : 6);
    while (num_slots < wanted)
        num_slots *= 2;
    for (;; num_slots *= 2) {
        if (!hubtail_reserve(&set->slots, &set->capacity, num_slots, sizeof *set->slots))
            return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to find repeated edges");
        size_t kept = keep_distinct(b->keys + b->start[k], b->size[k], set->slots, num_slots);
        if (kept < num_slots / 2) {
            b->size[k] = kept;
            return HUBTAIL_OK;
        }
    }
}

static void gather(const buckets *b, hubtail_edges *edges)
{
    uint32_t *ends = edges->ends;
    edges->count = 0;
    for (size_t k = 0; k < b->count; k++) {
        const uint64_t *keys = b->keys + b->start[k];
        for (size_t i = 0; i < b->size[k]; i++) {
            *ends++ = keys[i] >> 32;
            *ends++ = (uint32_t)keys[i];
        }
        edges->count += b->size[k];
    }
}

hubtail_status hubtail_edges_simplify(hubtail_edges *edges, bool directed, const hubtail_run *run,
                                      hubtail_graph_summary *summary, hubtail_error *err)
{
    const size_t n = edges->count;
    unsigned workers = hubtail_num_workers(run, n / EDGES_PER_WORKER);
    buckets b = {.count = 1};
    while (b.count < MAX_BUCKETS && b.count * BUCKET_EDGES < n)
        b.count *= 2;
    b.mean_size = n / b.count;
    b.keys = hubtail_allocate(n + 8, sizeof *b.keys);
    b.sets = hubtail_allocate_zeros(workers, sizeof *b.sets);

    uint64_t loops = 0;
    hubtail_status status =
        b.keys && b.sets ? deal(edges, directed, run, &b, &loops, err)
                         : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to sort %zu edges", n);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "finding repeated edges", b.count, workers,
                                      simplify_bucket, &b, err);
    if (status == HUBTAIL_OK) {
        gather(&b, edges);
        *summary = (hubtail_graph_summary){directed, edges->nodes, edges->count, loops,
                                           n - loops - edges->count};
    }
    for (unsigned i = 0; b.sets && i < workers; i++)
        free(b.sets[i].slots);
    free(b.sets);
    free(b.keys);
    return status;
}
