/* Radix sort from the top, on the bits that vary within each range, so that skewed keys need no
 * more passes than even ones. The keys move to and fro between two arrays. */
#include "core/sort.h"

#include <stdlib.h>
#include <string.h>

#include "core/buckets.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/simd.h"

/* Up to SMALL keys are sorted by insertion, and up to LARGE by one thread. */
enum { SMALL = 24, LARGE = 1 << 19, MAX_BITS = 13 };

static hubtail_keys from_place(hubtail_keys data, size_t start)
{
    return (hubtail_keys){data.keys + start, data.payload ? data.payload + start : NULL};
}

static void copy(hubtail_keys from, hubtail_keys to, size_t n)
{
    memcpy(to.keys, from.keys, n * sizeof *to.keys);
    if (from.payload && to.payload)
        memcpy(to.payload, from.payload, n * sizeof *to.payload);
}

/* Moves keys[i] down among the sorted keys before it, and returns its place. */
HUBTAIL_INLINE size_t sink(uint64_t *keys, size_t i, uint64_t key)
{
    for (; i > 0 && keys[i - 1] > key; i--)
        keys[i] = keys[i - 1];
    keys[i] = key;
    return i;
}

static void insertion_sort(hubtail_keys data, size_t n)
{
    for (size_t i = 1; i < n; i++) {
        if (data.keys[i] >= data.keys[i - 1])
            continue;
        size_t place = sink(data.keys, i, data.keys[i]);
        if (data.payload) {
            uint64_t payload = data.payload[i];
            memmove(data.payload + place + 1, data.payload + place, (i - place) * sizeof payload);
            data.payload[place] = payload;
        }
    }
}

/* The same for bare keys. The greatest few are held in registers, where a key finds its place
 * without a branch. */
static void insert_keys(uint64_t *keys, size_t n)
{
    enum { HELD = 4 };
    uint64_t held[HELD];
    insertion_sort((hubtail_keys){keys, NULL}, HELD);
    memcpy(held, keys, sizeof held);
    for (size_t i = HELD; i < n; i++) {
        uint64_t key = keys[i];
#pragma GCC unroll 4
        for (int k = HELD - 1; k >= 0; k--) {
            uint64_t greater = held[k] > key ? held[k] : key;
            key ^= held[k] ^ greater;
            held[k] = greater;
        }
        sink(keys, i - HELD, key);
    }
    memcpy(keys + n - HELD, held, sizeof held);
}

typedef struct {
    uint64_t least, most;
    bool sorted;
} key_range;

/* Takes in keys[1] to keys[n - 1]. */
HUBTAIL_KERNEL(static, widen_range, (const uint64_t *keys, size_t n, key_range *range),
               (keys, n, range))
{
    uint64_t least = range->least, most = range->most, descents = !range->sorted;
    for (size_t i = 1; i < n; i++) {
        least = keys[i] < least ? keys[i] : least;
        most = keys[i] > most ? keys[i] : most;
        descents += keys[i] < keys[i - 1];
    }
    *range = (key_range){least, most, descents == 0};
}

static int bit_length(uint64_t x)
{
    return 64 - __builtin_clzll(x | 1);
}

/* The shift that leaves at most this many bits of the range. */
static int shift_for(key_range range, int bits)
{
    int spare = bit_length(range.most - range.least) - bits;
    return spare > 0 ? spare : 0;
}

/* Leaves each key in `to`, among fewer than SMALL neighbours that are out of order. Each level
 * takes at least five bits off the keys, which bounds the depth. */
static void sort_roughly(hubtail_keys from, hubtail_keys to, size_t n)
{
    key_range range = {from.keys[0], from.keys[0], true};
    widen_range(from.keys, n, &range);
    if (range.sorted) {
        copy(from, to, n);
        return;
    }
    int shift = shift_for(range, bit_length(n) < MAX_BITS ? bit_length(n) : MAX_BITS);
    size_t buckets = ((range.most - range.least) >> shift) + 1;
    uint32_t end[1 << MAX_BITS], largest = 0;
    memset(end, 0, buckets * sizeof *end);
    for (size_t i = 0; i < n; i++)
        end[(from.keys[i] - range.least) >> shift]++;
    for (uint32_t bucket = 0, start = 0; bucket < buckets; bucket++) {
        uint32_t size = end[bucket];
        largest = size > largest ? size : largest;
        end[bucket] = start;
        start += size;
    }
    for (size_t i = 0; i < n; i++) {
        size_t place = end[(from.keys[i] - range.least) >> shift]++;
        to.keys[place] = from.keys[i];
        if (from.payload)
            to.payload[place] = from.payload[i];
    }
    for (size_t bucket = 0, start = 0; largest >= SMALL && bucket < buckets; start = end[bucket++])
        if (end[bucket] - start >= SMALL) {
            copy(from_place(to, start), from_place(from, start), end[bucket] - start);
            sort_roughly(from_place(from, start), from_place(to, start), end[bucket] - start);
        }
}

