/* The integrals of contour.c, for a generating function f that needs no table. With d contacts and
 * a = q reach, put x = z d a / (1 - a). Then f is in proportion to rate + x + E(x), where
 * E(x) = (1 + x / d)^d - 1 - x, so the saddle depends on the rate alone. At a small rate nearly
 * every node has one child, and all is written in terms of E so that nothing cancels. */
#include "analyses/cascade/laws/seen_sizes.h"

#include <complex.h>
#include <math.h>

#include "analyses/cascade/laws/law.h"
#include "core/math/special.h"
#include "core/optimize/root.h"

typedef struct {
    double contacts, rate;
} sampling;

typedef struct {
    double complex plain, once, twice; /* E(x), and with its k-th term times k - 1 and k (k - 1) */
    double complex chord;              /* the slope of E(x) / x between x and the radius */
} series;

/* For x of this radius, up to about 2, which no saddle passes. */
static series expand(double contacts, double complex x, double radius)
{
    series sum = {0};
    double complex term = x, chord = 0;
    double at_radius = 1;
    for (int k = 2; k <= contacts && at_radius > 1e-18 * radius; k++) {
        double factor = (1 - (k - 1) / contacts) / k;
        term *= factor * x;
        chord = factor * (chord * x + at_radius);
        at_radius *= factor * radius;
        sum.plain += term;
        sum.once += (k - 1) * term;
        sum.twice += k * (k - 1) * term;
        sum.chord += chord;
    }
    return sum;
}

/* At the saddle f = z f', which is rate = x E' - E. */
static double past_saddle(double log_x, void *context, double *slope)
{
    const sampling *model = context;
    double x = exp(log_x);
    series sum = expand(model->contacts, x, x);
    *slope = creal(sum.twice) / creal(sum.once);
    return log(creal(sum.once) / model->rate);
}

/* f / z is in proportion to 1 + this. */
static double excess_at(sampling model, double x)
{
    double rest = x < 1 ? creal(expand(model.contacts, x, x).plain)
                        : expm1(model.contacts * log1p(x / model.contacts)) - x;
    return (model.rate + rest) / x;
}

static double complex complex_log1p(double complex x)
{
    return log1p(creal(x) * (2 + creal(x)) + cimag(x) * cimag(x)) / 2 + I * carg(1 + x);
}

/* A circle two standard deviations inside the saddle's, and the points that keep aliased terms
 * under e^-32. */
static double choose_circle(sampling model, double n, double *angles)
{
    double x =
        exp(hubtail_find_root(past_saddle, &model, -INFINITY, 1, log(2 * model.rate) / 2, 1e-12));
    series sum = expand(model.contacts, x, x);
    double variance = creal(sum.twice) / (model.rate + x + creal(sum.plain));
    double damping = fmin(0.5, 2 / sqrt(n * variance));
    *angles = 2 * ceil(16 / damping);
    return x * exp(-damping);
}

/* `unit` is x at z = 1. With p = f / z and e the chance that a tree ends, P(size = n) is the mean
 * round the circle of p^(n-1) (f - z f'), and the finite part of P(size >= n) is that of
 * p^(n-1) (f - z f') (e - z) / (f - z). */
static hubtail_seen_size integrate(sampling model, double unit, double endless, double n)
{
    double at_unit = excess_at(model, unit), angles, radius = choose_circle(model, n, &angles);
    double top = excess_at(model, radius), exactly = 0, at_least = 0;
    for (int point = 0; 2 * point < angles; point++) {
        double complex x = radius * cexp(2 * M_PI * I * (point + 0.5) / angles);
        series sum = expand(model.contacts, x, radius);
        double complex change = (x - radius) * (sum.chord - model.rate / (x * radius));
        double complex fall = (n - 1) * complex_log1p(change / (1 + top));
        if (!(creal(fall) > -40))
            break;
        double complex term = cexp(fall) * (model.rate - sum.once) * (2 / angles);
        exactly += creal(term);
        at_least += creal(term * ((1 - endless) / x - 1 / unit) / (top - at_unit + change));
    }
    /* Past a size of 1e14 rounding may turn a sum's sign, which is nothing beside the scale. */
    double log_scale = (n - 1) * (log1p(top) - log1p(at_unit));
    return (hubtail_seen_size){
        log_scale + log(fabs(exactly) / unit) - log1p(at_unit),
        fmin(0, hubtail_log_add(log(endless), log_scale + log(fabs(at_least))))};
}

double hubtail_contacts_reach(double contacts, double q, double rate)
{
    hubtail_law law = {.family = HUBTAIL_LAW_BINOMIAL, .parameters = {contacts, q}};
    return -expm1(-hubtail_law_escape(&law, rate));
}

hubtail_seen_size hubtail_seen_size_chance(double contacts, double q, double rate, double n)
{
    if (contacts == 1) /* a chain, which has no saddle */
        return (hubtail_seen_size){(n - 1) * log(q) + log1p(-q), (n - 1) * log(q)};
    double reach = hubtail_contacts_reach(contacts, q, rate), a = q * reach;
    if (contacts * log1p(-a) < -600) /* no tree ends */
        return (hubtail_seen_size){-INFINITY, 0};
    double survival = hubtail_closed_survival((hubtail_closed_law){contacts * q, -contacts});
    return integrate((sampling){contacts, rate}, contacts * a / (1 - a), fmin(survival / reach, 1),
                     n);
}
