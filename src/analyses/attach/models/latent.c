/* With chance `closure` a choice is uniform among the chooser's friends of friends, if it has any;
 * otherwise it follows the mixture with `alpha`. EM finds the neighbourhood of the maximum, and
 * Newton's method on the profile likelihood finishes, as EM only creeps up to a boundary. */
#include <stdlib.h>

#include "analyses/attach/models/products.h"
#include "analyses/attach/models/share.h"
#include "analyses/attach/snapshot.h"
#include "core/error.h"
#include "core/math/special.h"
#include "core/memory.h"

enum { ALPHA, CLOSURE };
enum { EM_STEPS = 20 };
static const double MAX_WORK = 1e11;
static const double NO_FRIENDS = -1;

typedef struct {
    const hubtail_study *study;
    double *lifts; /* by edge: its chance among friends of friends over its uniform chance */
} friend_record;

static hubtail_status record_friends(void *context, hubtail_snapshot *graph, uint32_t edge,
                                     hubtail_error *err)
{
    (void)err;
    const friend_record *record = context;
    hubtail_choice choice = graph->history->choices[edge];
    hubtail_explore(graph, choice.chooser, true, false);
    size_t friends =
        graph->num_reached - graph->links[choice.chooser] - (choice.chooser < graph->seen);
    if (friends > 0)
        record->lifts[edge] = graph->relation[choice.target]
                                  ? record->study->baseline.candidates[edge] / (double)friends
                                  : 0;
    return HUBTAIL_OK;
}

static hubtail_status prepare_latent(const hubtail_study *study, const hubtail_run *run,
                                     void **prepared, hubtail_error *err)
{
    if (study->history.bipartite)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the latent model needs one kind of node, and this network has two");
    double work;
    hubtail_status status = hubtail_explore_work(&study->history, true, false, &work, err);
    if (status != HUBTAIL_OK)
        return status;
    if (work > MAX_WORK)
        return hubtail_fail(
            err, HUBTAIL_ELIMIT,
            "the latent model would follow about %.2g two-step paths through this "
            "network's hubs, and the limit is 1e11; a logit with the fof feature can "
            "sample them",
            work);
    friend_record record = {
        study, *prepared = hubtail_allocate(study->history.steps, sizeof *record.lifts)};
    if (!record.lifts)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the latent model");
    for (size_t edge = 0; edge < study->history.steps && hubtail_goes_on(edge); edge++)
        record.lifts[edge] = NO_FRIENDS;
    return hubtail_replay(&study->history, run, "friends of friends", record_friends, &record, err);
}

typedef struct {
    const double *degree_lifts, *friend_lifts;
    hubtail_span span;
    double theta[2];
    double gain, slope[2], information[2], cross; /* at theta; the gain is over uniform choice */
    size_t profiled;
} latent_pass;

HUBTAIL_KERNEL(static, evaluate, (latent_pass * pass), (pass))
{
    enum { N = HUBTAIL_FACTORS };
    double alpha = pass->theta[ALPHA], closure = pass->theta[CLOSURE];
    double padded[2][N], factors[N], scores[2][N], bends[N];
    pass->gain = pass->slope[0] = pass->slope[1] = pass->information[0] = pass->information[1] =
        pass->cross = 0;
    for (size_t start = pass->span.first;
         start < pass->span.end && hubtail_goes_on(start - pass->span.first); start += N) {
        const double *degree =
            hubtail_whole_block(pass->degree_lifts + start, pass->span.end - start, 1, padded[0]);
        const double *friend = hubtail_whole_block(pass->friend_lifts + start,
                                                   pass->span.end - start, NO_FRIENDS, padded[1]);
        for (size_t i = 0; i < N; i++) {
            double can = friend[i] >= 0 ? 1 : 0, mixed = (1 - alpha) + alpha * degree[i];
            factors[i] = (1 - can * closure) * mixed + can * closure * friend[i];
            double inverse = 1 / hubtail_max(factors[i], 1e-100);
            scores[ALPHA][i] = (1 - can * closure) * (degree[i] - 1) * inverse;
            scores[CLOSURE][i] = can * (friend[i] - mixed) * inverse;
            bends[i] = can * (degree[i] - 1) * inverse;
        }
        pass->gain += hubtail_log_of_product(factors);
        pass->cross += hubtail_dot(scores[0], scores[1], N) + hubtail_dot(bends, NULL, N);
        for (size_t j = 0; j < 2; j++) {
            pass->slope[j] += hubtail_dot(scores[j], NULL, N);
            pass->information[j] += hubtail_dot(scores[j], scores[j], N);
        }
    }
}

/* Each share becomes its mean responsibility, which the slopes give. */
static void run_em(latent_pass *pass, const hubtail_history *history)
{
    double events = 0, with_friends = 0, *theta = pass->theta;
    for (size_t edge = pass->span.first; edge < pass->span.end && hubtail_goes_on(edge); edge++) {
        events += history->flags[edge] & HUBTAIL_SCORED;
        with_friends += pass->friend_lifts[edge] >= 0;
    }
    for (int step = 0; step < EM_STEPS; step++) {
        evaluate(pass);
        theta[CLOSURE] +=
            theta[CLOSURE] * (1 - theta[CLOSURE]) * pass->slope[CLOSURE] / fmax(1, with_friends);
        theta[ALPHA] += theta[ALPHA] * (1 - theta[ALPHA]) * pass->slope[ALPHA] /
                        fmax(1, events - with_friends * theta[CLOSURE]);
    }
}