/* The keys are in `data`, and end up there if `stay`, or else in `spare`. */
typedef struct {
    hubtail_keys data, spare;
    size_t n;
    bool stay;
} sort_job;

static void sort_small(sort_job job)
{
    hubtail_keys from = job.stay ? job.spare : job.data, to = job.stay ? job.data : job.spare;
    if (job.stay == (job.n >= SMALL))
        copy(job.data, job.spare, job.n);
    if (job.n >= SMALL)
        sort_roughly(from, to, job.n);
    if (job.n >= SMALL && !to.payload)
        insert_keys(to.keys, job.n);
    else
        insertion_sort(to, job.n);
}

typedef struct {
    sort_job whole;
    hubtail_buckets buckets;
} dealt_job;

static sort_job job_of_bucket(const dealt_job *dealt, size_t k)
{
    const size_t *start = &dealt->buckets.start[k];
    return (sort_job){from_place(dealt->whole.spare, *start), from_place(dealt->whole.data, *start),
                      start[1] - *start, !dealt->whole.stay};
}

static hubtail_status sort_small_bucket(void *context, unsigned worker, uint64_t k,
                                        hubtail_error *err)
{
    (void)worker, (void)err;
    sort_job job = job_of_bucket(context, k);
    if (job.n <= LARGE)
        sort_small(job);
    return HUBTAIL_OK;
}

static hubtail_status find_range(const uint64_t *keys, size_t n, const hubtail_run *run,
                                 key_range *range, hubtail_error *err)
{
    hubtail_progress progress = {.run = run, .stage = "sorting", .total = n};
    hubtail_status status = HUBTAIL_OK;
    *range = (key_range){keys[0], keys[0], true};
    for (size_t block = 0, first = 0; first + 1 < n && status == HUBTAIL_OK; block++) {
        size_t end = hubtail_block_end(block, n);
        widen_range(keys + first, end - first, range);
        first = end - 1;
        status = hubtail_progress_report(&progress, end, err);
    }
    return status;
}

static hubtail_status sort_large(sort_job job, const hubtail_run *run, hubtail_error *err)
{
    key_range range;
    hubtail_status status = find_range(job.data.keys, job.n, run, &range, err);
    if (status != HUBTAIL_OK || (range.sorted && job.stay))
        return status;
    int shift = shift_for(range, HUBTAIL_DEAL_BITS);
    size_t count = ((range.most - range.least) >> shift) + 1;
    dealt_job dealt = {job, {.least = range.least, .shift = shift, .count = count}};
    status = hubtail_deal(job.data, job.spare, job.n, &dealt.buckets, run, err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "sorting", count,
                                      hubtail_num_workers(run, hubtail_num_blocks(job.n)),
                                      sort_small_bucket, &dealt, err);
    for (size_t k = 0; k < count && status == HUBTAIL_OK; k++)
        if (job_of_bucket(&dealt, k).n > LARGE)
            status = sort_large(job_of_bucket(&dealt, k), run, err);
    return status;
}

hubtail_status hubtail_parallel_sort(uint64_t *keys, uint64_t *payload, size_t n,
                                     const hubtail_run *run, hubtail_error *err)
{
    if (n < SMALL) {
        insertion_sort((hubtail_keys){keys, payload}, n);
        return HUBTAIL_OK;
    }
    uint64_t *spare = hubtail_allocate(n, (payload ? 2 : 1) * sizeof *spare);
    if (!spare)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to sort %zu items", n);
    sort_job job = {{keys, payload}, {spare, payload ? spare + n : NULL}, n, true};
    hubtail_status status = HUBTAIL_OK;
    if (n > LARGE)
        status = sort_large(job, run, err);
    else
        sort_small(job);
    free(spare);
    return status;
}

bool hubtail_sort(uint64_t *keys, uint64_t *payload, size_t n)
{
    return hubtail_parallel_sort(keys, payload, n, &(hubtail_run){.threads = 1}, NULL) ==
           HUBTAIL_OK;
}
