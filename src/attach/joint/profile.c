#include "attach/joint/profile.h"

#include <stdlib.h>
#include <string.h>

#include "attach/steps.h"
#include "core/memory.h"
#include "core/special.h"

enum { MAX_PROBES = 8 };

/* One end of one fit's interval. The root is that of twice the fall in the log-likelihood, and is
 * nearly in proportion to the distance. */
typedef struct {
    const hubtail_frailty *fit;
    double side, wanted_root;
    double first_distance, first_root, end;
} end_search;

typedef struct {
    const hubtail_design *design;
    end_search ends[2 * HUBTAIL_FAMILIES];
    size_t count;
} profile_job;

/* With fitness, the fit's own is too small by up to a third. */
static double rough_error(const hubtail_frailty *fit)
{
    return fit->se[0] * (fit->family == HUBTAIL_FITNESS_LAW_NONE ? 1 : 1.2);
}

static hubtail_status find_end(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker;
    profile_job *job = context;
    end_search *search = &job->ends[item];
    const hubtail_frailty *peak = search->fit;
    hubtail_frailty probe = *peak;
    probe.free &= ~UINT32_C(1);
    if (!(probe.fitness = hubtail_allocate(job->design->nodes, sizeof *probe.fitness)))
        return hubtail_outcome(false, "the nodes' fitnesses", err);
    memcpy(probe.fitness, peak->fitness, job->design->nodes * sizeof *probe.fitness);
    double wanted = search->wanted_root, distance = fmin(wanted * rough_error(peak), 1);
    double inside = 0, inside_root = 0, outside = INFINITY, outside_root = INFINITY;
    hubtail_status status = HUBTAIL_OK;
    for (int i = 0; i < MAX_PROBES && distance < job->design->bounds[0].high; i++) {
        probe.theta[0] = peak->theta[0] + search->side * distance;
        status = hubtail_fit_frailty(job->design, (hubtail_precision){2e-3, -INFINITY, false}, &probe, err);
        if (status != HUBTAIL_OK)
            break;
        double root = sqrt(2 * fmax(0, peak->loglik - probe.loglik));
        if (i == 0) {
            search->first_distance = distance;
            search->first_root = root;
        }
        if (fabs(root - wanted) < 0.1 * wanted) {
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

/* Only the ends that may lie beyond the interval so far. */
static void add_rival(profile_job *job, const hubtail_frailty *fit, double level,
                      hubtail_interval so_far)
{
    double root = sqrt(2 * (fit->loglik - level)), reach = 1.2 * root * rough_error(fit);
    if (fit->theta[0] - reach < so_far.low)
        job->ends[job->count++] = (end_search){fit, -1, root, .end = NAN};
    if (fit->theta[0] + reach > so_far.high)
        job->ends[job->count++] = (end_search){fit, 1, root, .end = NAN};
}

static hubtail_status widen(hubtail_selection *s, hubtail_interval *interval, hubtail_error *err)
{
    hubtail_variant kept = s->kept, full[HUBTAIL_FAMILIES];
    bool groups = kept.family == HUBTAIL_FITNESS_LAW_GROUPS;
    size_t laws = s->family == HUBTAIL_FITNESS_LAW_AUTO && !groups ? 3 : 1;
    for (size_t i = 0; i < laws; i++)
        full[i] = (hubtail_variant){laws > 1 ? HUBTAIL_FITNESS_LAW_GAMMA + i : groups ? kept.family : s->family,
                                    kept.shape ? kept.shape : s->most_shape > 0, kept.offset};
    hubtail_status status = hubtail_fit_variants(s, full, 1, err);
    if (status == HUBTAIL_OK)
        status = hubtail_fit_variants(s, full, laws, err);
    s->kept = kept;
    double level = -INFINITY;
    for (size_t i = 0; i < laws; i++)
        level = fmax(level, hubtail_fit_of(s, full[i])->loglik - HUBTAIL_Z_95 * HUBTAIL_Z_95 / 2);
    profile_job job = {.design = s->design};
    for (size_t i = 0; i < laws; i++) {
        const hubtail_frailty *fit = hubtail_fit_of(s, full[i]);
        if (fit != hubtail_fit_of(s, kept) && fit->loglik > level)
            add_rival(&job, fit, level, *interval);
    }
    return status == HUBTAIL_OK ? find_ends(s, &job, interval, err) : status;
}

hubtail_status hubtail_profile_beta(hubtail_selection *s, hubtail_estimate *beta, hubtail_error *err)
{
    const hubtail_frailty *fit = hubtail_fit_of(s, s->kept);
    profile_job job = {s->design,
                       {{fit, -1, HUBTAIL_Z_95, .end = NAN}, {fit, 1, HUBTAIL_Z_95, .end = NAN}},
                       2};
    *beta = (hubtail_estimate){HUBTAIL_ESTIMATE_REGULAR, fit->theta[0], NAN,
                               {fit->theta[0], fit->theta[0]}};
    hubtail_status status = find_ends(s, &job, &beta->interval, err);
    /* The two sides together cancel the skew. */
    beta->se = hypot(job.ends[0].first_distance, job.ends[1].first_distance) /
               hypot(job.ends[0].first_root, job.ends[1].first_root);
    return status == HUBTAIL_OK ? widen(s, &beta->interval, err) : status;
}
