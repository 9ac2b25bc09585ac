/* The Poisson, geometric and negative binomial fits. */
#include <math.h>

#include "cascade/estimate/parts.h"

/* No count that a double holds can tell the ends of these ranges from 0 and infinity. The range of
 * R goes lower, to follow the ridge on which R and k fall to 0 together. */
static const hubtail_interval MEANS = {1e-40, 1e20};
static const double KS[] = {1e-20, 1e-12, 1e-7, 1e-4, 1e-2, 0.1, 1, 10, 1e2, 1e4, 1e7, 1e12, 1e20};
enum { NUM_KS = sizeof KS / sizeof *KS };

static double k_of(double log_k)
{
    return log_k <= log(KS[0]) ? 0 : log_k >= log(KS[NUM_KS - 1]) ? INFINITY : exp(log_k);
}

static double R_of(double log_R, bool on_ridge)
{
    double least = on_ridge ? 1e-9 : MEANS.low;
    return log_R <= log(least) ? 0 : log_R >= log(MEANS.high) ? INFINITY : exp(log_R);
}

/* Where cascades could have been censored and none was, only that lack rules out R above 1. A fall
 * of 1.92 would rule out laws that give it 15% of the time; one of log 20 makes that 5%. */
static void widen_for_none_censored(hubtail_surface *surface)
{
    hubtail_surface wide = *surface;
    wide.joint = true;
    hubtail_surface_fit(&wide);
    if (hubtail_surface_extreme(&wide, NULL, 1) > 0)
        *surface = wide;
}

hubtail_offspring_fit hubtail_fit_objective(const hubtail_objective *objective,
                                            hubtail_offspring_model model, hubtail_surface *surface)
{
    static const double fixed_k[] = {
        [HUBTAIL_MODEL_POISSON] = INFINITY, [HUBTAIL_MODEL_GEOMETRIC] = 1};
    bool free_k = model == HUBTAIL_MODEL_NEGATIVE_BINOMIAL;
    *surface = (hubtail_surface){.loglik = objective->loglik,
                                 .context = objective->context,
                                 .means = MEANS,
                                 .shapes = free_k ? KS : &fixed_k[model],
                                 .num_shapes = free_k ? NUM_KS : 1,
                                 .mean_guess = objective->mean_guess,
                                 .events = objective->events,
                                 .two_peaks = objective->two_peaks};
    hubtail_surface_fit(surface);
    if (objective->none_censored)
        widen_for_none_censored(surface);

    hubtail_interval ks = surface->log_shapes, means = hubtail_surface_log_means(surface);
    hubtail_offspring_fit fit = {.k = {k_of(surface->log_shape), {k_of(ks.low), k_of(ks.high)}}};
    fit.R = (hubtail_ranged_estimate){
        R_of(surface->log_mean, fit.k.value == 0),
        {R_of(means.low, fit.k.interval.low == 0), R_of(means.high, false)}};
    if (objective->guess_is_best)
        fit.R.value = objective->mean_guess;
    fit.loglik = fmin(surface->top, 0);
    if (free_k && fit.loglik > -1e-6) /* the data are certain at R = 0, whatever k is */
        fit.k.value = NAN;
    fit.aic = 2 * (1 + free_k + objective->others - fit.loglik);
    return fit;
}

hubtail_offspring_fit hubtail_fit_offspring(hubtail_likelihood *likelihood,
                                            hubtail_offspring_model model, hubtail_surface *surface)
{
    /* Without censoring, a law with R > 1 is less likely than its dual, and ever less as R grows;
     * below 1 the sizes are an exponential family. So there is one peak. */
    hubtail_objective objective = {
        .loglik = hubtail_cascade_loglik,
        .context = likelihood,
        .mean_guess = likelihood->children / likelihood->cases,
        .events = likelihood->children,
        .two_peaks = likelihood->censored != NULL,
        .guess_is_best =
            !likelihood->censored && (!likelihood->selected || likelihood->min_size == 1),
        .none_censored = likelihood->censor_at > 0 && !likelihood->censored};
    return hubtail_fit_objective(&objective, model, surface);
}
