/* The Kolmogorov-Smirnov distance between a tail and its power law. */
#ifndef HUBTAIL_ANALYSES_FIT_CLASSIC_DISTANCE_H
#define HUBTAIL_ANALYSES_FIT_CLASSIC_DISTANCE_H

#include "analyses/fit/classic/power_model.h"
#include "analyses/fit/classic/steps.h"

/* The user's procedure, which every bootstrap sample repeats. */
typedef struct {
    bool discrete;
    bool rank;        /* HUBTAIL_KS_RANK */
    bool binned;      /* the steps are edges of bins, so a gap counts only just before each */
    bool fixed;       /* xmin is `low` */
    double low, high; /* of xmin */
    double xmax;
    double likely; /* 0, or an xmin to try first, which saves time and changes no result */
} hubtail_procedure;

/* A power law in the form that vectorises. With t = exponent - 1, d = log(x / xmin) and
 * W(x) = x^t zeta(exponent, x), or 1 / t if continuous,
 *     P(X >= x) = exp(-t d) W(x) scale - beyond,
 * where `beyond` takes away the mass past xmax. */
typedef struct {
    size_t first; /* the tail's first step */
    double log;   /* log(xmin / reference) */
    double share; /* 1 / n_tail */
    double rate;  /* t */
    double scale, beyond;
    double scalar_below; /* the form is not exact below this x, so `model` is used there */
    hubtail_power_model model;
} hubtail_candidate;

/* The exact maximum-likelihood law for the steps from `first` on. log_xmin is relative to the
 * steps' reference, and xmin is not read if the tail is continuous and unbounded. */
hubtail_candidate hubtail_candidate_fit(const hubtail_procedure *procedure,
                                        const hubtail_steps *steps, size_t first, double xmin,
                                        double log_xmin);

/* Where the last gaps past a bound were found: one with the data above the law, one below. */
typedef struct {
    size_t step[2];
    double gap; /* the last one's size */
} hubtail_witnesses;

/* Whether some gap exceeds the bound. If so, its place goes in the witnesses. */
bool hubtail_distance_exceeds(const hubtail_procedure *procedure, const hubtail_steps *steps,
                              const hubtail_candidate *candidate, double bound,
                              hubtail_witnesses *witnesses);

/* The greatest gap. About sqrt(steps) evaluations for data that follow the law. */
double hubtail_distance(const hubtail_procedure *procedure, const hubtail_steps *steps,
                        const hubtail_candidate *candidate);

/* The law's P(X >= x) and P(X > x), given decay = exp(-t d) and u = 1 / x. */
typedef struct {
    double from, past;
} hubtail_step_tail;

HUBTAIL_INLINE hubtail_step_tail hubtail_law_at_step(bool discrete, double rate, double scale,
                                                     double beyond, double decay, double u)
{
    double w = 1 / rate + (discrete ? hubtail_zeta_series(rate + 1, u).value : 0);
    double from = decay * scale * w - beyond;
    return (hubtail_step_tail){from, discrete ? from - decay * scale * u : from};
}

/* The data step from `from` down to `past` there, and the gap counts on both sides. */
HUBTAIL_INLINE double hubtail_gap(hubtail_step_tail law, hubtail_step_tail data)
{
    return hubtail_max(__builtin_fabs(law.from - data.from), __builtin_fabs(law.past - data.past));
}

#endif
