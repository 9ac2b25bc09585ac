#include "core/random/random.h"

#include <string.h>

#include <Random123/threefry.h>

#include "core/math/vector_math.h"

enum { COUNTERS = HUBTAIL_RNG_BLOCK / 4 };

HUBTAIL_KERNEL(extern, hubtail_rng_block,
               (const uint64_t key[3], uint64_t block, uint64_t words[HUBTAIL_RNG_BLOCK]),
               (key, block, words))
{
    const threefry4x64_key_t full_key = {{key[0], key[1], key[2], 0}};
    for (uint64_t lane = 0; lane < COUNTERS; lane++) {
        threefry4x64_ctr_t counter = {{lane, block, 0, 0}};
        threefry4x64_ctr_t random = threefry4x64_R(20, counter, full_key);
        for (size_t word = 0; word < 4; word++)
            words[word * COUNTERS + lane] = random.v[word];
    }
}

void hubtail_rng_fill(hubtail_rng *rng, uint64_t *words, size_t n)
{
    while (n > 0) {
        size_t take = HUBTAIL_RNG_BLOCK;
        if (rng->used == HUBTAIL_RNG_BLOCK && n >= take) {
            hubtail_rng_block(rng->key, rng->next_block++, words);
        } else {
            if (rng->used == HUBTAIL_RNG_BLOCK) {
                hubtail_rng_block(rng->key, rng->next_block++, rng->words);
                rng->used = 0;
            }
            take = take - rng->used < n ? take - rng->used : n;
            memcpy(words, rng->words + rng->used, take * sizeof *words);
            rng->used += (unsigned)take;
        }
        words += take;
        n -= take;
    }
}

HUBTAIL_KERNEL(extern, hubtail_rng_uniforms, (hubtail_rng * rng, double *u, size_t n), (rng, u, n))
{
    uint64_t words[4 * HUBTAIL_RNG_BLOCK];
    for (size_t start = 0; start < n; start += 4 * HUBTAIL_RNG_BLOCK) {
        size_t size = n - start < 4 * HUBTAIL_RNG_BLOCK ? n - start : 4 * HUBTAIL_RNG_BLOCK;
        hubtail_rng_fill(rng, words, size);
        for (size_t i = 0; i < size; i++)
            u[start + i] = hubtail_word_to_uniform(words[i]);
    }
}

HUBTAIL_KERNEL(extern, hubtail_rng_exponentials, (hubtail_rng * rng, double *e, size_t n),
               (rng, e, n))
{
    hubtail_rng_uniforms(rng, e, n);
    hubtail_log_array(e, n);
    for (size_t i = 0; i < n; i++)
        e[i] = -e[i];
}
