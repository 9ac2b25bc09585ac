/* The law of the size of a tree, or of several together, for any offspring law. In a task that is
 * cancelled, the functions soon return HUBTAIL_ECANCELLED. */
#ifndef HUBTAIL_ANALYSES_CASCADE_LAWS_SIZES_H
#define HUBTAIL_ANALYSES_CASCADE_LAWS_SIZES_H

#include "analyses/cascade/simulate/forest_table.h"

typedef struct {
    const hubtail_law *law;
    bool is_closed;
    bool tail_is_bound; /* the last chance of a finite tail was only bounded from above */
    hubtail_closed_law closed;
    double escape; /* -log of the extinction probability */

    uint64_t roots;                       /* the trees that share each size */
    hubtail_size_probability probability; /* of the window */
    double log_doubt;  /* where rounding hid that chance, which is HUBTAIL_ELIMIT, a bound on it */
    double log_finite; /* of its finite trees */

    /* For a law that is not closed. */
    double *children, *log_mass; /* the cells with fewer than `tabled` children */
    size_t num_cells, tabled;
    uint64_t span;               /* divides every number of children, and so size - roots */
    uint64_t least_family;       /* the least number of children above 0 */
    hubtail_forest_table *table; /* set if the window needs it */
} hubtail_sizes;

/* Checks the law, which it borrows. Release the sizes even after a failure. */
hubtail_status hubtail_sizes_init(hubtail_sizes *sizes, const hubtail_law *law, hubtail_error *err);
void hubtail_sizes_release(hubtail_sizes *sizes);

hubtail_status hubtail_window_check(hubtail_interval window, hubtail_error *err);

/* Sets the roots, and works out the probability of a valid window. It may be called again. */
hubtail_status hubtail_sizes_weigh(hubtail_sizes *sizes, uint64_t roots, hubtail_interval window,
                                   hubtail_error *err);

/* A run of consecutive sizes. Runs of a tabled law come in blocks of sizes that share a tilt. */
typedef struct {
    uint64_t first;
    size_t count;
    const double *log_mass;
    double log_uncancelled; /* what their sum would be if no terms cancelled, or -infinity */
    uint64_t block;         /* its first size, or 0 if there is no tilt */
    hubtail_cells cells;
    hubtail_tilt tilt;
} hubtail_size_run;

/* Returns false to end the walk. */
typedef bool hubtail_size_visitor(void *context, const hubtail_size_run *run);

/* Visits the sizes low..high in order; it may skip some that cannot occur. */
hubtail_status hubtail_sizes_walk(hubtail_sizes *sizes, uint64_t low, uint64_t high,
                                  hubtail_size_visitor *visit, void *context, hubtail_error *err);

/* Tables the law as far as is needed, and gives the cells that a forest of this size can have. They
 * last until the next call. */
hubtail_status hubtail_sizes_cells(hubtail_sizes *sizes, uint64_t size, hubtail_cells *cells,
                                   hubtail_error *err);

#endif
