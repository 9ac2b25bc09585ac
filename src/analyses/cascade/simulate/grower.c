#include "analyses/cascade/simulate/grower.h"

#include <math.h>
#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/memory.h"
#include "data/forest.h"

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

/* The walk that adds (children - 1) at each node ends at minus the roots. Overwrites the counts
 * with it, and returns its lowest point. */
HUBTAIL_INLINE int32_t walk_on(int32_t *restrict walk, size_t n, int32_t height)
{
    int32_t lowest = INT32_MAX;
#pragma omp simd reduction(inscan, + : height)
    for (size_t i = 0; i < n; i++) {
        height += walk[i] - 1;
#pragma omp scan inclusive(height)
        walk[i] = height;
    }
    for (size_t i = 0; i < n; i++)
        lowest = walk[i] < lowest ? walk[i] : lowest;
    return lowest;
}

HUBTAIL_INLINE uint32_t find_first(const int32_t *walk, uint32_t n, int32_t height)
{
    uint32_t first = n;
    for (uint32_t i = 0; i < n; i++) {
        uint32_t place = i | -(uint32_t)(walk[i] != height);
        first = place < first ? place : first;
    }
    return first;
}

HUBTAIL_INLINE void list_children(const int32_t *restrict walk, size_t n, uint32_t offset,
                                  uint32_t *restrict first_child)
{
    for (size_t start = 0, end; (end = hubtail_stride_end(start, n)) > start; start = end) {
        const int32_t *from = walk + start;
        uint32_t *to = first_child + start;
        for (uint32_t i = 0, count = end - start; i < count; i++)
            to[i] = (uint32_t)from[i] + i + (offset + (uint32_t)start);
    }
}

/* The tree starts just after the walk first reaches its lowest point. A forest of j trees may start
 * at any of the j lowest: `above` says which. */
HUBTAIL_KERNEL(static, rotate,
               (int32_t *restrict walk, hubtail_extent extent, int32_t above,
                uint32_t *restrict first_child),
               (walk, extent, above, first_child))
{
    int32_t lowest = INT32_MAX;
    uint32_t size = extent.nodes, last = size;
    for (size_t start = 0, end; (end = hubtail_stride_end(start, size)) > start; start = end) {
        int32_t low = walk_on(walk + start, end - start, start ? walk[start - 1] : 0);
        if (low < lowest) {
            lowest = low;
            last = start + find_first(walk + start, end - start, low);
        }
    }
    if (above > 0) {
        lowest += above;
        for (last = 0; walk[last] != lowest && !hubtail_stops_at(last);)
            last++;
    }
    uint32_t before_wrap = size - last, rooted = extent.under_root > 0;
    first_child[0] = 1;
    first_child += rooted;
    list_children(walk + last, before_wrap, 1 + extent.under_root - (uint32_t)lowest, first_child);
    list_children(walk, last + 1, rooted + before_wrap - (uint32_t)lowest,
                  first_child + before_wrap);
}

static hubtail_tree tree_of_counts(hubtail_grower *grower, hubtail_extent extent, hubtail_rng *rng)
{
    uint32_t size = hubtail_extent_size(extent);
    int32_t above = extent.under_root > 1 ? (int32_t)hubtail_rng_below(rng, extent.under_root) : 0;
    if (!hubtail_cut_short(size))
        rotate((int32_t *)grower->counts, extent, above, grower->first_child);
    return hubtail_cut_short(size) ? HUBTAIL_LONE_NODE : (hubtail_tree){size, grower->first_child};
}

HUBTAIL_KERNEL(static, fill, (uint32_t * counts, uint32_t size, uint32_t value),
               (counts, size, value))
{
    for (size_t i = 0, end; (end = hubtail_stride_end(i, size)) > i;)
        for (; i < end; i++)
            counts[i] = value;
}

enum { BATCH = 4 * HUBTAIL_RNG_BLOCK, UNCACHED = 1 << 20, AHEAD = 96 };
_Static_assert(HUBTAIL_STRIDE % BATCH == 0, "a batch ends each stride");

/* Given their sum, Poisson counts are that many children who each pick a parent uniformly. Negative
 * binomial ones are Polya's urn: a child takes an earlier child's parent, or with weight size k a
 * uniform one. */
