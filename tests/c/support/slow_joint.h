/* The joint model from its definition: every candidate is listed, the fitness is integrated on a
 * grid, and the rates come from plain EM. */
#ifndef TESTS_SLOW_JOINT_H
#define TESTS_SLOW_JOINT_H

#include "analyses/attach/joint/fitness_laws.h"
#include "slow_attach.h"

/* A law of mean 1, as masses at points. */
typedef struct {
    size_t size;
    struct {
        double log_value, value, log_mass;
    } * points;
} slow_law;

/* The caller frees the points. A few hundred do for tens of choices. */
slow_law slow_law_of(hubtail_fitness_law law, size_t size);

hubtail_fitness_moments slow_fitness_given(const slow_law *law, double n, double exposure);

/* The chance that the fitness is at most this, given n and the exposure. */
double slow_fitness_below(const slow_law *law, double n, double exposure, double fitness);

enum { SLOW_JOINT_NODES = 100, SLOW_JOINT_EVENTS = 1200 };

/* The choices after any starting clique. A node that is no candidate has a degree of -1. */
typedef struct {
    size_t nodes, events;
    slow_counts counts;
    double clique_loglik; /* of those before, as uniform choices */
    uint32_t target[SLOW_JOINT_EVENTS];
    double degree[SLOW_JOINT_EVENTS][SLOW_JOINT_NODES], age[SLOW_JOINT_EVENTS][SLOW_JOINT_NODES];
} slow_choices;

void slow_list_choices(slow_choices *list, const hubtail_timed_edges *network,
                       const hubtail_attach_options *options);

/* A weight is fitness (k + offset)^beta age^-power exp(-decay age). */
enum { SLOW_BETA, SLOW_SPREAD, SLOW_OFFSET, SLOW_POWER, SLOW_DECAY, SLOW_PARAMETERS };

typedef struct {
    hubtail_fitness_law law; /* but for its spread, which is in theta */
    double theta[SLOW_PARAMETERS];
} slow_model;

double slow_aging(const slow_model *model, double age);

/* The events first .. end - 1, at the likeliest rates. */
typedef struct {
    size_t first, end;
    double loglik;                                                /* given the past */
    double rate[SLOW_JOINT_EVENTS];                               /* by event */
    double choices[SLOW_JOINT_NODES], exposure[SLOW_JOINT_NODES]; /* by node, with the past's */
    double fitness[SLOW_JOINT_NODES], log_mass;
} slow_span;

/* The span starts where the past ends, or at 0 if that is NULL. */
void slow_fit_rates(const slow_choices *list, const slow_model *model, const slow_span *past,
                    size_t end, slow_span *span);

/* One of Newton's steps, by differences, on the likelihood of the first `end` events. It moves the
 * parameters that have a bit in `free`, and sets their standard errors. */
void slow_newton_step(const slow_choices *list, size_t end, unsigned free, slow_model *model,
                      double se[SLOW_PARAMETERS]);

#endif
