#include "analyses/fit/shifted/laws.h"

#include <math.h>

#include "core/math/bent_power_law.h"
#include "core/math/special.h"

/* Below this bend the closed forms of the slopes cancel, and a short series takes over. */
static const double SLIGHT = 1e-7;

/* Above this one e^b - 1 is e^b, which may overflow, as y may underflow. */
static const double STEEP = 40;

void hubtail_cell_tail_make(const hubtail_partition *cells, size_t first, hubtail_cell_tail *tail)
{
    const double *edge = tail->edge = cells->edge + first;
    size_t size = tail->size = cells->size - first;
    tail->count = cells->count + first;
    tail->threshold = edge[0];
    tail->span = edge[size - 1] - edge[0];
    tail->n = 0;
    for (size_t i = 0; i < size; i++)
        tail->n += tail->count[i];
    double log_span = hubtail_log_ratio(edge[size - 1], edge[0]);
    for (size_t i = 0; i <= size; i++) {
        tail->y[i] = fmin((edge[i] - edge[0]) / tail->span, 1e100); /* its square is finite */
        tail->t[i] = hubtail_log_ratio(edge[i], edge[0]) / log_span;
    }
}

/* H at an edge, and its slopes. */
typedef struct {
    double h, by_a, by_b;
} hazard;

static hazard slightly_bent(double a, double b, double x, double side)
{
    double bend = side * x * (1 - x) / 2;
    return (hazard){a * (x + b * bend), x + b * bend, a * bend};
}

static hazard shifted(const hubtail_cell_tail *tail, size_t i, double a, double b, double grown)
{
    double y = tail->y[i], rise, rate;
    if (b * (1 + y) < SLIGHT || b == 0)
        return slightly_bent(a, b, y, 1);
    if (b < STEEP) {
        rise = log1p(grown * y);
        rate = (grown + 1) / (grown + 1 / y);
    } else {
        double log_product = b + hubtail_log_ratio(tail->edge[i] - tail->threshold, tail->span);
        rise = hubtail_log_add(0, log_product);
        rate = exp(log_product - rise);
    }
    double shape = rise / b;
    return (hazard){a * shape, shape, a * (rate - shape) / b};
}

static hazard weibull(double t, double a, double b, double grown)
{
    if (b * (1 + t) < SLIGHT)
        return slightly_bent(a, b, t, -1);
    double rise = expm1(b * t), shape = rise / grown;
    return (hazard){a * shape, shape, a * (t * (rise + 1) - shape * (grown + 1)) / grown};
}

static hazard hazard_at(hubtail_cell_law law, const hubtail_cell_tail *tail, size_t i, double a,
                        double b, double grown)
{
    double t = tail->t[i], y = tail->y[i];
    if (isinf(t))
        return (hazard){a >= 0 ? INFINITY : NAN, 0, 0};
    if (law == HUBTAIL_CELL_TAPERED)
        return (hazard){a * t + b * y, t, y};
    return law == HUBTAIL_CELL_SHIFTED ? shifted(tail, i, a, b, grown) : weibull(t, a, b, grown);
}

static void hazard_masses(hubtail_cell_law law, const hubtail_cell_tail *tail, double a, double b,
                          hubtail_cell_mass *masses)
{
    double grown = expm1(b), left = a < 0 ? -1 : 1;
    hazard low = {0};
    for (size_t i = 0; i < tail->size; i++) {
        hazard high = hazard_at(law, tail, i + 1, a, b, grown);
        double rise = high.h - low.h, passing, stopping;
        if (rise < 0.7) {
            stopping = -expm1(-rise);
            passing = 1 - stopping;
        } else {
            passing = exp(-rise);
            stopping = 1 - passing;
        }
        masses[i] = (hubtail_cell_mass){left * stopping, -low.by_a, -low.by_b};
        if (passing > 0 && stopping != 0) {
            double odds = passing / stopping;
            masses[i].by_a += odds * (high.by_a - low.by_a);
            masses[i].by_b += odds * (high.by_b - low.by_b);
        }
        left *= passing;
        low = high;
    }
}

static void lognormal_masses(const hubtail_cell_tail *tail, double a, double b,
                             hubtail_cell_mass *masses)
{
    hubtail_arc arc = {.slope = a, .curvature = fmax(b, 1e-12)};
    double top = -INFINITY;
    for (size_t i = 0; i < tail->size; i++) {
        hubtail_arc_moments cell = hubtail_arc_bin(&arc, tail->t[i], tail->t[i + 1] - tail->t[i]);
        masses[i] = (hubtail_cell_mass){cell.log_total, -cell.mean,
                                        -(cell.variance + cell.mean * cell.mean) / 2};
        if (tail->t[i + 1] == tail->t[i])
            masses[i] = (hubtail_cell_mass){-INFINITY, 0, 0};
        top = fmax(top, masses[i].mass);
    }
    for (size_t i = 0; i < tail->size; i++)
        masses[i].mass = exp(masses[i].mass - top);
}

void hubtail_cell_law_masses(hubtail_cell_law law, const hubtail_cell_tail *tail, double a,
                             double b, hubtail_cell_mass *masses)
{
    if (law == HUBTAIL_CELL_LOGNORMAL)
        lognormal_masses(tail, a, b, masses);
    else
        hazard_masses(law, tail, a, b, masses);
}
