/* The binned likelihood, and the search for xmin. */
#include <math.h>
#include <stdlib.h>

#include "analyses/fit/bins/starts.h"
#include "core/memory.h"
#include "core/optimize/root.h"
#include "core/parallel.h"

enum { SIEVE_SIZE = 255, TAILS_A_POLL = 16, ROUGH_TAILS = 32 };

double hubtail_cell_log_mass(const hubtail_cells *cells, const hubtail_binned_tail *tail, size_t i)
{
    double exponent = tail->model.exponent;
    return hubtail_moments_in_cell(cells, exponent, i).log_total - tail->model.moments.log_total -
           exponent * (cells->log_edges[i] - cells->log_edges[tail->first]);
}

typedef struct {
    hubtail_tail_starts all;
    hubtail_binned_tail tail;
    size_t row; /* of the sieve, which the last tail ended on: its neighbour's is close */
} tail_search;

/* At the maximum, the law's mean log equals the data's, each value placed in its cell by the law.
 * The information is the law's variance less that which the cells hide. */
static double binned_gap(double exponent, void *context, double *slope)
{
    tail_search *search = context;
    const hubtail_cells *cells = search->all.cells;
    hubtail_binned_tail *tail = &search->tail;
    double mean = 0, hidden = 0;
    for (size_t i = tail->first; i < tail->end; i++) {
        if (!search->all.counts[i])
            continue;
        hubtail_power_moments cell = hubtail_moments_in_cell(cells, exponent, i);
        double weight = (double)search->all.counts[i] / (double)tail->n;
        mean += weight * (cells->log_edges[i] - cells->log_edges[tail->first] + cell.mean);
        hidden += weight * cell.variance;
    }
    hubtail_power_moments law = hubtail_law_from_cell(cells, exponent, tail->first).moments;
    tail->information = law.variance - hidden;
    *slope = law.variance / law.mean - hidden / mean;
    return log(mean / law.mean);
}

static hubtail_power_model likeliest_law(tail_search *search, double guess)
{
    const hubtail_cells *cells = search->all.cells;
    double exponent = hubtail_find_root(binned_gap, search, isinf(cells->xmax) ? 1 : -INFINITY,
                                        INFINITY, guess, 1e-9);
    return hubtail_law_from_cell(cells, exponent, search->tail.first);
}

hubtail_power_model hubtail_likeliest_law(const hubtail_tail_starts *all, size_t first, uint64_t n,
                                          double guess)
{
    return likeliest_law(&(tail_search){*all, {.first = first, .end = all->end, .n = n}, 0}, guess);
}

/* Fits the tail and measures its distance, unless that passes the bound. */
static void fit_tail(tail_search *search, double guess, double bound)
{
    const hubtail_cells *cells = search->all.cells;
    hubtail_binned_tail *tail = &search->tail;
    tail->model = likeliest_law(search, guess);
    tail->ks = 0;
    uint64_t left = tail->n;
    for (size_t i = tail->first; i < tail->end && i + 1 < cells->size && tail->ks <= bound; i++) {
        left -= search->all.counts[i];
        double expected = hubtail_power_model_tail(&tail->model, cells->edges[i + 1]);
        tail->ks = fmax(tail->ks, fabs(expected - (double)left / (double)tail->n));
    }
}

static void fill_sieve_row(const hubtail_cells *cells, double exponent, double *passing)
{
    double above = -INFINITY; /* the next cell's log_total */
    for (size_t i = cells->size; i-- > 0;) {
        double here = hubtail_law_from_cell(cells, exponent, i).moments.log_total;
        double fall = i + 1 < cells->size
                          ? exponent * hubtail_log_ratio(cells->edges[i + 1], cells->edges[i])
                          : 0;
        passing[i] = fmin(1, exp(above - here - fall));
        above = here;
    }
}

bool hubtail_cells_make_sieve(hubtail_cells *cells, const hubtail_binned_tail *fit)
{
    free(cells->sieve_exponents);
    free(cells->sieve);
    cells->sieve_exponents = hubtail_allocate(SIEVE_SIZE, sizeof *cells->sieve_exponents);
    cells->sieve = hubtail_allocate(cells->size, SIEVE_SIZE * sizeof *cells->sieve);
    if (!cells->sieve_exponents || !cells->sieve)
        return false;
    /* Steps start below the fit's standard error and grow, as those of shorter tails do. */
    double exponent = fit->model.exponent, rate = exponent - 1;
    bool open = isinf(cells->xmax);
    double error = fmin(1 / sqrt((double)fit->n * fit->information) / (open ? rate : 1), 1);
    for (size_t row = 0; row < SIEVE_SIZE && !hubtail_task_cancelled(); row++) {
        double place = 2 * (double)row / (SIEVE_SIZE - 1) - 1;
        double step = error * sinh(place * asinh((open ? 3 : 20) / error));
        double at = cells->sieve_exponents[row] =
            open ? 1 + fmax(rate * exp(step), 1e-15) : exponent + step;
        fill_sieve_row(cells, at, cells->sieve + row * cells->size);
    }
    return true;
}

