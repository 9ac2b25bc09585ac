/* The Poisson, geometric and negative binomial fits. */
#include <math.h>
#include <string.h>

#include "analyses/cascade/estimate/parts.h"

/* No count that a double holds can tell the ends of these ranges from 0 and infinity. The range of
 * R goes lower, to follow the ridge on which R and k fall to 0 together. */
static const hubtail_interval MEANS = {1e-40, 1e20};
static const double KS[] = {1e-20, 1e-12, 1e-7, 1e-4, 1e-2, 0.1, 1, 10, 1e2, 1e4, 1e7, 1e12, 1e20};
enum { NUM_KS = sizeof KS / sizeof *KS };

static double k_of(double log_k)
{
    return log_k <= log(KS[0]) ? 0 : log_k >= log(KS[NUM_KS - 1]) ? INFINITY : exp(log_k);
}

static double R_of(double log_R, bool on_ridge, double most)
{
    double least = on_ridge ? 1e-9 : MEANS.low;
    return log_R <= log(least) ? 0 : log_R >= log(most) ? INFINITY : exp(log_R);
}

/* Where cascades could have been censored and none was, only that lack rules out R above 1. A fall
 * of 1.92 would rule out laws that give it 15% of the time; one of log 20 makes that 5%. */
static void widen_for_none_censored(hubtail_surface *surface)
{
    hubtail_surface wide = *surface;
    wide.joint = true;
    hubtail_surface_fit(&wide);
    if (hubtail_surface_extreme(&wide, NULL, 1) > surface->log_critical)
        *surface = wide;
}

static size_t list_ks(const hubtail_objective *objective, double *ks)
{
    size_t n = NUM_KS;
    memcpy(ks, KS, sizeof KS);
    for (size_t i = 0; i < sizeof objective->likely_ks / sizeof *ks; i++) {
        double k = objective->likely_ks[i];
        if (!(k > 1e-4 && k < 1e4))
            continue;
        size_t place = 0;
        while (ks[place] < k)
            place++;
        if (ks[place] < 1.01 * k || k < 1.01 * ks[place - 1])
            continue;
        memmove(ks + place + 1, ks + place, (n++ - place) * sizeof *ks);
        ks[place] = k;
    }
    return n;
}

hubtail_offspring_fit hubtail_fit_objective(const hubtail_objective *objective,
                                            hubtail_offspring_model model, hubtail_surface *surface)
{
    double R = objective->fixed_R, k = model == HUBTAIL_MODEL_POISSON     ? INFINITY
                                       : model == HUBTAIL_MODEL_GEOMETRIC ? 1
                                                                          : objective->fixed_k;
    bool free_R = R == 0, free_k = k == 0;
    /* Open ends can leave a ridge that falls only as log log R, and so sets no limit of any use. */
    double most = objective->two_peaks
                      ? 1e6 * fmax(exp(objective->log_critical), objective->mean_guess)
                      : MEANS.high;
    *surface = (hubtail_surface){.loglik = objective->loglik,
                                 .context = objective->context,
                                 .means = free_R ? (hubtail_interval){MEANS.low, most}
                                                 : (hubtail_interval){R, R},
                                 .shapes = surface->own_shapes,
                                 .num_shapes = 1,
                                 .own_shapes = {k},
                                 .mean_guess = objective->mean_guess,
                                 .events = objective->events,
                                 .two_peaks = free_R && objective->two_peaks,
                                 .log_critical = objective->log_critical};
    if (free_k)
        surface->num_shapes = list_ks(objective, surface->own_shapes);
    hubtail_surface_fit(surface);
    if (free_R && objective->none_censored)
        widen_for_none_censored(surface);

    hubtail_interval ks = surface->log_shapes, means = hubtail_surface_log_means(surface);
    hubtail_offspring_fit fit = {.k = {k_of(surface->log_shape), {k_of(ks.low), k_of(ks.high)}}};
    fit.R = (hubtail_ranged_estimate){
        R_of(surface->log_mean, fit.k.value == 0, most),
        {R_of(means.low, fit.k.interval.low == 0, most), R_of(means.high, false, most)}};
    if (objective->guess_is_best)
        fit.R.value = objective->mean_guess;
    if (!free_R)
        fit.R = (hubtail_ranged_estimate){R, {R, R}};
    if (!free_k)
        fit.k = (hubtail_ranged_estimate){k, {k, k}};
    fit.loglik = fmin(surface->top, 0);
    if (free_k && fit.loglik > -1e-6) /* the data are certain at R = 0, whatever k is */
        fit.k.value = NAN;
    fit.aic = 2 * (free_R + free_k + objective->others - fit.loglik);
    return fit;
}

