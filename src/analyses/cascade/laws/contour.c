#include "analyses/cascade/laws/contour.h"

#include <math.h>
#include <stdlib.h>

#include "analyses/cascade/laws/fourier.h"
#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/math/special.h"
#include "core/math/vector_math.h"
#include "core/memory.h"
#include "core/simd.h"

static const double LOG_ALIAS = 36; /* aliased coefficients are kept under e^-36 */

/* A circle e^-damping inside the saddle's damps the coefficient M places on by e^(-damping M). It
 * also inflates the integrand, which is allowed a factor e^6. */
static double choose_damping(hubtail_cells cells, const hubtail_tilt *saddle, double n)
{
    double damping = fmin(0.5, 3 / sqrt(n * saddle->variance));
    while (2 * damping <= 0.5) {
        hubtail_tilt inside = hubtail_tilt_by(cells, saddle->t - 2 * damping, NULL);
        if (hubtail_tilt_log_factor(&inside, n) - hubtail_tilt_log_factor(saddle, n) > 6)
            break;
        damping *= 2;
    }
    return fabs(saddle->t - damping) < damping / 4 ? damping / 2 : damping; /* keep off z = 1 */
}

/* The coefficient M places back is inflated instead; Bernstein's inequality bounds it. */
static double count_angles(const hubtail_tilt *saddle, double n, double damping)
{
    double m = 64;
    while (damping * m < LOG_ALIAS ||
           (m <= n && m * m / (2 * (n * saddle->variance + m / 3)) < LOG_ALIAS + damping * m))
        m *= 2;
    return m;
}

/* Polynomials at z = e^(-2 pi i j / m), for the law at the circle's radius, in GSL's packing. */
typedef struct {
    size_t m;
    double *tails;  /* the sum of P(X > k) z^k */
    double *drifts; /* the sum of (1 - k) P(k) z^k, or NULL */
} spectrum;

static bool transform(hubtail_cells cells, const double *masses, spectrum *out)
{
    size_t mask = out->m - 1;
    double tail = 0;
    for (size_t i = cells.size; i-- > 0;) {
        if (hubtail_stops_at(i))
            return false;
        size_t children = (size_t)cells.children[i];
        tail += masses[i];
        for (size_t k = i > 0 ? (size_t)cells.children[i - 1] : 0; k < children; k++)
            out->tails[k & mask] += tail;
        if (out->drifts)
            out->drifts[children & mask] += (1 - cells.children[i]) * masses[i];
    }
    return hubtail_fourier_transform(out->tails, out->m) &&
           (!out->drifts || hubtail_fourier_transform(out->drifts, out->m));
}

static double complex complex_expm1(double complex x)
{
    double half_sine = sin(cimag(x) / 2);
    return expm1(creal(x)) * cos(cimag(x)) - 2 * half_sine * half_sine +
           I * exp(creal(x)) * sin(cimag(x));
}

/* Well inside the unit circle, the 1 of 1 - z^roots below would swamp the rest. There its integral
 * is known to be 1, so it is left out. */
static bool leaves_out_one(double roots, double t)
{
    return roots > 1 && roots * t < -1;
}

/* By Lagrange inversion, P(size = n) is the coefficient of z^n in f^n z^roots roots / n, and
 * P(size > n) is that in f^n (f - z f') (1 - z^roots) / (f - z). Keeps the points that matter from
 * size `low`. */
static bool keep_points(const spectrum *values, double low, hubtail_contour *contour)
{
    size_t m = values->m, capacity = 0;
    double t = contour->radius.t, log_rate = contour->radius.log_total - t;
    double roots = contour->radius.roots;
    double least = fmax(expm1(2 * (-LOG_ALIAS - 12) / low), -1);
    for (size_t j = 0; 2 * j <= m; j++) {
        if (hubtail_stops_at(j))
            return false;
        double angle = -2 * M_PI * (double)j / (double)m;
        /* f(z) / z - 1 = (1 / z - 1) (1 - tails), which does not cancel near z = 1. */
        double complex more =
            complex_expm1(-I * angle) * (1 - hubtail_fourier_value(values->tails, m, j));
        double square = creal(more) * (2 + creal(more)) + cimag(more) * cimag(more);
        if (square <= least)
            continue;
        double log_length = square > -0.5 ? log1p(square) / 2 : log(cabs(1 + more));
        hubtail_contour_point point = {log_length + I * carg(1 + more),
                                       (j == 0 || 2 * j == m ? 1.0 : 2.0) / (double)m};
        if (values->drifts) {
            double complex ends =
                leaves_out_one(roots, t) ? -1 : complex_expm1(-roots * (t + I * angle));
            point.weight *= hubtail_fourier_value(values->drifts, m, j) * ends /
                            complex_expm1(log_rate + point.log_ratio) *
                            cexp(I * angle * (roots - 1));
        } else {
            point.weight *= roots * cexp(I * angle * roots);
        }
        if (!hubtail_reserve(&contour->points, &capacity, contour->num_points + 1, sizeof point))
            return false;
        contour->points[contour->num_points++] = point;
    }
    return true;
}

