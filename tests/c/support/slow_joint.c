#include "slow_joint.h"

#include <stdlib.h>
#include <string.h>

#include "check.h"

static double log_gamma_density(double a, double z)
{
    return a * log(a) - lgamma(a) + a * (z - exp(z));
}

/* The bounded law's f is x over its mean, d / (d + 1), and has the variance 1 / (d (d + 2)). */
static double bounded_power(hubtail_fitness_law law)
{
    return sqrt(1 + 1 / law.spread) - 1;
}

/* Of z = log f. */
static double log_density(hubtail_fitness_law law, double z)
{
    double s = law.spread, d = bounded_power(law);
    if (law.family == HUBTAIL_FITNESS_LAW_GAMMA)
        return log_gamma_density(1 / s, z);
    if (law.family == HUBTAIL_FITNESS_LAW_LOGNORMAL)
        return -pow(z + s / 2, 2) / (2 * s) - log(2 * M_PI * s) / 2;
    if (law.family == HUBTAIL_FITNESS_LAW_BOUNDED)
        return log(d) + d * (z - log1p(1 / d));
    z += log(1 - law.share + law.share * law.ratio);
    double low = log(1 - law.share) + log_gamma_density(1 / s, z);
    double high = log(law.share) + log_gamma_density(1 / s, z - log(law.ratio));
    return fmax(low, high) + log1p(exp(-fabs(low - high)));
}

/* The trapezoidal rule in t, where z runs from about -3000 to 22, or to the bound. */
slow_law slow_law_of(hubtail_fitness_law law, size_t size)
{
    slow_law grid = {size, malloc(size * sizeof *grid.points)};
    assert_non_null(grid.points);
    bool bounded = law.family == HUBTAIL_FITNESS_LAW_BOUNDED;
    double step = 12.5 / (double)size, top = log1p(1 / bounded_power(law));
    for (size_t i = 0; i < size; i++) {
        double t = -8.7 + step * (double)i, gap = exp(-t - exp(t));
        double z = bounded ? top - gap : sinh(t), slope = bounded ? gap * (1 + exp(t)) : cosh(t);
        grid.points[i].log_value = z;
        grid.points[i].value = exp(z);
        grid.points[i].log_mass = log_density(law, z) + log(slope * step);
    }
    return grid;
}

static double log_term(const slow_law *law, size_t i, double n, double exposure)
{
    return law->points[i].log_mass + n * law->points[i].log_value - exposure * law->points[i].value;
}

hubtail_fitness_moments slow_fitness_given(const slow_law *law, double n, double exposure)
{
    double most = -INFINITY, centre = 0, sums[3] = {0};
    for (size_t i = 0; i < law->size; i++)
        if (log_term(law, i, n, exposure) > most) {
            most = log_term(law, i, n, exposure);
            centre = law->points[i].value;
        }
    for (size_t i = 0; i < law->size; i++) {
        double height = log_term(law, i, n, exposure) - most, away = law->points[i].value - centre;
        double mass = height > -60 ? exp(height) : 0;
        sums[0] += mass;
        sums[1] += mass * away;
        sums[2] += mass * away * away;
    }
    double shift = sums[1] / sums[0];
    return (hubtail_fitness_moments){most + log(sums[0]), centre + shift,
                                     sums[2] / sums[0] - shift * shift};
}

/* Half of a point's mass lies below it, and the chance is taken as linear between points. */
double slow_fitness_below(const slow_law *law, double n, double exposure, double fitness)
{
    double whole = slow_fitness_given(law, n, exposure).log_mass, z = log(fitness), below = 0;
    for (size_t i = 1; i < law->size && law->points[i - 1].log_value < z; i++) {
        double from = law->points[i - 1].log_value, to = law->points[i].log_value;
        double a = log_term(law, i - 1, n, exposure) - whole,
               b = log_term(law, i, n, exposure) - whole;
        if (a > -30 || b > -30)
            below += (exp(a) + exp(b)) / 2 * fmin(1, (z - from) / (to - from));
    }
    return below;
}

static void list_choice(void *context, const slow_event *event)
{
    slow_choices *list = context;
    double candidates = 0;
    assert_true(list->events < SLOW_JOINT_EVENTS);
    for (size_t node = 0; node < list->nodes; node++) {
        list->degree[list->events][node] = event->candidate[node] ? event->degree[node] : -1;
        list->age[list->events][node] = event->age[node];
        candidates += event->candidate[node];
    }
    if (event->number < list->counts.in_clique)
        list->clique_loglik -= log(candidates);
    else
        list->target[list->events++] = event->target;
}

void slow_list_choices(slow_choices *list, const hubtail_timed_edges *network,
                       const hubtail_attach_options *options)
{
    assert_true(network->nodes <= SLOW_JOINT_NODES);
    list->nodes = network->nodes;
    list->events = 0;
    list->clique_loglik = 0;
    list->counts = slow_events(network, options, NULL, NULL);
    slow_events(network, options, list_choice, list);
}

double slow_aging(const slow_model *model, double age)
{
    return pow(age, -model->theta[SLOW_POWER]) * exp(-model->theta[SLOW_DECAY] * age);
}

static double WEIGHTS[SLOW_JOINT_EVENTS][SLOW_JOINT_NODES];

