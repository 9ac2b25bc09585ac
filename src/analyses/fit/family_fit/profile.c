/* Profile-likelihood intervals. Resamples never exceed the data, so alone they cover too seldom
 * for a parameter that the largest values decide. */
#include "analyses/fit/family_fit/uncertainty.h"
#include "core/optimize/profile_interval.h"
#include "core/parallel.h"

/* A parameter that can go this many e-folds from its estimate can go all the way. The other must be
 * able to follow it, as mu does sigma squared. */
static const double REACH = 25, FOLLOWING_REACH = 60;

/* Each parameter is moved on a scale that is logarithmic far from 0: its log if it is positive, and
 * otherwise its asinh in some unit. */
typedef struct {
    const hubtail_condensed_tail *tail;
    double n, unit;
    double peak[HUBTAIL_MAX_PARAMETERS], at[HUBTAIL_MAX_PARAMETERS];
    size_t held;
} surface;

static bool is_positive(const surface *s, size_t i)
{
    hubtail_family family = s->tail->law.family;
    return family == HUBTAIL_WEIBULL ? i == 0 : i == 1;
}

static double parameter_at(const surface *s, size_t i, double t)
{
    return is_positive(s, i) ? exp(t) : s->unit * sinh(t);
}

static double loglik(const surface *s)
{
    hubtail_distribution law = s->tail->law;
    for (size_t i = 0; hubtail_family_parameter(law.family, i); i++)
        law.parameters[i] = parameter_at(s, i, s->at[i]);
    hubtail_model model;
    if (hubtail_model_make(&law, &model, NULL) != HUBTAIL_OK)
        return -INFINITY;
    return fmax(s->n * hubtail_model_mean_loglik(&model, s->tail), -INFINITY);
}

static hubtail_curve curve_of(surface *s, double (*height)(double, void *))
{
    return (hubtail_curve){height, s, 1e-4 + 1e-13 * s->n, 1 / sqrt(s->n)};
}

static double along_other(double t, void *context)
{
    surface *s = context;
    s->at[1 - s->held] = t;
    return loglik(s);
}

static double profile(double t, void *context)
{
    surface *s = context;
    s->at[s->held] = t;
    if (!hubtail_family_parameter(s->tail->law.family, 1) || hubtail_task_cancelled())
        return loglik(s);
    double other = s->peak[1 - s->held];
    hubtail_curve curve = curve_of(s, along_other);
    hubtail_interval range = {other - FOLLOWING_REACH, other + FOLLOWING_REACH};
    return hubtail_maximise_on_line(&curve, range, other).height;
}

/* Widens the interval to take in that of the held parameter. */
static void widen(surface *s, hubtail_interval *interval)
{
    hubtail_curve curve = curve_of(s, profile);
    hubtail_point top = {s->peak[s->held], profile(s->peak[s->held], s)};
    hubtail_interval range = {top.x - REACH, top.x + REACH};
    hubtail_interval ends = hubtail_profile_interval(&curve, top, HUBTAIL_FALL_95, range);
    interval->low =
        fmin(interval->low, parameter_at(s, s->held, ends.low == range.low ? -INFINITY : ends.low));
    interval->high = fmax(interval->high,
                          parameter_at(s, s->held, ends.high == range.high ? INFINITY : ends.high));
}

hubtail_status hubtail_family_profile(const hubtail_family_problem *problem,
                                      hubtail_interval *parameters, hubtail_error *err)
{
    const hubtail_family_tail *best = &problem->best;
    hubtail_family_search search = problem->search;
    search.coarse = true;
    hubtail_condensed_tail tail;
    hubtail_status status =
        hubtail_family_condense(&search, &problem->data, best->first, &tail, err);
    if (status == HUBTAIL_OK) {
        surface s = {.tail = &tail, .n = problem->data.at_least[best->first], .unit = 1};
        if (search.family == HUBTAIL_EXPONENTIAL)
            s.unit = 1 / (tail.x[tail.size - 1] - tail.law.xmin);
        for (size_t i = 0; hubtail_family_parameter(search.family, i); i++)
            s.peak[i] =
                is_positive(&s, i) ? log(best->parameters[i]) : asinh(best->parameters[i] / s.unit);
        for (; hubtail_family_parameter(search.family, s.held); s.held++)
            widen(&s, &parameters[s.held]);
    }
    hubtail_condensed_tail_free(&tail);
    return status;
}
