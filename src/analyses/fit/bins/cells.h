/* The bins that a tail may hold, as cells that reach exactly to xmax, and the power law on them. */
#ifndef HUBTAIL_ANALYSES_FIT_BINS_CELLS_H
#define HUBTAIL_ANALYSES_FIT_BINS_CELLS_H

#include <hubtail/bins.h>

#include "analyses/fit/classic/power_model.h"

typedef struct {
    bool discrete;
    double xmax;
    size_t size;
    size_t candidates; /* xmin is the start of one of the first so many cells */
    double *edges;     /* size + 1 */
    double *log_edges; /* of each cell's start over the first's */
    uint64_t *counts;
    uint64_t total; /* of the whole sample, in the cells or not */

    /* Once a sieve is made: at each of its exponents, P(X >= a cell's end | X >= its start). */
    double *sieve_exponents, *sieve;
    struct hubtail_cell_moments *moments; /* NULL unless expanded (expansion.h) */
} hubtail_cells;

/* Release the cells whether or not this succeeds. */
hubtail_status hubtail_cells_make(const hubtail_bins *bins,
                                  const hubtail_power_law_options *options, hubtail_cells *cells,
                                  hubtail_error *err);
void hubtail_cells_release(hubtail_cells *cells);

/* The greatest value of cell i, or its bound if the values are continuous. */
static inline double hubtail_cell_end(const hubtail_cells *cells, size_t i)
{
    return cells->edges[i + 1] - cells->discrete;
}

static inline hubtail_power_model hubtail_law_from_cell(const hubtail_cells *cells, double exponent,
                                                        size_t first)
{
    return hubtail_power_model_make(cells->discrete, exponent, cells->edges[first], cells->xmax);
}

static inline hubtail_power_moments hubtail_moments_in_cell(const hubtail_cells *cells,
                                                            double exponent, size_t i)
{
    return hubtail_power_model_make(cells->discrete, exponent, cells->edges[i],
                                    hubtail_cell_end(cells, i))
        .moments;
}

typedef struct {
    size_t first, end; /* its first cell, and one past the last that is occupied */
    uint64_t n;
    hubtail_power_model model;
    double information; /* on the exponent, in one value */
    double ks;
} hubtail_binned_tail;

/* The tail of these counts with the least KS distance; of equals, the longest. It tries the cell
 * `likely` first. False if no tail has enough occupied cells. */
bool hubtail_cells_best(const hubtail_cells *cells, const uint64_t *counts, size_t likely,
                        hubtail_binned_tail *best);

/* The same for the cells' own counts, but among a few dozen of the tails: enough to place a sieve.
 */
bool hubtail_cells_rough_best(const hubtail_cells *cells, hubtail_binned_tail *best);

/* The fit of the cells' own counts from this cell on. False if no search would try that tail. */
bool hubtail_cells_tail_at(const hubtail_cells *cells, size_t first, hubtail_binned_tail *tail);

typedef enum { HUBTAIL_NO_TAIL, HUBTAIL_CLOSER, HUBTAIL_AS_FAR } hubtail_contest;

/* Whether some tail of these counts has a smaller distance than `rival`. */
hubtail_contest hubtail_cells_contest(const hubtail_cells *cells, const uint64_t *counts,
                                      const hubtail_binned_tail *rival);

/* Speeds up later searches of counts like those behind `fit`, and changes no result. False if there
 * is no memory. */
bool hubtail_cells_make_sieve(hubtail_cells *cells, const hubtail_binned_tail *fit);

/* The log of the tail's law's mass on cell i. */
double hubtail_cell_log_mass(const hubtail_cells *cells, const hubtail_binned_tail *tail, size_t i);

/* The two bootstraps, which need the sieve unless the cells are expanded. */
hubtail_status hubtail_cells_test(const hubtail_cells *cells, const hubtail_binned_tail *fit,
                                  const hubtail_fit_options *options, const hubtail_run *run,
                                  hubtail_goodness_of_fit *test, hubtail_error *err);
hubtail_status hubtail_cells_resample(const hubtail_cells *cells, const hubtail_binned_tail *fit,
                                      const hubtail_fit_options *options, const hubtail_run *run,
                                      hubtail_power_law_intervals *intervals, hubtail_error *err);

/* Whether the options suit these bins. */
hubtail_status hubtail_cells_check_options(const hubtail_bins *bins,
                                           const hubtail_power_law_options *options,
                                           hubtail_error *err);

#endif
