#include "analyses/fit/classic/ordered_draws.h"

#include <math.h>
#include <string.h>

#include "core/math/special.h"
#include "core/math/vector_math.h"

/* Draws past the largest double keep their true logs, and this for a value. */
static const double HUGE_VALUE = 1e308;

hubtail_ordered_law hubtail_ordered_law_make(const hubtail_power_model *model, double reference,
                                             bool with_values)
{
    hubtail_ordered_law law = {*model, with_values, model->xmin, 0};
    if (model->discrete && isinf(model->xmax)) {
        double rate = model->exponent - 1;
        law.origin *= exp(-(log(rate / model->xmin) + model->moments.log_total) / rate);
    }
    law.log_origin = hubtail_log_ratio(law.origin, reference);
    return law;
}

/* Draws are made this many at a time, so that each pass finds them in the cache. */
enum { CHUNK = 1024 };

/* The gap before the k-th largest of sorted exponential draws is itself exponential, with k times
 * the rate (Renyi). */
typedef struct {
    double left; /* draws to come */
    double sum;  /* of the gaps so far */
} spacings;

/* The next draws, for this rate, plus `start`. */
HUBTAIL_KERNEL(static, sorted_exponentials,
               (hubtail_rng * rng, spacings *state, size_t n, double rate, double start, double *e),
               (rng, state, n, rate, start, e))
{
    double sum = state->sum, left = state->left;
    hubtail_rng_exponentials(rng, e, n);
    for (int i = 0; i < (int)n; i++)
        e[i] /= rate * (left - i);
    for (size_t i = 0; i < n; i++) {
        sum += e[i];
        e[i] = start + sum;
    }
    *state = (spacings){left - (double)n, sum};
}

HUBTAIL_KERNEL(static, exponentiate,
               (const double *logs, size_t n, double shift, double origin, double *values),
               (logs, n, shift, origin, values))
{
    for (size_t i = 0; i < n; i++)
        values[i] = logs[i] - shift;
    hubtail_exp_array(values, n);
    for (size_t i = 0; i < n; i++)
        values[i] = hubtail_min(origin * values[i], HUGE_VALUE);
}

/* Rounds the continuous quantiles y to the law's integers. The true boundary between k - 1 and k
 * lies less than exponent / (8 y) above k - 1/2, so only a y that close needs the exact quantile.
 * Returns how many values are small enough for rounding to matter. */
static size_t round_to_integers(const hubtail_ordered_law *law, const double *logs, size_t n,
                                double *values)
{
    double exponent = law->model.exponent;
    size_t i = 0;
    for (; i < n && values[i] < 0x1p52; i++) {
        double y = values[i], x = (double)(int64_t)(y + 0.5);
        if ((y + 0.5 - x) * 8 * y < exponent || x < law->model.xmin)
            x = hubtail_power_model_quantile(&law->model, exp((1 - exponent) * logs[i]));
        values[i] = x;
    }
    return i;
}

/* Adds the n draws that lie past the last step. Ties are counted among the first `small`. */
static void merge_ties(hubtail_steps *steps, size_t small, size_t n)
{
    double *values = steps->value, *logs = steps->log, *counts = steps->at_least;
    size_t start = steps->size, size = start;
    double previous = size ? values[size - 1] : 0, count = size ? counts[size - 1] : 0;
    for (size_t i = start; i < start + small; i++) {
        bool fresh = values[i] != previous;
        previous = values[i];
        count = fresh ? 1 : count + 1;
        size += fresh;
        values[size - 1] = previous;
        counts[size - 1] = count;
    }
    memmove(values + size, values + start + small, (n - small) * sizeof *values);
    memmove(logs + size, logs + start + small, (n - small) * sizeof *logs);
    hubtail_log_ratios(values + start, size - start, steps->reference, logs + start);
    steps->size = size + n - small;
    for (size_t i = size; i < steps->size; i++)
        counts[i] = 1;
}

static void append_chunk(const hubtail_ordered_law *law, hubtail_rng *rng, spacings *state,
                         size_t n, hubtail_steps *steps)
{
    const hubtail_power_model *model = &law->model;
    double *values = steps->value + steps->size, *logs = steps->log + steps->size;
    size_t small = 0; /* the first draws, whose values are exact and may tie */
    if (isfinite(model->xmax)) {
        sorted_exponentials(rng, state, n, -1, 0, logs); /* logs of falling uniform draws */
        hubtail_exp_array(logs, n);
        hubtail_power_model_quantiles(model, logs, n, values);
        small = n;
    } else if (model->discrete) {
        sorted_exponentials(rng, state, n, model->exponent - 1, 0, logs);
        exponentiate(logs, n, 0, law->origin, values);
        small = round_to_integers(law, logs, n, values);
        for (size_t i = small; i < n; i++)
            logs[i] += law->log_origin;
    } else {
        sorted_exponentials(rng, state, n, model->exponent - 1, law->log_origin, logs);
        if (law->with_values)
            exponentiate(logs, n, law->log_origin, law->origin, values);
        else
            memset(values, 0, n * sizeof *values);
    }
    merge_ties(steps, small, n);
}

void hubtail_append_ordered_draws(const hubtail_ordered_law *law, hubtail_rng *rng, size_t n,
                                  hubtail_steps *steps)
{
    spacings state = {(double)n, 0};
    for (size_t done = 0, length; (length = hubtail_next_stride(done, n));)
        for (size_t end = done + length, size; done < end; done += size) {
            size = end - done < CHUNK ? end - done : CHUNK;
            append_chunk(law, rng, &state, size, steps);
        }
}