static void weigh(const slow_choices *list, const slow_model *model, const slow_span *span)
{
    for (size_t event = span->first; event < span->end; event++)
        for (size_t node = 0; node < list->nodes; node++) {
            double degree = list->degree[event][node];
            WEIGHTS[event][node] =
                degree < 0 ? 0
                           : pow(degree + model->theta[SLOW_OFFSET], model->theta[SLOW_BETA]) *
                                 slow_aging(model, list->age[event][node]);
        }
}

/* The rates from the fitnesses, and then the fitnesses from the rates. */
static void em_step(const slow_choices *list, const slow_law *law, const slow_span *past,
                    slow_span *span)
{
    memcpy(span->choices, past->choices, sizeof span->choices);
    memcpy(span->exposure, past->exposure, sizeof span->exposure);
    span->loglik = span->log_mass = 0;
    for (size_t event = span->first; event < span->end; event++) {
        double total = 0;
        for (size_t node = 0; node < list->nodes; node++)
            total += span->fitness[node] * WEIGHTS[event][node];
        double rate = span->rate[event] = 1 / total;
        for (size_t node = 0; node < list->nodes; node++)
            span->exposure[node] += rate * WEIGHTS[event][node];
        span->choices[list->target[event]]++;
        span->loglik += log(rate * WEIGHTS[event][list->target[event]]) + 1;
    }
    for (size_t node = 0; node < list->nodes; node++) {
        hubtail_fitness_moments given =
            law->size ? slow_fitness_given(law, span->choices[node], span->exposure[node])
                      : (hubtail_fitness_moments){-span->exposure[node], 1, 0};
        span->fitness[node] = given.mean;
        span->log_mass += given.log_mass;
    }
    span->loglik += span->log_mass - past->log_mass;
}

/* From the fitnesses that the span has. */
static void run_em(const slow_choices *list, const slow_model *model, const slow_span *past,
                   slow_span *span)
{
    static const slow_span no_past;
    hubtail_fitness_law given = model->law;
    given.spread = model->theta[SLOW_SPREAD];
    /* A narrow law needs a fine grid. */
    slow_law law = given.family == HUBTAIL_FITNESS_LAW_NONE
                       ? (slow_law){0}
                       : slow_law_of(given, given.spread < 0.02 ? 20000 : 300);
    weigh(list, model, span);
    double last;
    span->loglik = -INFINITY;
    do {
        last = span->loglik;
        em_step(list, &law, past ? past : &no_past, span);
    } while (span->loglik > last + 1e-9);
    free(law.points);
}

void slow_fit_rates(const slow_choices *list, const slow_model *model, const slow_span *past,
                    size_t end, slow_span *span)
{
    *span = (slow_span){.first = past ? past->end : 0, .end = end};
    for (size_t node = 0; node < list->nodes; node++)
        span->fitness[node] = 1;
    run_em(list, model, past, span);
}

static const double STEPS[SLOW_PARAMETERS] = {0.01, 0.005, 0.005, 0.01, 0.001};

static double nudged(const slow_choices *list, const slow_span *near, slow_model model, size_t i,
                     size_t j, double by)
{
    slow_span span = *near;
    model.theta[i] += by * STEPS[i];
    model.theta[j] += i == j ? 0 : by * STEPS[j];
    run_em(list, &model, NULL, &span);
    return span.loglik;
}

/* In place, by Gauss and Jordan. It fails unless the matrix is positive definite. */
static void invert(double a[SLOW_PARAMETERS][SLOW_PARAMETERS])
{
    for (size_t k = 0; k < SLOW_PARAMETERS; k++) {
        double pivot = a[k][k];
        assert_true(pivot > 0);
        a[k][k] = 1;
        for (size_t j = 0; j < SLOW_PARAMETERS; j++)
            a[k][j] /= pivot;
        for (size_t i = 0; i < SLOW_PARAMETERS; i++) {
            double times = i == k ? 0 : a[i][k];
            a[i][k] -= times;
            for (size_t j = 0; j < SLOW_PARAMETERS; j++)
                a[i][j] -= times * a[k][j];
        }
    }
}

void slow_newton_step(const slow_choices *list, size_t end, unsigned free, slow_model *model,
                      double se[SLOW_PARAMETERS])
{
    slow_span at;
    slow_fit_rates(list, model, NULL, end, &at);
    double slope[SLOW_PARAMETERS] = {0}, matrix[SLOW_PARAMETERS][SLOW_PARAMETERS] = {0};
    for (size_t i = 0; i < SLOW_PARAMETERS; i++) {
        matrix[i][i] = 1;
        for (size_t j = i + 1; free >> i & 1 && j-- > 0;) {
            if (!(free >> j & 1))
                continue;
            double above = nudged(list, &at, *model, i, j, 1),
                   below = nudged(list, &at, *model, i, j, -1);
            double bend = 2 * at.loglik - above - below;
            slope[i] = i == j ? (above - below) / 2 : slope[i];
            matrix[i][j] = matrix[j][i] = i == j ? bend : (bend - matrix[i][i] - matrix[j][j]) / 2;
        }
    }
    invert(matrix);
    for (size_t i = 0; i < SLOW_PARAMETERS; i++) {
        for (size_t j = 0; j < SLOW_PARAMETERS; j++)
            model->theta[i] += STEPS[i] * matrix[i][j] * slope[j];
        se[i] = STEPS[i] * sqrt(matrix[i][i]);
    }
}
