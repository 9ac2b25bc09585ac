#include "attach/share.h"

#include <math.h>

#include "core/optimize/root.h"

typedef struct {
    hubtail_share_fn *likelihood;
    void *context;
    double level, side; /* of an interval's end: the log-likelihood, and 1 for the lower or -1 */
} share_search;

static double falling_slope(double share, void *context, double *slope)
{
    const share_search *search = context;
    hubtail_share_point at = search->likelihood(search->context, share);
    *slope = at.information;
    return -at.slope;
}

hubtail_share_point hubtail_share_peak(hubtail_share_fn *likelihood, void *context, double guess)
{
    hubtail_share_point end = likelihood(context, 0);
    if (end.slope <= 0)
        return end;
    end = likelihood(context, 1);
    if (end.slope >= 0 && end.loglik > -INFINITY) /* where a choice is ruled out, no slope holds */
        return end;
    share_search search = {likelihood, context, 0, 0};
    return likelihood(context, hubtail_find_root(falling_slope, &search, 0, 1, guess, 1e-9));
}

static double past_level(double share, void *context, double *slope)
{
    const share_search *search = context;
    hubtail_share_point at = search->likelihood(search->context, share);
    *slope = search->side * at.slope;
    return search->side * (at.loglik - search->level);
}

static double interval_end(share_search *search, double peak, double se, double end)
{
    if (end == peak || search->likelihood(search->context, end).loglik >= search->level)
        return end;
    search->side = end < peak ? 1 : -1;
    double guess = peak - search->side * fmin(2 * se, fabs(end - peak) / 2);
    return hubtail_find_root(past_level, search, fmin(peak, end), fmax(peak, end), guess, 1e-7);
}

hubtail_estimate hubtail_share_estimate(hubtail_share_fn *likelihood, void *context,
                                        hubtail_share_point peak)
{
    if (peak.slope == 0 && peak.information <= 0)
        return (hubtail_estimate){HUBTAIL_ESTIMATE_COLLINEAR, NAN, NAN, {NAN, NAN}};
    bool inside = peak.share > 0 && peak.share < 1;
    double se = 1 / sqrt(peak.information);
    /* Half the chi-squared quantile at 95%; or at 90%, for a bound on one side. */
    share_search search = {likelihood, context,
                           peak.loglik - (inside ? 1.920729410347062 : 1.352771727047707), 0};
    return (hubtail_estimate){
        inside ? HUBTAIL_ESTIMATE_REGULAR : HUBTAIL_ESTIMATE_BOUNDARY,
        peak.share,
        inside ? se : NAN,
        {interval_end(&search, peak.share, se, 0), interval_end(&search, peak.share, se, 1)}};
}
