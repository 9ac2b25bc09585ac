#include "analyses/fit/index/order.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/math/vector_math.h"
#include "core/memory.h"
#include "core/random/random.h"

typedef struct {
    hubtail_order *order;
    const hubtail_histogram *histogram;
    uint64_t seed;
} filling;

/* Uniform draws around the value, in falling order, from exponential spacings. */
static void spread(double value, size_t count, hubtail_rng *rng, double *x)
{
    double sum = 0, last;
    for (size_t done = 0, size; (size = hubtail_next_stride(done, count)); done += size) {
        hubtail_rng_exponentials(rng, x + done, size);
        for (size_t i = done; i < done + size; i++)
            x[i] = sum += x[i];
    }
    hubtail_rng_exponentials(rng, &last, 1);
    for (size_t done = 0, size; (size = hubtail_next_stride(done, count)); done += size)
        for (size_t i = done; i < done + size; i++)
            x[i] = value + (0.5 - x[i] / (sum + last));
}

static void fill_values(const filling *job)
{
    const hubtail_histogram *histogram = job->histogram;
    hubtail_rng rng;
    hubtail_rng_init(&rng, job->seed, HUBTAIL_STREAM_TAIL_NOISE, 0);
    for (size_t filled = 0, cell = histogram->size; filled < job->order->n;) {
        double value = histogram->values[--cell], *x = job->order->logs + filled;
        size_t count = histogram->counts[cell];
        if (histogram->integers)
            spread(value, count, &rng, x);
        else
            for (size_t i = 0; i < count; i++)
                x[i] = value;
        filled += count;
        if (filled % HUBTAIL_STRIDE < count && hubtail_task_cancelled())
            return;
    }
}

static void fill_rank_powers(double *powers, size_t first_rank, size_t n)
{
    for (size_t i = 0; i < n; i++)
        powers[i] = (double)(first_rank + i);
    hubtail_log_array(powers, n);
    for (size_t i = 0; i < n; i++)
        powers[i] *= HUBTAIL_RANK_POWER;
    hubtail_exp_array(powers, n);
}

/* One task, so that it can be cancelled at any depth. */
static hubtail_status fill(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item, (void)err;
    const filling *job = context;
    fill_values(job);
    if (hubtail_task_cancelled())
        return HUBTAIL_OK;
    for (size_t done = 0, size; (size = hubtail_next_stride(done, job->order->n)); done += size) {
        hubtail_log_array(job->order->logs + done, size);
        fill_rank_powers(job->order->rank_powers + done, done + 1, size);
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_order_init(hubtail_order *order, const hubtail_histogram *histogram,
                                  uint64_t seed, const hubtail_run *run, hubtail_error *err)
{
    *order = (hubtail_order){0};
    uint64_t n = histogram->total;
    size_t first = 0;
    while (first < histogram->size && histogram->values[first] <= 0)
        n -= histogram->counts[first++];
    if (histogram->size - first < 2)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "the tail index needs at least two distinct positive values");
    if (n > HUBTAIL_TAIL_INDEX_LIMIT)
        return hubtail_fail(err, HUBTAIL_ELIMIT,
                            "the tail index takes at most %d positive values, not %" PRIu64,
                            HUBTAIL_TAIL_INDEX_LIMIT, n);
    hubtail_status status = hubtail_check_memory(16 * (double)n, "the tail index", err);
    if (status != HUBTAIL_OK)
        return status;
    bool ones = histogram->integers && histogram->values[first] == 1;
    *order =
        (hubtail_order){n, ones ? histogram->counts[first] : 0, hubtail_allocate(n, sizeof(double)),
                        hubtail_allocate(n, sizeof(double))};
    if (!order->logs || !order->rank_powers)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %" PRIu64 " order statistics", n);
    return hubtail_parallel_for(run, "tail index", 1, 1, fill, &(filling){order, histogram, seed},
                                err);
}

void hubtail_order_free(hubtail_order *order)
{
    free(order->logs);
    free(order->rank_powers);
}
