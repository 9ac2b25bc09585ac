#include "analyses/grow/urn.h"

#include <stdlib.h>

#include "core/binary_search.h"
#include "core/memory.h"
#include "core/random/alias.h"

void hubtail_urn_release(hubtail_urn *urn)
{
    for (size_t i = 1; i < urn->num_bins; i++)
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
    if (urn->num_bins + 2 > urn->bins_capacity) {
        size_t capacity = urn->bins_capacity;
        if (!hubtail_reserve(&urn->bins, &capacity, urn->num_bins + 8, sizeof *urn->bins))
            return false;
        double *scratch = hubtail_allocate(capacity, 4 * sizeof *scratch); /* and both tables */
        if (!scratch)
            return false;
        free(urn->scratch);
        urn->scratch = scratch;
        urn->stale = true;
        urn->bins_capacity = capacity;
        urn->by_weight.alias = (uint64_t *)(scratch + capacity);
        urn->uniform.alias = urn->by_weight.alias + capacity;
        urn->by_weight.bins = (uint32_t *)(urn->uniform.alias + capacity);
        urn->uniform.bins = urn->by_weight.bins + capacity;
    }
    if (urn->num_bins == HUBTAIL_SPARE_BIN)
        urn->bins[urn->num_bins++] = (hubtail_bin){.balls = &urn->no_ball, .listed = 1, .bound = 1};
    urn->bin_of_key[key] = (uint16_t)urn->num_bins;
    urn->bins[urn->num_bins++] = (hubtail_bin){.bound = weight, .floor = weight};
    return true;
}

static size_t room_for(size_t count)
{
    return count + count / 32;
}

static bool takes_from_spare(hubtail_proposer *proposer, size_t gained, double weight)
{
    proposer->used[gained + 1] = proposer->used[gained] + weight;
    return proposer->used[gained + 1] <= proposer->spare;
}

/* False if the spare shares have no room for it. */
static bool gain_place(hubtail_urn *urn, hubtail_bin *bin)
{
    size_t i = urn->num_gained;
    if (i == HUBTAIL_MOST_GAINED || !takes_from_spare(&urn->by_weight, i, bin->bound) ||
        (urn->with_uniform && !takes_from_spare(&urn->uniform, i, 1)))
        return false;
    urn->gained[urn->num_gained++] = (hubtail_location){(uint32_t)(bin - urn->bins), bin->room++};
    return true;
}

/* A bin that has only ever held one weight rejects nothing. Any other takes its whole range. */
bool hubtail_urn_make_room(hubtail_urn *urn, hubtail_bin *bin, double weight)
{
    if (weight > bin->bound) {
        bin->bound = least_weight(urn, hubtail_urn_key(urn, weight) + 1);
        urn->stale = true;
    }
    if (weight < bin->floor)
        bin->floor = least_weight(urn, hubtail_urn_key(urn, weight));
    if (bin->count >= bin->room && !urn->stale)
        urn->stale = !gain_place(urn, bin);
    return hubtail_reserve(&bin->balls, &bin->capacity, room_for(bin->count + 1),
                           sizeof *bin->balls);
}

/* Takes the giants' bins out of the table's entries, and returns how many entries are left. */
static size_t set_giants_apart(hubtail_urn *urn, size_t size, double total)
{
    hubtail_giants *giants = &urn->giants;
    uint32_t *entries = urn->by_weight.bins;
    double least = total / (HUBTAIL_MOST_GIANTS - 1), theirs = 0;
    for (size_t i = 0; i < size; i++)
        theirs += urn->bins[entries[i]].bound >= least ? urn->scratch[i] : 0;
    if (theirs < 0.75 * total || total < 1e-250 /* the unit would underflow */)
        return size;
    size_t left = 0;
    giants->unit = 0x1p-62 * total;
    giants->total = (uint64_t)(urn->by_weight.spare / giants->unit);
    for (size_t i = 0; i < size; i++) {
        const hubtail_bin *bin = &urn->bins[entries[i]];
        for (uint32_t place = 0; bin->bound >= least && place < bin->listed; place++) {
            giants->at[giants->count] = (hubtail_location){entries[i], place};
            giants->shares[giants->count++] = (uint64_t)(bin->bound / giants->unit);
        }
        giants->total += (uint64_t)(urn->scratch[i] / giants->unit);
        if (bin->bound < least) {
            urn->scratch[left] = urn->scratch[i];
            entries[left++] = entries[i];
        }
    }
    return left;
}

