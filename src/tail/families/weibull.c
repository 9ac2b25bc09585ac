/* The cumulative hazard H = (x / scale)^beta has the standard exponential law. It is kept in logs,
 * and its differences are never formed by subtraction. */
#include "core/decay.h"
#include "core/special.h"
#include "tail/families/family.h"
#include "tail/families/fitting.h"

static double log_hazard(const hubtail_model *model, double x)
{
    return model->log_hazard + model->law.parameters[0] * hubtail_log_ratio(x, model->origin);
}

/* The log of what H gains over a stretch of log x, given log H at its end. */
static double log_gain(const hubtail_model *model, double log_end, double stretch)
{
    return log_end + log(-expm1(-model->law.parameters[0] * stretch));
}

/* log(1 - exp(-gain)): the chance of ending within a stretch, given its start was reached. */
static double log_chance(double log_of_gain)
{
    return log_of_gain < -40 ? log_of_gain : log(-expm1(-exp(log_of_gain)));
}

static bool prepare(hubtail_model *model)
{
    const hubtail_distribution *law = &model->law;
    double beta = law->parameters[0], ln_scale = law->parameters[1];
    if (beta <= 0)
        return false;
    double low = hubtail_bin_start(law, law->xmin), high = hubtail_bins_end(law);
    model->mode = beta > 1 ? exp(ln_scale + log1p(-1 / beta) / beta) : 0;
    model->origin = hubtail_nearest_in_support(law, model->mode);
    model->log_hazard = beta * (log(model->origin) - ln_scale);
    model->log_total =
        log_chance(log_gain(model, log_hazard(model, high), hubtail_log_ratio(high, low)));
    return isfinite(model->log_hazard);
}

static double log_density(const hubtail_model *model, double x)
{
    const hubtail_distribution *law = &model->law;
    double beta = law->parameters[0], start = hubtail_bin_start(law, x);
    double here = log_hazard(model, start);
    double passed =
        exp(log_gain(model, here, hubtail_log_ratio(start, hubtail_bin_start(law, law->xmin))));
    if (isinf(passed))
        return -INFINITY;
    if (!law->discrete)
        return log(beta) + here - log(x) - passed - model->log_total;
    double width = log1p(1 / start);
    return log_chance(log_gain(model, here + beta * width, width)) - passed - model->log_total;
}

/* Given beta, t = (e^(beta y) - e^(beta from)) / (beta e^(beta top)) is exponential, where top is
 * the largest y. So its rate is profiled out, and beta = 0, where t = y - from, is the power law.
 */
typedef struct {
    const hubtail_condensed_tail *tail;
    double top;
    double beta, rate;
} profile;

/* What t gains over a stretch of y that stops at `end`. */
static double gain(const profile *at, double end, double stretch)
{
    if (at->beta == 0 || stretch == 0)
        return stretch;
    return exp(at->beta * (end - at->top)) * -expm1(-at->beta * stretch) / at->beta;
}

/* The derivative of that gain's log in beta. */
static double gain_growth(const profile *at, double end, double stretch)
{
    return end - at->top - hubtail_decay_mean(at->beta, stretch);
}

/* The derivative in beta of log(1 - exp(-rate gain)). */
static double chance_growth(const profile *at, double end, double stretch, double gained)
{
    double z = at->rate * gained;
    if (!(z < 700))
        return 0;
    return (1 - at->rate * hubtail_decay_mean(at->rate, gained)) * gain_growth(at, end, stretch);
}

/* Moves the profile to beta, and returns the mean log-likelihood's derivative there. */
static double profile_score(profile *at, double beta)
{
    const hubtail_condensed_tail *tail = at->tail;
    double *start = tail->scratch, *width = tail->scratch + tail->size;
    at->beta = beta;
    for (size_t i = 0; i < tail->size; i++) {
        start[i] = gain(at, tail->y[i], tail->y[i] - tail->from);
        width[i] = gain(at, tail->y[i] + tail->width[i], tail->width[i]);
    }
    double span = gain(at, tail->to, tail->to - tail->from);
    at->rate = fmax(
        hubtail_fit_decay(&(hubtail_grouped_data){tail->size, start, width, tail->weight, span}),
        0);

    double score = -chance_growth(at, tail->to, tail->to - tail->from, span);
    for (size_t i = 0; i < tail->size; i++) {
        double y = tail->y[i], stretch = tail->width[i];
        score += tail->weight[i] * (chance_growth(at, y + stretch, stretch, width[i]) -
                                    at->rate * start[i] * gain_growth(at, y, y - tail->from));
    }
    return score;
}

static double bend_score(double log_bend, void *context)
{
    profile *at = context;
    return profile_score(at, exp(log_bend) / at->tail->spread) / at->tail->spread;
}

/* A falling power law is the limit beta = 0. One that rises in y, below a finite xmax, is the limit
 * rate = 0 with beta as its power: the best fit unless the rate lifts off there. */
static bool leaves_rising_limit(profile *at)
{
    profile_score(at, -hubtail_fit_limit_slope(at->tail));
    return at->rate * gain(at, at->top, at->top - at->tail->from) > HUBTAIL_LEAST_SCORE;
}

static bool fit(const hubtail_condensed_tail *tail, double *parameters)
{
    profile at = {.tail = tail, .top = tail->y[tail->size - 1]};
    double at_limit = bend_score(-INFINITY, &at);
    if (at.rate > 0 ? !(at_limit > HUBTAIL_LEAST_SCORE) : !leaves_rising_limit(&at))
        return false;

    /* Past the first bound, rounding ln_scale would move the law. At the second, it fits within the
     * edges of a bin or two, and the likelihood has reached its supremum. */
    double log_origin = log(tail->origin);
    double most = fmin(1e14 / (1 + fabs(log_origin)), 200 / tail->width[tail->size - 1]);
    hubtail_fit_bend(bend_score, &at, fmax(at_limit, HUBTAIL_LEAST_SCORE),
                     log(most * tail->spread));
    parameters[0] = at.beta;
    parameters[1] = log_origin + (at.top - log(at.rate / at.beta) / at.beta);
    return at.rate > 0;
}

const hubtail_family_row hubtail_weibull_row = {
    .name = "weibull",
    .parameters = {"beta", "ln_scale"},
    .domain = "beta above 0",
    .binned = true,
    .prepare = prepare,
    .log_density = log_density,
    .fit = fit,
};
