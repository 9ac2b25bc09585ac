#include "analyses/attach/models/share.h"

#include <math.h>

#include "core/optimize/profile_interval.h"
#include "core/optimize/root.h"

static const double ONE_SIDED_FALL = 1.352771727047707; /* half the 90% point of chi-squared */

typedef struct {
    hubtail_share_fn *likelihood;
    void *context;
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
    share_search search = {likelihood, context};
    return likelihood(context, hubtail_find_root(falling_slope, &search, 0, 1, guess, 1e-9));
}

static double loglik_at(double share, void *context)
{
    const share_search *search = context;
    return fmax(search->likelihood(search->context, share).loglik, -INFINITY);
}

hubtail_estimate hubtail_share_estimate(hubtail_share_fn *likelihood, void *context,
                                        hubtail_share_point peak)
{
    if (peak.slope == 0 && peak.information <= 0)
        return (hubtail_estimate){HUBTAIL_ESTIMATE_COLLINEAR, NAN, NAN, {NAN, NAN}};
    bool inside = peak.share > 0 && peak.share < 1;
    double fall = inside ? HUBTAIL_FALL_95 : ONE_SIDED_FALL;
    double step = fmin(sqrt(2 * fall / peak.information), fall / fabs(peak.slope));
    hubtail_curve curve = {loglik_at, &(share_search){likelihood, context}, 0,
                           step > 0 ? fmin(step, 0.5) : 0.5};
    return (hubtail_estimate){inside ? HUBTAIL_ESTIMATE_REGULAR : HUBTAIL_ESTIMATE_BOUNDARY,
                              peak.share, inside ? 1 / sqrt(peak.information) : NAN,
                              hubtail_profile_interval(&curve,
                                                       (hubtail_point){peak.share, peak.loglik},
                                                       fall, (hubtail_interval){0, 1})};
}
