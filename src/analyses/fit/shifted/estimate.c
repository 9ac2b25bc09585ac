#include "analyses/fit/shifted/estimate.h"

#include <math.h>

#include "analyses/fit/shifted/scoring.h"
#include "core/optimize/profile_interval.h"

static const double ENOUGH = 1e-13;

/* The laws of one exponent lie on a ray from a = b = 0, whose angle has the tangent xi. The angle
 * is 0 for an exponential tail, and passes a right angle only under an xmax. */
typedef struct {
    const hubtail_cell_tail *tail;
    hubtail_cell_law_fit best;
} profile;

static double loglik_at(double angle, void *context)
{
    const profile *way = context;
    double radius = hypot(way->best.a, way->best.b);
    /* A trace of b keeps the climb from passing through the origin to the opposite ray. */
    double a = radius * cos(angle), b = radius * fmax(sin(angle), 1e-100);
    hubtail_cell_law_fit fit =
        hubtail_cell_law_best_multiple(HUBTAIL_CELL_SHIFTED, way->tail, a, b, ENOUGH);
    return (way->best.deviance - fit.deviance) / 2;
}

/* The exponent at which the profile leaves the interval, on the way to the angle `end`. */
static double interval_end(profile way, double end)
{
    hubtail_point peak = {atan2(way.best.b, way.best.a), 0};
    if (end == peak.x || (end != M_PI_2 && loglik_at(end, &way) > -HUBTAIL_FALL_95))
        return end == 0 ? INFINITY : -INFINITY;
    hubtail_curve curve = {loglik_at, &way, 0, fmin(1 / sqrt(way.tail->n), fabs(end - peak.x) / 2)};
    return 1 + 1 / tan(hubtail_profile_end(&curve, peak, 0, -HUBTAIL_FALL_95, end));
}

static hubtail_interval exponent_interval(const hubtail_cell_tail *tail, hubtail_cell_law_fit best)
{
    profile way = {tail, best};
    bool open = isinf(tail->edge[tail->size]);
    return (hubtail_interval){interval_end(way, open ? M_PI_2 : M_PI), interval_end(way, 0)};
}

static double saturated_loglik(const hubtail_cell_tail *tail)
{
    double sum = 0;
    for (size_t i = 0; i < tail->size; i++)
        sum += tail->count[i] * hubtail_log_ratio(tail->count[i], tail->n);
    return sum;
}

/* The density is k s^k (x - u + s)^-(k + 1), over the share of that law which lies in the cells. */
static double log_normaliser(const hubtail_cell_tail *tail, double k, double log_s)
{
    double top = tail->edge[tail->size], kept = 1;
    if (isfinite(top))
        kept = -expm1(-k * hubtail_log_add(0, log(top - tail->threshold) - log_s));
    return log(k / kept) + k * log_s;
}

void hubtail_shifted_estimate(const hubtail_cell_tail *tail, hubtail_shifted_tail *result)
{
    hubtail_cell_law_fit best = hubtail_cell_law_best(HUBTAIL_CELL_SHIFTED, tail, ENOUGH);
    double a = best.a, b = best.b;
    double log_s = log(tail->span) - b - log(-expm1(-b)); /* of threshold + shift */
    result->threshold = tail->threshold;
    result->end = tail->edge[tail->size];
    result->n_tail = tail->n;
    result->cells = tail->size;
    result->exponent = 1 + a / b;
    result->interval = exponent_interval(tail, best);
    result->shift = exp(log_s) - tail->threshold;
    result->xi = b / a;
    result->scale = b > 0 ? exp(log_s + log(b)) / a : tail->span / a;
    result->loglik = saturated_loglik(tail) - best.deviance / 2;
    result->log_normaliser = b > 0 ? log_normaliser(tail, a / b, log_s) : NAN;
}
