#include "core/optimize/profile_interval.h"

#include <math.h>

#include "core/optimize/root.h"

typedef struct {
    const hubtail_curve *curve;
    double from, edge, top, level;
    double start; /* the excess at `from`, until the first step has used it */
} descent;

static double place(const descent *way, double steps)
{
    double distance = steps * way->curve->step;
    return way->edge > way->from ? fmin(way->from + distance, way->edge)
                                 : fmax(way->from - distance, way->edge);
}

/* The root of the fall from the top is nearly linear in the distance. */
static double excess_at(const descent *way, double height)
{
    return sqrt(fmax(way->top - height, 0)) - sqrt(way->top - way->level);
}

static double excess_fall(double steps, void *context, double *slope)
{
    descent *way = context;
    double x = place(way, steps),
           excess = excess_at(way, way->curve->height(x, way->curve->context));
    *slope = (excess - way->start) / steps;
    way->start = NAN;
    return x == way->edge && excess < 0 ? 0 : excess;
}

double hubtail_profile_end(const hubtail_curve *curve, hubtail_point from, double top, double level,
                           double edge)
{
    if (from.height <= level || from.x == edge)
        return from.x;
    descent way = {curve, from.x, edge, top, level, 0};
    way.start = excess_at(&way, from.height);
    return place(&way, hubtail_find_root(excess_fall, &way, 0, INFINITY, 1, 1e-6));
}

hubtail_interval hubtail_profile_interval(const hubtail_curve *curve, hubtail_point peak,
                                          double fall, hubtail_interval range)
{
    double low = hubtail_profile_end(curve, peak, peak.height, peak.height - fall, range.low);
    double high = hubtail_profile_end(curve, peak, peak.height, peak.height - fall, range.high);
    return (hubtail_interval){low, high};
}
