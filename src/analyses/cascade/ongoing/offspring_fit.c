/* R and k, with the law of the delays profiled out. The best law depends on R, and hardly on k. So
 * it is found at a few values of R, and taken from the line between them elsewhere. The result is
 * a likelihood of R and k alone, whose error is of the second order in that of the line. */
#include "analyses/cascade/ongoing/timed_fit.h"

static const double FAR_FALL = 3.3; /* past the joint 95% region */

/* Steps out until the likelihood has fallen far, by about a standard error a step. */
static hubtail_box_peak *trace_side(hubtail_box box, hubtail_box_peak *top, int side)
{
    hubtail_interval range = box.sides[HUBTAIL_AT_R];
    double edge = side > 0 ? range.high : range.low, root = 0;
    double step = top->se[HUBTAIL_AT_R] > 0 ? fmin(top->se[HUBTAIL_AT_R], 0.3) : 0.3, growth = 0;
    hubtail_box_peak *at = top;
    for (int i = 0; i < HUBTAIL_PATH_SIDE && at->x[HUBTAIL_AT_R] != edge &&
                    top->height - at->height < FAR_FALL;
         i++) {
        hubtail_box_peak *next = at + side;
        for (size_t j = 0; j < HUBTAIL_BOX_SIDES; j++)
            next->x[j] = at->x[j] + (i ? growth * (at->x[j] - at[-side].x[j]) : 0);
        double log_R = fmin(fmax(at->x[HUBTAIL_AT_R] + side * step, range.low), range.high);
        box.sides[HUBTAIL_AT_R] = (hubtail_interval){log_R, log_R};
        hubtail_maximise_in_box(&box, 1e-2, at = next);
        double last_root = root;
        root = sqrt(2 * fmax(top->height - at->height, 0));
        growth = fmin(fmax(1 / fmax(root - last_root, 0.1), 0.5), 2);
        step *= growth;
    }
    return at;
}

static double loglik_on_path(double R, double k, void *context)
{
    hubtail_timed_fit *fit = context;
    double log_R = log(R), point[HUBTAIL_BOX_SIDES];
    const hubtail_box_peak *below = fit->first;
    while (below < fit->last && below[1].x[HUBTAIL_AT_R] <= log_R)
        below++;
    const hubtail_box_peak *above = below + (below < fit->last && below->x[HUBTAIL_AT_R] < log_R);
    double way = above > below ? (log_R - below->x[HUBTAIL_AT_R]) /
                                     (above->x[HUBTAIL_AT_R] - below->x[HUBTAIL_AT_R])
                               : 0;
    for (size_t i = 0; i < HUBTAIL_BOX_SIDES; i++)
        point[i] = below->x[i] + way * (above->x[i] - below->x[i]);
    hubtail_timed_set_delays(&fit->likelihood, point);
    return hubtail_timed_loglik(R, k, &fit->likelihood);
}

hubtail_offspring_fit hubtail_timed_fit_model(hubtail_timed_fit *fit, hubtail_offspring_model model,
                                              hubtail_surface *surface)
{
    hubtail_box box = fit->box;
    hubtail_box_peak *top = fit->first = fit->last = &fit->path[HUBTAIL_PATH_SIDE];
    *top = fit->peak;
    if (model != HUBTAIL_MODEL_NEGATIVE_BINOMIAL) {
        double place = hubtail_timed_place_of_k(model == HUBTAIL_MODEL_POISSON ? INFINITY : 1);
        box.sides[HUBTAIL_AT_K] = (hubtail_interval){place, place};
        hubtail_maximise_in_box(&box, 1e-6, top);
    }
    unsigned others = 0;
    for (size_t i = HUBTAIL_AT_MEAN; i < HUBTAIL_BOX_SIDES; i++)
        others += box.sides[i].low < box.sides[i].high;
    if (others) {
        fit->first = trace_side(box, top, -1);
        fit->last = trace_side(box, top, 1);
    }
    hubtail_objective objective = {.loglik = loglik_on_path,
                                   .context = fit,
                                   .mean_guess = exp(top->x[HUBTAIL_AT_R]),
                                   .events = fmax(fit->likelihood.all_children, 0),
                                   .others = others,
                                   .fixed_R = fit->options->fixed_R,
                                   .fixed_k = fit->options->fixed_k};
    hubtail_offspring_fit found = hubtail_fit_objective(&objective, model, surface);
    /* Ever longer delays may leave room for an ever higher R, until the path runs out. */
    if (others && !objective.fixed_R && found.R.interval.high > exp(fit->last->x[HUBTAIL_AT_R]))
        found.R.interval.high = INFINITY;
    if (model == HUBTAIL_MODEL_NEGATIVE_BINOMIAL && !objective.fixed_R) {
        found.R.interval = hubtail_timed_allow_for_rivals(fit, HUBTAIL_AT_R, found.R.interval);
        found.R.interval.low = fmin(found.R.interval.low, hubtail_timed_least_R(fit));
    }
    return found;
}
