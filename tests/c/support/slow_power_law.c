#include "slow_power_law.h"

#include <math.h>

#include "check.h"
#include "core/math/power_sum.h"

typedef struct {
    bool discrete;
    double exponent, xmin, xmax;
} law;

/* The sums themselves are checked against mpmath in test_special.c. */
static hubtail_power_moments moments_from(law model, double x)
{
    return (model.discrete ? hubtail_power_sum : hubtail_power_integral)(model.exponent, x,
                                                                         model.xmax);
}

static double at_least(law model, double log_total, double x)
{
    if (model.discrete ? x > model.xmax : x >= model.xmax)
        return 0;
    return exp(moments_from(model, x).log_total - log_total -
               model.exponent * log1p((x - model.xmin) / model.xmin));
}

static slow_fit fit_tail(const double *x, const uint64_t *counts, size_t size, law model, bool rank)
{
    double n = 0, log_sum = 0;
    for (size_t i = 0; i < size; i++) {
        n += (double)counts[i];
        log_sum += (double)counts[i] * log1p((x[i] - model.xmin) / model.xmin);
    }
    double low = isinf(model.xmax) ? 0 : -40, high = 40; /* of asinh(exponent - 1) */
    for (int i = 0; i < 58; i++) {
        double middle = (low + high) / 2;
        model.exponent = 1 + sinh(middle);
        *(moments_from(model, model.xmin).mean > log_sum / n ? &low : &high) = middle;
    }

    double ks = 0, left = n, log_total = moments_from(model, model.xmin).log_total;
    for (size_t i = 0; i < size; i++) {
        ks = fmax(ks, fabs(at_least(model, log_total, x[i]) - left / n));
        left -= (double)counts[i];
        ks = fmax(ks, fabs(at_least(model, log_total, x[i] + model.discrete) - (left + rank) / n));
    }
    return (slow_fit){model.xmin, model.exponent, ks};
}

slow_fit slow_power_law_fit(const hubtail_histogram *histogram,
                            const hubtail_power_law_options *options)
{
    bool discrete = options->support == HUBTAIL_SUPPORT_DISCRETE;
    bool fixed = options->xmin.low == options->xmin.high;
    const double *x = histogram->values;
    size_t end = histogram->size;
    while (end > 0 && x[end - 1] > options->xmax)
        end--;

    slow_fit best = {NAN, NAN, INFINITY};
    for (size_t i = 0; i + 1 < end; i++) {
        if (x[i] <= 0 || x[i] < options->xmin.low)
            continue;
        if (!fixed && (x[i] > options->xmin.high || (discrete && x[i] + 2 > options->xmax)))
            break;
        law model = {discrete, 0, fixed ? options->xmin.low : x[i], options->xmax};
        slow_fit fit =
            fit_tail(x + i, histogram->counts + i, end - i, model, options->ks == HUBTAIL_KS_RANK);
        if (fixed)
            return fit;
        if (fit.ks < best.ks - 1e-12)
            best = fit;
    }
    return best;
}

hubtail_histogram *histogram_of(const double *values, size_t n)
{
    hubtail_histogram *histogram = NULL;
    assert_ok(hubtail_histogram_new(values, NULL, n, &histogram, NULL));
    return histogram;
}
