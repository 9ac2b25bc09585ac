#include "analyses/attach/models/newton.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/math/cholesky.h"
#include "core/math/special.h"

enum { MOST = HUBTAIL_MAX_ESTIMATES, MAX_ITERATIONS = 200, MAX_HALVINGS = 12 };

static const double LAST_STEP = 2e-4; /* which leaves an error near its square */
static const double FIRST_REACH = 4;
static const double NO_GAIN = 1e-9, LEAP_GAIN = 0.02, UNFINISHED_GAIN = 1e-3;

_Static_assert((int)MOST <= HUBTAIL_MAX_ORDER, "the factor holds every parameter");

typedef struct {
    hubtail_likelihood_fn *likelihood;
    void *context;
    double *theta, start[MOST];
    bool collinear[MOST];
    hubtail_curvature at;
    hubtail_cholesky root;
    double step[MOST], longest, gain; /* Newton's step, and what it should add */
    double reach;                     /* the longest step allowed */
    hubtail_cholesky last_root;       /* before the last step */
} ascent;

static void plan_step(ascent *climb)
{
    memcpy(climb->root.left_out, climb->collinear, sizeof climb->collinear);
    hubtail_cholesky_factor(&climb->root, climb->at.information[0], MOST, 1e-13, climb->at.scale);
    memcpy(climb->step, climb->at.gradient, sizeof climb->step);
    hubtail_cholesky_solve(&climb->root, climb->step);
    climb->longest = climb->gain = 0;
    for (size_t i = 0; i < climb->root.size; i++) {
        climb->longest = fmax(climb->longest, fabs(climb->step[i]));
        climb->gain += climb->step[i] * climb->at.gradient[i] / 2;
    }
}

/* Moves by this share of the step, unless the likelihood falls. */
static hubtail_status try_step(ascent *climb, const double *step, double share, bool *moved,
                               hubtail_error *err)
{
    double theta[MOST];
    for (size_t j = 0; j < climb->root.size; j++)
        theta[j] = climb->theta[j] + share * step[j];
    hubtail_curvature there = {0};
    hubtail_status status = climb->likelihood(climb->context, theta, &there, err);
    *moved = status == HUBTAIL_OK && isfinite(there.loglik) &&
             there.loglik >= climb->at.loglik - 1e-12 * fabs(there.loglik);
    if (*moved) {
        climb->last_root = climb->root;
        climb->at = there;
        memcpy(climb->theta, theta, climb->root.size * sizeof *theta);
    }
    return status;
}

/* On the way to an infinite estimate, each step is as long as the last and divides its gain by e.
 * Once the other parameters have all but settled, many such steps can be taken as one. */
static bool plan_leap(const ascent *climb, const double *last_step, double *leap)
{
    double steps = fmin(log(climb->gain / NO_GAIN) + 1, 20);
    bool steady = steps > 2 && climb->gain < LEAP_GAIN;
    for (size_t i = 0; i < climb->root.size; i++) {
        bool same = fabs(climb->step[i] - last_step[i]) < 0.02 * fabs(last_step[i]);
        steady &= same || fabs(climb->step[i]) < 0.01 * climb->longest;
        leap[i] = climb->step[i] * (same ? steps : 1);
    }
    return steady;
}

/* Halves the step until the likelihood does not fall. The reach grows while it holds steps back,
 * for an outlier or a large offset can put the maximum any number of units away. */
static hubtail_status take_step(ascent *climb, const double *last_step, bool *moved,
                                hubtail_error *err)
{
    double share = fmin(1, climb->reach / climb->longest), leap[MOST];
    hubtail_status status =
        plan_leap(climb, last_step, leap) ? try_step(climb, leap, share, moved, err) : HUBTAIL_OK;
    for (int i = 0; i < MAX_HALVINGS && !*moved && status == HUBTAIL_OK; i++, share /= 2) {
        status = try_step(climb, climb->step, share, moved, err);
        if (*moved)
            climb->reach = fmax(FIRST_REACH, (i == 0 ? 2 : 1) * share * climb->longest);
    }
    return status;
}

/* On the way to an infinite estimate, the steps stay long while the gain and the information
 * vanish. A parameter's step is at most se sqrt(2 gain), and near that only if it is such a one.
 * One that stays put while its information vanishes has no effect in the limit. */
