/* A guess at Newton's step. A fitness can stand in for most of a change in theta, so theta must
 * move far, and take each T along. The guess is exact for that, and for the level of the rates. It
 * leaves out only how the rates tie the nodes' fitnesses together in other ways. */
#include <string.h>

#include "analyses/attach/joint/ascent.h"
#include "analyses/attach/models/products.h"
#include "analyses/attach/steps.h"

static const double NUDGE = 1e-4;
static const double HOLDS =
    0.03; /* how far F may move, for each choice, before responses go stale */
static const double RIDGE = 0.01; /* which bounds a step where the data say nothing */

HUBTAIL_KERNEL(static, sum_products, (const double *a, const float *b, size_t n, double *total),
               (a, b, n, total))
{
    double sum[HUBTAIL_LANES] = {0};
    size_t i = 0;
    for (; i + HUBTAIL_LANES <= n; i += HUBTAIL_LANES)
#pragma omp simd
        for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
            sum[lane] += a[i + lane] * b[i + lane];
    for (; i < n; i++)
        sum[0] += a[i] * b[i];
    *total = hubtail_sum_lanes(sum);
}

static float *slopes_of(const hubtail_ascent *climb, size_t column)
{
    return climb->responses->slopes + column * climb->design->nodes;
}

static double along(const hubtail_ascent *climb, size_t column, const double *by_node)
{
    double total;
    sum_products(by_node, slopes_of(climb, column), climb->design->nodes, &total);
    return total;
}

static const double *fitness_of(const hubtail_ascent *climb)
{
    return climb->hidden ? climb->terms.mean : climb->fit->fitness;
}

static double total_exposure(const hubtail_ascent *climb, size_t node)
{
    const double *past = climb->design->past_exposure;
    return fabs(climb->exposure[node]) + (past ? past[node] : 0) + 1e-5;
}

/* The information that the nodes' totals of choices hold on a column and each up to it, if each has
 * this weight. */
static void sum_between(hubtail_ascent *climb, size_t column, const double *weights, double *sums)
{
    const float *slopes = slopes_of(climb, column);
    for (size_t node = 0; node < climb->design->nodes; node++)
        climb->nudged[node] = weights[node] * slopes[node];
    for (size_t j = 0; j <= column; j++)
        sums[j] = along(climb, j, climb->nudged);
}

/* With a past, the slopes are of the log of the whole exposure, of which the span is a share. */
static void weigh_nodes(hubtail_ascent *climb, bool less_hidden)
{
    const double *fitness = fitness_of(climb);
    const float *shares = slopes_of(climb, 0);
    for (size_t node = 0; node < climb->design->nodes; node++) {
        double total = total_exposure(climb, node),
               weight = fitness[node] * total / (shares[node] + 1e-9);
        if (less_hidden) {
            double guess = climb->terms.exposure[node];
            weight *= 1 - shares[node] * climb->terms.weight[node] / (fitness[node] * guess);
        }
        climb->weights[node] = weight;
    }
}

static void add_response(hubtail_ascent *climb, size_t own)
{
    hubtail_responses *known = climb->responses;
    double theta[P], gradient[P] = {0}, between[COLUMNS];
    memcpy(theta, climb->x, sizeof theta);
    theta[own] += NUDGE;
    hubtail_weigh(climb->design, theta, climb->wanted, fitness_of(climb), climb->nudged, gradient,
                  climb->scratch);
    size_t column = known->count++;
    known->parameters[column] = own;
    float *slopes = slopes_of(climb, column);
    for (size_t node = 0; node < climb->design->nodes; node++)
        slopes[node] = (float)((climb->nudged[node] - climb->exposure[node]) /
                               (NUDGE * total_exposure(climb, node)));
    sum_between(climb, column, climb->weights, between);
    for (size_t j = 1; j <= column; j++) {
        size_t other = known->parameters[j];
        known->within[column][j] =
            (climb->gradient[other] - climb->tilt[other] - gradient[other]) / NUDGE - between[j];
    }
}

/* Keeps those of the lent responses that this fit has a use for. */
static void borrow_responses(hubtail_ascent *climb, const hubtail_responses *lent)
{
    hubtail_responses *known = climb->responses;
    size_t nodes = climb->design->nodes, from[COLUMNS];
    known->value = lent->value;
    for (size_t i = 0; i < lent->count; i++) {
        if (i > 0 && !(climb->fit->free >> lent->parameters[i] & 1))
            continue;
        size_t column = known->count++;
        from[column] = i;
        known->parameters[column] = lent->parameters[i];
        memcpy(slopes_of(climb, column), lent->slopes + i * nodes, nodes * sizeof *lent->slopes);
        for (size_t j = 0; j <= column; j++)
            known->within[column][j] = lent->within[i][from[j]];
    }
}

