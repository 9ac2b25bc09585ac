/* The state of one frailty fit. For frailty.c, objective.c and newton_guess.c alone.
 *
 * A node's log mass L(n, E) is convex in E, and so is the highest of its tangents. The tangent at T
 * has the slope -u, for u the mean fitness at an exposure of T. Putting it in L's place lets the rates
 * be maximised exactly, which leaves
 *
 *     F(theta, log T) = weigh(theta, u) + the sum over nodes of L(n, T) + u (T - past exposure).
 *
 * F is at most the log-likelihood, and the two have the same maximum, where T = E. */
#ifndef HUBTAIL_ATTACH_JOINT_ASCENT_H
#define HUBTAIL_ATTACH_JOINT_ASCENT_H

#include "attach/joint/frailty.h"

/* The level is a factor on all exposures. It is no parameter, but the slowest way that T moves. */
enum { P = HUBTAIL_PARAMETERS, LEVEL = P, COLUMNS };

/* A vector is theta, and then log T for each of `hidden` nodes. */
typedef struct {
    const hubtail_design *design;
    hubtail_frailty *fit;
    size_t size, hidden, length; /* the design's parameters in use; 0 without fitness; P + hidden */
    double *x, *gradient, value;
    double tilt[P]; /* F has these times theta added */
    hubtail_node_terms terms;
    double *exposure, *nudged, *scratch;

    /* Newton's guess, as last worked out. */
    size_t num_columns, columns[COLUMNS]; /* the free parameters of the design, and the level */
    float *response;                      /* by column and node: how log E follows it */
    double information[COLUMNS][COLUMNS], root[COLUMNS][COLUMNS];
    uint32_t moving; /* the free parameters that no bound holds */
} hubtail_ascent;

/* Sets the value, the gradient, the terms and the exposures at x. The value is NaN on failure. */
void hubtail_evaluate_ascent(hubtail_ascent *climb);

double hubtail_long_dot(const double *a, const double *b, size_t n);

void hubtail_tilt_ascent(hubtail_ascent *climb, size_t parameter, double more);

/* Starts each T at the exposure that the fit's fitnesses give. */
void hubtail_start_ascent(hubtail_ascent *climb);

/* Works out the guess at x, which was just evaluated, in a pass for each free parameter. */
void hubtail_make_newton_guess(hubtail_ascent *climb);

/* After that, and after `moving` changes. It sets the fit's standard errors. */
void hubtail_factor_newton_guess(hubtail_ascent *climb);

/* Multiplies a vector by the guess at the inverse of F's information. */
void hubtail_apply_newton_guess(const hubtail_ascent *climb, double *vector);

#endif