static hubtail_estimate estimate_of(const ascent *climb, size_t i)
{
    const hubtail_estimate unknown = {HUBTAIL_ESTIMATE_COLLINEAR, NAN, NAN, {NAN, NAN}};
    if (climb->collinear[i])
        return unknown;
    double estimate = climb->theta[i], variance = hubtail_cholesky_variance(&climb->root, i),
           se = sqrt(variance);
    bool diverges = climb->longest > 0.01;
    if (climb->root.left_out[i] ||
        (diverges && fabs(climb->step[i]) > fmax(LAST_STEP, 0.01 * se * sqrt(2 * climb->gain)))) {
        double heading =
            climb->root.left_out[i] ? climb->theta[i] - climb->start[i] : climb->step[i];
        return (hubtail_estimate){
            HUBTAIL_ESTIMATE_SEPARATED, copysign(INFINITY, heading), NAN, {NAN, NAN}};
    }
    if (diverges && variance > 1.2 * hubtail_cholesky_variance(&climb->last_root, i))
        return unknown;
    return (hubtail_estimate){HUBTAIL_ESTIMATE_REGULAR,
                              estimate,
                              se,
                              {estimate - HUBTAIL_Z_95 * se, estimate + HUBTAIL_Z_95 * se}};
}

/* A start is sound if the likelihood is finite there, and every parameter has information. */
static hubtail_status start_at(ascent *climb, const double *theta, bool *sound, hubtail_error *err)
{
    size_t size = climb->root.size;
    memcpy(climb->theta, theta, size * sizeof *theta);
    climb->at = (hubtail_curvature){0};
    memset(climb->root.left_out, 0, sizeof climb->root.left_out);
    hubtail_status status = climb->likelihood(climb->context, theta, &climb->at, err);
    hubtail_cholesky_factor(&climb->root, climb->at.information[0], MOST, 1e-10, climb->at.scale);
    memcpy(climb->collinear, climb->root.left_out, sizeof climb->collinear);
    *sound = isfinite(climb->at.loglik) && !memchr(climb->collinear, true, size);
    return status;
}

/* Far from the maximum, where the likelihood is nearly flat, a guess would be a worse start. */
static hubtail_status begin(ascent *climb, const double *guess, hubtail_error *err)
{
    bool usable = guess, sound = false;
    for (size_t i = 0; usable && i < climb->root.size; i++)
        usable = isfinite(guess[i]);
    hubtail_status status = usable ? start_at(climb, guess, &sound, err) : HUBTAIL_OK;
    if (sound)
        plan_step(climb);
    if (status != HUBTAIL_OK || (sound && climb->longest <= FIRST_REACH))
        return status;
    return start_at(climb, climb->start, &sound, err);
}

hubtail_status hubtail_maximise(hubtail_likelihood_fn *likelihood, void *context, size_t size,
                                double *theta, const double *guess, hubtail_attach_fit *fit,
                                hubtail_error *err)
{
    ascent climb = {.likelihood = likelihood,
                    .context = context,
                    .theta = theta,
                    .root.size = size,
                    .reach = FIRST_REACH};
    memcpy(climb.start, theta, size * sizeof *theta);
    hubtail_status status = begin(&climb, guess, err);
    climb.last_root = climb.root;
    for (int i = 0; status == HUBTAIL_OK; i++) {
        double last_gain = climb.gain, last_longest = climb.longest, last_step[MOST];
        memcpy(last_step, climb.step, sizeof last_step);
        plan_step(&climb);
        if (climb.longest <= LAST_STEP) {
            for (size_t j = 0; j < size; j++)
                theta[j] += climb.step[j];
            climb.at.loglik += climb.gain;
            break;
        }
        /* Near a finite maximum, however flat, the steps shrink fast. */
        bool steady = fabs(climb.longest - last_longest) < 0.02 * last_longest;
        bool endless = i > 0 && climb.gain <= NO_GAIN && (steady || last_gain <= NO_GAIN) &&
                       climb.longest > fmax(0.01, last_longest / 2);
        bool moved = false;
        if (i < MAX_ITERATIONS && !endless)
            status = take_step(&climb, last_step, &moved, err);
        if (!moved)
            break;
    }
    if (status != HUBTAIL_OK)
        return status;
    fit->num_estimates = size;
    fit->loglik = fmin(0, climb.at.loglik);
    for (size_t i = 0; i < size; i++) {
        fit->estimates[i] = estimate_of(&climb, i);
        fit->parameters += !climb.collinear[i];
    }
    if (climb.longest > LAST_STEP && climb.gain > UNFINISHED_GAIN)
        return hubtail_fail(
            err, HUBTAIL_ELIMIT,
            "the candidates' weights grow too far apart to be summed before the likelihood peaks; "
            "try a smaller offset, or for a logit, sample negatives");
    return HUBTAIL_OK;
}
