#include "analyses/attach/joint/fitness_laws.h"

#include "core/binary_search.h"
#include "core/math/special.h"
#include "core/math/vector_math.h"

double hubtail_fitness_variance(hubtail_fitness_law law)
{
    if (law.family != HUBTAIL_FITNESS_LAW_GROUPS)
        return law.family == HUBTAIL_FITNESS_LAW_LOGNORMAL ? expm1(law.spread) : law.spread;
    double gap = (law.ratio - 1) * hubtail_lower_mean(law);
    return law.spread + (1 + law.spread) * law.share * (1 - law.share) * gap * gap;
}

/* The difference of two log gammas would cancel for a large a. */
double hubtail_log_rising(double a, double n)
{
    return n > 0 ? (a + n - 0.5) * log1p(n / a) - n + hubtail_stirling_error(a + n) -
                       hubtail_stirling_error(a)
                 : 0;
}

static hubtail_fitness_moments gamma_given(double a, double n, double exposure)
{
    double mean = (a + n) / (a + exposure);
    return (hubtail_fitness_moments){hubtail_log_rising(a, n) - (a + n) * log1p(exposure / a), mean,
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

/* The log density of z = log f, given the choices: rise z - fall e^z - bend z^2 / 2, up to `top`.
 */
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

enum { POINTS = 256 };

/* The distribution function of z = mode + width sinh t, on an even grid of t. That reaches far into
 * a long lower tail. */
typedef struct {
    double mode, width, lowest, step;
    double below[POINTS + 1];
} grid;

static void make_grid(log_density at, grid *g)
{
    double mode = g->mode = mode_of(&at), falling = at.fall * exp(mode);
    double slope = at.rise - falling - at.bend * mode;
    double width = g->width = 1 / (fmax(slope, 0) + sqrt(falling + at.bend));
    g->lowest = -asinh(12 + 12 * width);
    g->step = (asinh(fmin(6, (at.top - mode) / width)) - g->lowest) / POINTS;
    double grown[POINTS], shift[POINTS], mass[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        grown[i] = g->lowest + ((double)i + 0.5) * g->step;
    hubtail_exp_array(grown, POINTS);
    for (size_t i = 0; i < POINTS; i++)
        mass[i] = shift[i] = width * (grown[i] - 1 / grown[i]) / 2;
    hubtail_exp_array(mass, POINTS);
    for (size_t i = 0; i < POINTS; i++)
        mass[i] = shift[i] * (slope - at.bend * shift[i] / 2) - falling * (mass[i] - 1 - shift[i]);
    hubtail_exp_array(mass, POINTS);
    g->below[0] = 0;
    for (size_t i = 0; i < POINTS; i++)
        g->below[i + 1] = g->below[i] + mass[i] * (grown[i] + 1 / grown[i]);
}

static double quantile_of(const grid *g, double p)
{
    double wanted = p * g->below[POINTS];
    size_t i = hubtail_count_up_to(g->below, POINTS, wanted) - 1;
    double place = (double)i + (wanted - g->below[i]) / (g->below[i + 1] - g->below[i]);
    return g->mode + g->width * sinh(g->lowest + place * g->step);
}

static double share_below(const grid *g, double z)
{
    double place = fmax(0, (asinh((z - g->mode) / g->width) - g->lowest) / g->step);
    size_t i = (size_t)fmin(place, POINTS - 1);
    return fmin(1, (g->below[i] + (place - (double)i) * (g->below[i + 1] - g->below[i])) /
                       g->below[POINTS]);
}

/* Given a node's choices, the two groups' laws of z differ only by a shift. */
static hubtail_interval range_in_groups(hubtail_fitness_law law, double n, double exposure)
{
    double a = 1 / law.spread, low = hubtail_lower_mean(law), ends[2] = {0.025, 0.975};
    double apart = log((a / low + exposure) / (a / (low * law.ratio) + exposure));
    double odds = law.share / (1 - law.share) * exp((a + n) * apart - a * log(law.ratio));
    grid lower;
    make_grid((log_density){n + a, exposure + a / low, 0, INFINITY}, &lower);
    for (size_t end = 0; end < 2; end++) {
        double z = quantile_of(&lower, ends[end]), step = apart;
        while ((step /= 2) > 1e-4) {
            double fitter = share_below(&lower, z + step - apart);
            if (fitter + (share_below(&lower, z + step) - fitter) / (1 + odds) < ends[end])
                z += step;
        }
        ends[end] = exp(z + step);
    }
    return (hubtail_interval){ends[0], ends[1]};
}

hubtail_interval hubtail_fitness_range(hubtail_fitness_law law, double n, double exposure)
{
    if (law.family == HUBTAIL_FITNESS_LAW_GROUPS)
        return range_in_groups(law, n, exposure);
    grid g;
    make_grid(density_given(law, n, exposure), &g);
    return (hubtail_interval){exp(quantile_of(&g, 0.025)), exp(quantile_of(&g, 0.975))};
}
