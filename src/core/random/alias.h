/* Walker's alias method: a draw from any finite law for one random word and one look-up. */
#ifndef HUBTAIL_CORE_RANDOM_ALIAS_H
#define HUBTAIL_CORE_RANDOM_ALIAS_H

#include "core/simd.h"

/* Fills table[0 .. size) for weights that are not negative and not all 0. It overwrites the
 * weights. O(size). */
void hubtail_alias_build(double *weights, size_t size, uint64_t *table);

/* An entry holds its threshold above its alias. Picking the slot has used up as many bits of the
 * word as the alias takes, so nothing is lost by sharing. */
HUBTAIL_INLINE uint64_t hubtail_alias_mask(size_t size)
{
    return UINT64_MAX >> __builtin_clzll(size);
}

HUBTAIL_INLINE size_t hubtail_alias_draw(const uint64_t *table, size_t size, uint64_t word)
{
    unsigned __int128 scaled = (unsigned __int128)word * size;
    uint64_t slot = (uint64_t)(scaled >> 64), entry = table[slot], mask = hubtail_alias_mask(size);
    uint64_t keep = -(uint64_t)(((uint64_t)scaled | mask) < entry); /* a branch would mispredict */
    return (slot & keep) | (entry & mask & ~keep);
}

#endif
