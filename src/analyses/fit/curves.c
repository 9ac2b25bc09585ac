#include "analyses/fit/curves.h"

#include <math.h>

#include "analyses/fit/classic/estimates.h"
#include "analyses/fit/classic/power_model.h"
#include "core/math/special.h"

enum { BAND_POINTS = 48, CCDF_STEPS = HUBTAIL_CCDF_POINTS / 2 - 2 /* along each axis */ };

size_t hubtail_log_grid(double low, double high, bool integers, size_t most, double *x)
{
    if (high < low)
        return 0;
    size_t size = 0;
    x[size++] = low;
    double start = log(low), span = hubtail_log_ratio(high, low);
    for (size_t i = 1; i < most; i++) {
        double next = exp(start + span * (double)i / (double)(most - 1));
        next = i + 1 == most ? high : fmin(integers ? round(next) : next, high);
        if (next > x[size - 1])
            x[size++] = next;
    }
    return size;
}

size_t hubtail_poisson_grid(double mean, hubtail_interval range, double *x)
{
    double reach = 10 * sqrt(mean) + 25, low = fmax(floor(mean - reach), range.low);
    double high = fmin(ceil(fmax(mean, range.low) + reach), range.high);
    size_t before = low > range.low && low <= high;
    x[0] = range.low;
    return before + hubtail_log_grid(low <= high ? low : range.low, high, true,
                                     HUBTAIL_CURVE_POINTS - 1, x + before);
}

size_t hubtail_spread_ccdf(const hubtail_histogram *histogram, size_t first, double *x,
                           double *ccdf)
{
    if (first == histogram->size)
        return 0;
    const double *values = histogram->values;
    size_t last = histogram->size - 1, size = 0;
    uint64_t at_least = histogram->total;
    for (size_t i = 0; i < first; i++)
        at_least -= histogram->counts[i];
    bool all = last - first < HUBTAIL_CCDF_POINTS / 2;
    double across = exp(hubtail_log_ratio(values[last], values[first]) / CCDF_STEPS);
    double down = pow((double)histogram->counts[last] / (double)at_least, 1.0 / CCDF_STEPS);
    double next_x = 0;
    uint64_t next_count = 0;
    for (size_t i = first; i <= last; at_least -= histogram->counts[i++]) {
        bool due = (values[i] > next_x || at_least <= next_count) && size + 1 < HUBTAIL_CCDF_POINTS;
        if (!due && !all && i < last)
            continue;
        x[size] = values[i];
        ccdf[size++] = (double)at_least / (double)histogram->total;
        next_x = values[i] * across;
        next_count = (uint64_t)((double)at_least * down);
    }
    return size;
}

hubtail_distribution hubtail_fitted_power_law(const hubtail_power_law *fit)
{
    return (hubtail_distribution){.family = HUBTAIL_POWER_LAW,
                                  .discrete = fit->discrete,
                                  .xmin = fit->xmin,
                                  .xmax = fit->xmax,
                                  .parameters = {fit->exponent}};
}

static double whole_ccdf(const hubtail_fit_result *result, double n_tail, double tail)
{
    return fmin((n_tail * tail + (double)result->above_xmax) / (double)result->n, 1);
}

hubtail_status hubtail_fitted_curve(const hubtail_fit_result *result,
                                    const hubtail_distribution *law, double end,
                                    hubtail_curve *curve, hubtail_error *err)
{
    size_t size = curve->size =
        law->family == HUBTAIL_POISSON
            ? hubtail_poisson_grid(law->parameters[0], (hubtail_interval){law->xmin, end}, curve->x)
            : hubtail_log_grid(law->xmin, end, law->discrete, HUBTAIL_CURVE_POINTS, curve->x);
    hubtail_status status =
        hubtail_distribution_tail_probability(law, curve->x, size, NULL, curve->ccdf, err);
    if (status == HUBTAIL_OK)
        status = hubtail_distribution_log_density(law, curve->x, size, NULL, curve->density, err);
    double n_tail = (double)result->power_law.n_tail;
    for (size_t i = 0; status == HUBTAIL_OK && i < size; i++) {
        curve->ccdf[i] = whole_ccdf(result, n_tail, curve->ccdf[i]);
        curve->density[i] = exp(curve->density[i]) * n_tail / (double)result->n;
    }
    return status;
}

