#include "cascade/grower.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

bool hubtail_grower_reserve(hubtail_grower *grower, size_t size)
{
    if (size < grower->capacity)
        return true;
    hubtail_grower_release(grower);
    size_t capacity = (size + size / 8) / 16 * 16 + 16;
    grower->counts = hubtail_allocate(capacity, 2 * sizeof *grower->counts);
    if (!grower->counts)
        return false;
    grower->first_child = grower->counts + capacity;
    grower->capacity = capacity;
    return true;
}

void hubtail_grower_release(hubtail_grower *grower)
{
    free(grower->counts);
    *grower = (hubtail_grower){0};
}

bool hubtail_classes_add(hubtail_classes *classes, uint32_t children, uint32_t nodes)
{
    if (classes->size == classes->capacity &&
        !hubtail_reserve(&classes->items, &classes->capacity, classes->size + 1,
                         sizeof *classes->items))
        return false;
    classes->items[classes->size++] = (hubtail_node_class){children, nodes};
    return true;
}

/* The walk that adds (children - 1) at each node ends at -1. The tree starts just after the walk
 * first reaches its lowest point. Overwrites the counts with the walk. */
HUBTAIL_KERNEL(static, rotate,
               (int32_t *restrict walk, uint32_t size, uint32_t *restrict first_child),
               (walk, size, first_child))
{
    int32_t height = 0, lowest = 0;
#pragma omp simd reduction(inscan, + : height)
    for (size_t i = 0; i < size; i++) {
        height += walk[i] - 1;
#pragma omp scan inclusive(height)
        walk[i] = height;
    }
    for (size_t i = 0; i < size; i++)
        lowest = walk[i] < lowest ? walk[i] : lowest;
    uint32_t last = size;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t place = i | -(uint32_t)(walk[i] != lowest);
        last = place < last ? place : last;
    }

    uint32_t before_wrap = size - last;
    const int32_t *from_last = walk + last;
    uint32_t *after_wrap = first_child + before_wrap;
    for (uint32_t i = 0; i < before_wrap; i++)
        first_child[i] = (uint32_t)(from_last[i] - lowest) + i + 1;
    for (uint32_t i = 0, count = last + 1; i < count; i++)
        after_wrap[i] = (uint32_t)(walk[i] - lowest) + before_wrap + i;
}

static hubtail_tree tree_of_counts(hubtail_grower *grower, uint32_t size)
{
    rotate((int32_t *)grower->counts, size, grower->first_child);
    return (hubtail_tree){size, grower->first_child};
}

enum { BATCH = 4 * HUBTAIL_RNG_BLOCK, UNCACHED = 1 << 20, AHEAD = 96 };

/* Given their sum, Poisson counts are that many children who each pick a parent uniformly. Negative
 * binomial ones are Polya's urn: a child takes an earlier child's parent, or with weight size k a
 * uniform one. */
static void pick_parents(uint32_t size, double k, hubtail_rng *rng, uint32_t *parents)
{
    double fresh = size * k, u[BATCH];
    uint64_t words[BATCH];
    for (uint32_t start = 0; start < size - 1; start += BATCH) {
        uint32_t count = size - 1 - start < BATCH ? size - 1 - start : BATCH;
        hubtail_rng_fill(rng, words, count);
        for (uint32_t i = 0; i < count; i++)
            parents[start + i] = (uint32_t)hubtail_word_below(words[i], size);
        if (isinf(k))
            continue;
        hubtail_rng_uniforms(rng, u, count);
        for (uint32_t i = 0, child = start; i < count; i++, child++) {
            uint32_t earlier = (uint32_t)hubtail_word_below(words[i], child);
            uint32_t copies = -(uint32_t)(u[i] * (fresh + child) < child);
            parents[child] = parents[(earlier & copies) | (child & ~copies)];
        }
    }
}

/* Binomial counts are a uniform choice of size - 1 among all the nodes' contacts. */
static void pick_contacts(uint32_t size, uint64_t contacts, hubtail_rng *rng, uint32_t *counts)
{
    for (uint32_t left = size - 1; left > 0;) {
        unsigned __int128 scaled = (unsigned __int128)hubtail_rng_word(rng) * size;
        uint32_t *count = &counts[scaled >> 64];
        uint32_t free_contact = hubtail_word_below((uint64_t)scaled, contacts) >= *count;
        *count += free_contact;
        left -= free_contact;
    }
}

hubtail_tree hubtail_grow_closed(hubtail_grower *grower, hubtail_closed_law law, uint32_t size,
                                 hubtail_rng *rng)
{
    if (law.k == -1)
        return hubtail_grow_from_classes(grower, (hubtail_node_class[]){{1, size - 1}, {0, 1}}, 2,
                                         rng);
    uint32_t *counts = grower->counts, *parents = grower->first_child;
    memset(counts, 0, size * sizeof *counts);
    if (law.k < 0) {
        pick_contacts(size, (uint64_t)-law.k, rng, counts);
    } else {
        pick_parents(size, law.k, rng, parents);
        for (uint32_t child = 0; child + 1 < size; child++) {
            if (size >= UNCACHED && child + AHEAD < size - 1)
                __builtin_prefetch(&counts[parents[child + AHEAD]], 1);
            counts[parents[child]]++;
        }
    }
    return tree_of_counts(grower, size);
}

HUBTAIL_KERNEL(static, fill, (uint32_t * counts, uint32_t size, uint32_t value),
               (counts, size, value))
{
    for (size_t i = 0; i < size; i++)
        counts[i] = value;
}

/* Starts with every node in the largest class, and moves only the others, each to a random place
 * that is still free. */
hubtail_tree hubtail_grow_from_classes(hubtail_grower *grower, const hubtail_node_class *classes,
                                       size_t num_classes, hubtail_rng *rng)
{
    uint32_t size = 0, *counts = grower->counts;
    hubtail_node_class largest = classes[0];
    for (size_t i = 0; i < num_classes; i++) {
        size += classes[i].nodes;
        largest = classes[i].nodes > largest.nodes ? classes[i] : largest;
    }
    fill(counts, size, largest.children);
    for (size_t i = 0; i < num_classes; i++) {
        uint32_t children = classes[i].children, change = children ^ largest.children;
        for (uint32_t left = change ? classes[i].nodes : 0; left > 0;) {
            uint32_t *place = &counts[hubtail_rng_below(rng, size)];
            uint32_t is_free = *place == largest.children;
            *place ^= change & -is_free;
            left -= is_free;
        }
    }
    return tree_of_counts(grower, size);
}