static double inside(double share)
{
    return fmin(fmax(share, 1e-6), 1 - 1e-6);
}

static hubtail_share_point along_other(void *context, double share)
{
    latent_pass *pass = context;
    size_t other = 1 - pass->profiled;
    pass->theta[other] = share;
    evaluate(pass);
    return (hubtail_share_point){share, pass->gain, pass->slope[other], pass->information[other]};
}

/* The likelihood with the other share at its best. Leaves the pass there. */
static hubtail_share_point profile(void *context, double share)
{
    latent_pass *pass = context;
    size_t own = pass->profiled;
    pass->theta[own] = share;
    hubtail_share_point other = hubtail_share_peak(along_other, pass, inside(pass->theta[1 - own]));
    double shared =
        other.share > 0 && other.share < 1 ? pass->cross * pass->cross / other.information : 0;
    return (hubtail_share_point){share, pass->gain, pass->slope[own],
                                 pass->information[own] - shared};
}

/* The share (1 - closure) part, where part is alpha if sign is 1, and 1 - alpha if it is -1. */
static hubtail_estimate main_share(const latent_pass *best, const hubtail_estimate both[2],
                                   double sign)
{
    if (both[ALPHA].kind == HUBTAIL_ESTIMATE_COLLINEAR)
        return both[ALPHA];
    double rest = 1 - best->theta[CLOSURE], part = (1 - sign) / 2 + sign * best->theta[ALPHA],
           share = rest * part;
    hubtail_interval parts =
        sign > 0 ? both[ALPHA].interval
                 : (hubtail_interval){1 - both[ALPHA].interval.high, 1 - both[ALPHA].interval.low};
    hubtail_interval rests = {1 - both[CLOSURE].interval.high, 1 - both[CLOSURE].interval.low};
    if (both[CLOSURE].kind == HUBTAIL_ESTIMATE_COLLINEAR)
        rests = (hubtail_interval){1, 1};
    if (share == 0 || share == 1 || both[ALPHA].kind != HUBTAIL_ESTIMATE_REGULAR ||
        both[CLOSURE].kind != HUBTAIL_ESTIMATE_REGULAR) {
        double se =
            both[ALPHA].kind == HUBTAIL_ESTIMATE_REGULAR ? both[ALPHA].se : both[CLOSURE].se;
        bool at_end = share == 0 || share == 1;
        return (hubtail_estimate){at_end ? HUBTAIL_ESTIMATE_BOUNDARY : HUBTAIL_ESTIMATE_REGULAR,
                                  share,
                                  at_end ? NAN : se,
                                  {rests.low * parts.low, rests.high * parts.high}};
    }
    /* The delta method, with the inverse of the information. */
    double by_alpha = sign * rest, by_closure = -part;
    double se =
        sqrt((by_alpha * by_alpha * best->information[CLOSURE] -
              2 * by_alpha * by_closure * best->cross +
              by_closure * by_closure * best->information[ALPHA]) /
             (best->information[ALPHA] * best->information[CLOSURE] - best->cross * best->cross));
    return (hubtail_estimate){
        HUBTAIL_ESTIMATE_REGULAR,
        share,
        se,
        {fmax(0, share - HUBTAIL_Z_95 * se), fmin(1, share + HUBTAIL_Z_95 * se)}};
}

static hubtail_status fit_latent(const hubtail_fit_task *task, hubtail_attach_fit *fit,
                                 hubtail_error *err)
{
    (void)err;
    const hubtail_study *study = task->study;
    latent_pass best = {
        study->baseline.lift, task->prepared, task->span, {0.5, 0.3}, .profiled = CLOSURE};
    run_em(&best, &study->history);
    hubtail_share_peak(profile, &best, inside(best.theta[CLOSURE]));

    hubtail_estimate both[2];
    for (size_t i = 0; i < 2; i++) {
        latent_pass pass = best;
        pass.profiled = i;
        both[i] = hubtail_share_estimate(profile, &pass, profile(&pass, best.theta[i]));
        fit->parameters += both[i].kind != HUBTAIL_ESTIMATE_COLLINEAR;
    }
    fit->num_estimates = 3;
    fit->estimates[0] = main_share(&best, both, -1);
    fit->estimates[1] = main_share(&best, both, 1);
    fit->estimates[2] = both[CLOSURE];
    fit->loglik = hubtail_uniform_loglik(study, task->span) + best.gain;
    best.span = task->held_out;
    evaluate(&best);
    fit->held_out_loglik = hubtail_uniform_loglik(study, task->held_out) + best.gain;
    return HUBTAIL_OK;
}

const hubtail_model_class HUBTAIL_LATENT_MODEL = {"latent", prepare_latent, free, fit_latent,
                                                  false};
