#include "analyses/fit/shifted/partition.h"

#include <float.h>
#include <math.h>

#include "analyses/fit/shifted/rounding.h"
#include "core/binary_search.h"
#include "core/cancel_checks.h"

enum { LEAST_COUNT = 3 };

/* Edges from the top down, with the count between each and the top. */
typedef struct {
    size_t size;
    double edge[HUBTAIL_MAX_CELLS], above[HUBTAIL_MAX_CELLS];
} descent;

static void add_edge(descent *way, double edge, double above)
{
    way->edge[way->size] = edge;
    way->above[way->size++] = above;
}

/* The edge between entry i, which holds a value, and the next below it that does. */
typedef double edge_rule(const void *data, size_t i);

/* Walks down the entries from `end` to `first`, which holds a value. Returns their total count. */
static double descend(const uint64_t *counts, size_t first, size_t end, edge_rule *edge_below,
                      const void *data, descent *way)
{
    uint64_t passed = 0, target = LEAST_COUNT;
    for (size_t i = end - 1; i > first && !hubtail_stops_at(i); i--) {
        passed += counts[i];
        if (passed < target)
            continue;
        add_edge(way, edge_below(data, i), (double)passed);
        target = (uint64_t)ceil(fmax((double)passed + LEAST_COUNT, M_SQRT2 * (double)passed));
    }
    return (double)(passed + counts[first]);
}

/* Drops each edge whose cell holds too few. If the user chose the lowest, the next goes instead. */
static void make_cells(const descent *way, double top, bool keep_lowest, hubtail_partition *cells)
{
    descent kept = {0};
    add_edge(&kept, top, 0);
    for (size_t i = 0; i < way->size; i++) {
        size_t last = kept.size - 1;
        bool full =
            way->above[i] - kept.above[last] >= LEAST_COUNT && way->edge[i] < kept.edge[last];
        if (!full && !(keep_lowest && i + 1 == way->size && last > 0))
            continue;
        kept.size -= !full;
        add_edge(&kept, way->edge[i], way->above[i]);
    }
    cells->size = kept.size - 1;
    for (size_t i = 0; i <= cells->size; i++)
        cells->edge[i] = kept.edge[cells->size - i];
    for (size_t i = 0; i < cells->size; i++)
        cells->count[i] = kept.above[cells->size - i] - kept.above[cells->size - i - 1];
}

static double midway_below(const void *values, size_t i)
{
    const double *at = (const double *)values + i;
    return at[-1] + (at[0] - at[-1]) / 2;
}

/* The edge for a user's limit that falls between entries i - 1 and i. A rounded value stands for
 * those around it, so the edge is half a step past the last one let in: `side` is -1 for an xmin
 * and 1 for an xmax. Among repeated values the step is their gap, which may exceed the grid. */
static double edge_at_limit(const hubtail_histogram *histogram, size_t i, double limit, double grid,
                            double side)
{
    if (i > 0 && i < histogram->size && histogram->values[i - 1] > 0 &&
        histogram->counts[i - 1] >= LEAST_COUNT && histogram->counts[i] >= LEAST_COUNT)
        return midway_below(histogram->values, i);
    double steps = fmax(limit / grid, DBL_MIN);
    if (!(steps < 0x1p48))
        return limit;
    return side * (floor(side * steps + 4 * DBL_EPSILON * steps) + 0.5) * grid;
}

/* An edge such as 25 or 350, which few rounded answers cross. `whole` rounds to pick which. */
static double between_heaps(double edge, double grid, double (*whole)(double))
{
    double width = pow(10, floor(log10(edge)));
    if (!(width > grid && isfinite(10 * width)))
        return edge;
    double leading = whole(edge / width - 0.5) + 0.5;
    return width * (leading < 1 ? 0.95 : leading > 10 ? 15 : leading);
}

static double nearest(double x)
{
    return floor(x + 0.5);
}

/* Counts again for edges that have moved. A value on an edge counts half each way. */
static void recount(const hubtail_histogram *histogram, double top, descent *way)
{
    size_t next = histogram->size;
    uint64_t passed = 0;
    double beyond = 0;
    for (size_t i = 0; i <= way->size; i++) {
        double edge = i ? way->edge[i - 1] : top, slack = 4 * DBL_EPSILON * fmin(edge, DBL_MAX);
        while (next > 0 && histogram->values[next - 1] > edge + slack && !hubtail_stops_at(next))
            passed += histogram->counts[--next];
        bool on = next > 0 && histogram->values[next - 1] >= edge - slack;
        double above = (double)passed + (on ? (double)histogram->counts[next - 1] / 2 : 0);
        *(i ? &way->above[i - 1] : &beyond) = above - beyond;
    }
}

