/* Where the root has a law of its own, a tree is a root above a forest of the other law. Its size
 * is a mixture over the root's number of children, whose terms are all positive. */
#ifndef HUBTAIL_ANALYSES_CASCADE_SIMULATE_ROOT_COUNTS_H
#define HUBTAIL_ANALYSES_CASCADE_SIMULATE_ROOT_COUNTS_H

#include "analyses/cascade/laws/sizes.h"

typedef struct {
    uint32_t children;
    double log_passed; /* the chance of the window, with at most this many children */
} hubtail_root_count;

/* The law of the root's number of children, given that the size is in a window. */
typedef struct {
    const hubtail_law *root;
    hubtail_size_probability probability;
    hubtail_root_count *items;
    size_t size, capacity;
    uint64_t sure;    /* every count from here on is in the window, and is listed only on demand */
    double *log_mass; /* of the root's law, below `tabled` */
    size_t tabled;
} hubtail_root_counts;

/* Checks the laws and the window, and borrows the root's law. It takes one window of the other law
 * for each count that matters. Release the counts even after a failure. */
hubtail_status hubtail_root_counts_init(hubtail_root_counts *counts, const hubtail_law *root,
                                        const hubtail_law *others, hubtail_interval window,
                                        hubtail_error *err);
void hubtail_root_counts_release(hubtail_root_counts *counts);

/* Replaces each of n random words by the count that it draws, or by `limit` if that is less. */
hubtail_status hubtail_root_counts_draw(hubtail_root_counts *counts, uint64_t limit,
                                        uint64_t *words, size_t n, hubtail_error *err);

/* The sizes of the forest below a root that has children. */
static inline hubtail_interval hubtail_window_below(hubtail_interval window)
{
    return (hubtail_interval){window.low > 1 ? window.low - 1 : 1, window.high - 1};
}

/* hubtail_law_size_probability(), with a law for the root, which may be NULL. */
hubtail_status hubtail_rooted_size_probability(const hubtail_law *root, const hubtail_law *others,
                                               hubtail_interval size, const hubtail_run *run,
                                               hubtail_size_probability *probability,
                                               hubtail_error *err);

#endif
