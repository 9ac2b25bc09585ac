#include "attach/joint/fitness_laws.h"

#include "core/search.h"
#include "core/special.h"
#include "core/vector_math.h"

static hubtail_fitness_moments gamma_given(double a, double n, double exposure)
{
    /* log Gamma(a + n) - log Gamma(a) - n log a, which would cancel for a large a. */
    double rising = n > 0 ? (a + n - 0.5) * log1p(n / a) - n + hubtail_stirling_error(a + n) -
                                hubtail_stirling_error(a)
                          : 0;
    double mean = (a + n) / (a + exposure);
    return (hubtail_fitness_moments){rising - (a + n) * log1p(exposure / a), mean,
                                     mean / (a + exposure)};
}

/* The d of the density d x^(d - 1), whose squared coefficient of variation is 1 / (d (d + 2)). */
static double bounded_shape(double variance)
{
    return 1 / (variance + sqrt(variance * (variance + 1)));
}

/* The integral of x^(p - 1) exp(-z x) over 0 to 1 is exp(-z) S(p), where S(p) sums
 * z^k / (p (p + 1) ... (p + k)). Far above p, the bound of 1 is out of reach. */
static hubtail_fitness_moments bounded_given(double d, double n, double exposure)
{
    double top = 1 + 1 / d, z = top * exposure, p = n + d, factors = n * log(top) + log(d);
    if (z > p + 37 + 9 * sqrt(p + 2))
        return (hubtail_fitness_moments){factors + hubtail_log_gamma(p) - p * log(z), p / exposure,
                                         p / exposure / exposure};
    double term = 1 / (p + 2), second = term;
    for (int k = 3; term > 1e-17 * second; k++)
        second += term *= z / (p + k);
    double first = (1 + z * second) / (p + 1), mass = (1 + z * first) / p, mean = first / mass;
    return (hubtail_fitness_moments){factors - z + log(mass), top * mean,
                                     top * top * (second / mass - mean * mean)};
}

/* The log density of z = log f, given the choices: rise z - fall e^z - bend z^2 / 2, up to `top`. */
typedef struct {
    double rise, fall, bend, top;
} log_density;

static log_density density_given(hubtail_fitness_law law, double n, double exposure)
{
    double precision = 1 / law.spread;
    if (law.family == HUBTAIL_FITNESS_LAW_GAMMA)
        return (log_density){n + precision, exposure + precision, 0, INFINITY};
    if (law.family == HUBTAIL_FITNESS_LAW_LOGNORMAL)
        return (log_density){n - 0.5, exposure, precision, INFINITY};
    double d = bounded_shape(law.spread);
    return (log_density){n + d, exposure, 0, log1p(1 / d)};
}

/* The slope is concave, so Newton's steps from above its root never pass it. */
static double mode_of(const log_density *at)
{
    if (at->bend == 0)
        return fmin(at->top, log(at->rise / at->fall));
    double z = fmin(at->rise / at->bend, fmax(0, log(fmax(at->rise, 0.5) / at->fall)));
    for (double step = 1; step > 1e-9;) {
        double falling = at->fall * exp(z);
        z -= step = (falling + at->bend * z - at->rise) / (falling + at->bend);
    }
    return z;
}

/* The trapezoidal rule about the mode, which holds to about 1e-11 with this step. */
static hubtail_fitness_moments lognormal_given(hubtail_fitness_law law, double n, double exposure)
{
    enum { MOST_POINTS = 384 };
    log_density at = density_given(law, n, exposure);
    double mode = mode_of(&at), peak = exp(mode), falling = exposure * peak;
    double step = 1 / sqrt((falling + at.bend) / 0.7 + 6);
    double heights[MOST_POINTS] = {0}, excess[MOST_POINTS] = {0};
    size_t count = 1;
    for (int side = 1; side >= -1; side -= 2) {
        double ratio = expm1(side * step), more = 0, height = 0, t = 0;
        while (height + 2 * fmax(t, 0) > -27 && count < MOST_POINTS) {
            t += side * step;
            excess[count] = more += ratio + ratio * more;
            heights[count++] = height = -falling * (more - t) - at.bend * t * t / 2;
        }
    }
    hubtail_exp_array(heights, count);
    double total = 0, first = 0, second = 0;
    for (size_t i = 0; i < count; i++) {
        total += heights[i];
        first += heights[i] * excess[i];
        second += heights[i] * excess[i] * excess[i];
    }
    double centred = mode + law.spread / 2;
    first /= total;
    return (hubtail_fitness_moments){n * mode - falling - at.bend * centred * centred / 2 +
                                         log(total * step * sqrt(at.bend / (2 * M_PI))),
                                     peak * (1 + first),
                                     peak * peak * (second / total - first * first)};
}

hubtail_fitness_moments hubtail_fitness_given(hubtail_fitness_law law, double n, double exposure)
{
    return law.family == HUBTAIL_FITNESS_LAW_GAMMA ? gamma_given(1 / law.spread, n, exposure)
           : law.family == HUBTAIL_FITNESS_LAW_BOUNDED
               ? bounded_given(bounded_shape(law.spread), n, exposure)
               : lognormal_given(law, n, exposure);
}

/* The midpoint rule in t, for z = mode + width sinh t, reaches far into a long lower tail. */
hubtail_interval hubtail_fitness_range(hubtail_fitness_law law, double n, double exposure)
{
    enum { POINTS = 256 };
    log_density at = density_given(law, n, exposure);
    double mode = mode_of(&at), falling = at.fall * exp(mode);
    double slope = at.rise - falling - at.bend * mode;
    double width = 1 / (fmax(slope, 0) + sqrt(falling + at.bend));
    double lowest = -asinh(fmax(6, 12 / (width * (at.rise + 1 + sqrt(at.bend)))) + 12 * width);
    double step = (asinh(fmin(6, (at.top - mode) / width)) - lowest) / POINTS;
    double grown[POINTS], shift[POINTS], mass[POINTS], below[POINTS + 1] = {0};
    for (size_t i = 0; i < POINTS; i++)
        grown[i] = lowest + ((double)i + 0.5) * step;
    hubtail_exp_array(grown, POINTS);
    for (size_t i = 0; i < POINTS; i++)
        mass[i] = shift[i] = width * (grown[i] - 1 / grown[i]) / 2;
    hubtail_exp_array(mass, POINTS);
    for (size_t i = 0; i < POINTS; i++)
        mass[i] = shift[i] * (slope - at.bend * shift[i] / 2) - falling * (mass[i] - 1 - shift[i]);
    hubtail_exp_array(mass, POINTS);
    for (size_t i = 0; i < POINTS; i++)
        below[i + 1] = below[i] + mass[i] * (grown[i] + 1 / grown[i]);
    double ends[2] = {0.025 * below[POINTS], 0.975 * below[POINTS]};
    for (size_t end = 0; end < 2; end++) {
        size_t i = hubtail_count_up_to(below, POINTS, ends[end]) - 1;
        double place = (double)i + (ends[end] - below[i]) / (below[i + 1] - below[i]);
        ends[end] = exp(mode + width * sinh(lowest + place * step));
    }
    return (hubtail_interval){ends[0], ends[1]};
}
