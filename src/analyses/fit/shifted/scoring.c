#include "analyses/fit/shifted/scoring.h"

#include <math.h>

#include "core/math/special.h"

enum { MAX_STEPS = 100, MAX_HALVINGS = 30 };

/* A point, with the slope of the log-likelihood there and the expected information. */
typedef struct {
    hubtail_cell_law_fit fit;
    double by_a, by_b, aa, ab, bb;
} point;

/* The deviance is a sum of terms that are each at least 0, so that it keeps its accuracy at any
 * count. It is NaN outside the law's domain. */
static point point_at(hubtail_cell_law law, const hubtail_cell_tail *tail, double a, double b)
{
    hubtail_cell_mass masses[HUBTAIL_MAX_CELLS];
    hubtail_cell_law_masses(law, tail, a, b, masses);
    double total = 0, mean_a = 0, mean_b = 0;
    for (size_t i = 0; i < tail->size; i++) {
        total += masses[i].mass;
        mean_a += masses[i].mass * masses[i].by_a;
        mean_b += masses[i].mass * masses[i].by_b;
    }
    point at = {.fit = {a, b, total > 0 && isfinite(total) ? 0 : NAN}};
    mean_a /= total, mean_b /= total;
    for (size_t i = 0; i < tail->size; i++) {
        double count = tail->count[i], expected = masses[i].mass * (tail->n / total);
        double by_a = masses[i].by_a - mean_a, by_b = masses[i].by_b - mean_b;
        double ratio = expected / count + 1e-300;
        at.fit.deviance += 2 * count * (ratio - 1 - log(ratio));
        at.by_a += (count - expected) * by_a;
        at.by_b += (count - expected) * by_b;
        at.aa += expected * by_a * by_a;
        at.ab += expected * by_a * by_b;
        at.bb += expected * by_b * by_b;
    }
    return at;
}

typedef struct {
    double a, b;
} step;

/* What the deviance should fall by. */
static double promise(const point *at, step by)
{
    return 2 * (at->by_a * by.a + at->by_b * by.b) -
           (at->aa * by.a * by.a + 2 * at->ab * by.a * by.b + at->bb * by.b * by.b);
}

static step step_along(const point *at, step line)
{
    double length =
        (at->by_a * line.a + at->by_b * line.b) /
        (at->aa * line.a * line.a + 2 * at->ab * line.a * line.b + at->bb * line.b * line.b);
    return (step){length * line.a, length * line.b};
}

/* The best step that keeps b, and for the tapered law a, from falling below 0. */
static step free_step(hubtail_cell_law law, const point *at)
{
    double a = at->fit.a, b = at->fit.b, least_a = law == HUBTAIL_CELL_TAPERED ? -a : -INFINITY;
    double determinant = at->aa * at->bb * (1 + 1e-12) - at->ab * at->ab;
    step by = {(at->bb * at->by_a - at->ab * at->by_b) / determinant,
               (at->aa * at->by_b - at->ab * at->by_a) / determinant};
    if (by.b >= -b && by.a >= least_a)
        return by;
    if (by.a < least_a && by.b >= -b)
        return (step){-a, fmax((at->by_b + at->ab * a) / at->bb, -b)};
    return (step){fmax((at->by_a + at->ab * b) / at->aa, least_a), -b};
}

/* Takes as much of the step as gains anything. */
static bool advance(hubtail_cell_law law, const hubtail_cell_tail *tail, step by, point *at)
{
    double reach = 4 + fabs(at->fit.a) + at->fit.b;
    double share = fmin(1, reach / (fabs(by.a) + fabs(by.b)));
    for (int i = 0; i < MAX_HALVINGS; i++) {
        double b = at->fit.b + share * by.b;
        point next = point_at(law, tail, at->fit.a + share * by.a, b);
        if (b >= 0 && next.fit.deviance < at->fit.deviance) {
            *at = next;
            return true;
        }
        share /= 2;
    }
    return false;
}

/* Along the line through the origin, if there is one. */
static hubtail_cell_law_fit climb(hubtail_cell_law law, const hubtail_cell_tail *tail, double a,
                                  double b, bool on_line, double enough)
{
    point at = point_at(law, tail, a, b);
    for (int i = 0; i < MAX_STEPS; i++) {
        step by = on_line ? step_along(&at, (step){a, b}) : free_step(law, &at);
        if (!(promise(&at, by) > enough * (1 + at.fit.deviance)) || !advance(law, tail, by, &at))
            break;
    }
    at.fit.deviance = isnan(at.fit.deviance) ? INFINITY : at.fit.deviance;
    return at.fit;
}

static double thinning(const hubtail_cell_tail *tail)
{
    return log(tail->n / tail->count[tail->size - 1]);
}

/* The bend of the shifted law or the Weibull that has half of its H where the data do. */
static double first_bend(hubtail_cell_law law, const hubtail_cell_tail *tail)
{
    size_t i = tail->size - 1;
    double above = tail->count[i], halfway = sqrt(above * tail->n);
    while (i > 1 && (above < halfway || i == tail->size - 1))
        above += tail->count[--i];
    if (law == HUBTAIL_CELL_WEIBULL)
        return fmin(fmax(2 * log(tail->t[i] / (1 - tail->t[i])), 0), 30);
    double last = tail->edge[tail->size - 1];
    return fmax(2 * hubtail_log_ratio(last - tail->edge[i], tail->edge[i] - tail->threshold), 0);
}

/* Under an xmax every shift gives the same flat density at exponent 0, and there may be a peak on
 * either side of that. So one climb starts from the exponential law, and one from the pure law. */
static hubtail_cell_law_fit best_under_xmax(const hubtail_cell_tail *tail, double enough)
{
    double light = hubtail_cell_law_best_unbent(HUBTAIL_CELL_SHIFTED, tail, enough).a;
    double pure = hubtail_cell_law_best_unbent(HUBTAIL_CELL_TAPERED, tail, enough).a;
    double no_shift = hubtail_log_ratio(tail->edge[tail->size - 1], tail->threshold);
    hubtail_cell_law_fit one = climb(HUBTAIL_CELL_SHIFTED, tail, light, 0, false, enough);
    hubtail_cell_law_fit other = climb(HUBTAIL_CELL_SHIFTED, tail, pure, no_shift, false, enough);
    return other.deviance < one.deviance ? other : one;
}

hubtail_cell_law_fit hubtail_cell_law_best(hubtail_cell_law law, const hubtail_cell_tail *tail,
                                           double enough)
{
    if (law == HUBTAIL_CELL_SHIFTED && isfinite(tail->edge[tail->size]))
        return best_under_xmax(tail, enough);
    double a = thinning(tail);
    if (law == HUBTAIL_CELL_TAPERED || law == HUBTAIL_CELL_LOGNORMAL)
        return climb(law, tail, 0.75 * a, 0.25 * a, false, enough);
    return climb(law, tail, a, first_bend(law, tail), false, enough);
}

hubtail_cell_law_fit hubtail_cell_law_best_multiple(hubtail_cell_law law,
                                                    const hubtail_cell_tail *tail, double a,
                                                    double b, double enough)
{
    return climb(law, tail, a, b, true, enough);
}

hubtail_cell_law_fit hubtail_cell_law_best_unbent(hubtail_cell_law law,
                                                  const hubtail_cell_tail *tail, double enough)
{
    return climb(law, tail, thinning(tail), 0, true, enough);
}