static bool hold_at(const hubtail_ascent *climb, const hubtail_responses *responses)
{
    return responses && responses->count &&
           fabs(climb->value - responses->value) < HOLDS * climb->design->events;
}

bool hubtail_update_responses(hubtail_ascent *climb)
{
    hubtail_responses *known = climb->responses;
    if (!known->count && hold_at(climb, climb->fit->lent))
        borrow_responses(climb, climb->fit->lent);
    bool anew = !hold_at(climb, known) || climb->stalled;
    if (anew) {
        *known = (hubtail_responses){climb->value, 1, .parameters = {LEVEL}};
        const double *past = climb->design->past_exposure;
        for (size_t node = 0; node < climb->design->nodes; node++)
            known->slopes[node] =
                (float)(1 - (past ? past[node] / total_exposure(climb, node) : 0));
    }
    uint32_t lacking = climb->fit->free % (1U << HUBTAIL_SPREAD);
    for (size_t i = 1; i < known->count; i++)
        lacking &= ~(1U << known->parameters[i]);
    if (lacking)
        weigh_nodes(climb, false);
    for (; lacking && !hubtail_task_cancelled(); lacking &= lacking - 1)
        add_response(climb, __builtin_ctz(lacking));
    return anew;
}

static void set_information(hubtail_ascent *climb, size_t i, size_t j, double value)
{
    climb->information[i][j] = climb->information[j][i] = value;
}

void hubtail_make_newton_guess(hubtail_ascent *climb)
{
    const hubtail_responses *known = climb->responses;
    const hubtail_node_terms *terms = &climb->terms;
    double between[COLUMNS];
    weigh_nodes(climb, climb->hidden);
    for (size_t i = 0; i < known->count; i++) {
        sum_between(climb, i, climb->weights, between);
        for (size_t j = 0; j <= i; j++)
            set_information(climb, known->parameters[i], known->parameters[j],
                            known->within[i][j] + between[j]);
    }
    for (size_t k = 0; k < hubtail_parameters_of(climb->fit->family); k++) {
        for (size_t node = 0; node < climb->hidden; node++)
            climb->nudged[node] =
                terms->mean_slopes[k * climb->hidden + node] * terms->exposure[node];
        for (size_t i = 0; i < known->count; i++)
            set_information(climb, HUBTAIL_SPREAD + k, known->parameters[i],
                            along(climb, i, climb->nudged));
        for (size_t j = 0; j <= k; j++)
            set_information(climb, HUBTAIL_SPREAD + k, HUBTAIL_SPREAD + j,
                            terms->information[k][j]);
    }
}

static bool moves(const hubtail_ascent *climb, size_t i)
{
    return i == LEVEL || climb->moving >> i & 1;
}

/* Away from the maximum the likelihood need not be concave, and is then damped until it is. */
void hubtail_factor_newton_guess(hubtail_ascent *climb)
{
    climb->root.size = COLUMNS;
    for (size_t i = 0; i < COLUMNS; i++)
        climb->root.left_out[i] = !moves(climb, i);
    hubtail_cholesky_factor_damped(&climb->root, climb->information[0], COLUMNS, RIDGE);
    for (size_t i = 0; i < P; i++)
        climb->fit->se[i] =
            moves(climb, i) ? sqrt(hubtail_cholesky_variance(&climb->root, i)) : NAN;
}

HUBTAIL_KERNEL(static, follow,
               (const hubtail_ascent *climb, const double *step, double *restrict y),
               (climb, step, y))
{
    const double *weight = climb->terms.weight;
    for (size_t node = 0; node < climb->hidden; node++)
        y[node] /= weight[node];
    for (size_t i = 0; i < climb->responses->count; i++) {
        const float *response = slopes_of(climb, i);
        double change = step[climb->responses->parameters[i]];
        for (size_t node = 0; node < climb->hidden; node++)
            y[node] += change * response[node];
    }
}

void hubtail_apply_newton_guess(const hubtail_ascent *climb, double *vector)
{
    double step[COLUMNS] = {0};
    memcpy(step, vector, P * sizeof *step);
    for (size_t i = 0; climb->hidden && i < climb->responses->count; i++)
        step[climb->responses->parameters[i]] += along(climb, i, vector + P);
    hubtail_cholesky_solve(&climb->root, step);
    memcpy(vector, step, P * sizeof *step);
    follow(climb, step, vector + P);
}