static void build_proposer(hubtail_urn *urn, hubtail_proposer *proposer, bool by_weight)
{
    size_t size = 0;
    double total = 0;
    for (size_t i = 0; i < urn->num_bins; i++) {
        const hubtail_bin *bin = &urn->bins[i];
        bool open = bin->room > 0 && (!by_weight || (bin->room > bin->taken && bin->bound > 0));
        proposer->bins[size] = (uint32_t)i;
        total += urn->scratch[size] = open ? bin->room * (by_weight ? bin->bound : 1) : 0;
        size += open;
    }
    proposer->total = total;
    proposer->spare = urn->spare_share * total;
    if (size > 0) {
        if (by_weight && urn->with_giants)
            size = set_giants_apart(urn, size, total);
        proposer->bins[size] = HUBTAIL_SPARE_BIN;
        urn->scratch[size++] = proposer->spare;
        hubtail_alias_build(urn->scratch, size, proposer->alias);
    }
    proposer->size = size;
    proposer->queued = 0;
    proposer->batch = 4;
}

void hubtail_urn_rebuild(hubtail_urn *urn)
{
    for (hubtail_bin *bin = urn->bins + 1; bin < urn->bins + urn->num_bins; bin++) {
        size_t room = bin->count > bin->taken ? room_for(bin->count) : bin->count;
        bin->room = bin->listed = (uint32_t)(room < bin->capacity ? room : bin->capacity);
    }
    urn->giants.count = 0;
    build_proposer(urn, &urn->by_weight, true);
    if (urn->with_uniform)
        build_proposer(urn, &urn->uniform, false);
    urn->num_gained = 0;
    urn->stale = false;
}

/* Batches start small after a rebuild, in case the next one is near. One word picks the bin, and
 * another the place and, by what is left of it, the level. */
HUBTAIL_KERNEL(extern, hubtail_urn_refill,
               (const hubtail_urn *urn, hubtail_proposer *proposer, hubtail_rng *rng),
               (urn, proposer, rng))
{
    size_t n = proposer->batch, size = proposer->size;
    const hubtail_bin *bins = urn->bins;
    const uint64_t *alias = proposer->alias;
    const uint32_t *entries = proposer->bins;
    uint64_t words[2 * HUBTAIL_QUEUE];
    hubtail_rng_fill(rng, words, 2 * n);
    for (size_t i = n; i-- > 0;) {
        uint32_t index = entries[hubtail_alias_draw(alias, size, words[i])];
        const hubtail_bin *bin = &bins[index];
        unsigned __int128 scaled = (unsigned __int128)words[n + i] * bin->listed;
        uint32_t place = (uint32_t)(scaled >> 64);
        __builtin_prefetch(&bin->balls[place], 1);
        proposer->queue[i] = (hubtail_proposal){
            {index, place}, bin->bound * hubtail_word_to_uniform((uint64_t)scaled)};
    }
    for (size_t i = urn->companions ? n : 0; i-- > 0;) {
        hubtail_location at = proposer->queue[i].at;
        if (at.place < bins[at.bin].count)
            __builtin_prefetch(&urn->companions[bins[at.bin].balls[at.place].node]);
    }
    proposer->queued = n;
    proposer->batch = n < HUBTAIL_QUEUE ? 2 * n : n;
}

hubtail_proposal hubtail_urn_resolve(const hubtail_urn *urn, const hubtail_proposer *proposer,
                                     hubtail_proposal spare)
{
    double level = spare.level * proposer->spare;
    if (level >= proposer->used[urn->num_gained])
        return spare;
    size_t i = hubtail_count_up_to(proposer->used + 1, urn->num_gained, level);
    return (hubtail_proposal){urn->gained[i], level - proposer->used[i]};
}
