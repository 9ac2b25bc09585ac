#include "analyses/cascade/laws/tilt.h"

#include <math.h>
#include <string.h>

#include "core/binary_search.h"
#include "core/cancel_checks.h"
#include "core/math/vector_math.h"
#include "core/optimize/root.h"
#include "core/simd.h"

hubtail_cells hubtail_cells_below(hubtail_cells cells, double children)
{
    cells.size = hubtail_count_below(cells.children, cells.size, children);
    return cells;
}

hubtail_tilt hubtail_tilt_by(hubtail_cells cells, double t, double *masses)
{
    enum { CHUNK = 512 };
    double peak = -INFINITY, total = 0, first = 0, second = 0, weight[CHUNK];
    for (size_t i = 0, end; (end = hubtail_stride_end(i, cells.size)) > i;)
        for (; i < end; i++)
            peak = hubtail_max(cells.log_mass[i] + t * cells.children[i], peak);
    /* From the far end, so that a long tail is not lost beside the head. Moments are about 1. */
    for (size_t end = cells.size, start; end > 0 && !hubtail_stops_at(cells.size - end + CHUNK - 1);
         end = start) {
        start = end > CHUNK ? end - CHUNK : 0;
        for (size_t i = start; i < end; i++)
            weight[i - start] = hubtail_max(cells.log_mass[i] + t * cells.children[i] - peak, -700);
        hubtail_exp_array(weight, end - start);
        for (size_t i = end; i-- > start;) {
            double more = cells.children[i] - 1;
            total += weight[i - start];
            first += weight[i - start] * more;
            second += weight[i - start] * more * more;
        }
        if (masses)
            memcpy(masses + start, weight, (end - start) * sizeof *masses);
    }
    if (hubtail_cut_short(cells.size))
        return (hubtail_tilt){.t = t, .mean = 1, .variance = 1, .roots = cells.roots};
    for (size_t i = 0; masses && i < cells.size; i++)
        masses[i] /= total;
    double excess = first / total;
    return (hubtail_tilt){t, peak + log(total), 1 + excess,
                          fmax(0, second / total - excess * excess), cells.roots};
}

typedef struct {
    hubtail_cells cells;
    double mean, unit; /* the solver's x is t / unit */
} mean_equation;

static double log_mean_gap(double x, void *context, double *slope)
{
    const mean_equation *equation = context;
    hubtail_tilt tilt = hubtail_tilt_by(equation->cells, x * equation->unit, NULL);
    if (hubtail_cut_short(equation->cells.size))
        return 0;
    if (tilt.mean < 1e-9) /* too close to 0 for a log, as it is taken about 1 */
        return -1;
    *slope = equation->unit * tilt.variance / tilt.mean;
    return log(tilt.mean / equation->mean);
}

hubtail_tilt hubtail_tilt_for_size(hubtail_cells cells, double size)
{
    mean_equation equation = {cells, 1 - cells.roots / size, 1 / cells.children[cells.size - 1]};
    double x = hubtail_find_root(log_mean_gap, &equation, -INFINITY, INFINITY, 0, 1e-6);
    return hubtail_tilt_by(cells, x * equation.unit, NULL);
}
