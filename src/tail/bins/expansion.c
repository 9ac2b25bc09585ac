#include "tail/bins/expansion.h"

#include <math.h>

#include "core/memory.h"
#include "tail/bins/starts.h"

hubtail_cell_moments *hubtail_cell_moments_new(const hubtail_cells *cells, double exponent)
{
    hubtail_cell_moments *moments = hubtail_allocate(cells->size, sizeof *moments);
    for (size_t i = 0; moments && i < cells->size; i++)
        moments[i] = (hubtail_cell_moments){hubtail_moments_in_cell(cells, exponent, i),
                                            hubtail_law_from_cell(cells, exponent, i).moments};
    return moments;
}

/* Over a tail's values, each placed in its cell by the fitted law. */
typedef struct {
    double n, log_sum, hidden_variance;
} tail_sums;

/* The sum of logs where the two sides meet. If that is no sum of logs from 0 to `width`, the tail's
 * exponent is too far from the fitted one, and the values stay where that placed them. */
static double solved_log_sum(tail_sums sums, hubtail_power_moments law, double width)
{
    double information = sums.n * law.variance - sums.hidden_variance;
    double mean = law.mean + law.variance * (sums.log_sum - sums.n * law.mean) / information;
    return information > 0 && mean > 0 && mean < width ? sums.n * mean : sums.log_sum;
}

bool hubtail_cells_as_steps(const hubtail_cells *cells, const hubtail_cell_moments *moments,
                            const uint64_t *counts, double *room, hubtail_steps *steps,
                            hubtail_procedure *procedure)
{
    const hubtail_tail_starts all = hubtail_tail_starts_of(cells, counts);
    if (!all.starts)
        return false;
    size_t size = cells->size, next = size;
    double *value = room, *log = room + size, *at_least = log + size, *log_sum = at_least + size;
    double log_xmax = hubtail_log_ratio(cells->xmax, cells->edges[0]), log_above = 0;
    tail_sums sums = {0};
    uint64_t n = 0;
    for (size_t i = all.end < size ? all.end + 1 : size; i-- > 0;) {
        /* The largest gap in a stretch of empty cells is at one of its ends. */
        if (!counts[i] && !(i > 0 && counts[i - 1]) && i + 1 != all.starts)
            continue;
        double count = (double)(int64_t)counts[i], here = cells->log_edges[i];
        sums.log_sum += sums.n * (log_above - here) + count * moments[i].inside.mean;
        sums.hidden_variance += count * moments[i].inside.variance;
        sums.n += count;
        n += counts[i];
        value[--next] = cells->edges[i];
        log[next] = log_above = here;
        at_least[next] = sums.n;
        log_sum[next] = hubtail_may_start_tail(&all, i, n)
                            ? solved_log_sum(sums, moments[i].onward, log_xmax - here)
                            : NAN;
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
