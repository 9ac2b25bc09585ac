#include "analyses/fit/families/fitting.h"

#include <math.h>

#include "core/math/decay.h"
#include "core/optimize/root.h"

/* Less bend than this, in units of the data's own, changes no log density in double precision. */
static const double LEAST_LOG_BEND = -40;

typedef struct {
    hubtail_objective *score;
    void *context;
    double score_at_low;
    bool started;
} bend_search;

/* Near the limit the score falls linearly with the bend, so the log of the share of it that is used
 * up is log_bend less its root. */
static double score_used(double log_bend, void *context, double *slope)
{
    bend_search *search = context;
    double score = search->score(log_bend, search->context);
    double used = fabs(score) < 1e-14 ? 0 : log1p(fmax(-score / search->score_at_low, -1));
    if (!search->started) /* a first step of at least 0.1, to give the secant a base */
        *slope = fmin(1, 10 * fabs(used));
    search->started = true;
    return used;
}

void hubtail_fit_bend(hubtail_objective *score, void *context, double low, double score_at_low,
                      double high)
{
    double guess = isinf(low) ? fmin(-2, high - 1) : (low + high) / 2;
    hubtail_find_root(score_used, &(bend_search){score, context, score_at_low, false},
                      fmax(low, LEAST_LOG_BEND), high, guess, 1e-9);
}

typedef struct {
    const hubtail_grouped_data *data;
    double scale; /* the unknown is rate * scale */
} decay_equation;

/* The model's mean of t must equal the data's, each observation placed in its bin by the model.
 * Their reciprocals are close to linear in the rate. */
static double decay_gap(double unknown, void *context, double *slope)
{
    (void)slope;
    const decay_equation *equation = context;
    const hubtail_grouped_data *data = equation->data;
    double rate = unknown / equation->scale, mean = 0;
    for (size_t i = 0; i < data->size; i++)
        mean += data->weight[i] * (data->start[i] + hubtail_decay_mean(rate, data->width[i]));
    return equation->scale / hubtail_decay_mean(rate, data->span) - equation->scale / mean;
}

double hubtail_fit_decay(const hubtail_grouped_data *data)
{
    decay_equation equation = {data, 0};
    double last = data->start[data->size - 1];
    for (size_t i = 0; i < data->size; i++)
        equation.scale += data->weight[i] * (data->start[i] + fmin(data->width[i], last) / 2);
    double low = isinf(data->span) ? 0 : -INFINITY;
    return hubtail_find_root(decay_gap, &equation, low, INFINITY, 1, 1e-12) / equation.scale;
}

double hubtail_fit_limit_slope(const hubtail_condensed_tail *tail)
{
    for (size_t i = 0; i < tail->size; i++)
        tail->scratch[i] = tail->y[i] - tail->from;
    return hubtail_fit_decay(&(hubtail_grouped_data){tail->size, tail->scratch, tail->width,
                                                     tail->weight, tail->to - tail->from});
}

/* Arcs are an exponential family: at the maximum, the model's means of y and of the bend equal the
 * data's. The slope settles the first for each curvature, and the curvature the second. */
typedef struct {
    const hubtail_condensed_tail *tail;
    double log_unit; /* the curvature at which the data's mean bend is about 1/2 */
    hubtail_arc arc;
    hubtail_arc_moments model, data;
} arc_equations;

static hubtail_arc_moments bin_moments(const hubtail_condensed_tail *tail, const hubtail_arc *arc,
                                       size_t i)
{
    if (!arc->cutoff)
        return hubtail_arc_bin(arc, tail->y[i], tail->width[i]);
    return tail->law.discrete ? hubtail_arc_sum(arc, tail->origin, tail->x[i], tail->last[i])
                              : hubtail_arc_integral(arc, tail->y[i], tail->y[i] + tail->width[i]);
}

/* For binned data, the arc places each observation in its bin, and the variance is that within. */
static hubtail_arc_moments data_moments(const hubtail_condensed_tail *tail, const hubtail_arc *arc)
{
    hubtail_arc_moments sum = {0};
    for (size_t i = 0; i < tail->size; i++) {
        hubtail_arc_moments bin =
            tail->binned ? bin_moments(tail, arc, i)
                         : (hubtail_arc_moments){.mean = tail->y[i],
                                                 .bend = hubtail_arc_bend(arc, tail->y[i])};
        sum.mean += tail->weight[i] * bin.mean;
        sum.variance += tail->weight[i] * bin.variance;
        sum.bend += tail->weight[i] * bin.bend;
    }
    return sum;
}

