#include "tail/ordered_draws.h"

#include <math.h>
#include <string.h>

#include "core/special.h"
#include "core/vector_math.h"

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

/* Sorted exponential draws of this rate, plus `start`: the gap before the k-th largest is itself
 * exponential, with k times the rate (Renyi). */
HUBTAIL_KERNEL(static, sorted_exponentials,
               (hubtail_rng * rng, size_t n, double rate, double start, double *e),
               (rng, n, rate, start, e))
{
    enum { CHUNK = 1024 };
    double sum = 0;
    for (size_t done = 0; done < n; done += CHUNK, e += CHUNK) {
        int size = n - done < CHUNK ? (int)(n - done) : CHUNK;
        hubtail_rng_exponentials(rng, e, (size_t)size);
        for (int i = 0; i < size; i++)
            e[i] /= rate * ((double)(n - done) - i);
        for (int i = 0; i < size; i++) {
            sum += e[i];
            e[i] = start + sum;
        }
    }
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

/* Counts the ties among the first `small` draws, and moves the others down behind them. */
static size_t merge_ties(double *values, double *logs, double *counts, size_t small, size_t n,
                         double reference)
{
    size_t distinct = 0;
    double previous = 0, count = 0;
    for (size_t i = 0; i < small; i++) {
        bool fresh = values[i] != previous;
        previous = values[i];
        count = fresh ? 1 : count + 1;
        distinct += fresh;
        values[distinct - 1] = previous;
        counts[distinct - 1] = count;
    }
    memmove(values + distinct, values + small, (n - small) * sizeof *values);
    memmove(logs + distinct, logs + small, (n - small) * sizeof *logs);
    hubtail_log_ratios(values, distinct, reference, logs);
    for (size_t i = distinct; i < distinct + n - small; i++)
        counts[i] = 1;
    return distinct + n - small;
}

void hubtail_append_ordered_draws(const hubtail_ordered_law *law, hubtail_rng *rng, size_t n,
                                  hubtail_steps *steps)
{
    const hubtail_power_model *model = &law->model;
    double *values = steps->value + steps->size, *logs = steps->log + steps->size;
    size_t small = 0; /* the first draws, whose values are exact and may tie */
    if (isfinite(model->xmax)) {
        sorted_exponentials(rng, n, -1, 0, logs); /* logs of falling uniform draws */
        hubtail_exp_array(logs, n);
        hubtail_power_model_quantiles(model, logs, n, values);
        small = n;
    } else if (model->discrete) {
        sorted_exponentials(rng, n, model->exponent - 1, 0, logs);
        exponentiate(logs, n, 0, law->origin, values);
        small = round_to_integers(law, logs, n, values);
        for (size_t i = small; i < n; i++)
            logs[i] += law->log_origin;
    } else {
        sorted_exponentials(rng, n, model->exponent - 1, law->log_origin, logs);
        if (law->with_values)
            exponentiate(logs, n, law->log_origin, law->origin, values);
        else
            memset(values, 0, n * sizeof *values);
    }
    steps->size +=
        merge_ties(values, logs, steps->at_least + steps->size, small, n, steps->reference);
}