hubtail_objective hubtail_objective_of(hubtail_likelihood *likelihood)
{
    double cases = likelihood->cases, children = likelihood->children;
    bool open = false;
    for (size_t i = 0; i < likelihood->num_terms; i++) {
        hubtail_size_term term = likelihood->terms[i];
        double count = fmax(term.count, 0),
               grown = fmin(fmax(term.from - term.index_cases, 0), 100);
        cases += count * (term.index_cases + grown);
        children += count * grown;
        open |= count > 0 && isinf(term.to);
    }
    double kept = hubtail_cluster_law(likelihood, 1, 1).mean;
    /* Without open ends, a law above the critical mean is less likely than its dual, and ever less
     * as R grows; below it the sizes are an exponential family. So there is one peak. */
    return (hubtail_objective){.loglik = hubtail_cascade_loglik,
                               .context = likelihood,
                               .mean_guess = children / cases / kept,
                               .events = children,
                               .two_peaks = open,
                               .log_critical = -log(kept),
                               .guess_is_best = likelihood->num_terms == 0,
                               .none_censored = likelihood->censor_at > 0 && !open,
                               .others = likelihood->fits_p,
                               .fixed_R = likelihood->fixed_R,
                               .fixed_k = likelihood->fixed_k};
}

hubtail_offspring_fit hubtail_fit_offspring(hubtail_likelihood *likelihood,
                                            hubtail_offspring_model model, hubtail_surface *surface)
{
    hubtail_objective objective = hubtail_objective_of(likelihood);
    if (likelihood->fits_p && model == HUBTAIL_MODEL_NEGATIVE_BINOMIAL)
        hubtail_guess_ks(likelihood, objective.likely_ks);
    return hubtail_fit_objective(&objective, model, surface);
}

typedef struct {
    const hubtail_objective *objective;
    double flat, k;
    hubtail_peak best;
} ascent;

static double height_at_R(double log_R, void *context)
{
    const ascent *way = context;
    double height = way->objective->loglik(exp(log_R), way->k, way->objective->context);
    return isnan(height) ? -INFINITY : height;
}

static hubtail_point climb_from(ascent *way, double (*height)(double, void *),
                                hubtail_interval range, double fixed, double guess)
{
    double step = height == height_at_R ? 2 / sqrt(way->objective->events + 4) : 0.5;
    range = fixed > 0 ? (hubtail_interval){fixed, fixed} : range;
    return hubtail_maximise_on_line(&(hubtail_curve){height, way, way->flat, step},
                                    (hubtail_interval){log(range.low), log(range.high)},
                                    log(guess));
}

static double height_at_k(double log_k, void *context)
{
    ascent *way = context;
    way->k = exp(log_k);
    hubtail_point top = climb_from(way, height_at_R, MEANS, way->objective->fixed_R, way->best.R);
    if (top.height > way->best.loglik)
        way->best = (hubtail_peak){exp(top.x), way->k, top.height};
    return top.height;
}

hubtail_peak hubtail_climb_objective(const hubtail_objective *objective, hubtail_peak start,
                                     double flat)
{
    const hubtail_interval ks = {1e-7, 1e7};
    ascent way = {objective, flat, 0, {fmin(fmax(start.R, 1e-3), 1e3), start.k, -INFINITY}};
    way.best.loglik =
        climb_from(&way, height_at_k, ks, objective->fixed_k, fmin(fmax(start.k, 1e-3), 10)).height;
    return way.best;
}