/* The share past x over the density at x. */
static double scale_at(const hubtail_shifted_tail *tail, double x)
{
    return tail->scale + tail->xi * (x - tail->threshold);
}

double hubtail_shifted_slope(const hubtail_shifted_tail *tail, double x)
{
    double scale = scale_at(tail, x);
    return scale / tail->scale > 0 ? (1 + tail->xi) * x / scale : NAN;
}

/* The share of the tail past x, were there no xmax. */
static double shifted_share(const hubtail_shifted_tail *tail, double x)
{
    double y = (x - tail->threshold) / tail->scale;
    return exp(tail->xi == 0 ? -y : -log1p(tail->xi * y) / tail->xi);
}

void hubtail_shifted_curve(const hubtail_fit_result *result, double grid, double end,
                           hubtail_curve *curve)
{
    const hubtail_shifted_tail *tail = &result->tail;
    bool discrete = result->power_law.discrete;
    double first = tail->threshold + grid / 2;
    double beyond = isinf(tail->end) ? 0 : shifted_share(tail, tail->end);
    double weight = tail->n_tail / (double)result->n / (1 - beyond);
    curve->size = hubtail_log_grid(discrete ? ceil(first) : first, fmin(end, tail->end), discrete,
                                   HUBTAIL_CURVE_POINTS, curve->x);
    for (size_t i = 0; i < curve->size; i++) {
        double x = curve->x[i], share = shifted_share(tail, x - grid / 2);
        curve->ccdf[i] = whole_ccdf(result, tail->n_tail, (share - beyond) / (1 - beyond));
        /* Far out, the density is as good as the difference, which would lose its digits. */
        curve->density[i] =
            weight * (discrete && x < 1e6
                          ? shifted_share(tail, x - 0.5) - shifted_share(tail, x + 0.5)
                          : shifted_share(tail, x) / scale_at(tail, x));
    }
}

void hubtail_fitted_band(const hubtail_fit_result *result, const hubtail_resampled_fits *fits,
                         double end, hubtail_curve *low, hubtail_curve *high)
{
    const hubtail_power_law *law = &result->power_law;
    low->size = high->size =
        fits->size ? hubtail_log_grid(law->xmin, end, law->discrete, BAND_POINTS, low->x) : 0;
    double log_total[HUBTAIL_KEPT_FITS], ccdf[HUBTAIL_KEPT_FITS], density[HUBTAIL_KEPT_FITS];
    for (size_t j = 0; j < fits->size; j++)
        log_total[j] =
            hubtail_power_model_make(law->discrete, fits->exponent[j], fits->xmin[j], law->xmax)
                .moments.log_total;
    for (size_t i = 0; i < low->size; i++) {
        double x = high->x[i] = low->x[i];
        for (size_t j = 0; j < fits->size; j++) {
            double exponent = fits->exponent[j];
            double log_density = -exponent * hubtail_log_ratio(x, fits->xmin[j]) - log_total[j];
            double tail = 0;
            if (law->discrete || x < law->xmax)
                tail = exp(log_density +
                           hubtail_power_model_make(law->discrete, exponent, x, law->xmax)
                               .moments.log_total);
            ccdf[j] = whole_ccdf(result, fits->n_tail[j], tail);
            density[j] = exp(log_density) * fits->n_tail[j] / (double)result->n;
        }
        uint64_t fitted;
        hubtail_interval limits = hubtail_percentile_interval(ccdf, fits->size, &fitted);
        low->ccdf[i] = limits.low;
        high->ccdf[i] = limits.high;
        limits = hubtail_percentile_interval(density, fits->size, &fitted);
        low->density[i] = limits.low;
        high->density[i] = limits.high;
    }
}

void hubtail_bin_densities(const hubtail_bins *bins, double *centre, double *density)
{
    for (size_t i = 0; i < bins->size; i++) {
        double low = bins->edges[i], high = bins->edges[i + 1], last = high - bins->discrete;
        centre[i] = last == low ? low : sqrt(low) * sqrt(last);
        density[i] = (double)bins->counts[i] / (double)bins->starts->total / (high - low);
    }
}
