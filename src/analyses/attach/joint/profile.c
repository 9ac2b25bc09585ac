#include "analyses/attach/joint/profile.h"

#include <stdlib.h>
#include <string.h>

#include "analyses/attach/joint/ledger.h"
#include "analyses/attach/rule.h"
#include "core/memory.h"
#include "core/optimize/profile_interval.h"

enum { MAX_PROBES = 8 };
static const double PARABOLA = 0.02; /* a distance so short that the profile is one over it */

/* One end of one fit's interval. The root is that of twice the fall in the log-likelihood, and is
 * nearly in proportion to the distance. */
typedef struct {
    const hubtail_frailty *fit;
    double side, wanted_root, se;
    double end;
} end_search;

typedef struct {
    const hubtail_design *design;
    const hubtail_responses *responses;
    end_search ends[2];
    size_t count;
} profile_job;

/* With fitness, the fit's own is too small by up to a third. */
static double rough_error(const hubtail_frailty *fit)
{
    return fit->se[0] * (fit->family == HUBTAIL_FITNESS_LAW_NONE ? 1 : 1.2);
}

/* A copy to fit again with one parameter held. The caller frees its fitnesses, which are NULL if
 * there was no memory. */
static hubtail_frailty copy_holding(const hubtail_design *design, hubtail_frailty fit, size_t held)
{
    double *fitness = hubtail_allocate(design->nodes, sizeof *fitness);
    fit.fitness = fitness ? memcpy(fitness, fit.fitness, design->nodes * sizeof *fitness) : NULL;
    fit.free &= ~(UINT32_C(1) << held);
    return fit;
}

static hubtail_status find_end(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker;
    profile_job *job = context;
    end_search *search = &job->ends[item];
    const hubtail_frailty *peak = search->fit;
    hubtail_frailty probe = copy_holding(job->design, *peak, 0);
    if (!probe.fitness)
        return hubtail_outcome(false, "the nodes' fitnesses", err);
    double wanted = search->wanted_root, distance = fmin(wanted * search->se, 1);
    double inside = 0, inside_root = 0, outside = INFINITY, outside_root = INFINITY;
    hubtail_status status = HUBTAIL_OK;
    for (int i = 0; i < MAX_PROBES && distance < job->design->bounds[0].high; i++) {
        probe.lent = job->responses;
        probe.theta[0] = peak->theta[0] + search->side * distance;
        status =
            hubtail_fit_frailty(job->design, hubtail_usual_precision(job->design), &probe, err);
        if (status != HUBTAIL_OK)
            break;
        double root = sqrt(2 * fmax(0, peak->loglik - probe.loglik));
        if (fabs(root - wanted) < (distance < PARABOLA ? 0.5 : 0.1) * wanted) {
            outside = distance *= wanted / root;
            break;
        }
        *(root < wanted ? &inside : &outside) = distance;
        *(root < wanted ? &inside_root : &outside_root) = root;
        distance = outside < INFINITY ? inside + (outside - inside) * (wanted - inside_root) /
                                                     (outside_root - inside_root)
                                      : distance * fmin(wanted / root, 3);
    }
    search->end = peak->theta[0] + search->side * (outside < INFINITY ? distance : INFINITY);
    free(probe.fitness);
    return status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
}

static hubtail_status find_ends(const hubtail_selection *s, profile_job *job,
                                hubtail_interval *interval, hubtail_error *err)
{
    unsigned workers = job->count < s->workers ? (unsigned)job->count : s->workers;
    hubtail_status status = job->count ? hubtail_parallel_for(s->run, "beta's interval", job->count,
                                                              workers, find_end, job, err)
                                       : HUBTAIL_OK;
    for (size_t i = 0; i < job->count; i++) {
        interval->low = fmin(interval->low, job->ends[i].end);
        interval->high = fmax(interval->high, job->ends[i].end);
    }
    return status;
}

/* Makes the fit the end's, if it seems to reach further than any so far. */
static void try_rival(end_search *end, const hubtail_frailty *fit, const hubtail_frailty *kept,
                      double level)
{
    double root = sqrt(2 * fmax(0, fit->loglik - level));
    double reach = fit->theta[0] + end->side * 1.1 * root * rough_error(fit);
    if (fit != kept && root > 0 && end->side * (reach - end->end) > 0)
        *end = (end_search){fit, end->side, root, rough_error(fit), reach};
}

