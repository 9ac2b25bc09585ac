/* The cumulative hazard H = (x / scale)^beta has the standard exponential law. It is kept in logs,
 * and its differences are never formed by subtraction. */
#include "analyses/fit/families/family.h"
#include "analyses/fit/families/fitting.h"
#include "core/math/decay.h"
#include "core/math/special.h"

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

static double open_tail(const hubtail_model *model, double x)
{
    const hubtail_distribution *law = &model->law;
    double start = hubtail_bin_start(law, x), low = hubtail_bin_start(law, law->xmin);
    double hazard = exp(log_hazard(model, start));
    double share = -expm1(-law->parameters[0] * hubtail_log_ratio(start, low));
    return isfinite(hazard) ? exp(-hazard * share) : NAN;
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

/* The log of the mass that exp(-rate t) gives to a stretch of y, relative to its height at the
 * start; for no stretch, the log of dt/dy. In parts, since the gain may underflow or overflow. */
static double log_mass(const profile *at, double end, double stretch)
{
    double z = at->rate > 0 ? at->rate * gain(at, end, stretch) : 0;
    double log_rise = at->beta * (end - at->top);
    if (z > 40)
        return -log(at->rate);
    if (stretch == 0)
        return log_rise;
    return log_rise + hubtail_decay_log_total(at->beta, stretch) + hubtail_decay_log_total(z, 1);
}

/* The mean log-likelihood, up to a constant. */
static double profile_height(const profile *at)
{
    const hubtail_condensed_tail *tail = at->tail;
    double height = -log_mass(at, tail->to, tail->to - tail->from);
    for (size_t i = 0; i < tail->size; i++) {
        double y = tail->y[i], stretch = tail->width[i];
        height += tail->weight[i] *
                  (log_mass(at, y + stretch, stretch) - at->rate * gain(at, y, y - tail->from));
    }
    return height;
}

/* Past the first bound, the largest value alone counts and the score is negative. At the second,
 * the law fits within the edges of a bin or two, and the likelihood has reached its supremum. Past
 * the third, rounding ln_scale would move the law. */
static double most_log_bend(const profile *at)
{
    const hubtail_condensed_tail *tail = at->tail;
    double below_top = 0, narrowest = INFINITY;
    for (size_t i = 0; i < tail->size; i++) {
        below_top += tail->weight[i] * (at->top - tail->y[i]);
        narrowest = fmin(narrowest, tail->width[i]);
    }
    double beta = fmin(100 / below_top, 200 / narrowest);
    return log(fmin(beta, 1e14 / (1 + fabs(log(tail->origin)))) * tail->spread);
}

/* Below a finite xmax the profile can have several peaks: a rising power law is the limit rate = 0
 * at a positive beta. So scan for every fall of the score through 0, and keep the highest. */
static profile highest_peak(profile at)
{
    double most = most_log_bend(&at), low = -INFINITY, score_at_low = bend_score(low, &at);
    profile best = at;
    while (low < most) {
        double high = isinf(at.tail->to) ? most : fmin(fmax(low + 0.25, -3), most);
        double score_at_high = high < most ? bend_score(high, &at) : 0;
        if (score_at_low > HUBTAIL_LEAST_SCORE && score_at_high <= HUBTAIL_LEAST_SCORE) {
            hubtail_fit_bend(bend_score, &at, low, score_at_low, high);
            if (isinf(low) || profile_height(&at) > profile_height(&best))
                best = at;
        }
        low = high;
        score_at_low = score_at_high;
    }
    return best;
}

static bool fit(const hubtail_condensed_tail *tail, double *parameters)
{
    profile at = highest_peak((profile){.tail = tail, .top = tail->y[tail->size - 1]});
    double hazard = at.rate * gain(&at, tail->to, tail->to - tail->from);
    if (!(at.beta > 0 && hazard > HUBTAIL_LEAST_SCORE))
        return false;
    parameters[0] = at.beta;
    parameters[1] = log(tail->origin) + (at.top - log(at.rate / at.beta) / at.beta);
    return true;
}

const hubtail_family_row hubtail_weibull_row = {
    .name = "weibull",
    .parameters = {"beta", "ln_scale"},
    .domain = "beta above 0",
    .binned = true,
    .prepare = prepare,
    .log_density = log_density,
    .open_tail = open_tail,
    .fit = fit,
};
