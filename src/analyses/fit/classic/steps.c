#include "analyses/fit/classic/steps.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/binary_search.h"
#include "core/math/special.h"
#include "core/math/vector_math.h"
#include "core/memory.h"
#include "core/simd.h"

bool hubtail_steps_reserve(hubtail_steps *steps, size_t size)
{
    if (size < steps->capacity)
        return true;
    hubtail_steps_release(steps);
    size_t capacity = size + size / 16 + 64; /* bootstrap samples vary a little in size */
    steps->value = hubtail_allocate(capacity, 4 * sizeof *steps->value);
    if (!steps->value)
        return false;
    steps->log = steps->value + capacity;
    steps->at_least = steps->log + capacity;
    steps->log_sum = steps->at_least + capacity;
    steps->past = steps->at_least + 1;
    steps->capacity = capacity;
    return true;
}

void hubtail_steps_release(hubtail_steps *steps)
{
    free(steps->value);
    *steps = (hubtail_steps){0};
}

/* Summing gaps between neighbours keeps every term positive, so nothing cancels. */
bool hubtail_steps_accumulate(hubtail_steps *steps)
{
    double *restrict at_least = steps->at_least, *restrict log_sum = steps->log_sum;
    const double *restrict log = steps->log;
    double count = 0, sum = 0, log_above = 0;
    size_t size = steps->size, done = 0;
    at_least[size] = 0;
    for (size_t length; (length = hubtail_next_stride(done, size)); done += length)
        for (size_t i = size - done; i-- > size - done - length;) {
            sum += count * (log_above - log[i]);
            count += at_least[i];
            log_above = log[i];
            log_sum[i] = sum;
            at_least[i] = count;
        }
    return done == size;
}

bool hubtail_steps_fill(const double *values, const uint64_t *counts, size_t size, double reference,
                        hubtail_steps *steps)
{
    steps->size = size;
    steps->reference = reference;
    for (size_t done = 0, length; (length = hubtail_next_stride(done, size)); done += length) {
        hubtail_log_ratios(values + done, length, reference, steps->log + done);
        for (size_t i = done; i < done + length; i++) {
            steps->value[i] = values[i];
            steps->at_least[i] = (double)(int64_t)counts[i];
        }
    }
    return hubtail_steps_accumulate(steps);
}

HUBTAIL_KERNEL(static, divide,
               (const double *values, size_t n, double less, double by, double *quotients),
               (values, n, less, by, quotients))
{
    for (size_t i = 0; i < n; i++)
        quotients[i] = (values[i] - less) / by;
}

void hubtail_log_ratios(const double *values, size_t n, double reference, double *logs)
{
    /* Within a thousandth of the reference, rounding the quotient would cost three digits. */
    size_t near = hubtail_count_below(values, n, reference * 0.999);
    size_t far = near + hubtail_count_up_to(values + near, n - near, reference * 1.001);
    divide(values, n, 0, reference, logs);
    hubtail_log_array(logs, n);
    divide(values + near, far - near, reference, reference, logs + near);
    hubtail_log1p_array(logs + near, far - near);

    for (size_t i = 0; i < n && values[i] / reference < DBL_MIN; i++)
        logs[i] = hubtail_log_ratio(values[i], reference);
    for (size_t i = n; i-- > 0 && isinf(logs[i]);)
        logs[i] = hubtail_log_ratio(values[i], reference);
}
