/* Random streams. A stream is a pure function of (seed, purpose, work item), never of the thread,
 * so a seed gives the same result however the work is shared out. */
#ifndef HUBTAIL_CORE_RANDOM_RANDOM_H
#define HUBTAIL_CORE_RANDOM_RANDOM_H

#include "core/simd.h"

/* A purpose's number is part of its key: add new ones at the end. */
typedef enum {
    HUBTAIL_STREAM_TEST,
    HUBTAIL_STREAM_SAMPLE,
    HUBTAIL_STREAM_REPLICATE,
    HUBTAIL_STREAM_RESAMPLE,
    HUBTAIL_STREAM_TREE_SIZES,
    HUBTAIL_STREAM_TREE,
    HUBTAIL_STREAM_TREE_CHECK,
    HUBTAIL_STREAM_OFFSPRING_RESAMPLE,
    HUBTAIL_STREAM_LINEAR_GROWTH,
    HUBTAIL_STREAM_WEIGHTED_GROWTH,
    HUBTAIL_STREAM_FITNESS,
    HUBTAIL_STREAM_RANDOM_GRAPH,
    HUBTAIL_STREAM_GROWTH_REPLICATE,
    HUBTAIL_STREAM_NEGATIVES,
    HUBTAIL_STREAM_TAIL_NOISE,
    HUBTAIL_STREAM_TAIL_RESAMPLE,
    HUBTAIL_STREAM_FOREST_SHUFFLE,
    HUBTAIL_STREAM_ONSETS,
    HUBTAIL_STREAM_ROOT_COUNTS,
} hubtail_stream;

enum { HUBTAIL_RNG_BLOCK = 4 * 2 * HUBTAIL_LANES };

typedef struct {
    uint64_t words[HUBTAIL_RNG_BLOCK];
    uint64_t key[3];
    uint64_t next_block;
    unsigned used;
} hubtail_rng;

static inline void hubtail_rng_init(hubtail_rng *rng, uint64_t seed, hubtail_stream purpose,
                                    uint64_t item)
{
    *rng = (hubtail_rng){.key = {seed, purpose, item}, .used = HUBTAIL_RNG_BLOCK};
}

/* Block number `block` of the stream with this key, by Threefry4x64-20. */
void hubtail_rng_block(const uint64_t key[3], uint64_t block, uint64_t words[HUBTAIL_RNG_BLOCK]);

static inline uint64_t hubtail_rng_word(hubtail_rng *rng)
{
    if (__builtin_expect(rng->used == HUBTAIL_RNG_BLOCK, 0)) {
        hubtail_rng_block(rng->key, rng->next_block++, rng->words);
        rng->used = 0;
    }
    return rng->words[rng->used++];
}

/* The next n words, as n calls of hubtail_rng_word() would give. */
void hubtail_rng_fill(hubtail_rng *rng, uint64_t *words, size_t n);

/* A word as a uniform number strictly between 0 and 1. */
HUBTAIL_INLINE double hubtail_word_to_uniform(uint64_t word)
{
    union {
        uint64_t bits;
        double value;
    } one_to_two = {.bits = word >> 12 | 0x3FF0000000000000};
    return one_to_two.value - (1 - 0x1p-53);
}

/* A word as an integer below n, each with a probability within 2^-64 of 1/n. */
HUBTAIL_INLINE uint64_t hubtail_word_below(uint64_t word, uint64_t n)
{
    return (uint64_t)((unsigned __int128)word * n >> 64);
}

static inline double hubtail_rng_uniform(hubtail_rng *rng)
{
    return hubtail_word_to_uniform(hubtail_rng_word(rng));
}

static inline uint64_t hubtail_rng_below(hubtail_rng *rng, uint64_t n)
{
    return hubtail_word_below(hubtail_rng_word(rng), n);
}

void hubtail_rng_uniforms(hubtail_rng *rng, double *u, size_t n);
void hubtail_rng_exponentials(hubtail_rng *rng, double *e, size_t n);

#endif
