/* Fits choices whose weights are multiplied by a hidden fitness for each node: the frailty model of
 * survival analysis. Each choice has a free rate, and the fitnesses are integrated out. */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_FRAILTY_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_FRAILTY_H

#include "analyses/attach/joint/node_terms.h"

/* A design's own parameters come first, then those of the nodes' traits, and then the law's. A unit
 * of each should change log weights by about 1. */
enum {
    HUBTAIL_FIRST_TRAIT = 22,
    HUBTAIL_TRAITS = 4,
    HUBTAIL_SPREAD = HUBTAIL_FIRST_TRAIT + HUBTAIL_TRAITS,
    HUBTAIL_PARAMETERS = HUBTAIL_SPREAD + HUBTAIL_LAW_PARAMETERS
};

enum {
    HUBTAIL_HEAD_BITS = 3 << HUBTAIL_FIRST_TRAIT,
    HUBTAIL_COHORT_BITS = 12 << HUBTAIL_FIRST_TRAIT
};

/* A pass starts its scratch with what its result lacks of the span's whole log-likelihood, and the
 * variance of that, which is 0 unless it samples the candidates. */
enum { HUBTAIL_PASS_NOTES = 2 };

typedef struct hubtail_design hubtail_design;

/* One pass over the choices, in which `wanted` has a bit for each parameter that is free or not 0.
 * With w for a weight without fitness, it returns the sum of log(w of the chosen / the candidates'
 * total of fitness times w), and adds its gradient to zeros. A node's exposure is its sum of w over
 * those totals. The result is NaN where weights are too far apart to be summed. */
typedef double hubtail_weigh_fn(const hubtail_design *design, const double *theta, uint32_t wanted,
                                const double *fitness, double *exposure, double *gradient,
                                double *scratch);

/* The choices of one span. Many threads may fit one design at once. */
struct hubtail_design {
    hubtail_weigh_fn *weigh;
    void (*release)(hubtail_design *design);
    size_t nodes, scratch; /* the doubles that a pass needs */
    double events;
    hubtail_interval bounds[HUBTAIL_SPREAD]; /* all zeros for none */
    uint32_t *choices;                       /* by node, with any of the past */
    const double *past_exposure;             /* by node; NULL if there is no past */
    const double *traits;                    /* by node, the terms of traits.h; or NULL */
    double chosen_traits[HUBTAIL_TRAITS];    /* their sums over the span's choices */
};

/* How the exposures respond to the parameters. It takes a pass for each, and then serves any fit to
 * the same design that is about as likely. Release it with free(). */
typedef struct hubtail_responses hubtail_responses;

typedef struct {
    hubtail_fitness_family family;
    uint32_t free; /* a bit for each parameter that is fitted */
    double theta[HUBTAIL_PARAMETERS];
    double *fitness;               /* by node: the mean, given its choices */
    const hubtail_responses *lent; /* by a fit near this one, or NULL */
    hubtail_responses **keeps;     /* gets the fit's own, unless it is NULL */

    double loglik; /* with a past, that of the past and the span together */
    double unmodelled, unmodelled_variance; /* the last pass's notes */
    double se[HUBTAIL_PARAMETERS];
} hubtail_frailty;

typedef struct {
    double tolerance; /* stop when about this much is left to gain, */
    double rival;     /* or a fiftieth of the gap below this log-likelihood */
    uint32_t errors;  /* the parameters whose standard errors must be right; the rest are rough */
} hubtail_precision;

/* Enough for a test or an interval. Where passes are cheap, it is more. */
static inline hubtail_precision hubtail_usual_precision(const hubtail_design *design)
{
    return (hubtail_precision){fmin(0.04, 2e-3 + 1e-7 * design->events), -INFINITY, 0};
}

/* Climbs from the fit's theta and fitnesses. A spread of NaN starts from the scatter of the nodes'
 * choices. HUBTAIL_ELIMIT if the start's weights are too far apart; the fit is then left as it was.
 */
hubtail_status hubtail_fit_frailty(const hubtail_design *design, hubtail_precision precision,
                                   hubtail_frailty *fit, hubtail_error *err);

/* The design's pass, with each weight times its factor for the traits. It needs
 * hubtail_scratch_of(). */
hubtail_weigh_fn hubtail_weigh;

/* Counts one of the span's choices. */
static inline void hubtail_count_choice(hubtail_design *design, uint32_t node)
{
    design->choices[node]++;
    design->events++;
    for (size_t i = 0; design->traits && i < HUBTAIL_TRAITS; i++)
        design->chosen_traits[i] += design->traits[HUBTAIL_TRAITS * (size_t)node + i];
}

static inline size_t hubtail_scratch_of(const hubtail_design *design)
{
    return design->scratch + (design->traits ? 2 * design->nodes : 0);
}

/* One pass at the fit, with more parameters wanted. Sets each node's exposure in the span. */
hubtail_status hubtail_find_exposure(const hubtail_design *design, const hubtail_frailty *fit,
                                     uint32_t also, double *exposure, double *scratch,
                                     hubtail_error *err);

/* With Wald's interval. It is collinear if the data say next to nothing of it. */
hubtail_estimate hubtail_frailty_estimate(const hubtail_frailty *fit, size_t parameter);

static inline hubtail_fitness_law hubtail_law_of(const hubtail_frailty *fit)
{
    return hubtail_law_at(fit->family, fit->theta + HUBTAIL_SPREAD);
}

#endif