static void avoid_heaps(const hubtail_histogram *histogram, double grid, bool limited, double *top,
                        descent *way)
{
    size_t last = way->size - 1;
    double lowest = between_heaps(way->edge[last], grid, limited ? ceil : nearest);
    *top = between_heaps(*top, grid, floor);
    for (size_t i = 0; i < last; i++)
        way->edge[i] = fmin(fmax(between_heaps(way->edge[i], grid, nearest), lowest), *top);
    way->edge[last] = fmin(lowest, *top);
    recount(histogram, *top, way);
}

static bool is_top_coded(const hubtail_histogram *histogram)
{
    const uint64_t *last = histogram->counts + histogram->size - 1;
    return last[0] >= 5 && last[0] > 2 * last[-1];
}

void hubtail_partition_values(const hubtail_histogram *histogram,
                              const hubtail_power_law_options *options, hubtail_partition *cells)
{
    const double *values = histogram->values;
    double low = options->xmin.low, high = options->xmin.high;
    size_t first = hubtail_count_below(values, histogram->size, fmax(low, DBL_TRUE_MIN));
    size_t end = hubtail_count_up_to(values, histogram->size, options->xmax);
    *cells = (hubtail_partition){0};
    if (end < first + 2)
        return;
    hubtail_rounding rounding = hubtail_rounding_find(histogram);
    cells->grid = rounding.grid;
    cells->heaped = rounding.heaped;
    cells->top_coded = end == histogram->size && is_top_coded(histogram);

    descent way = {0};
    cells->n = descend(histogram->counts, first, end, midway_below, values, &way);
    bool limited = low == high || low >= values[first] || (first > 0 && values[first - 1] > 0);
    double reach = fmin(values[first + 1] - values[first], values[first]) / 2;
    add_edge(&way,
             limited ? edge_at_limit(histogram, first, low, rounding.grid, -1)
                     : values[first] - reach,
             cells->n);
    double top = edge_at_limit(histogram, end, options->xmax, rounding.grid, 1);
    if (rounding.heaped)
        avoid_heaps(histogram, rounding.grid, limited, &top, &way);
    make_cells(&way, top, limited, cells);
    cells->highest_start = limited ? fmax(high, cells->edge[0]) : high;
}

/* The integers of a discrete bin stand for the reals that round to them. */
static double edge_of_bin(const hubtail_bins *bins, size_t i)
{
    return bins->edges[i] - (bins->discrete ? 0.5 : 0);
}

static double amid_empty_bins(const void *data, size_t i)
{
    const hubtail_bins *bins = data;
    size_t lowest = i;
    while (!bins->counts[lowest - 1])
        lowest--;
    /* Of two edges that are as near the middle, the one that is even favours neither side. */
    size_t middle = (lowest + i) / 2;
    return edge_of_bin(bins, middle + (middle & (lowest + i) & 1));
}

void hubtail_partition_bins(const hubtail_bins *bins, const hubtail_power_law_options *options,
                            hubtail_partition *cells)
{
    double low = options->xmin.low, high = options->xmin.high;
    double top = bins->discrete ? floor(options->xmax) + 1 : options->xmax;
    size_t lowest = hubtail_count_below(bins->edges, bins->size, fmax(low, DBL_TRUE_MIN));
    size_t end = hubtail_count_up_to(bins->edges + 1, bins->size, top), first = lowest;
    while (first < end && !bins->counts[first])
        first++;
    *cells = (hubtail_partition){.highest_start = high, .grid = bins->discrete};
    if (first >= end)
        return;
    descent way = {0};
    cells->n = descend(bins->counts, first, end, amid_empty_bins, bins, &way);
    add_edge(&way, edge_of_bin(bins, low == high ? lowest : first), cells->n);
    top = end < bins->size ? edge_of_bin(bins, end) : top - (bins->discrete ? 0.5 : 0);
    make_cells(&way, top, low > 0, cells);
}
