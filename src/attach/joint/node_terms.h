/* Every node's part of the likelihood at once, with its derivatives. Most nodes have few choices,
 * and for those it is interpolated in log E, to about 1e-7. */
#ifndef HUBTAIL_ATTACH_JOINT_NODE_TERMS_H
#define HUBTAIL_ATTACH_JOINT_NODE_TERMS_H

#include "attach/joint/fitness_laws.h"

/* A law's parameter is log(spread + 0.02). So it is nearly the spread where that is small, and the
 * likelihood has a slope at the bound. */
static inline double hubtail_spread_of(double parameter)
{
    return exp(parameter) - 0.02;
}

static inline double hubtail_spread_parameter(double spread)
{
    return log(spread + 0.02);
}

#define HUBTAIL_LEAST_SPREAD 1e-6
#define HUBTAIL_MOST_SPREAD 50

/* A node that was never a candidate has no exposure, and the log needs one. */
#define HUBTAIL_LEAST_EXPOSURE 1e-9

typedef struct hubtail_term_table hubtail_term_table;

typedef struct {
    hubtail_term_table *table;
    size_t nodes;
    const uint32_t *choices;
    /* By node: the exposure; the mean fitness; the variance times the exposure squared; and the
     * mean's derivative in the law's parameter. */
    double *exposure, *mean, *weight, *mean_slope;
    double log_mass, slope, curvature; /* the sum of the logs, and its derivatives in that */
} hubtail_node_terms;

/* Release it with free(). */
hubtail_term_table *hubtail_term_table_new(void);

/* Fills in all but the first three members. */
void hubtail_find_node_terms(hubtail_node_terms *terms, hubtail_fitness_family family,
                             double parameter, const double *log_exposure);

#endif