enum { TOO_FLAT = 1, TOO_STEEP = 2 };

/* On which sides the law of a sieve's row strays further than the bound from the counts. */
static int strays(const tail_search *search, size_t row, double bound)
{
    const hubtail_binned_tail *tail = &search->tail;
    const double *passing = search->all.cells->sieve + row * search->all.cells->size;
    double expected = (double)tail->n, left = expected, room = (bound + 1e-10) * expected;
    int sides = 0;
    for (size_t i = tail->first; i < tail->end && sides != (TOO_FLAT | TOO_STEEP); i++) {
        if (expected <= room && left <= room) /* and both only fall */
            break;
        expected *= passing[i];
        left -= (double)search->all.counts[i];
        sides |= (expected > left + room ? TOO_FLAT : 0) | (expected < left - room ? TOO_STEEP : 0);
    }
    return sides;
}

/* Every P(X >= edge) falls as the exponent rises. So where one law strays on both sides, every law
 * strays on one, and the tail needs no fit. Otherwise this leaves a guess at its exponent. */
static bool sieved_out(tail_search *search, double bound, double *guess)
{
    size_t low = 0, high = search->all.cells->sieve ? SIEVE_SIZE : 0, row = search->row;
    for (size_t step = 1; low < high; step *= 2) {
        search->row = row;
        *guess = search->all.cells->sieve_exponents[row];
        int sides = strays(search, row, bound);
        if (sides == TOO_FLAT)
            low = row + 1;
        else if (sides == TOO_STEEP)
            high = row;
        else
            return sides != 0;
        row = high - low < 2 * step ? (low + high) / 2
              : sides == TOO_FLAT   ? row + step
                                    : row - step;
    }
    return false;
}

/* Puts this tail in place of the best if it is closer, or as close and longer. */
static void challenge(tail_search *search, hubtail_binned_tail *best)
{
    const hubtail_binned_tail *tail = &search->tail;
    double guess = 2;
    if (sieved_out(search, best->ks, &guess))
        return;
    fit_tail(search, guess, best->ks);
    if (tail->ks < best->ks || (tail->ks == best->ks && tail->first < best->first))
        *best = *tail;
}

static bool may_compete(const tail_search *search)
{
    return hubtail_may_start_tail(&search->all, search->tail.first, search->tail.n);
}

/* A search that stands at the tail from this cell. */
static tail_search search_from(const hubtail_cells *cells, const uint64_t *counts, size_t first)
{
    hubtail_tail_starts all = hubtail_tail_starts_of(cells, counts);
    tail_search search = {all, {.first = first, .end = all.end}, SIEVE_SIZE / 2};
    for (size_t i = first; i < all.end; i++)
        search.tail.n += counts[i];
    return search;
}

/* Challenges the best with each tail, or one in `stride`, until its distance is below `enough` or
 * the task is cancelled. Returns whether there was any tail. */
static bool try_tails(const hubtail_cells *cells, const uint64_t *counts, size_t likely,
                      size_t stride, double enough, hubtail_binned_tail *best)
{
    tail_search search = search_from(cells, counts, likely);
    if (may_compete(&search))
        challenge(&search, best);
    search.tail.n = search.all.total;
    for (size_t first = 0, seen = 0; first < search.all.starts && !(best->ks < enough); first++) {
        search.tail.first = first;
        if (first != likely && may_compete(&search) && seen++ % stride == 0)
            challenge(&search, best);
        if (first % TAILS_A_POLL == TAILS_A_POLL - 1 && hubtail_task_cancelled())
            break;
        search.tail.n -= counts[first];
    }
    return search.all.starts > 0;
}

bool hubtail_cells_tail_at(const hubtail_cells *cells, size_t first, hubtail_binned_tail *tail)
{
    tail_search search = search_from(cells, cells->counts, first);
    if (!may_compete(&search))
        return false;
    fit_tail(&search, 2, INFINITY);
    *tail = search.tail;
    return true;
}

bool hubtail_cells_best(const hubtail_cells *cells, const uint64_t *counts, size_t likely,
                        hubtail_binned_tail *best)
{
    *best = (hubtail_binned_tail){.ks = INFINITY};
    return try_tails(cells, counts, likely, 1, 0, best);
}

bool hubtail_cells_rough_best(const hubtail_cells *cells, hubtail_binned_tail *best)
{
    *best = (hubtail_binned_tail){.ks = INFINITY};
    return try_tails(cells, cells->counts, 0, 1 + cells->candidates / ROUGH_TAILS, 0, best);
}

hubtail_contest hubtail_cells_contest(const hubtail_cells *cells, const uint64_t *counts,
                                      const hubtail_binned_tail *rival)
{
    /* Small counts repeat, and rounding must not put a repeat ahead of its twin. */
    double enough = rival->ks - 1e-13;
    hubtail_binned_tail best = *rival;
    if (!try_tails(cells, counts, rival->first, 1, enough, &best))
        return HUBTAIL_NO_TAIL;
    return best.ks < enough ? HUBTAIL_CLOSER : HUBTAIL_AS_FAR;
}
