/* What a fitted law says about extinction and superspreading. */
#include <math.h>

#include "analyses/cascade/estimate/parts.h"
#include "core/optimize/root.h"

/* Drops the cases with the fewest children until they hold 20% of all. Past 1,000 children, a law
 * that wide is smooth, and two counts stand for a block of them (Gauss's rule). The blocks narrow
 * towards the last class. */
double hubtail_top_share(hubtail_closed_law law)
{
    /* A child's siblings number `siblings` on average, and are negative binomial with k + 1. */
    double siblings = law.mean + law.mean / law.k;
    double sd = sqrt(siblings + siblings * siblings / (law.k + 1));
    double share = -expm1(hubtail_closed_log_mass(law, 0)), spare = 0.2 * law.mean;
    double first = fmax(1, floor(siblings - 40 * sd)), mass = 0, blocks = 16;
    for (;;) {
        double scale = fmin(first, sd), width = scale < 1000 ? 1 : ceil(scale / blocks);
        double count = first + (width - 1) / 2, cases = 0, children = 0;
        if (width == 1) {
            mass = mass > 1e-300 ? mass * (law.mean + (count - 1) * law.mean / law.k) /
                                       (count * (1 + law.mean / law.k))
                                 : exp(hubtail_closed_log_mass(law, count));
            children = count * (cases = mass);
        } else {
            mass = 0;
            for (int side = -1; side <= 1; side += 2) {
                double at = count + side * sqrt((width * width - 1) / 12);
                double part = width / 2 * exp(hubtail_closed_log_mass(law, at));
                cases += part;
                children += part * at;
            }
        }
        if (children < spare) {
            share -= cases;
            spare -= children;
            first += width;
        } else if (width > 1 && blocks < 1000) {
            blocks *= 4;
        } else {
            return share - spare / count;
        }
    }
}

static double log_top_share(double R, double k, void *unused)
{
    (void)unused;
    return log(hubtail_top_share((hubtail_closed_law){R, k}));
}

/* The survival probability, continued below R = 1 so that a search has a slope to follow. */
static double survival_or_less(double R, double k, void *unused)
{
    (void)unused;
    return R > 1 ? hubtail_closed_survival((hubtail_closed_law){R, k}) : R - 1;
}

/* Given its size, a finite tree's law is free of R; the size n has R only in the n-th power of
 * this, which peaks at R = 1. */
static double log_size_base(double R, double k)
{
    return log(R) - (isinf(k) ? R : (k + 1) * log1p(R / k));
}

static double dual_excess(double log_R, void *context, double *slope)
{
    (void)slope;
    const hubtail_closed_law *law = context;
    return log_size_base(law->mean, law->k) - log_size_base(exp(log_R), law->k);
}

double hubtail_dual_mean(hubtail_closed_law law)
{
    const double most = 600;
    if (!(law.mean > 0 && law.mean < 1 && law.k > 0))
        return NAN;
    if (dual_excess(most, &law, NULL) < 0)
        return INFINITY;
    return exp(hubtail_find_root(dual_excess, &law, 0, most, -log(law.mean), 1e-12));
}

static double extinction_at(hubtail_surface *surface, double R, int side)
{
    return R > 1 ? 1 - fmax(hubtail_surface_extreme(surface, survival_or_less, side), 0) : 1;
}

bool hubtail_is_bounded(hubtail_ranged_estimate estimate)
{
    hubtail_interval ends = estimate.interval;
    return ends.low > 0 && (ends.high < INFINITY || ends.low == INFINITY);
}

void hubtail_describe_spread(hubtail_surface *surface, hubtail_cascade_fit_result *result)
{
    const hubtail_offspring_fit *fit = &result->corrected[HUBTAIL_MODEL_NEGATIVE_BINOMIAL];
    hubtail_interval means = fit->R.interval;
    hubtail_closed_law law = {fit->R.value, fit->k.value};
    result->R_identified = hubtail_is_bounded(fit->R);
    result->k_identified = hubtail_is_bounded(fit->k);
    result->dual_R = hubtail_dual_mean(law);
    result->extinction = (hubtail_ranged_estimate){
        law.mean > 1 && law.k > 0 ? 1 - hubtail_closed_survival(law) : 1,
        {extinction_at(surface, means.high, 1), extinction_at(surface, means.low, 0)}};

    bool from_0 = means.low == 0 || fit->k.interval.low == 0;
    result->top_share = (hubtail_ranged_estimate){
        law.mean > 0 && law.k > 0 ? hubtail_top_share(law) : NAN,
        {from_0 ? 0 : exp(hubtail_surface_extreme(surface, log_top_share, 0)),
         exp(hubtail_surface_extreme(surface, log_top_share, 1))}};
}
