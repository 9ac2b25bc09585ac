/* Which cells may start a tail. */
#ifndef HUBTAIL_ANALYSES_FIT_BINS_STARTS_H
#define HUBTAIL_ANALYSES_FIT_BINS_STARTS_H

#include "analyses/fit/bins/cells.h"

typedef struct {
    const hubtail_cells *cells;
    const uint64_t *counts;
    size_t starts;  /* how many of the first cells leave enough for a tail */
    size_t end;     /* one past the last occupied cell */
    uint64_t total; /* of the counts */
} hubtail_tail_starts;

static inline hubtail_tail_starts hubtail_tail_starts_of(const hubtail_cells *cells,
                                                         const uint64_t *counts)
{
    hubtail_tail_starts made = {.cells = cells, .counts = counts};
    for (size_t i = cells->size, occupied = 0; !made.starts && i-- > 0;) {
        if (counts[i] && ++occupied == 1)
            made.end = i + 1;
        if (occupied == HUBTAIL_MIN_TAIL_BINS)
            made.starts = i < cells->candidates ? i + 1 : cells->candidates;
    }
    for (size_t i = 0; i < made.end; i++)
        made.total += counts[i];
    return made;
}

/* The distance sees nothing inside a cell, so it is small by default for a short tail whose last
 * cell holds most of its n values. */
static inline bool hubtail_hides_in_last_cell(const hubtail_tail_starts *all, size_t first,
                                              uint64_t n)
{
    const double *edges = all->cells->edges;
    return 2 * all->counts[all->end - 1] > n &&
           edges[all->end - 1] < HUBTAIL_MIN_SPAN * edges[first];
}

/* A tail starts with an occupied cell, as a tail of single values does, or else with the last that
 * may start one. Only the longest may hide. */
static inline bool hubtail_may_start_tail(const hubtail_tail_starts *all, size_t first, uint64_t n)
{
    return first < all->starts && (all->counts[first] || first + 1 == all->starts) &&
           (n == all->total || !hubtail_hides_in_last_cell(all, first, n));
}

/* The maximum-likelihood law of the tail from this cell, which has n values. */
hubtail_power_model hubtail_likeliest_law(const hubtail_tail_starts *all, size_t first, uint64_t n,
                                          double guess);

#endif
