#include "analyses/fit/index/resample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyses/fit/index/estimators.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/random/variates.h"

enum { BATCH = 5, NUM_BATCHES = 2 * HUBTAIL_TAIL_INDEX_RESAMPLES / BATCH };

/* Past the single values, a group holds one part in FINENESS of the values above it. */
enum { FINENESS = 256 };

/* The cells are a power of two, so a word gives four exact picks. */
static void count_picks(hubtail_rng *rng, size_t draws, size_t cells, uint16_t *counts)
{
    uint64_t words[HUBTAIL_BLOCK_DRAWS / 4 + 1], mask = cells - 1;
    hubtail_rng_fill(rng, words, draws / 4 + 1);
    memset(counts, 0, cells * sizeof *counts);
    for (size_t i = 0; i < draws / 4; i++)
        for (unsigned shift = 0; shift < 64; shift += 16)
            counts[words[i] >> shift & mask]++;
    for (size_t i = 0; i < draws % 4; i++)
        counts[words[draws / 4] >> 16 * i & mask]++;
}

/* Writing a few copies whatever the count spares a branch that could not be predicted. */
HUBTAIL_KERNEL(static, repeat,
               (const double *logs, const uint16_t *counts, size_t cells, double *picks),
               (logs, counts, cells, picks))
{
#pragma GCC unroll 4
    for (size_t cell = 0; cell < cells; cell++) {
        double value = logs[cell];
        size_t count = counts[cell];
        for (size_t i = 0; i < HUBTAIL_BLOCK_SLACK; i++)
            picks[i] = value;
        if (__builtin_expect(count > HUBTAIL_BLOCK_SLACK, 0))
            for (size_t i = HUBTAIL_BLOCK_SLACK; i < count; i++)
                picks[i] = value;
        picks += count;
    }
}

/* How many of the picks fall among the next cells, which it then passes. */
static size_t draws_among(hubtail_ordered_resample *resample, size_t cells)
{
    double share = (double)cells / (double)resample->cells;
    size_t draws = (size_t)hubtail_rng_binomial(&resample->rng, (double)resample->draws, share);
    resample->logs += cells;
    resample->cells -= cells;
    resample->draws -= draws;
    return draws;
}

size_t hubtail_resample_block(hubtail_ordered_resample *resample, double *picks)
{
    const double *logs = resample->logs;
    size_t cells = HUBTAIL_BLOCK_CELLS;
    while (cells > resample->cells)
        cells /= 2;
    size_t draws = (size_t)fmin((double)draws_among(resample, cells), HUBTAIL_BLOCK_DRAWS);
    uint16_t counts[HUBTAIL_BLOCK_CELLS];
    count_picks(&resample->rng, draws, cells, counts);
    repeat(logs, counts, cells, picks);
    return draws;
}

typedef double error_row[HUBTAIL_NUM_ESTIMATORS];

static void add_squared_contrasts(const hubtail_top_sums *sums, error_row error)
{
    error_row contrasts;
    hubtail_contrasts_of(sums, contrasts);
    for (size_t i = 0; i < HUBTAIL_NUM_ESTIMATORS; i++)
        error[i] += contrasts[i] * contrasts[i];
}

typedef struct {
    size_t cells;
    hubtail_log_block logs;
} group;

typedef struct {
    const hubtail_order *order;
    uint64_t seed;
    const hubtail_error_curve *curves;
    size_t singles, num_groups;
    group *groups;
    size_t stride;
    error_row *errors; /* `stride` rows for each batch; batches alternate between the curves */
} bootstrap;

/* Picks among the single values, and returns how many candidates those reach. A block is summed
 * while it is in the cache. Its last pick waits for the next block. */
static size_t add_singles(const bootstrap *job, hubtail_ordered_resample *resample,
                          const hubtail_error_curve *curve, hubtail_top_sums *sums,
                          error_row *errors)
{
    const hubtail_order *order = job->order;
    double picks[1 + HUBTAIL_BLOCK_DRAWS + HUBTAIL_BLOCK_SLACK];
    size_t held = 0, next = 0;
    while (next < curve->num_candidates && resample->cells > order->n - job->singles) {
        held += hubtail_resample_block(resample, picks + held);
        if (resample->cells > 0 && resample->cells == order->n - job->singles)
            picks[held++] = resample->logs[-1]; /* the threshold that the groups start from */
        const double *logs = picks;
        while (held > 1 && next < curve->num_candidates) {
            size_t wanted = curve->k[next] - sums->k, count = wanted < held ? wanted : held - 1;
            hubtail_top_sums_add(sums, logs, count, order->rank_powers);
            logs += count;
            held -= count;
            if (count == wanted)
                add_squared_contrasts(sums, errors[next++]);
        }
        picks[0] = *logs;
    }
    return next;
}

