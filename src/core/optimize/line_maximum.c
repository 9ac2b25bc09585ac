#include "core/optimize/line_maximum.h"

#include <math.h>

static const double GOLDEN = 0.3819660112501051, NARROW = 1e-11;

static hubtail_point point_at(const hubtail_curve *curve, double x)
{
    return (hubtail_point){x, curve->height(x, curve->context)};
}

/* The way from `best` to the top of the parabola through three points; NaN if it has no top. */
static double to_vertex(hubtail_point best, hubtail_point a, hubtail_point b, double *bend)
{
    double slope_a = (a.height - best.height) / (a.x - best.x);
    double slope_b = (b.height - best.height) / (b.x - best.x);
    *bend = (slope_a - slope_b) / (b.x - a.x);
    return *bend > 0 && isfinite(*bend) ? (slope_a / *bend + (a.x - best.x)) / 2 : NAN;
}

/* Brent's method. A side is closed once its end is about as high as the best point. The last
 * parabola then places the peak far more finely than comparing heights can. */
static hubtail_point refine(const hubtail_curve *curve, hubtail_point left, hubtail_point best,
                            hubtail_point right)
{
    hubtail_point second = left, third = right;
    double last = INFINITY, earlier = INFINITY, bend;
    while (best.height - fmin(left.height, right.height) > curve->flat &&
           right.x - left.x > NARROW) {
        double wider = right.x - best.x > best.x - left.x ? right.x - best.x : left.x - best.x;
        double move = to_vertex(best, second, third, &bend), least = sqrt(curve->flat / bend) / 2;
        if (!(fabs(move) < earlier / 2 && best.x + move > left.x && best.x + move < right.x))
            move = GOLDEN * wider;
        else if (fabs(move) < least)
            move = copysign(fmin(fmax(least, NARROW / 4), fabs(wider) / 2), wider);
        earlier = last;
        last = fabs(move);

        hubtail_point next = point_at(curve, best.x + move);
        if (next.height > best.height) {
            *(move > 0 ? &left : &right) = best;
            third = second;
            second = best;
            best = next;
            continue;
        }
        *(move > 0 ? &right : &left) = next;
        if (next.height > second.height) {
            third = second;
            second = next;
        } else if (next.height > third.height) {
            third = next;
        }
    }
    double move = to_vertex(best, left, right, &bend);
    double gain = bend * move * move; /* a large one would come from rounding */
    return gain <= curve->flat ? (hubtail_point){best.x + move, best.height + gain} : best;
}

hubtail_point hubtail_maximise_among(const hubtail_curve *curve, const hubtail_point *points,
                                     size_t n)
{
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        if (points[i].height > points[best].height)
            best = i;
    hubtail_point peak = points[best];
    if (best > 0 && best < n - 1) {
        peak = refine(curve, points[best - 1], peak, points[best + 1]);
    } else if (n > 1) { /* the peak may lie just inside the end */
        hubtail_point next = points[best ? n - 2 : 1], end = peak;
        hubtail_point probe = point_at(curve, end.x + (next.x - end.x) * 1e-4);
        if (probe.height > end.height + curve->flat * 1e-2)
            peak = best ? refine(curve, next, probe, end) : refine(curve, end, probe, next);
    }
    if (points[n - 1].height >= peak.height - curve->flat)
        return points[n - 1];
    return points[0].height >= peak.height - curve->flat ? points[0] : peak;
}

enum { MAX_STRIDES = 32 };

hubtail_point hubtail_maximise_on_line(const hubtail_curve *curve, hubtail_interval range,
                                       double guess)
{
    /* Stride out to each side until the curve has clearly fallen. */
    hubtail_point points[2 * MAX_STRIDES + 1], *first = points + MAX_STRIDES, *last = first;
    *first = point_at(curve, fmin(fmax(guess, range.low), range.high));
    double top = first->height, stride = curve->step;
    while (last->x < range.high && last->height >= top - 2 * curve->flat &&
           last < points + 2 * MAX_STRIDES) {
        last[1] = point_at(curve, fmin(last->x + stride, range.high));
        top = fmax(top, (++last)->height);
        stride *= 4;
    }
    stride = curve->step;
    while (first->x > range.low && first->height >= top - 2 * curve->flat && first > points) {
        first[-1] = point_at(curve, fmax(first->x - stride, range.low));
        top = fmax(top, (--first)->height);
        stride *= 4;
    }
    return hubtail_maximise_among(curve, first, last - first + 1);
}