/* The profile over all laws, with the rest of this variant. */
static hubtail_status take_in(hubtail_selection *s, hubtail_variant variant,
                              hubtail_interval *interval, hubtail_error *err)
{
    hubtail_variant laws[3] = {variant, variant, variant};
    bool open = s->family == HUBTAIL_FITNESS_LAW_AUTO,
         groups = s->kept.family == HUBTAIL_FITNESS_LAW_GROUPS;
    size_t count = open && !groups ? 3 : 1;
    for (size_t i = 0; i < count; i++)
        laws[i].family = groups ? s->kept.family : open ? HUBTAIL_FITNESS_LAW_GAMMA + i : s->family;
    hubtail_status status = hubtail_fit_variants(s, laws, 1, err);
    if (status == HUBTAIL_OK)
        status = hubtail_fit_variants(s, laws, count, err);
    double level = -INFINITY;
    for (size_t i = 0; i < count; i++)
        level = fmax(level, hubtail_fit_of(s, laws[i])->loglik - HUBTAIL_FALL_95);
    /* The ends are so alike under laws that fit alike, that the furthest on each side will do. */
    profile_job job = {s->design, .responses = s->responses};
    for (size_t side = 0; side < 2; side++) {
        end_search *end = &job.ends[job.count];
        *end = (end_search){.side = side ? 1 : -1, .end = side ? interval->high : interval->low};
        for (size_t i = 0; i < count; i++)
            try_rival(end, hubtail_fit_of(s, laws[i]), hubtail_fit_of(s, s->kept), level);
        job.count += end->fit != NULL;
    }
    return status == HUBTAIL_OK ? find_ends(s, &job, interval, err) : status;
}

/* Beside a head start or a cohort, an offset may only be standing in for what that term misses. */
static hubtail_status widen(hubtail_selection *s, hubtail_interval *interval, hubtail_error *err)
{
    hubtail_variant full = s->kept;
    full.shape = full.shape ? full.shape : s->most_shape > 0;
    hubtail_status status = take_in(s, full, interval, err);
    bool in_doubt = full.extras & HUBTAIL_FREE_OFFSET && full.extras != HUBTAIL_FREE_OFFSET &&
                    full.family != HUBTAIL_FITNESS_LAW_NONE;
    full.extras &= ~HUBTAIL_FREE_OFFSET;
    return status == HUBTAIL_OK && in_doubt ? take_in(s, full, interval, err) : status;
}

hubtail_status hubtail_refit_holding(const hubtail_selection *s, size_t held, double value,
                                     size_t parameter, double *found, hubtail_error *err)
{
    hubtail_frailty other = copy_holding(s->design, *hubtail_fit_of(s, s->kept), held);
    if (!other.fitness)
        return hubtail_outcome(false, "the nodes' fitnesses", err);
    other.theta[held] = value;
    other.lent = s->responses;
    hubtail_precision precision = hubtail_usual_precision(s->design);
    precision.tolerance /= parameter == HUBTAIL_OFFSET ? 1000 : 1;
    hubtail_status status = hubtail_fit_frailty(s->design, precision, &other, err);
    *found = status == HUBTAIL_OK ? other.theta[parameter] : NAN;
    free(other.fitness);
    return status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
}

hubtail_status hubtail_profile_beta(hubtail_selection *s, hubtail_estimate *beta, double *shift,
                                    hubtail_error *err)
{
    const hubtail_frailty *fit = hubtail_fit_of(s, s->kept);
    profile_job job = {
        s->design,
        s->responses,
        {{fit, -1, HUBTAIL_Z_95, fit->se[0], NAN}, {fit, 1, HUBTAIL_Z_95, fit->se[0], NAN}},
        2};
    *beta = (hubtail_estimate){
        HUBTAIL_ESTIMATE_REGULAR, fit->theta[0], fit->se[0], {fit->theta[0], fit->theta[0]}};
    hubtail_status status = HUBTAIL_OK;
    if (fit->se[0] < PARABOLA / HUBTAIL_Z_95 / 2)
        beta->interval = hubtail_frailty_estimate(fit, 0).interval;
    else
        status = find_ends(s, &job, &beta->interval, err);
    if (status == HUBTAIL_OK)
        status = widen(s, &beta->interval, err);
    double distinct = beta->estimate;
    if (status == HUBTAIL_OK && ((const hubtail_ledger *)s->design)->num_ties)
        status = hubtail_refit_holding(s, HUBTAIL_DISTINCT, 1, HUBTAIL_BETA, &distinct, err);
    *shift = isnan(distinct) ? 0 : distinct - beta->estimate;
    *beta = hubtail_stretched(*beta, *shift);
    return status;
}
