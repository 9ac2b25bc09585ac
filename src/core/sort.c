/* Radix sort from the top, on the bits that vary within each range, so that skewed keys need no
 * more passes than even ones. */
#include "core/sort.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/simd.h"

enum { MAX_BITS = 11, SMALL = 24 };

typedef struct {
    uint64_t *keys, *payload;
} columns;

static void insertion_sort(columns data, size_t n)
{
    for (size_t i = 1; i < n; i++) {
        uint64_t key = data.keys[i];
        if (key >= data.keys[i - 1])
            continue;
        size_t j = i;
        for (; j > 0 && data.keys[j - 1] > key; j--)
            data.keys[j] = data.keys[j - 1];
        data.keys[j] = key;
        if (data.payload) {
            uint64_t payload = data.payload[i];
            memmove(data.payload + j + 1, data.payload + j, (i - j) * sizeof payload);
            data.payload[j] = payload;
        }
    }
}

typedef struct {
    uint64_t least, most;
    bool sorted;
} key_range;

HUBTAIL_KERNEL(static, find_range, (const uint64_t *keys, size_t n, key_range *range),
               (keys, n, range))
{
    uint64_t least = keys[0], most = keys[0], descents = 0;
    for (size_t i = 1; i < n; i++) {
        least = keys[i] < least ? keys[i] : least;
        most = keys[i] > most ? keys[i] : most;
        descents += keys[i] < keys[i - 1];
    }
    *range = (key_range){least, most, descents == 0};
}

static int bit_length(uint64_t x)
{
    return 64 - __builtin_clzll(x);
}

/* Leaves each key among fewer than SMALL neighbours that are out of order. Each level takes at
 * least five bits off the keys, which bounds the depth. */
static void sort_roughly(columns data, columns scratch, size_t n)
{
    key_range range;
    find_range(data.keys, n, &range);
    if (range.sorted)
        return;
    int bits = bit_length(n) < MAX_BITS ? bit_length(n) : MAX_BITS;
    int spare = bit_length(range.most - range.least) - bits, shift = spare > 0 ? spare : 0;
    size_t buckets = ((range.most - range.least) >> shift) + 1, end[(1 << MAX_BITS) + 1];

    memset(end, 0, (buckets + 1) * sizeof *end);
    for (size_t i = 0; i < n; i++)
        end[((data.keys[i] - range.least) >> shift) + 1]++;
    for (size_t bucket = 1; bucket < buckets; bucket++)
        end[bucket] += end[bucket - 1];
    for (size_t i = 0; i < n; i++) {
        size_t place = end[(data.keys[i] - range.least) >> shift]++;
        scratch.keys[place] = data.keys[i];
        if (data.payload)
            scratch.payload[place] = data.payload[i];
    }
    memcpy(data.keys, scratch.keys, n * sizeof *data.keys);
    if (data.payload)
        memcpy(data.payload, scratch.payload, n * sizeof *data.payload);

    for (size_t bucket = 0, start = 0; bucket < buckets; start = end[bucket++])
        if (end[bucket] - start >= SMALL)
            sort_roughly((columns){data.keys + start, data.payload ? data.payload + start : NULL},
                         scratch, end[bucket] - start);
}

bool hubtail_sort(uint64_t *keys, uint64_t *payload, size_t n)
{
    if (n >= SMALL) {
        uint64_t *scratch = hubtail_allocate(n, (payload ? 2 : 1) * sizeof *scratch);
        if (!scratch)
            return false;
        sort_roughly((columns){keys, payload}, (columns){scratch, scratch + n}, n);
        free(scratch);
    }
    insertion_sort((columns){keys, payload}, n);
    return true;
}
