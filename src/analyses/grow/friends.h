/* The growing network's neighbour lists, for triadic closure. */
#ifndef HUBTAIL_ANALYSES_GROW_FRIENDS_H
#define HUBTAIL_ANALYSES_GROW_FRIENDS_H

#include "analyses/grow/model.h"
#include "core/random/random.h"

typedef struct hubtail_friends hubtail_friends;

/* With the starting graph. If directed, friends are out-neighbours. NULL without memory, or if the
 * task is cancelled. */
hubtail_friends *hubtail_friends_new(const hubtail_growth *growth);
void hubtail_friends_free(hubtail_friends *friends);

/* What they need, in bytes: 0 without closure. */
double hubtail_friends_memory(const hubtail_grow_options *settled);

/* Adds the next node, with its n distinct targets. False if there is no memory. */
bool hubtail_friends_add(hubtail_friends *friends, const uint32_t *targets, size_t n);

/* For nodes that may soon be targets. */
void hubtail_friends_prefetch(const hubtail_friends *friends, const uint32_t *nodes, size_t n);

/* With the chance of closure, a uniform choice among the friends of these n distinct nodes, other
 * than themselves. Otherwise, or if there is none, returns false and leaves *drawn alone. */
bool hubtail_friends_draw(hubtail_friends *friends, const uint32_t *nodes, size_t n,
                          hubtail_rng *rng, uint32_t *drawn);

#endif
