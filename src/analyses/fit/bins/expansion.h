/* Lets the scan of single values search a bootstrap sample of many bins, at a constant cost a tail.
 * The binned likelihood is greatest where the law's mean log equals the data's, with each value
 * placed in its cell by the law. Expanded about the fitted exponent, that equation is a quadratic
 * in running sums. It is exact at the fitted exponent and for an open last cell of reals. Otherwise
 * the error is of second order, and shrinks with the cells' widths. */
#ifndef HUBTAIL_ANALYSES_FIT_BINS_EXPANSION_H
#define HUBTAIL_ANALYSES_FIT_BINS_EXPANSION_H

#include "analyses/fit/bins/cells.h"
#include "analyses/fit/classic/distance.h"

/* Of log(x / a cell's start), at the fitted exponent. */
typedef struct hubtail_cell_moments {
    hubtail_power_moments inside, onward;
    double bend;  /* about the onward law's third central moment over twice its variance */
    double width; /* the greatest log, at xmax */
} hubtail_cell_moments;

/* Sets cells->moments about this fit of the cells' own counts, unless the cells are few or the
 * expansion does not suit them. False if there is no memory. */
bool hubtail_cells_expand(hubtail_cells *cells, const hubtail_binned_tail *fit);

enum { HUBTAIL_WORDS_A_CELL = 4 };

/* Makes steps of counts in expanded cells, in `room` for HUBTAIL_WORDS_A_CELL a cell, and the
 * procedure that searches them. False if they have no tail. */
bool hubtail_cells_as_steps(const hubtail_cells *cells, const uint64_t *counts, double *room,
                            hubtail_steps *steps, hubtail_procedure *procedure);

#endif
