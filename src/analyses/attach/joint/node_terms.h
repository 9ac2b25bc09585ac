/* Every node's part of the likelihood at once, with its derivatives. Most nodes have few choices,
 * and for those it is interpolated in log E, to about 1e-7. */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_NODE_TERMS_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_NODE_TERMS_H

#include "analyses/attach/joint/fitness_laws.h"

/* A law's first parameter is log(spread + 0.02). So it is nearly the spread where that is small,
 * and the likelihood has a slope at the bound. Two groups add the log odds and the log ratio. */
enum { HUBTAIL_LAW_PARAMETERS = 3 };

static inline size_t hubtail_parameters_of(hubtail_fitness_family family)
{
    return family == HUBTAIL_FITNESS_LAW_GROUPS ? HUBTAIL_LAW_PARAMETERS
                                                : family != HUBTAIL_FITNESS_LAW_NONE;
}

static inline hubtail_fitness_law hubtail_law_at(hubtail_fitness_family family,
                                                 const double *parameters)
{
    bool groups = family == HUBTAIL_FITNESS_LAW_GROUPS;
    return (hubtail_fitness_law){
        family, hubtail_parameters_of(family) ? exp(parameters[0]) - 0.02 : 0,
        groups ? 1 / (1 + exp(-parameters[1])) : 0, groups ? exp(parameters[2]) : 1};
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
    /* By node: the exposure; the mean fitness; the variance times the exposure squared; and, for
     * each of the law's parameters in turn, the mean's derivative. */
    double *exposure, *mean, *weight, *mean_slopes;
    /* The sum of the logs, and its derivatives in those. Only [i][j] with j <= i is set. */
    double log_mass, slopes[HUBTAIL_LAW_PARAMETERS],
        information[HUBTAIL_LAW_PARAMETERS][HUBTAIL_LAW_PARAMETERS];
} hubtail_node_terms;

/* Release it with free(). */
hubtail_term_table *hubtail_term_table_new(void);

/* Fills in all but the first three members. */
void hubtail_find_node_terms(hubtail_node_terms *terms, hubtail_fitness_family family,
                             const double *parameters, const double *log_exposure);

/* Its part for two groups, given the exposures and sums of 0. */
void hubtail_add_group_terms(hubtail_node_terms *terms, const double *parameters);

#endif
