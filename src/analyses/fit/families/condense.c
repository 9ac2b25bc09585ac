#include "analyses/fit/families/condense.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/math/special.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/simd.h"

enum { NUM_MOMENTS = 4, NUM_ARRAYS = 6, VALUES_PER_WORKER = 1 << 18 };

/* The values [first, first + size) become the points from `point` on: one if it is alone, or two.
 */
typedef struct {
    size_t first, size, point;
} value_run;

typedef struct {
    const double *values;
    const uint64_t *counts;
    const value_run *runs;
    hubtail_condensed_tail *tail;
} condensing;

static size_t run_size(const double *values, size_t size, size_t first, double fineness)
{
    size_t to_nearer_end = first < size - first ? first : size - first;
    size_t fits = 1, too_long = (size_t)((double)to_nearer_end / fmax(fineness / 2, 1.5)) + 1;
    while (fits + 1 < too_long) {
        size_t middle = (fits + too_long) / 2;
        if (values[first + middle - 1] - values[first] < values[first] / fineness)
            fits = middle;
        else
            too_long = middle;
    }
    return fits > 2 ? fits : 1;
}

/* Returns the number of runs, and writes them unless `runs` is NULL. */
static size_t split_into_runs(const double *values, size_t size, double fineness, value_run *runs,
                              size_t *num_points)
{
    size_t num_runs = 0;
    *num_points = 0;
    for (size_t first = 0; first < size; num_runs++) {
        value_run run = {first, run_size(values, size, first, fineness), *num_points};
        if (runs)
            runs[num_runs] = run;
        first += run.size;
        *num_points += run.size > 1 ? 2 : 1;
    }
    return num_runs;
}

/* A cast from 64 bits would not vectorise before AVX-512. */
HUBTAIL_INLINE double count_to_double(uint64_t count)
{
    return (double)(int32_t)(count >> 30) * 0x1p30 + (double)(int32_t)(count & 0x3FFFFFFF);
}

HUBTAIL_INLINE void add_powers(double sums[NUM_MOMENTS][HUBTAIL_LANES], size_t lane, double t,
                               double count)
{
    sums[0][lane] += count;
    sums[1][lane] += count * t;
    sums[2][lane] += count * t * t;
    sums[3][lane] += count * t * t * t;
}

/* Sums of count t^k, where t goes from 0 at the first value to 1 at the last. */
HUBTAIL_KERNEL(static, sum_powers,
               (const double *values, const uint64_t *counts, size_t n, double *moments),
               (values, counts, n, moments))
{
    double sums[NUM_MOMENTS][HUBTAIL_LANES] = {{0}};
    double low = values[0], span = values[n - 1] - low;
    size_t i = 0;
    for (; i + HUBTAIL_LANES <= n; i += HUBTAIL_LANES)
#pragma GCC unroll 1
        for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
            add_powers(sums, lane, (values[i + lane] - low) / span,
                       count_to_double(counts[i + lane]));
    for (; i < n; i++)
        add_powers(sums, 0, (values[i] - low) / span, count_to_double(counts[i]));
    for (int k = 0; k < NUM_MOMENTS; k++)
        moments[k] = hubtail_sum_lanes(sums[k]);
}

static void gauss_rule(const double *values, const uint64_t *counts, size_t n, double x[2],
                       double weight[2])
{
    double sums[NUM_MOMENTS];
    sum_powers(values, counts, n, sums);
    double mean = sums[1] / sums[0], variance = fmax(sums[2] / sums[0] - mean * mean, 1e-16);
    double lean = (sums[3] / sums[0] - mean * (3 * variance + mean * mean)) / (2 * variance);
    double reach = sqrt(lean * lean + variance), low = values[0], span = values[n - 1] - low;
    x[0] = low + span * fmax(mean + lean - reach, 0);
    x[1] = low + span * fmin(mean + lean + reach, 1);

    /* Weights that keep the mean, wherever the points were rounded to. */
    double share = x[1] > x[0] ? (mean * span - (x[0] - low)) / (x[1] - x[0]) : 0;
    weight[1] = sums[0] * fmin(fmax(share, 0), 1);
    weight[0] = sums[0] - weight[1];
}

static hubtail_status condense_run(void *context, unsigned worker, uint64_t item,
                                   hubtail_error *err)
{
    (void)worker, (void)err;
    const condensing *job = context;
    value_run run = job->runs[item];
    double *x = job->tail->x + run.point, *weight = job->tail->weight + run.point;
    if (run.size > 1) {
        gauss_rule(job->values + run.first, job->counts + run.first, run.size, x, weight);
    } else {
        *x = job->values[run.first];
        *weight = (double)job->counts[run.first];
    }
    return HUBTAIL_OK;
}

/* Scales the weights to sum to 1, and returns the median point. */
static double normalise(hubtail_condensed_tail *tail)
{
    double total = 0, below = 0, median = tail->x[0];
    for (size_t i = 0; i < tail->size; i++)
        total += tail->weight[i];
    for (size_t i = 0; i < tail->size; i++) {
        if (below < total / 2)
            median = tail->x[i];
        below += tail->weight[i];
        tail->weight[i] /= total;
    }
    return median;
}

static void take_logs(hubtail_condensed_tail *tail)
{
    const hubtail_distribution *law = &tail->law;
    double mean_square = 0;
    for (size_t i = 0; i < tail->size; i++) {
        double start = tail->binned ? hubtail_bin_start(law, tail->x[i]) : tail->x[i];
        tail->y[i] = hubtail_log_ratio(start, tail->origin);
        tail->width[i] = tail->binned ? log1p(1 / start) : 0;
        mean_square += tail->weight[i] * tail->y[i] * tail->y[i];
    }
    tail->spread = hypot(sqrt(mean_square), law->discrete ? 0.25 / tail->origin : 0);
    tail->from = hubtail_log_ratio(tail->binned ? hubtail_bin_start(law, law->xmin) : law->xmin,
                                   tail->origin);
    tail->to = hubtail_log_ratio(tail->binned ? hubtail_bins_end(law) : law->xmax, tail->origin);
}

hubtail_status hubtail_condense(hubtail_condensed_tail *tail, const double *values,
                                const uint64_t *counts, size_t size, const hubtail_run *run,
                                hubtail_error *err)
{
    double fineness = tail->fineness ? tail->fineness : 64;
    size_t num_runs = split_into_runs(values, size, fineness, NULL, &tail->size);
    value_run *runs = hubtail_allocate(num_runs, sizeof *runs);
    tail->x = hubtail_allocate(tail->size, NUM_ARRAYS * sizeof *tail->x);
    if (!runs || !tail->x) {
        free(runs);
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for a tail of %zu points", tail->size);
    }
    tail->weight = tail->x + tail->size;
    tail->y = tail->weight + tail->size;
    tail->width = tail->y + tail->size;
    tail->scratch = tail->width + tail->size;

    split_into_runs(values, size, fineness, runs, &tail->size);
    hubtail_status status = hubtail_parallel_for(
        run, "comparing alternatives", num_runs, hubtail_num_workers(run, size / VALUES_PER_WORKER),
        condense_run, &(condensing){values, counts, runs, tail}, err);
    free(runs);
    if (status == HUBTAIL_OK) {
        tail->origin = normalise(tail);
        take_logs(tail);
    }
    return status;
}

void hubtail_condensed_tail_free(hubtail_condensed_tail *tail)
{
    free(tail->x);
}
