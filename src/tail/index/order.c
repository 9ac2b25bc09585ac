#include "tail/index/order.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/random.h"
#include "core/vector_math.h"

/* Uniform draws around the value, in falling order, from exponential spacings. */
static void spread(double value, size_t count, hubtail_rng *rng, double *x)
{
    double last;
    hubtail_rng_exponentials(rng, x, count);
    hubtail_rng_exponentials(rng, &last, 1);
    for (size_t i = 1; i < count; i++)
        x[i] += x[i - 1];
    double total = x[count - 1] + last;
    for (size_t i = 0; i < count; i++)
        x[i] = value + (0.5 - x[i] / total);
}

static void fill_logs(hubtail_order *order, const hubtail_histogram *histogram, uint64_t seed)
{
    hubtail_rng rng;
    hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_TAIL_NOISE, 0);
    size_t cell = histogram->size;
    for (size_t filled = 0; filled < order->n; filled += histogram->counts[cell]) {
        double value = histogram->values[--cell];
        if (histogram->integers)
            spread(value, histogram->counts[cell], &rng, order->logs + filled);
        else
            for (size_t i = 0; i < histogram->counts[cell]; i++)
                order->logs[filled + i] = value;
    }
    hubtail_log_array(order->logs, order->n);
}

static void fill_rank_powers(double *powers, size_t n)
{
    for (size_t i = 0; i < n; i++)
        powers[i] = (double)(i + 1);
    hubtail_log_array(powers, n);
    for (size_t i = 0; i < n; i++)
        powers[i] *= HUBTAIL_RANK_POWER;
    hubtail_exp_array(powers, n);
}

hubtail_status hubtail_order_init(hubtail_order *order, const hubtail_histogram *histogram,
                                  uint64_t seed, hubtail_error *err)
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
    fill_logs(order, histogram, seed);
    fill_rank_powers(order->rank_powers, n);
    return HUBTAIL_OK;
}

void hubtail_order_free(hubtail_order *order)
{
    free(order->logs);
    free(order->rank_powers);
}
