/* The state of one frailty fit. For frailty.c, objective.c and newton_guess.c alone.
 *
 * A node's log mass L(n, E) is convex in E, and so is the highest of its tangents. The tangent at T
 * has the slope -u, for u the mean fitness at an exposure of T. Putting it in L's place lets the
 * rates be maximised exactly, which leaves
 *
 *     F(theta, log T) = weigh(theta, u) + the sum over nodes of L(n, T) + u (T - past exposure).
 *
 * F is at most the log-likelihood, and the two have the same maximum, where T = E. */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_ASCENT_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_ASCENT_H

#include "analyses/attach/joint/frailty.h"
#include "core/math/cholesky.h"

/* The level is a factor on all exposures. It is no parameter, but the slowest way that T moves. */
enum { P = HUBTAIL_PARAMETERS, LEVEL = P, COLUMNS };
_Static_assert((int)COLUMNS <= HUBTAIL_MAX_ORDER, "the factor holds every column");

struct hubtail_responses {
    double value;                      /* of F, where they were found */
    size_t count, parameters[COLUMNS]; /* the first is the level */
    /* The information that does not come from how much each node was chosen in all. */
    double within[COLUMNS][COLUMNS];
    float slopes[]; /* of log E, by column and node */
};

/* A vector is theta, and then log T for each of `hidden` nodes. */
typedef struct {
    const hubtail_design *design;
    hubtail_frailty *fit;
    uint32_t wanted;
    size_t hidden, length; /* 0 without fitness; P + hidden */
    double *x, *gradient, value;
    double tilt[P]; /* F has these times theta added */
    hubtail_node_terms terms;
    double *exposure, *nudged, *weights, *scratch;

    hubtail_responses *responses;
    double information[COLUMNS][COLUMNS]; /* of Newton's guess */
    hubtail_cholesky root;
    bool stalled;    /* the responses have stopped serving, wherever they were found */
    uint32_t moving; /* the free parameters that no bound holds */
} hubtail_ascent;

/* Sets the value, the gradient, the terms and the exposures at x. The value is NaN on failure. */
void hubtail_evaluate_ascent(hubtail_ascent *climb);

void hubtail_tilt_ascent(hubtail_ascent *climb, size_t parameter, double more);

/* Starts each T at the exposure that the fit's fitnesses give. */
void hubtail_start_ascent(hubtail_ascent *climb);

/* Makes the responses hold at x, which was just evaluated, for all the free parameters. Returns
 * whether the old ones had to be dropped. */
bool hubtail_update_responses(hubtail_ascent *climb);

/* Works out the guess at x from them, with no pass. */
void hubtail_make_newton_guess(hubtail_ascent *climb);

/* After that, and after `moving` changes. It sets the fit's standard errors. */
void hubtail_factor_newton_guess(hubtail_ascent *climb);

/* Multiplies a vector by the guess at the inverse of F's information. */
void hubtail_apply_newton_guess(const hubtail_ascent *climb, double *vector);

#endif
