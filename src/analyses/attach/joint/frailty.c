/* Climbs F by the limited-memory BFGS method, which learns what Newton's guess leaves out. */
#include <stdlib.h>
#include <string.h>

#include "analyses/attach/joint/ascent.h"
#include "analyses/attach/steps.h"
#include "core/math/dot.h"
#include "core/math/special.h"
#include "core/memory.h"
#include "core/simd.h"

enum { MEMORY = 8, MAX_STEPS = 200, MAX_CUTS = 10, PATIENCE = 12 };
static const double REACH = 1;         /* the most that a step moves a parameter */
static const double GUESS_HOLDS = 0.3; /* how far one may move before the guess is made again */

typedef struct {
    hubtail_ascent at;
    size_t room; /* of a vector, which is padded with zeros to whole lanes */
    double *direction, *last_x, *last_gradient;
    double *moves, *changes, products[MEMORY]; /* rings of past steps, and the gradient's falls */
    size_t learnt;
    double guessed_at[P];
    hubtail_interval bounds[P];
} climber;

/* to = from + times * by */
HUBTAIL_KERNEL(static, add,
               (double *to, const double *from, double times, const double *by, size_t n),
               (to, from, times, by, n))
{
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        to[i] = from[i] + times * by[i];
}

static double product(const climber *c, const double *a, const double *b)
{
    return hubtail_long_dot(a, b, c->room);
}

/* Returns the slope along the direction. */
static double find_direction(climber *c)
{
    double shares[MEMORY] = {0}, *d = c->direction;
    size_t first = c->learnt > MEMORY ? c->learnt - MEMORY : 0;
    memcpy(d, c->at.gradient, c->room * sizeof *d);
    for (size_t i = c->learnt; i-- > first && !hubtail_task_cancelled();) {
        size_t k = i % MEMORY;
        shares[k] = product(c, c->moves + k * c->room, d) / c->products[k];
        add(d, d, -shares[k], c->changes + k * c->room, c->room);
    }
    hubtail_apply_newton_guess(&c->at, d);
    for (size_t i = first; i < c->learnt && !hubtail_task_cancelled(); i++) {
        size_t k = i % MEMORY;
        double back = product(c, c->changes + k * c->room, d) / c->products[k];
        add(d, d, shares[k] - back, c->moves + k * c->room, c->room);
    }
    return product(c, d, c->at.gradient);
}

static void learn(climber *c)
{
    add(c->last_x, c->at.x, -1, c->last_x, c->room);
    add(c->last_gradient, c->last_gradient, -1, c->at.gradient, c->room);
    double curvature = product(c, c->last_x, c->last_gradient);
    if (!(curvature > 0))
        return;
    size_t k = c->learnt++ % MEMORY;
    memcpy(c->moves + k * c->room, c->last_x, c->room * sizeof *c->moves);
    memcpy(c->changes + k * c->room, c->last_gradient, c->room * sizeof *c->changes);
    c->products[k] = curvature;
}

static void move(climber *c, double share)
{
    double *x = c->at.x;
    for (size_t i = 0; i < P; i++)
        if (c->at.moving >> i & 1)
            x[i] = fmin(fmax(c->last_x[i] + share * c->direction[i], c->bounds[i].low),
                        c->bounds[i].high);
    for (size_t i = P; i < c->at.length; i++)
        x[i] = c->last_x[i] + hubtail_max(hubtail_min(share * c->direction[i], 3), -3);
    hubtail_evaluate_ascent(&c->at);
}

/* Cuts the step until F does not fall by more than its own error. It ends at a bound that is in the
 * way, since the other parameters' steps assume that they all move together. */
static bool take_step(climber *c, double slope)
{
    double value = c->at.value, share = 1;
    for (size_t i = 0; i < P; i++) {
        double d = c->direction[i],
               gap = d < 0 ? c->at.x[i] - c->bounds[i].low : c->bounds[i].high - c->at.x[i];
        if (d != 0)
            share = fmin(share, (gap < 1.01 * REACH ? gap + 1e-12 : REACH) / fabs(d));
    }
    memcpy(c->last_x, c->at.x, c->room * sizeof *c->last_x);
    memcpy(c->last_gradient, c->at.gradient, c->room * sizeof *c->last_gradient);
    for (int cuts = 0; cuts < MAX_CUTS && !hubtail_task_cancelled(); cuts++) {
        move(c, share);
        double gain = c->at.value - value;
        if (gain > -1e-6 - 1e-11 * fabs(value)) {
            learn(c);
            return true;
        }
        /* The peak of the parabola; NaN gives the least. */
        share *= fmax(0.1, slope * share / (2 * (slope * share - gain)));
    }
    move(c, 0);
    return false;
}

