/* Masses and size probabilities of the Poisson, negative binomial and binomial laws. */
#include "analyses/cascade/laws/law.h"

#include <math.h>

#include "core/math/special.h"
#include "core/random/variates.h"

/* Each is a Poisson mass times a correction that vanishes as |k| grows, so that no log-gammas of
 * k are subtracted. */
double hubtail_closed_log_mass(hubtail_closed_law law, double count)
{
    double mean = law.mean, k = law.k;
    if (mean == 0)
        return count == 0 ? 0 : -INFINITY;
    if (isinf(k))
        return hubtail_log_poisson(count, mean);
    if (count == 0)
        return -k * log1p(mean / k);
    if (k > 0) {
        double ratio = (k + count) / (k + mean), rise = (count - mean) / (k + mean);
        return hubtail_log_poisson(count, mean * ratio) +
               k * (rise > -0.5 ? hubtail_log1p_less_x(rise) : log(ratio) - rise) -
               log1p(count / k) / 2 + hubtail_stirling_error(k + count) - hubtail_stirling_error(k);
    }
    double trials = -k, failures = trials - count;
    if (failures <= 0 || mean == trials)
        return failures == 0 ? trials * log(mean / trials) : -INFINITY;
    return hubtail_log_poisson(count, mean) +
           failures * hubtail_log1p_less_x((count - mean) / failures) -
           hubtail_log_ratio(failures, trials) / 2 + hubtail_stirling_error(trials) -
           hubtail_stirling_error(failures);
}

/* Dwass's formula: (index cases / n) P(X_1 + ... + X_n = n - index cases). */
double hubtail_closed_log_size(hubtail_closed_law law, double n, double index_cases)
{
    if (n < index_cases)
        return -INFINITY;
    return log(index_cases / n) +
           hubtail_closed_log_mass((hubtail_closed_law){n * law.mean, n * law.k}, n - index_cases);
}

typedef struct {
    hubtail_closed_law law;
    double index_cases;
} cluster;

static double log_mass(const cluster *sizes, double n)
{
    return hubtail_closed_log_size(sizes->law, n, sizes->index_cases);
}

/* Gauss's rule of 12 points: those on one side, with their weights. */
static double log_panel(const cluster *sizes, double middle, double half)
{
    static const double rule[6][2] = {
        {0.1252334085114689, 0.2491470458134027},  {0.3678314989981802, 0.2334925365383546},
        {0.5873179542866175, 0.20316742672306573}, {0.7699026741943047, 0.16007832854334642},
        {0.9041172563704748, 0.10693932599531907}, {0.9815606342467192, 0.04717533638651141}};
    double logs[12], peak = -INFINITY, sum = 0;
    for (size_t i = 0; i < 12; i++) {
        logs[i] = log_mass(sizes, middle + (i % 2 ? half : -half) * rule[i / 2][0]);
        peak = fmax(peak, logs[i]);
    }
    for (size_t i = 0; i < 12 && peak > -INFINITY; i++)
        sum += rule[i / 2][1] * exp(logs[i] - peak);
    return peak + log(half * sum);
}

static const double LOG_NEGLIGIBLE = -39;
static const double NOISY = 1e28; /* past which rounding n * mean shakes the mass, at any width */

/* The integral from x on, on panels over which the mass changes little. */
static double log_integral(const cluster *sizes, double x)
{
    double total = -INFINITY, left = log_mass(sizes, x), width = 32;
    while (x < 1e100) {
        double middle = log_mass(sizes, x + width / 2), right = log_mass(sizes, x + width);
        if (width > 16 && x < NOISY &&
            (fabs(right - left) > 6 || fabs(right - 2 * middle + left) > 1)) {
            width /= 2;
            continue;
        }
        double panel = log_panel(sizes, x + width / 2, width / 2);
        total = hubtail_log_add(total, panel);
        if (!(right >= left || panel - total > LOG_NEGLIGIBLE))
            break;
        x += width;
        left = right;
        width = fmin(2 * width, x - sizes->index_cases);
    }
    return total;
}

/* Where the mass changes slowly, its sum from n on is the integral from n - 1/2 and a series in its
 * central differences there (Euler-Maclaurin). */
static double log_smooth_sum(const cluster *sizes, double n)
{
    double integral = log_integral(sizes, n - 0.5), step[3];
    for (int i = 0; i < 3; i++)
        step[i] =
            exp(log_mass(sizes, n + i) - integral) - exp(log_mass(sizes, n - 1 - i) - integral);
    return integral + log1p(step[0] / 24 - (step[1] - 3 * step[0]) * 17 / 5760 +
                            (step[2] - 5 * step[1] + 10 * step[0]) * 367 / 967680);
}

double hubtail_closed_log_finite_from(hubtail_closed_law law, double n, double index_cases)
{
    cluster sizes = {law, index_cases};
    n = fmax(n, index_cases);
    double total = -INFINITY, term = log_mass(&sizes, n);
    while (term > -INFINITY) {
        double next = log_mass(&sizes, n + 1);
        /* Far out, rounding swamps the difference of neighbours, but there it hardly matters. */
        if (n - index_cases >= 40 && fabs(next - term) <= 0.1 && term > -1e12)
            return hubtail_log_add(total, log_smooth_sum(&sizes, n));
        total = hubtail_log_add(total, term);
        if ((next < term && next - total < LOG_NEGLIGIBLE) || total < -1e12)
            break;
        term = next;
        n++;
    }
    return total;
}

double hubtail_closed_log_at_least(hubtail_closed_law law, double n, double index_cases)
{
    if (n <= index_cases)
        return 0;
    if (n - index_cases <= 200) { /* the complement is quicker, unless it cancels */
        double grows = -expm1(hubtail_closed_log_size(law, index_cases, index_cases)), left = grows;
        for (int more = 1; index_cases + more < n; more++)
            left -= exp(hubtail_closed_log_size(law, index_cases + more, index_cases));
        if (left >= 1e-3 * grows)
            return log(left);
    }
    double endless = -expm1(index_cases * log1p(-hubtail_closed_survival(law)));
    return fmin(0,
                hubtail_log_add(log(endless), hubtail_closed_log_finite_from(law, n, index_cases)));
}

double hubtail_closed_draw(hubtail_closed_law law, hubtail_rng *rng)
{
    if (law.mean == 0)
        return 0;
    if (law.k < 0)
        return hubtail_rng_binomial(rng, -law.k, law.mean / -law.k);
    return hubtail_rng_poisson(
        rng, isinf(law.k) ? law.mean : hubtail_rng_gamma(rng, law.k) * law.mean / law.k);
}