static void pick_parents(uint32_t size, uint32_t children, double k, hubtail_rng *rng,
                         uint32_t *parents)
{
    double fresh = size * k, u[BATCH];
    uint64_t words[BATCH];
    for (uint32_t start = 0; start < children; start += BATCH) {
        if (hubtail_stops_at(start + BATCH - 1))
            return;
        uint32_t count = children - start < BATCH ? children - start : BATCH;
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

/* Binomial counts are a uniform choice of the children among all the nodes' contacts. */
static void pick_contacts(uint32_t size, uint32_t children, uint64_t contacts, hubtail_rng *rng,
                          uint32_t *counts)
{
    for (size_t done = 0, end; (end = hubtail_stride_end(done, children)) > done; done = end)
        for (size_t left = end - done; left > 0;) {
            unsigned __int128 scaled = (unsigned __int128)hubtail_rng_word(rng) * size;
            uint32_t *count = &counts[scaled >> 64];
            uint32_t free_contact = hubtail_word_below((uint64_t)scaled, contacts) >= *count;
            *count += free_contact;
            left -= free_contact;
        }
}

static void count_children(const uint32_t *parents, uint32_t children, uint32_t *counts)
{
    for (size_t child = 0, end; (end = hubtail_stride_end(child, children)) > child;)
        for (; child < end; child++) {
            if (children >= UNCACHED && child + AHEAD < children)
                __builtin_prefetch(&counts[parents[child + AHEAD]], 1);
            counts[parents[child]]++;
        }
}

hubtail_tree hubtail_grow_closed(hubtail_grower *grower, hubtail_closed_law law,
                                 hubtail_extent extent, hubtail_rng *rng)
{
    uint32_t size = extent.nodes, roots = extent.under_root ? extent.under_root : 1;
    uint32_t children = size - roots;
    if (law.k == -1)
        return hubtail_grow_from_classes(grower, (hubtail_node_class[]){{1, children}, {0, roots}},
                                         2, extent.under_root, rng);
    fill(grower->counts, size, 0);
    if (law.k > 0)
        pick_parents(size, children, law.k, rng, grower->first_child);
    if (hubtail_cut_short(size))
        return HUBTAIL_LONE_NODE;
    if (law.k > 0)
        count_children(grower->first_child, children, grower->counts);
    else
        pick_contacts(size, children, (uint64_t)-law.k, rng, grower->counts);
    return tree_of_counts(grower, extent, rng);
}

/* Moves each of the nodes to a random place that still has the common number of children. A batch's
 * places are all drawn first, so that their look-ups overlap. */
static void scatter(hubtail_node_class moved, uint32_t common, uint32_t size, hubtail_rng *rng,
                    uint32_t *counts)
{
    uint32_t change = moved.children ^ common;
    for (size_t done = 0, end; (end = hubtail_stride_end(done, moved.nodes)) > done; done = end)
        for (size_t left = end - done; left > 0;) {
            uint32_t *places[BATCH];
            size_t count = left < BATCH ? left : BATCH;
            for (size_t i = 0; i < count; i++)
                __builtin_prefetch(places[i] = &counts[hubtail_rng_below(rng, size)], 1);
            for (size_t i = 0; i < count; i++) {
                uint32_t is_free = *places[i] == common;
                *places[i] ^= change & -is_free;
                left -= is_free;
            }
        }
}

/* Starts with every node in the largest class, and moves only the others. */
hubtail_tree hubtail_grow_from_classes(hubtail_grower *grower, const hubtail_node_class *classes,
                                       size_t num_classes, uint32_t under_root, hubtail_rng *rng)
{
    uint32_t size = 0, *counts = grower->counts;
    hubtail_node_class largest = classes[0];
    for (size_t i = 0; i < num_classes; i++) {
        size += classes[i].nodes;
        largest = classes[i].nodes > largest.nodes ? classes[i] : largest;
    }
    fill(counts, size, largest.children);
    for (size_t i = 0; i < num_classes && !hubtail_cut_short(size); i++)
        if (classes[i].children != largest.children)
            scatter(classes[i], largest.children, size, rng, counts);
    return tree_of_counts(grower, (hubtail_extent){size, under_root}, rng);
}
