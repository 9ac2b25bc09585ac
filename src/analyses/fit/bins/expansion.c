#include "analyses/fit/bins/expansion.h"

#include <math.h>
#include <stdlib.h>

#include "analyses/fit/bins/starts.h"
#include "analyses/fit/classic/scan.h"
#include "core/memory.h"

enum { FEW_CELLS = 100, MOST_FALL = 4, SHORT_TAIL = 16 };

static hubtail_cell_moments *new_moments(const hubtail_cells *cells, double exponent)
{
    hubtail_cell_moments *moments = hubtail_allocate(cells->size, sizeof *moments);
    for (size_t i = 0; moments && i < cells->size; i++) {
        hubtail_power_moments law = hubtail_law_from_cell(cells, exponent, i).moments;
        double width = hubtail_log_ratio(cells->xmax, cells->edges[i]);
        double bend = width > 0 ? law.variance / law.mean * (1 - 2 * law.mean / width) : 0;
        moments[i] =
            (hubtail_cell_moments){hubtail_moments_in_cell(cells, exponent, i), law, bend, width};
    }
    return moments;
}

/* Over a tail's values, each placed in its cell by the fitted law. */
typedef struct {
    double n, log_sum;
    double open_variance, closed_variance; /* which an open last cell hides, and the others */
} tail_sums;

/* Where the law's mean log is s variances higher, so is that in an open cell. The exponent is lower
 * by s / (1 + bend s), and each closed cell's mean is higher by that many of its own variances.
 * This gives the sum of logs at the s where both sides meet. If they never do, the exponent is too
 * far from the fitted one, and the values stay where that placed them. */
static double solved_log_sum(tail_sums sums, const hubtail_cell_moments *first)
{
    hubtail_power_moments law = first->onward;
    double excess = sums.log_sum - sums.n * law.mean,
           rise = sums.n * law.variance - sums.open_variance;
    double linear = rise - sums.closed_variance - first->bend * excess;
    double divisor = linear + sqrt(linear * linear + 4 * first->bend * rise * excess);
    double mean = law.mean + law.variance * 2 * excess / divisor;
    return divisor > 0 && mean > 0 && mean < first->width ? sums.n * mean : sums.log_sum;
}

/* A tail of a few cells may be far steeper than the fit and still win, and it is cheap to solve. */
static double short_log_sum(const hubtail_tail_starts *all, size_t first, uint64_t n,
                            double log_sum)
{
    const hubtail_cells *cells = all->cells;
    double rate = (double)n / log_sum,
           width = cells->log_edges[first + 1] - cells->log_edges[first];
    if (fabs(rate - 1 / cells->moments[first].onward.mean) * width < 0.2)
        return log_sum;
    return (double)n * hubtail_likeliest_law(all, first, n, 1 + rate).moments.mean;
}

bool hubtail_cells_as_steps(const hubtail_cells *cells, const uint64_t *counts, double *room,
                            hubtail_steps *steps, hubtail_procedure *procedure)
{
    const hubtail_tail_starts all = hubtail_tail_starts_of(cells, counts);
    if (!all.starts)
        return false;
    const hubtail_cell_moments *moments = cells->moments;
    size_t size = cells->size, next = size;
    double *value = room, *log = room + size, *at_least = log + size, *log_sum = at_least + size;
    double log_above = 0;
    size_t closed = size - (isinf(cells->xmax) ? 1 : 0);
    tail_sums sums = {0};
    uint64_t n = 0;
    for (size_t i = all.end < size ? all.end + 1 : size; i-- > 0;) {
        /* The largest gap in a stretch of empty cells is at one of its ends. */
        if (!counts[i] && !(i > 0 && counts[i - 1]) && i + 1 != all.starts)
            continue;
        double count = (double)(int64_t)counts[i], here = cells->log_edges[i];
        sums.log_sum += sums.n * (log_above - here) + count * moments[i].inside.mean;
        if (i < closed)
            sums.closed_variance += count * moments[i].inside.variance;
        else
            sums.open_variance = count * moments[i].inside.variance;
        sums.n += count;
        n += counts[i];
        value[--next] = cells->edges[i];
        log[next] = log_above = here;
        at_least[next] = sums.n;
        log_sum[next] =
            hubtail_may_start_tail(&all, i, n) ? solved_log_sum(sums, &moments[i]) : NAN;
        if (size - next <= SHORT_TAIL && !isnan(log_sum[next]))
            log_sum[next] = short_log_sum(&all, i, n, log_sum[next]);
    }
    *steps = (hubtail_steps){.size = size - next,
                             .reference = cells->edges[0],
                             .value = value + next,
                             .log = log + next,
                             .at_least = at_least + next,
                             .log_sum = log_sum + next,
                             .past = at_least + next};
    *procedure = (hubtail_procedure){.discrete = cells->discrete,
                                     .binned = true,
                                     .high = cells->edges[all.starts - 1],
                                     .xmax = cells->xmax};
    return true;
}

/* A wide first cell would hide most of the information, which magnifies the error. And a tail far
 * from the fit may win by that error alone: if one does so in the data, it will in their samples.
 */
bool hubtail_cells_expand(hubtail_cells *cells, const hubtail_binned_tail *fit)
{
    double width = cells->log_edges[fit->first + 1] - cells->log_edges[fit->first];
    if (cells->size <= FEW_CELLS || width * fabs(fit->model.exponent - 1) > MOST_FALL)
        return true;
    cells->moments = new_moments(cells, fit->model.exponent);
    double *room = hubtail_allocate(cells->size, HUBTAIL_WORDS_A_CELL * sizeof *room);
    bool made = cells->moments && room;
    hubtail_steps steps;
    hubtail_procedure procedure;
    if (made && hubtail_cells_as_steps(cells, cells->counts, room, &steps, &procedure) &&
        hubtail_scan_beats(&procedure, &steps, 0.999 * fit->ks)) {
        free(cells->moments);
        cells->moments = NULL;
    }
    free(room);
    return made;
}