static hubtail_status make_contour(hubtail_cells cells, const hubtail_tilt *saddle, double low,
                                   double high, bool for_tail, hubtail_contour *contour,
                                   hubtail_error *err)
{
    double damping = choose_damping(cells, saddle, high), m = count_angles(saddle, high, damping);
    /* Without the 1, or with roots that are many beside the angles, z = 1 aliases as a pole does.
     */
    if (for_tail && (leaves_out_one(cells.roots, saddle->t - damping) || cells.roots > m / 16))
        m = fmax(m, count_angles(saddle, high, fmin(damping, fabs(saddle->t - damping) / 2)));
    hubtail_status status = hubtail_check_memory(32 * m, "this law's size distribution", err);
    if (status != HUBTAIL_OK)
        return status;
    *contour = (hubtail_contour){0};
    double *masses = hubtail_allocate(cells.size, sizeof *masses);
    spectrum values = {(size_t)m, hubtail_allocate_zeros((size_t)m, (1 + for_tail) * sizeof m),
                       NULL};
    bool made = masses && values.tails;
    if (made) {
        values.drifts = for_tail ? values.tails + values.m : NULL;
        contour->radius = hubtail_tilt_by(cells, saddle->t - damping, masses);
        made = !hubtail_cut_short(cells.size) && transform(cells, masses, &values) &&
               keep_points(&values, low, contour);
    }
    free(masses);
    free(values.tails);
    if (made)
        return HUBTAIL_OK;
    free(contour->points);
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the law's size distribution");
}

hubtail_status hubtail_contour_for_sizes(hubtail_cells cells, const hubtail_tilt *saddle,
                                         double low, double high, hubtail_contour *contour,
                                         hubtail_error *err)
{
    return make_contour(cells, saddle, low, high, false, contour, err);
}

enum { STRIDE = 4 * HUBTAIL_LANES };

/* Adds the real part of start ratio^i to each sum[i], for whole strides that cover `count`. */
HUBTAIL_KERNEL(static, add_powers,
               (double complex start, double complex log_ratio, size_t count, double *restrict sum),
               (start, log_ratio, count, sum))
{
    double re[STRIDE], im[STRIDE];
    double complex ratio = cexp(log_ratio), leap = cexp(STRIDE * log_ratio);
    for (size_t lane = 0; lane < STRIDE; lane++) {
        re[lane] = creal(start);
        im[lane] = cimag(start);
        start *= ratio;
    }
    for (size_t i = 0; i < count; i += STRIDE)
        for (size_t lane = 0; lane < STRIDE; lane++) {
            double old = re[lane];
            sum[i + lane] += old;
            re[lane] = old * creal(leap) - im[lane] * cimag(leap);
            im[lane] = old * cimag(leap) + im[lane] * creal(leap);
        }
}

double hubtail_contour_log_sizes(const hubtail_contour *contour, double first, size_t count,
                                 double *log_mass)
{
    double sum[HUBTAIL_SIZE_CHUNK] = {0}, uncancelled = 0;
    for (size_t i = 0; i < contour->num_points; i++) {
        hubtail_contour_point point = contour->points[i];
        double complex start = point.weight * cexp(first * point.log_ratio);
        double lasts =
            1 + 2 * LOG_ALIAS / fabs(creal(point.log_ratio)); /* stop short of underflow */
        add_powers(start, point.log_ratio, (size_t)fmin((double)count, lasts), sum);
        uncancelled += cabs(start);
    }
    double noise = uncancelled * (2e-14 + 2e-16 * sqrt(first));
    for (size_t i = 0; i < count; i++)
        log_mass[i] = sum[i] > noise ? sum[i] / (first + (double)i) : 0;
    hubtail_log_array(log_mass, count);
    for (size_t i = 0; i < count; i++)
        log_mass[i] += hubtail_tilt_log_factor(&contour->radius, first + (double)i);

    double log_rate = contour->radius.log_total - contour->radius.t;
    return hubtail_tilt_log_factor(&contour->radius, first) + log(uncancelled / first) +
           fmax(0, log_rate * (double)(count - 1)) +
           log(fmin((double)count, 1 + 1 / fabs(log_rate)));
}

hubtail_status hubtail_contour_log_above(hubtail_cells cells, double n, double *log_above,
                                         bool *is_bound, hubtail_error *err)
{
    hubtail_tilt saddle = hubtail_tilt_for_size(cells, n + 1);
    hubtail_contour contour;
    hubtail_status status = make_contour(cells, &saddle, n, n + 1, true, &contour, err);
    if (status != HUBTAIL_OK)
        return status;
    double sum = 0, uncancelled = 0;
    for (size_t i = 0; i < contour.num_points; i++) {
        double complex term = contour.points[i].weight * cexp(n * contour.points[i].log_ratio);
        sum += creal(term);
        uncancelled += cabs(term);
    }
    free(contour.points);
    double log_factor = hubtail_tilt_log_factor(&contour.radius, n + 1);
    if (leaves_out_one(cells.roots, contour.radius.t)) {
        sum = 1 + sum * exp(log_factor);
        uncancelled = 1 + uncancelled * exp(log_factor);
        log_factor = 0;
    }
    *is_bound = !(sum > 1e-11 * uncancelled);
    sum = *is_bound ? 1e-11 * uncancelled : sum;
    *log_above = log_factor + log(sum);
    return HUBTAIL_OK;
}