/* A candidate among the groups is taken at the end of the group that comes nearest to it. */
static void add_resample(const bootstrap *job, hubtail_ordered_resample *resample,
                         const hubtail_error_curve *curve, error_row *errors)
{
    hubtail_top_sums sums = {0};
    size_t next = add_singles(job, resample, curve, &sums, errors);
    for (size_t i = 0; i < job->num_groups && next < curve->num_candidates; i++) {
        size_t draws = draws_among(resample, job->groups[i].cells);
        hubtail_top_sums_add_block(&sums, &job->groups[i].logs, draws);
        while (next < curve->num_candidates && curve->k[next] <= sums.k + draws / 2)
            add_squared_contrasts(&sums, errors[next++]);
    }
}

static hubtail_status add_batch(void *context, unsigned worker, uint64_t batch, hubtail_error *err)
{
    (void)worker, (void)err;
    const bootstrap *job = context;
    const hubtail_error_curve *curve = &job->curves[batch % 2];
    for (uint64_t item = batch * BATCH; item < (batch + 1) * BATCH; item++) {
        hubtail_ordered_resample resample = {
            .logs = job->order->logs, .cells = job->order->n, .draws = curve->size};
        hubtail_rng_init(&resample.rng, job->seed, HUBTAIL_STREAM_TAIL_RESAMPLE, item);
        add_resample(job, &resample, curve, job->errors + batch * job->stride);
    }
    return HUBTAIL_OK;
}

static size_t group_size(size_t first, size_t n)
{
    return first / FINENESS < n - first ? first / FINENESS : n - first;
}

static hubtail_status make_groups(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item, (void)err;
    const bootstrap *job = context;
    const double *logs = job->order->logs;
    for (size_t i = 0, first = job->singles; i < job->num_groups && !hubtail_task_cancelled();
         i++) {
        size_t cells = group_size(first, job->order->n), end = first + cells;
        double sums[3] = {0}, n = (double)cells, drop = logs[first - 1] - logs[end - 1];
        for (; first < end; first++) {
            double excess = logs[first] - logs[end - 1];
            sums[0] += excess;
            sums[1] += excess * excess;
            sums[2] += excess * excess * excess;
        }
        job->groups[i] = (group){cells, {drop, {sums[0] / n, sums[1] / n, sums[2] / n}}};
    }
    return HUBTAIL_OK;
}

/* From the square root of the resample's size, below which a few close values make a false
 * minimum, in steps of about 3% up to 99% of it. The search also stops short of the ones, whose
 * spacings are all noise. */
static void start_curve(hubtail_error_curve *curve, const hubtail_order *order, size_t size)
{
    double end = (double)size * fmin(0.99, 1 - (double)order->noisy_ones / (double)order->n);
    memset(curve, 0, sizeof *curve);
    curve->size = size;
    for (size_t k = (size_t)sqrt((double)size); k < (size_t)end; k += 1 + k / 32)
        curve->k[curve->num_candidates++] = k;
}

hubtail_status hubtail_error_curves(const hubtail_order *order, size_t singles, uint64_t seed,
                                    const hubtail_run *run, hubtail_error_curve curves[2],
                                    hubtail_error *err)
{
    size_t n = order->n, larger = (size_t)((double)n * M_SQRT1_2);
    start_curve(&curves[0], order, larger);
    start_curve(&curves[1], order, larger * larger / n);
    size_t stride = curves[0].num_candidates;
    bootstrap job = {order, seed, curves, .singles = singles < n ? singles : n, .stride = stride};
    for (size_t first = job.singles; first < n; first += group_size(first, n))
        job.num_groups++;
    job.groups = hubtail_allocate(job.num_groups, sizeof *job.groups);
    job.errors = hubtail_allocate_zeros(NUM_BATCHES * stride, sizeof(error_row));
    hubtail_status status =
        job.groups && job.errors
            ? hubtail_parallel_for(run, "tail index", 1, 1, make_groups, &job, err)
            : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the double bootstrap");
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "tail index", NUM_BATCHES,
                                      hubtail_num_workers(run, NUM_BATCHES), add_batch, &job, err);
    for (size_t batch = 0; status == HUBTAIL_OK && batch < NUM_BATCHES; batch++)
        for (size_t row = 0; row < stride; row++)
            for (size_t i = 0; i < HUBTAIL_NUM_ESTIMATORS; i++)
                curves[batch % 2].error[row][i] += job.errors[batch * stride + row][i];
    free(job.groups);
    free(job.errors);
    return status;
}
