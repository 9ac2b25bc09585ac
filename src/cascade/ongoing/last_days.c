#include "cascade/ongoing/last_days.h"

#include "core/strides.h"

enum { MOST_PARENTS = 50000 };   /* past that, only every so many are looked at */
static const double THIN = 0.85; /* a milder fall in the odds is no matter, however plain */

static double reached_by(const hubtail_timed_fit *fit, double window)
{
    return hubtail_knots_read(fit->likelihood.reached, fmax(window, 0));
}

/* The children in the last 0.4 median delays are set against those in the 1.6 before. Given their
 * sum, the first are about binomial, with a chance that depends on the delays but not on R. */
bool hubtail_onsets_thin_out(hubtail_timed_fit *fit)
{
    const hubtail_cases *cases = fit->cases;
    double median = hubtail_timed_median(fit), cuts[] = {0, ceil(0.4 * median), 2 * median};
    double seen[2] = {0}, expected[2] = {0};
    uint32_t mask = 0;
    while (cases->size / (mask + 1) > MOST_PARENTS)
        mask = 2 * mask + 1;
    for (size_t i = 0; i < cases->size && !hubtail_stops_at(i); i++) {
        uint32_t parent = cases->parents[i];
        double window = (double)fit->watch.end - cases->ticks[i];
        if (window < 0 || cases->flags[i] & HUBTAIL_CASE_UNDATED)
            continue;
        if (parent != HUBTAIL_NO_PARENT && !(parent & mask) && window < cuts[2] &&
            !(cases->flags[parent] & (HUBTAIL_CASE_UNDATED | HUBTAIL_CASE_UNTRACED)) &&
            cases->ticks[parent] < cases->ticks[i])
            seen[window >= cuts[1]]++;
        /* Children of the same tick or earlier are left out on both sides. */
        for (size_t j = 0; j < 2 && !(i & mask) && !(cases->flags[i] & HUBTAIL_CASE_UNTRACED); j++)
            expected[j] +=
                reached_by(fit, window - cuts[j]) - reached_by(fit, window - cuts[j + 1]);
    }
    double total = seen[0] + seen[1], share = expected[0] / (expected[0] + expected[1]);
    return seen[0] * expected[1] < THIN * seen[1] * expected[0] &&
           total * share - seen[0] - 0.5 > HUBTAIL_Z_95 * sqrt(total * share * (1 - share));
}

/* Over the last 2, 4, 8 and more median delays. The logs of R have standard errors by the negative
 * binomial variance, and the bar is raised for trying several spans. */
hubtail_recent_spread hubtail_find_resurgence(hubtail_timed_fit *fit)
{
    const hubtail_case_sums *cases = &fit->tally.others;
    double span = 2 * hubtail_timed_median(fit), overall = exp(fit->peak.x[HUBTAIL_AT_R]);
    double k = hubtail_timed_k(fit->peak.x), children = 0, exposure = 0, squares = 0, bar = 2.5;
    hubtail_recent_spread found = {0};
    for (size_t j = 0; j < fit->likelihood.mesh.knots; j++) {
        double reached = fit->likelihood.reached[j];
        children += cases->children[j];
        exposure += cases->cases[j] * reached;
        squares += cases->cases[j] * reached * reached;
        if (hubtail_knot(j) < span)
            continue;
        span *= 2;
        double R = children / exposure,
               se = sqrt(1 / children + squares / (exposure * exposure * k));
        if (R > 1 && log(R / overall) > bar * se) {
            bar = log(R / overall) / se;
            found = (hubtail_recent_spread){
                hubtail_knot(j) * fit->cases->step,
                {R, {R * exp(-HUBTAIL_Z_95 * se), R * exp(HUBTAIL_Z_95 * se)}}};
        }
    }
    return found;
}
