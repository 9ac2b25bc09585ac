/* Fits choices whose weights are multiplied by a hidden fitness for each node: the frailty model of
 * survival analysis. Each choice has a free rate, and the fitnesses are integrated out. */
#ifndef HUBTAIL_ATTACH_JOINT_FRAILTY_H
#define HUBTAIL_ATTACH_JOINT_FRAILTY_H

#include "attach/joint/node_terms.h"

/* A design's parameters come first, and then the law's. A unit of each should change
 * log weights by about 1. */
enum { HUBTAIL_SPREAD = 22, HUBTAIL_PARAMETERS = HUBTAIL_SPREAD + HUBTAIL_LAW_PARAMETERS };

/* A pass starts its scratch with what it would gain by covering every candidate, and the variance of
 * that. Both are 0 unless it samples them. */
enum { HUBTAIL_SAMPLING_NOTES = 2 };

typedef struct hubtail_design hubtail_design;

/* One pass over the choices, which reads the first `size` parameters and takes the rest as 0. With
 * w for a weight without fitness, it returns the sum of log(w of the chosen / the candidates' total
 * of fitness times w), and sets its gradient. A node's exposure is its sum of w over those totals.
 * The result is NaN where weights are too far apart to be summed. */
typedef double hubtail_weigh_fn(const hubtail_design *design, const double *theta, size_t size,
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
};

typedef struct {
    hubtail_fitness_family family;
    uint32_t free; /* a bit for each parameter that is fitted */
    double theta[HUBTAIL_PARAMETERS];
    double *fitness; /* by node: the mean, given its choices */

    double loglik;                 /* with a past, that of the past and the span together */
    double unsampled, unsampled_variance; /* the last pass's notes */
    double se[HUBTAIL_PARAMETERS];
} hubtail_frailty;

typedef struct {
    double tolerance; /* stop when about this much is left to gain, */
    double rival;     /* or a hundredth of the gap below this log-likelihood */
    bool errors;      /* work out the standard errors, which are otherwise rough */
} hubtail_precision;

/* Climbs from the fit's theta and fitnesses. A spread of NaN starts from the scatter of the nodes'
 * choices. HUBTAIL_ELIMIT if the start's weights are too far apart. */
hubtail_status hubtail_fit_frailty(const hubtail_design *design, hubtail_precision precision,
                                   hubtail_frailty *fit, hubtail_error *err);

/* One pass at the fit. Sets each node's exposure in the span. */
hubtail_status hubtail_find_exposure(const hubtail_design *design, const hubtail_frailty *fit,
                                     double *exposure, double *scratch, hubtail_error *err);

/* With Wald's interval. It is collinear if the data say next to nothing of it. */
hubtail_estimate hubtail_frailty_estimate(const hubtail_frailty *fit, size_t parameter);

static inline hubtail_fitness_law hubtail_law_of(const hubtail_frailty *fit)
{
    return hubtail_law_at(fit->family, fit->theta + HUBTAIL_SPREAD);
}

#endif