/* A parameter is held at its bound while `heading` points out. Returns whether that changed. */
static bool hold_at_bounds(climber *c, uint32_t moving, const double *heading)
{
    for (size_t i = 0; i < P; i++)
        if (heading[i] < 0 ? c->at.x[i] <= c->bounds[i].low : c->at.x[i] >= c->bounds[i].high)
            moving &= ~(UINT32_C(1) << i);
    bool changed = moving != c->at.moving;
    c->at.moving = moving;
    return changed;
}

static void forget(climber *c)
{
    c->learnt = 0;
    hubtail_factor_newton_guess(&c->at);
}

static bool has_strayed(const climber *c)
{
    for (size_t i = 0; i < P; i++)
        if (!(fabs(c->at.x[i] - c->guessed_at[i]) < GUESS_HOLDS))
            return true;
    return false;
}

static void climb(climber *c, hubtail_precision precision)
{
    hubtail_ascent *at = &c->at;
    for (int step = 0; step < MAX_STEPS && !isnan(at->value); step++) {
        at->stalled |= step % PATIENCE == PATIENCE - 1;
        bool anew = hubtail_update_responses(at), strayed = has_strayed(c);
        at->stalled = false;
        if (anew || strayed) {
            hubtail_make_newton_guess(at);
            memcpy(c->guessed_at, at->x, sizeof c->guessed_at);
        }
        if (hold_at_bounds(c, at->fit->free, at->gradient) || anew || strayed)
            forget(c);
        double slope = find_direction(c);
        while (hold_at_bounds(c, at->moving, c->direction)) {
            forget(c);
            slope = find_direction(c);
        }
        double gap = precision.rival - at->value;
        if (!(slope > fmax(precision.tolerance, 0.02 * gap)))
            break;
        at->stalled = !take_step(c, slope);
        if (at->stalled && anew)
            break;
    }
}

/* Adding t times a parameter to the log-likelihood moves its peak by t times that one's variance.
 * The move is a share of its error, and a smaller one from a more exact peak. */
static void find_errors(climber *c, hubtail_precision precision)
{
    hubtail_ascent *at = &c->at;
    double se[P], value = at->value, share = precision.tolerance < 1e-8 ? 0.02 : 0.5;
    memcpy(se, at->fit->se, sizeof se);
    for (size_t i = 0; i < HUBTAIL_SPREAD; i++) {
        if (!(se[i] < 1 && precision.errors >> i & 1))
            continue;
        double tilt = share / se[i];
        hubtail_tilt_ascent(at, i, tilt);
        climb(c, (hubtail_precision){share * share * (share < 0.1 ? 1e-5 : 1e-3), -INFINITY, 0});
        double variance = (at->x[i] - at->fit->theta[i]) / tilt;
        se[i] = variance > 0 ? sqrt(variance) : se[i];
        hubtail_tilt_ascent(at, i, -tilt);
    }
    memcpy(at->fit->se, se, sizeof se);
    at->value = value;
}

static uint32_t parameters_in_use(const hubtail_frailty *fit)
{
    uint32_t wanted = fit->free;
    for (size_t i = 0; i < P; i++)
        wanted |= (uint32_t)(fit->theta[i] != 0) << i;
    return wanted;
}

/* All the doubles are one block, which starts with the pass's scratch. */
static bool allocate(climber *c)
{
    hubtail_ascent *at = &c->at;
    size_t nodes = at->design->nodes, hidden = at->hidden;
    struct {
        double **array;
        size_t size;
    } parts[] = {{&at->scratch, hubtail_scratch_of(at->design)},
                 {&at->x, c->room},
                 {&at->gradient, c->room},
                 {&at->exposure, nodes},
                 {&at->nudged, nodes},
                 {&at->weights, nodes},
                 {&at->terms.exposure, hidden},
                 {&at->terms.mean, hidden},
                 {&at->terms.weight, hidden},
                 {&at->terms.mean_slopes, hidden * hubtail_parameters_of(at->fit->family)},
                 {&c->direction, c->room},
                 {&c->last_x, c->room},
                 {&c->last_gradient, c->room},
                 {&c->moves, MEMORY * c->room},
                 {&c->changes, MEMORY * c->room}};
    size_t total = 0, count = sizeof parts / sizeof *parts;
    for (size_t i = 0; i < count; i++)
        total += parts[i].size;
    double *block = hubtail_allocate_zeros(total, sizeof *block);
    for (size_t i = 0; block && i < count; block += parts[i++].size)
        *parts[i].array = block;
    size_t columns = __builtin_popcount(at->fit->free % (1U << HUBTAIL_SPREAD)) + 1;
    at->responses =
        hubtail_allocate_zeros(1, sizeof *at->responses + columns * nodes * sizeof(float));
    at->terms.table = hidden ? hubtail_term_table_new() : NULL;
    return at->scratch && at->responses && (at->terms.table || !hidden);
}

