#include "analyses/attach/both_ends.h"

#include <math.h>

#include "analyses/attach/logit/logit.h"

static void widen(hubtail_estimate *at, double times, double least, double most)
{
    if (at->kind != HUBTAIL_ESTIMATE_REGULAR && at->kind != HUBTAIL_ESTIMATE_BOUNDARY)
        return;
    at->se *= times;
    at->interval.low = fmax(least, at->estimate - times * (at->estimate - at->interval.low));
    at->interval.high = fmin(most, at->estimate + times * (at->interval.high - at->estimate));
}

static void widen_fits(hubtail_attach_fit *fits, const hubtail_feature *features, double times)
{
    hubtail_attach_fit *logit = &fits[HUBTAIL_ATTACH_LOGIT], *latent = &fits[HUBTAIL_ATTACH_LATENT];
    for (size_t i = 0; i < logit->num_estimates; i++)
        if (hubtail_is_pair_feature(features[i].kind))
            widen(&logit->estimates[i], times, -INFINITY, INFINITY);
    for (size_t i = 0; i < latent->num_estimates; i++)
        widen(&latent->estimates[i], times, 0, 1);
}

void hubtail_allow_for_both_ends(hubtail_attach_result *result,
                                 const hubtail_attach_options *options)
{
    double times = sqrt(hubtail_double_counting(result));
    if (times == 1)
        return;
    widen_fits(result->fits, options->features, times);
    for (size_t i = 0; i < result->num_windows; i++)
        widen_fits(result->windows[i].fits, options->features, times);
}
