/* The profile likelihood of the chance that a case is seen. */
#include <math.h>

#include "analyses/cascade/estimate/parts.h"
#include "core/optimize/profile_interval.h"

typedef struct {
    hubtail_likelihood likelihood;
    hubtail_peak peak; /* at the last p, from which the next search starts */
    double flat;
} profile;

static double height_at(double log_p, void *context)
{
    profile *at = context;
    at->likelihood.sighting.p = exp(log_p);
    at->likelihood.fits_p = false;
    hubtail_objective objective = hubtail_objective_of(&at->likelihood);
    at->peak = hubtail_climb_objective(&objective, at->peak, at->flat);
    return at->peak.loglik;
}

/* A larger k can make up for much of a lower p, so the profile may dip before it rises. */
hubtail_peak hubtail_climb_detection(hubtail_likelihood *likelihood, hubtail_peak start,
                                     double flat)
{
    profile at = {*likelihood, start, flat};
    hubtail_point grid[] = {
        {log(HUBTAIL_LEAST_FITTED_P), 0}, {-3.5, 0}, {-1.8, 0}, {-0.8, 0}, {-0.25, 0}, {0, 0}};
    const size_t n = sizeof grid / sizeof *grid;
    grid[n - 1].height = start.loglik;
    size_t dip = n - 1;
    hubtail_peak peaks[sizeof grid / sizeof *grid];
    peaks[n - 1] = start;
    for (size_t i = n - 1; i-- > 0;) {
        grid[i].height = height_at(grid[i].x, &at);
        peaks[i] = at.peak;
        dip -= dip == i + 1 && grid[i].height < grid[dip].height;
    }
    /* The peak beyond the dip comes first, and then any that lies just short of p = 1. */
    hubtail_point best = grid[n - 1];
    hubtail_peak peak = start;
    const size_t parts[][2] = {{0, dip + 1}, {n - 2, n}};
    for (size_t i = dip == 0; i < 2 - (dip == n - 1); i++) {
        at.peak = peaks[(parts[i][0] + parts[i][1]) / 2];
        hubtail_point top = hubtail_maximise_among(&(hubtail_curve){height_at, &at, 2 * flat, 0},
                                                   grid + parts[i][0], parts[i][1] - parts[i][0]);
        if (top.height > best.height) {
            best = top;
            height_at(top.x, &at);
            peak = (hubtail_peak){at.peak.R, at.peak.k, top.height};
        }
    }
    likelihood->sighting.p = exp(best.x);
    return peak;
}

/* One peak is where every case is seen. Another may lie at a k that is several times smaller. */
void hubtail_guess_ks(const hubtail_likelihood *likelihood, double ks[3])
{
    const double flat = 0.05;
    profile at = {*likelihood, {0.5, 1, 0}, flat};
    height_at(0, &at);
    ks[0] = at.peak.k;
    ks[1] = hubtail_climb_detection(&at.likelihood, at.peak, flat).k;
    ks[2] = fmin(ks[0], 3) / 6;
}

hubtail_ranged_estimate hubtail_fit_detection(hubtail_likelihood *likelihood,
                                              const hubtail_surface *surface)
{
    hubtail_peak peak = {exp(surface->log_mean), exp(surface->log_shape), surface->top};
    hubtail_cascade_loglik(peak.R, peak.k, likelihood);
    hubtail_point best = {log(likelihood->sighting.p), peak.loglik};
    const double edges[] = {log(HUBTAIL_LEAST_FITTED_P), 0};
    double level = best.height - HUBTAIL_FALL_95, ends[2];
    for (int side = 0; side < 2; side++) {
        profile at = {*likelihood, peak, 1e-4};
        ends[side] = edges[side];
        if (height_at(edges[side], &at) > level)
            continue;
        at.peak = peak;
        ends[side] = hubtail_profile_end(&(hubtail_curve){height_at, &at, at.flat, 0.3}, best,
                                         best.height, level, edges[side]);
    }
    hubtail_interval interval = {ends[0] > edges[0] ? exp(ends[0]) : 0, exp(ends[1])};
    bool told = interval.low > 0 && interval.high < 1;
    return (hubtail_ranged_estimate){told ? exp(best.x) : NAN, interval};
}
