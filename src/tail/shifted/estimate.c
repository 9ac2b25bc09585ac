#include "tail/shifted/estimate.h"

#include <math.h>

#include "core/optimize/root.h"
#include "core/special.h"
#include "tail/shifted/scoring.h"

static const double ENOUGH = 1e-13;

/* The laws of one exponent lie on a ray from a = b = 0, whose angle has the tangent xi. The angle
 * is 0 for an exponential tail, and passes a right angle only under an xmax. */
typedef struct {
    const hubtail_cell_tail *tail;
    hubtail_cell_law_fit best;
    double from, unit; /* the best angle, and a first step from it, of either sign */
} profile;

/* The root of the deviance's rise is nearly linear in the angle. */
static double excess_at(const profile *way, double angle)
{
    double radius = hypot(way->best.a, way->best.b);
    /* A trace of b keeps the climb from passing through the origin to the opposite ray. */
    double a = radius * cos(angle), b = radius * fmax(sin(angle), 1e-100);
    hubtail_cell_law_fit fit =
        hubtail_cell_law_best_multiple(HUBTAIL_CELL_SHIFTED, way->tail, a, b, ENOUGH);
    return sqrt(fmin(fmax(fit.deviance - way->best.deviance, 0), 1e300)) - HUBTAIL_Z_95;
}

static double excess(double steps, void *context, double *slope)
{
    (void)slope;
    const profile *way = context;
    return excess_at(way, way->from + steps * way->unit);
}

/* The exponent at which the profile leaves the interval, on the way to the angle `end`. */
static double interval_end(profile way, double end)
{
    bool open = isinf(way.tail->edge[way.tail->size]);
    if (end == way.from || ((end == 0 || !open) && excess_at(&way, end) < 0))
        return end == 0 ? INFINITY : -INFINITY;
    double room = end - way.from;
    way.unit = copysign(fmin(1 / sqrt(way.tail->n), fabs(room) / 2), room);
    double steps = hubtail_find_root(excess, &way, 0, room / way.unit, 1, 1e-5);
    return 1 + 1 / tan(way.from + steps * way.unit);
}

static hubtail_interval exponent_interval(const hubtail_cell_tail *tail, hubtail_cell_law_fit best)
{
    profile way = {tail, best, atan2(best.b, best.a), 0};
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
