/* Lets the scan of single values search a bootstrap sample of many bins, at a constant cost a tail.
 * The binned likelihood is greatest where the law's mean log equals the data's, with each value
 * placed in its cell by the law. Near the fitted exponent both sides are linear in the law's mean,
 * and running sums solve the equation. That is exact at the fitted exponent and for an open last
 * cell of reals. Otherwise the error is of second order, and shrinks with the cells' widths. */
#ifndef HUBTAIL_TAIL_BINS_EXPANSION_H
#define HUBTAIL_TAIL_BINS_EXPANSION_H

#include "tail/bins/cells.h"
#include "tail/distance.h"

/* Samples of more cells than this are searched so. */
enum { HUBTAIL_FEW_CELLS = 100 };

/* Of log(x / a cell's start), at the fitted exponent. */
typedef struct {
    hubtail_power_moments inside, onward;
} hubtail_cell_moments;

/* One for each cell, or NULL if there is no memory. Release them with free(). */
hubtail_cell_moments *hubtail_cell_moments_new(const hubtail_cells *cells, double exponent);

enum { HUBTAIL_WORDS_A_CELL = 4 };

/* Makes steps of the counts, in `room` for HUBTAIL_WORDS_A_CELL a cell, and the procedure that
 * searches them. False if they have no tail. */
bool hubtail_cells_as_steps(const hubtail_cells *cells, const hubtail_cell_moments *moments,
                            const uint64_t *counts, double *room, hubtail_steps *steps,
                            hubtail_procedure *procedure);

#endif