/* The log ratio of the two means of y, both measured from the start of the support. */
static double mean_gap(double unknown, void *context, double *slope)
{
    arc_equations *fit = context;
    const hubtail_condensed_tail *tail = fit->tail;
    fit->arc.slope = unknown / tail->spread;
    if (tail->binned)
        fit->data = data_moments(tail, &fit->arc);
    fit->model = tail->law.discrete && fit->arc.cutoff
                     ? hubtail_arc_sum(&fit->arc, tail->origin, tail->law.xmin, tail->law.xmax)
                     : hubtail_arc_integral(&fit->arc, tail->from, tail->to);
    double model = fit->model.mean - tail->from, data = fit->data.mean - tail->from;
    *slope = (fit->model.variance / model - fit->data.variance / data) / tail->spread;
    return -log1p(fmax((fit->model.mean - fit->data.mean) / data, -1));
}

static void set_curvature(arc_equations *fit, double log_curvature)
{
    fit->arc.log_curvature = log_curvature;
    fit->arc.curvature = exp(log_curvature);
    if (!fit->tail->binned)
        fit->data = data_moments(fit->tail, &fit->arc);
}

/* Positive where the likelihood, at its best slope, rises with the curvature. */
static double bend_score(double log_bend, void *context)
{
    arc_equations *fit = context;
    double spread = fit->tail->spread;
    set_curvature(fit, fit->log_unit + log_bend);
    fit->arc.slope =
        hubtail_find_root(mean_gap, fit, -INFINITY, INFINITY, fit->arc.slope * spread, 1e-11) /
        spread;
    return log(fit->model.bend / fit->data.bend);
}

/* A cutoff's bend grows as x, so the largest values may set its scale, not the spread of y. */
static double log_unit_curvature(const hubtail_condensed_tail *tail, bool cutoff)
{
    double log_unit = -2 * log(tail->spread);
    if (!cutoff)
        return log_unit;
    double top = tail->y[tail->size - 1];
    double bend = data_moments(tail, &(hubtail_arc){true, 0, exp(-top), -top}).bend;
    return fmin(log_unit, -top - log(2 * bend));
}

static arc_equations near_limit(const hubtail_condensed_tail *tail, bool cutoff)
{
    arc_equations fit = {.tail = tail, .log_unit = log_unit_curvature(tail, cutoff)};
    fit.arc = (hubtail_arc){.cutoff = cutoff, .slope = hubtail_fit_limit_slope(tail)};
    if (tail->law.discrete && cutoff)
        fit.arc.slope = fmin(fit.arc.slope, 1 / tail->spread) + 1;
    return fit;
}

bool hubtail_fit_arc(const hubtail_condensed_tail *tail, bool cutoff, hubtail_arc *arc)
{
    arc_equations fit = near_limit(tail, cutoff);
    double at_limit = bend_score(LEAST_LOG_BEND, &fit);
    if (!(at_limit > HUBTAIL_LEAST_SCORE))
        return false;

    /* Counts in two neighbouring bins fit ever better as the arc narrows. At this bound it is a
     * hundredth of a bin wide, and the likelihood has reached its supremum. */
    double most = log(1e3) - 2 * log(tail->spread) - fit.log_unit;
    hubtail_fit_bend(bend_score, &fit, -INFINITY, at_limit, most);
    *arc = fit.arc;
    return true;
}

double hubtail_cutoff_information(const hubtail_condensed_tail *tail, const hubtail_arc *best)
{
    const double step = 1e-4;
    arc_equations fit = near_limit(tail, true);
    bend_score(LEAST_LOG_BEND, &fit);
    double at_limit = fit.model.variance - fit.data.variance;
    fit.arc.slope = best->slope;
    double fall = -bend_score(best->log_curvature - fit.log_unit + step, &fit) / step;
    return fall * fit.data.bend * (fit.model.variance - fit.data.variance) / at_limit;
}

typedef struct {
    hubtail_objective *objective;
    void *context;
} peak_search;

static double descent(double x, void *context, double *slope)
{
    const peak_search *search = context;
    const double step = 1e-4;
    double before = search->objective(x - step, search->context);
    double after = search->objective(x + step, search->context);
    *slope = 2 * (2 * search->objective(x, search->context) - before - after) / step;
    return before - after;
}

double hubtail_find_peak(hubtail_objective *objective, void *context)
{
    /* Newton's method leaves an error of about the square of its last step. */
    return hubtail_find_root(descent, &(peak_search){objective, context}, -INFINITY, INFINITY, 0,
                             1e-6);
}
