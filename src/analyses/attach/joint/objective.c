#include <string.h>

#include "analyses/attach/joint/ascent.h"
#include "analyses/attach/models/products.h"
#include "analyses/attach/steps.h"
#include "core/math/dot.h"
#include "core/math/vector_math.h"
#include "core/simd.h"

double hubtail_weigh(const hubtail_design *design, const double *theta, uint32_t wanted,
                     const double *fitness, double *exposure, double *gradient, double *scratch)
{
    uint32_t own = wanted % (1U << HUBTAIL_FIRST_TRAIT);
    if (!(wanted & (HUBTAIL_HEAD_BITS | HUBTAIL_COHORT_BITS)))
        return design->weigh(design, theta, own, fitness, exposure, gradient, scratch);
    const double *effects = theta + HUBTAIL_FIRST_TRAIT;
    double *factors = scratch + design->scratch, *both = factors + design->nodes;
    for (size_t node = 0; node < design->nodes; node++) {
        factors[node] = 0;
        for (size_t i = 0; i < HUBTAIL_TRAITS; i++)
            factors[node] += effects[i] * design->traits[HUBTAIL_TRAITS * node + i];
    }
    hubtail_exp_array(factors, design->nodes);
    for (size_t node = 0; node < design->nodes; node++)
        both[node] = factors[node] * fitness[node];
    double loglik = design->weigh(design, theta, own, both, exposure, gradient, scratch);
    double expected[HUBTAIL_TRAITS] = {0};
    for (size_t node = 0; node < design->nodes; node++) {
        for (size_t i = 0; i < HUBTAIL_TRAITS; i++)
            expected[i] += both[node] * exposure[node] * design->traits[HUBTAIL_TRAITS * node + i];
        exposure[node] *= factors[node];
    }
    for (size_t i = 0; i < HUBTAIL_TRAITS; i++) {
        gradient[HUBTAIL_FIRST_TRAIT + i] = design->chosen_traits[i] - expected[i];
        loglik += effects[i] * design->chosen_traits[i];
    }
    return loglik;
}

static double with_past(const hubtail_ascent *climb, size_t node)
{
    const double *past = climb->design->past_exposure;
    return hubtail_max(climb->exposure[node] + (past ? past[node] : 0), 0) + HUBTAIL_LEAST_EXPOSURE;
}

static double weigh(hubtail_ascent *climb, const double *fitness)
{
    memset(climb->gradient, 0, P * sizeof *climb->gradient);
    double value = hubtail_weigh(climb->design, climb->x, climb->wanted, fitness, climb->exposure,
                                 climb->gradient, climb->scratch);
    for (size_t i = 0; i < HUBTAIL_SPREAD; i++) {
        value += climb->tilt[i] * climb->x[i];
        climb->gradient[i] += climb->tilt[i];
    }
    return value;
}

void hubtail_tilt_ascent(hubtail_ascent *climb, size_t parameter, double more)
{
    climb->tilt[parameter] += more;
    climb->gradient[parameter] += more;
    climb->value += more * climb->x[parameter];
}

void hubtail_evaluate_ascent(hubtail_ascent *climb)
{
    hubtail_node_terms *terms = &climb->terms;
    if (!climb->hidden) {
        climb->value = weigh(climb, climb->fit->fitness);
        return;
    }
    hubtail_find_node_terms(terms, climb->fit->family, climb->x + HUBTAIL_SPREAD, climb->x + P);
    double value = weigh(climb, terms->mean), tangents = 0;
    const double *past = climb->design->past_exposure;
    for (size_t node = 0; node < climb->hidden && hubtail_goes_on(node); node++) {
        double guess = terms->exposure[node], gap = with_past(climb, node) - guess;
        tangents += terms->mean[node] * (guess - HUBTAIL_LEAST_EXPOSURE - (past ? past[node] : 0));
        climb->nudged[node] = gap;
        climb->gradient[P + node] = terms->weight[node] * gap / guess;
    }
    for (size_t i = 0; i < hubtail_parameters_of(climb->fit->family); i++)
        climb->gradient[HUBTAIL_SPREAD + i] =
            terms->slopes[i] -
            hubtail_long_dot(terms->mean_slopes + i * climb->hidden, climb->nudged, climb->hidden);
    climb->value = hubtail_task_cancelled() ? NAN : value + terms->log_mass + tangents;
}

/* The counts' variance beyond Poisson's, with weights that keep the hubs from deciding. */
static double scatter_of_choices(const hubtail_ascent *climb)
{
    double excess = 0, scale = 0;
    for (size_t node = 0; node < climb->hidden && hubtail_goes_on(node); node++) {
        double n = climb->design->choices[node], expected = with_past(climb, node);
        double weight = 1 / ((1 + expected / 8) * (1 + expected / 8));
        excess += weight * ((n - expected) * (n - expected) - n);
        scale += weight * expected * expected;
    }
    return fmin(fmax(excess / scale, HUBTAIL_LEAST_SPREAD), 1);
}

void hubtail_start_ascent(hubtail_ascent *climb)
{
    memcpy(climb->x, climb->fit->theta, sizeof climb->fit->theta);
    if (climb->hidden && isnan(climb->value = weigh(climb, climb->fit->fitness)))
        return;
    for (size_t node = 0; node < climb->hidden && hubtail_goes_on(node); node++)
        climb->x[P + node] = with_past(climb, node);
    hubtail_log_array(climb->x + P, climb->hidden);
    if (isnan(climb->x[HUBTAIL_SPREAD]))
        climb->x[HUBTAIL_SPREAD] = hubtail_spread_parameter(scatter_of_choices(climb));
    hubtail_evaluate_ascent(climb);
}
