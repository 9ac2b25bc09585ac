/* Nodes in bins of nearly equal weight, for draws by rejection in constant time.
 *
 * A proposal is a bin and a place in it, from an alias table that gives each bin a little more room
 * and weight than it has, and keeps a spare share for the places that bins gain after that. The
 * table thus stays valid while nodes come and go, and proposals can be made ahead and prefetched.
 * It is rebuilt when the spare share runs out or too many proposals fail. */
#ifndef HUBTAIL_ANALYSES_GROW_URN_H
#define HUBTAIL_ANALYSES_GROW_URN_H

#include <string.h>

#include "core/random/random.h"

typedef struct {
    uint32_t node;
    uint32_t degree; /* or HUBTAIL_TAKEN and the user's own index */
} hubtail_ball;

#define HUBTAIL_TAKEN (UINT32_C(1) << 31)

typedef struct {
    hubtail_ball *balls;
    uint32_t count, room; /* proposals cover the places below `room` */
    uint32_t listed;      /* of which the alias tables have these */
    double bound;         /* no weight in the bin is greater */
    double floor;         /* nor was any less, when its ball was put there */
    size_t capacity;
    uint32_t last_degree; /* for the user: up to this degree, a ball is known to stay in the bin */
    uint32_t taken;       /* set by the user for hubtail_urn_rebuild() */
} hubtail_bin;

typedef struct {
    uint32_t bin, place;
} hubtail_location;

typedef struct {
    hubtail_location at; /* the place may be empty */
    double level;        /* accept a ball whose weight is above this */
} hubtail_proposal;

enum { HUBTAIL_WEIGHT_KEYS = 1 << 15, HUBTAIL_QUEUE = 128, HUBTAIL_MOST_GAINED = 256 };

/* Bin 0 stands for the spare share. It never has a ball. */
enum { HUBTAIL_SPARE_BIN };

typedef struct {
    uint64_t *alias;
    uint32_t *bins;      /* of the table's entries */
    size_t size;         /* 0 if no ball has any weight */
    double total, spare; /* the weights of the listed places and of the spare share */
    double used[HUBTAIL_MOST_GAINED + 1]; /* the weight of the gained places before each */
    hubtail_proposal queue[HUBTAIL_QUEUE];
    size_t queued, batch;
} hubtail_proposer;

enum { HUBTAIL_MOST_GIANTS = 16 };

/* Where a few places hold most of the weight, most proposals would be repeats. They are then kept
 * out of the alias table, so that each can be left out once it is taken. */
typedef struct {
    size_t count;
    hubtail_location at[HUBTAIL_MOST_GIANTS];
    /* Whole numbers, of which the whole urn has about 2^62. */
    uint64_t shares[HUBTAIL_MOST_GIANTS], total;
    double unit; /* the weight of 1 */
} hubtail_giants;

/* Start it as all zeros, but for the first five. */
typedef struct {
    bool with_giants;
    double spare_share;       /* of the weight */
    const double *companions; /* NULL, or an array by node to prefetch for each proposal */
    int fine_bits;     /* 0 to 4: there are 2^fine_bits bins to each doubling of the weight */
    bool with_uniform; /* whether to make uniform proposals too */
    bool stale;        /* rebuild before the next proposal */
    hubtail_bin *bins;
    size_t num_bins, bins_capacity;
    hubtail_proposer by_weight, uniform;
    hubtail_giants giants;
    hubtail_location gained[HUBTAIL_MOST_GAINED]; /* places, since the last rebuild */
    size_t num_gained;
    double *scratch;
    hubtail_ball no_ball;                     /* the spare bin's one place */
    uint16_t bin_of_key[HUBTAIL_WEIGHT_KEYS]; /* or 0 if there is none */
} hubtail_urn;

void hubtail_urn_release(hubtail_urn *urn);

/* Each returns false if there is no memory. */
bool hubtail_urn_add_bin(hubtail_urn *urn, size_t key, double weight);
bool hubtail_urn_make_room(hubtail_urn *urn, hubtail_bin *bin, double weight);

/* The weight's exponent and first bits. Key 0 is for a weight of 0 alone. */
static inline size_t hubtail_urn_key(const hubtail_urn *urn, double weight)
{
    uint64_t bits;
    memcpy(&bits, &weight, sizeof bits);
    return bits >> (52 - urn->fine_bits);
}

/* Whether a ball of this weight may stay in the bin. */
static inline bool hubtail_urn_suits(const hubtail_urn *urn, uint32_t bin, double weight)
{
    return urn->bin_of_key[hubtail_urn_key(urn, weight)] == bin && weight <= urn->bins[bin].bound &&
           weight >= urn->bins[bin].floor;
}

/* Puts the ball last in its bin and returns that bin; NULL if there is no memory. */
static inline hubtail_bin *hubtail_urn_add(hubtail_urn *urn, hubtail_ball ball, double weight)
{
    size_t key = hubtail_urn_key(urn, weight);
    if (!urn->bin_of_key[key] && !hubtail_urn_add_bin(urn, key, weight))
        return NULL;
    hubtail_bin *bin = &urn->bins[urn->bin_of_key[key]];
    if ((bin->count >= bin->room || weight > bin->bound || weight < bin->floor) &&
        !hubtail_urn_make_room(urn, bin, weight))
        return NULL;
    bin->balls[bin->count++] = ball;
    return bin;
}

/* Bins whose balls are all `taken` get no proposals by weight. */
void hubtail_urn_rebuild(hubtail_urn *urn);

void hubtail_urn_refill(const hubtail_urn *urn, hubtail_proposer *proposer, hubtail_rng *rng);

/* What a proposal of the spare bin comes to: a gained place, or that bin's empty one. */
hubtail_proposal hubtail_urn_resolve(const hubtail_urn *urn, const hubtail_proposer *proposer,
                                     hubtail_proposal spare);

/* The urn must not be stale, nor the proposer empty. */
static inline hubtail_proposal hubtail_urn_propose(const hubtail_urn *urn,
                                                   hubtail_proposer *proposer, hubtail_rng *rng)
{
    if (proposer->queued == 0)
        hubtail_urn_refill(urn, proposer, rng);
    hubtail_proposal next = proposer->queue[--proposer->queued];
    return next.at.bin == HUBTAIL_SPARE_BIN ? hubtail_urn_resolve(urn, proposer, next) : next;
}

#endif
