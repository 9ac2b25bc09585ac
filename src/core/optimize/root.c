#include "core/optimize/root.h"

#include <math.h>
#include <stdbool.h>

/* Enough to double a step to the largest double and halve a bracket back down. */
enum { MAX_STEPS = 4400 };

double hubtail_find_root(hubtail_function *function, void *context, double low, double high,
                         double guess, double tolerance)
{
    double x = guess, last_x = NAN, last_value = NAN;
    double step = INFINITY, earlier_step = INFINITY;
    for (int i = 0; i < MAX_STEPS && isfinite(x); i++) {
        double slope = NAN, value = function(x, context, &slope);
        if (value == 0)
            return x;
        if (value < 0)
            low = x;
        else
            high = x;
        bool local = !isnan(slope) || fabs(x - last_x) <= 1e-2 * (1 + fabs(x));
        if (isnan(slope))
            slope = (value - last_value) / (x - last_x);

        /* Take Newton's step if it stays inside and the steps are shrinking fast enough. */
        double next = isfinite(slope) ? x - value / slope : NAN;
        double reach = 2 * (1 + fabs(x)), least = tolerance * (1 + fabs(x));
        if (!local && fabs(next - x) <= least) /* a long secant may be far steeper than the curve */
            next = value < 0 ? x + 2 * least : x - 2 * least;
        if (isfinite(high - low)) {
            if (!(next == x || (next > low && next < high && fabs(next - x) < earlier_step / 2)))
                next = low + (high - low) / 2;
        } else if (!(slope > 0 && fabs(next - x) <= reach)) {
            next = value < 0 ? x + reach / 2 : x - reach / 2;
        }
        earlier_step = step;
        step = fabs(next - x);
        if (step <= least)
            return next;
        last_x = x;
        last_value = value;
        x = next;
    }
    return x;
}