static void set_bounds(climber *c)
{
    for (size_t i = 0; i < HUBTAIL_SPREAD; i++) {
        hubtail_interval given = c->at.design->bounds[i];
        c->bounds[i] = given.low < given.high ? given : (hubtail_interval){-INFINITY, INFINITY};
    }
    c->bounds[HUBTAIL_SPREAD] = (hubtail_interval){hubtail_spread_parameter(HUBTAIL_LEAST_SPREAD),
                                                   hubtail_spread_parameter(HUBTAIL_MOST_SPREAD)};
    c->bounds[HUBTAIL_SPREAD + 1] = (hubtail_interval){-7, 7};
    c->bounds[HUBTAIL_SPREAD + 2] = (hubtail_interval){0, 8};
}

static hubtail_status outcome(bool had_memory, double value, hubtail_error *err)
{
    hubtail_status status = hubtail_outcome(had_memory, "the nodes' fitnesses", err);
    return status == HUBTAIL_OK && isnan(value)
               ? hubtail_fail(err, HUBTAIL_ELIMIT,
                              "the candidates' weights are too far apart to be summed")
               : status;
}

hubtail_status hubtail_fit_frailty(const hubtail_design *design, hubtail_precision precision,
                                   hubtail_frailty *fit, hubtail_error *err)
{
    size_t hidden = fit->family == HUBTAIL_FITNESS_LAW_NONE ? 0 : design->nodes;
    climber c = {.at = {design, fit, parameters_in_use(fit), hidden, P + hidden,
                        .terms = {.nodes = hidden, .choices = design->choices}},
                 .room = (P + hidden + HUBTAIL_LANES - 1) / HUBTAIL_LANES * HUBTAIL_LANES};
    bool ready = allocate(&c);
    if (ready) {
        set_bounds(&c);
        c.guessed_at[0] = NAN;
        for (size_t node = 0; !hidden && node < design->nodes; node++)
            fit->fitness[node] = 1;
        hubtail_start_ascent(&c.at);
        climb(&c, precision);
    }
    if (ready && !isnan(c.at.value)) {
        memcpy(fit->theta, c.at.x, sizeof fit->theta);
        memcpy(fit->fitness, c.at.terms.mean, hidden * sizeof *fit->fitness);
        fit->loglik = c.at.value;
        fit->unmodelled = c.at.scratch[0];
        fit->unmodelled_variance = c.at.scratch[1];
        find_errors(&c, precision);
    }
    free(c.at.scratch);
    if (fit->keeps)
        *fit->keeps = c.at.responses;
    else
        free(c.at.responses);
    fit->lent = NULL;
    fit->keeps = NULL;
    free(c.at.terms.table);
    return outcome(ready, c.at.value, err);
}

hubtail_estimate hubtail_frailty_estimate(const hubtail_frailty *fit, size_t parameter)
{
    double estimate = fit->theta[parameter], se = fit->se[parameter];
    if (!(se < 7))
        return (hubtail_estimate){HUBTAIL_ESTIMATE_COLLINEAR, NAN, NAN, {NAN, NAN}};
    return (hubtail_estimate){HUBTAIL_ESTIMATE_REGULAR,
                              estimate,
                              se,
                              {estimate - HUBTAIL_Z_95 * se, estimate + HUBTAIL_Z_95 * se}};
}

hubtail_status hubtail_find_exposure(const hubtail_design *design, const hubtail_frailty *fit,
                                     uint32_t also, double *exposure, double *scratch,
                                     hubtail_error *err)
{
    double gradient[P] = {0};
    return outcome(true,
                   hubtail_weigh(design, fit->theta, parameters_in_use(fit) | also, fit->fitness,
                                 exposure, gradient, scratch),
                   err);
}
