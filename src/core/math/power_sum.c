#include "core/math/power_sum.h"

#include <math.h>

#include "core/math/decay.h"
#include "core/math/special.h"

/* Sums of w, w y and w y^2, where y = log(x / peak), w = exp(-s y), and the peak is the end with
 * the largest term. So nothing overflows, and the variance does not cancel. */
typedef struct {
    double total, first, second;
} raw_moments;

static const double NEGLIGIBLE = 1e-19;

/* Moments of the density exp(-rate y) on [0, width], for rate >= 0. */
static raw_moments truncated_exponential(double rate, double width)
{
    double z = rate * width, variance;
    if (z > 50)
        return (raw_moments){1 / rate, 1 / (rate * rate), 2 / (rate * rate * rate)};
    double rise = expm1(z), z2 = z * z;
    if (z < 0.2) { /* the closed form cancels; this is its Bernoulli series */
        variance = 1. / 12 - z2 * (1. / 240 - z2 * (1. / 6048 - z2 * (1. / 172800 - z2 / 5322240)));
    } else {
        variance = 1 / z2 - (rise + 1) / (rise * rise);
    }
    double mean = hubtail_decay_mean(z, 1);
    double total = z > 0 ? width * rise / (z * (rise + 1)) : width;
    return (raw_moments){total, total * width * mean,
                         total * width * width * (variance + mean * mean)};
}

/* Adds `weight` times moments that were taken about the point y. */
static void add_shifted(raw_moments *sum, double weight, double y, raw_moments part)
{
    sum->total += weight * part.total;
    sum->first += weight * (part.first + y * part.total);
    sum->second += weight * (part.second + y * (2 * part.first + y * part.total));
}

/* With y = log x, x^-s dx = exp((1 - s) y) dy: an exponential that falls away from one end. The
 * moments are about that end, and the total is relative to x^(1-s) there. */
static raw_moments integral_from_end(double s, double width)
{
    raw_moments part = truncated_exponential(fabs(s - 1), width);
    if (s < 1)
        part.first = -part.first;
    return part;
}

/* Euler-Maclaurin for the integers from..to: the integral, and a correction at each end. */
static void add_series(raw_moments *sum, double s, double from, double to, double peak)
{
    double y_from = from == peak ? 0 : hubtail_log_ratio(from, peak);
    double scale_from = from == peak ? from : from * exp(-s * y_from);
    hubtail_series c = hubtail_zeta_series(s, 1 / from);
    add_shifted(sum, scale_from, y_from, (raw_moments){c.value, -c.slope, c.curvature});
    if (isinf(to)) {
        add_shifted(sum, scale_from, y_from, integral_from_end(s, INFINITY));
        return;
    }
    double y_to = hubtail_log_ratio(to, peak), scale_to = exp(log(to) - s * y_to);
    c = hubtail_zeta_series(s, 1 / to);
    add_shifted(sum, scale_to, y_to, (raw_moments){1 / to - c.value, c.slope, -c.curvature});
    add_shifted(sum, s < 1 ? scale_to : scale_from, s < 1 ? y_to : y_from,
                integral_from_end(s, hubtail_log_ratio(to, from)));
}

/* Adds `count` terms, from peak + offset on, in the direction in which they fall. Below the
 * series' start each is under 0.6 of the last if s is large, so the loop is short either way.
 * Returns false if they have become too small to matter. */
static bool add_terms(raw_moments *sum, double s, double peak, double offset, double count)
{
    double step = s < 0 ? -1 : 1;
    for (int i = 0; i < count; i++) {
        double y = log1p((offset + step * i) / peak), weight = exp(-s * y);
        add_shifted(sum, weight, y, (raw_moments){1, 0, 0});
        if (i > 0 && weight * y * y <= NEGLIGIBLE * sum->second)
            return false;
    }
    return true;
}

static hubtail_power_moments about_low(raw_moments sum, double log_scale, double y_peak)
{
    double mean = sum.first / sum.total;
    return (hubtail_power_moments){log(sum.total) + log_scale, mean + y_peak,
                                   sum.second / sum.total - mean * mean};
}

hubtail_power_moments hubtail_power_sum(double s, double low, double high)
{
    raw_moments sum = {0};
    double start = fmax(low, ceil(hubtail_series_start(s)));
    double below_start = fmin(start - low, high - low + 1);
    if (s >= 0) {
        if (add_terms(&sum, s, low, 0, below_start) && start <= high)
            add_series(&sum, s, start, high, low);
        return about_low(sum, 0, 0);
    }
    if (start <= high)
        add_series(&sum, s, start, high, high);
    add_terms(&sum, s, high, fmin(start - 1 - high, 0), below_start);
    double width = hubtail_log_ratio(high, low);
    return about_low(sum, -s * width, width);
}

hubtail_power_moments hubtail_power_integral(double s, double low, double high)
{
    double width = isinf(high) ? INFINITY : hubtail_log_ratio(high, low);
    double y_peak = s < 1 ? width : 0;
    return about_low(integral_from_end(s, width), log(low) + (1 - s) * y_peak, y_peak);
}
