#include "grow/urn.h"

#include <stdlib.h>

#include "core/alias.h"
#include "core/memory.h"

void hubtail_urn_release(hubtail_urn *urn)
{
    for (size_t i = 0; i < urn->num_bins; i++)
        free(urn->bins[i].balls);
    free(urn->bins);
    free(urn->scratch);
}

static double least_weight(const hubtail_urn *urn, uint64_t key)
{
    uint64_t bits = key << (52 - urn->fine_bits);
    double weight;
    memcpy(&weight, &bits, sizeof weight);
    return weight;
}

bool hubtail_urn_add_bin(hubtail_urn *urn, size_t key, double weight)
{
    if (urn->num_bins == urn->bins_capacity) {
        size_t capacity = urn->bins_capacity;
        if (!hubtail_reserve(&urn->bins, &capacity, urn->num_bins + 8, sizeof *urn->bins))
            return false;
        double *scratch = hubtail_allocate(capacity, 4 * sizeof *scratch); /* and both tables */
        if (!scratch)
            return false;
        free(urn->scratch);
        urn->scratch = scratch;
        urn->bins_capacity = capacity;
        urn->by_weight.alias = (uint64_t *)(scratch + capacity);
        urn->uniform.alias = urn->by_weight.alias + capacity;
        urn->by_weight.bins = (uint32_t *)(urn->uniform.alias + capacity);
        urn->uniform.bins = urn->by_weight.bins + capacity;
    }
    urn->stale = true;
    urn->bins[urn->num_bins++] = (hubtail_bin){.bound = weight, .floor = weight};
    urn->bin_of_key[key] = (uint16_t)urn->num_bins;
    return true;
}

static size_t room_for(size_t count)
{
    return count + count / 32;
}

/* A bin that has only ever held one weight rejects nothing. Any other takes its whole range. */
bool hubtail_urn_make_room(hubtail_urn *urn, hubtail_bin *bin, double weight)
{
    if (weight > bin->bound)
        bin->bound = least_weight(urn, hubtail_urn_key(urn, weight) + 1);
    if (weight < bin->floor)
        bin->floor = least_weight(urn, hubtail_urn_key(urn, weight));
    urn->stale = true;
    return hubtail_reserve(&bin->balls, &bin->capacity, room_for(bin->count + 1),
                           sizeof *bin->balls);
}

static void build_proposer(hubtail_urn *urn, hubtail_proposer *proposer, bool by_weight)
{
    size_t size = 0;
    for (size_t i = 0; i < urn->num_bins; i++) {
        const hubtail_bin *bin = &urn->bins[i];
        proposer->bins[size] = (uint32_t)i;
        urn->scratch[size] = bin->room * (by_weight ? bin->bound : 1);
        size += by_weight ? bin->count > bin->taken && bin->bound > 0 : bin->count > 0;
    }
    if (size > 0)
        hubtail_alias_build(urn->scratch, size, proposer->alias);
    proposer->size = size;
    proposer->queued = 0;
    proposer->batch = 2;
}

void hubtail_urn_rebuild(hubtail_urn *urn)
{
    for (hubtail_bin *bin = urn->bins; bin < urn->bins + urn->num_bins; bin++)
        bin->room =
            (uint32_t)(room_for(bin->count) < bin->capacity ? room_for(bin->count) : bin->capacity);
    build_proposer(urn, &urn->by_weight, true);
    if (urn->with_uniform)
        build_proposer(urn, &urn->uniform, false);
    urn->stale = false;
}

/* Batches start small after a rebuild, in case the next one is near. One word picks the bin, and
 * another the place and, by what is left of it, the level. */
HUBTAIL_KERNEL(extern, hubtail_urn_refill,
               (const hubtail_urn *urn, hubtail_proposer *proposer, hubtail_rng *rng),
               (urn, proposer, rng))
{
    size_t n = proposer->batch, size = proposer->size;
    uint64_t words[2 * HUBTAIL_QUEUE];
    hubtail_rng_fill(rng, words, 2 * n);
    for (size_t i = n; i-- > 0;) {
        uint32_t index = proposer->bins[hubtail_alias_draw(proposer->alias, size, words[i])];
        const hubtail_bin *bin = &urn->bins[index];
        unsigned __int128 scaled = (unsigned __int128)words[n + i] * bin->room;
        uint32_t place = (uint32_t)(scaled >> 64);
        __builtin_prefetch(&bin->balls[place], 1);
        proposer->queue[i] = (hubtail_proposal){
            index, place, bin->bound * hubtail_word_to_uniform((uint64_t)scaled)};
    }
    proposer->queued = n;
    proposer->batch = n < HUBTAIL_QUEUE ? 2 * n : n;
}
