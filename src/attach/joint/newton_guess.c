/* A guess at Newton's step. A fitness can stand in for most of a change in theta, so theta must move
 * far, and take each T along. The guess is exact for that, and for the level of the rates. It leaves
 * out only how the rates tie the nodes' fitnesses together in other ways. */
#include <string.h>

#include "attach/joint/ascent.h"
#include "attach/products.h"
#include "attach/steps.h"

static const double NUDGE = 1e-6;
static const double RIDGE = 0.01; /* which bounds a step where the data say nothing */

static void nudge_parameter(hubtail_ascent *climb, size_t column)
{
    size_t own = climb->columns[column];
    double theta[P], gradient[P] = {0};
    memcpy(theta, climb->x, sizeof theta);
    theta[own] += NUDGE;
    climb->design->weigh(climb->design, theta, climb->size,
                         climb->hidden ? climb->terms.mean : climb->fit->fitness, climb->nudged,
                         gradient, climb->scratch);
    for (size_t i = 0; i < climb->size; i++) {
        double half = (climb->gradient[i] - climb->tilt[i] - gradient[i]) / (2 * NUDGE);
        climb->information[own][i] += half;
        climb->information[i][own] += half;
    }
    float *response = climb->response + column * climb->hidden;
    for (size_t node = 0; node < climb->hidden && hubtail_goes_on(node); node++) {
        double scale = hubtail_max(climb->terms.exposure[node], climb->exposure[node]) + 1e-5;
        response[node] = (float)((climb->nudged[node] - climb->exposure[node]) / (NUDGE * scale));
    }
}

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

static double along(const hubtail_ascent *climb, size_t column, const double *by_node)
{
    double total;
    sum_products(by_node, climb->response + column * climb->hidden, climb->hidden, &total);
    return total;
}

/* Takes away the information that the hidden fitnesses hold. */
static void allow_for_fitness(hubtail_ascent *climb)
{
    const hubtail_node_terms *terms = &climb->terms;
    double *by_node = climb->nudged;
    for (size_t i = 0; i < climb->num_columns; i++) {
        const float *response = climb->response + i * climb->hidden;
        for (size_t node = 0; node < climb->hidden && hubtail_goes_on(node); node++)
            by_node[node] = terms->weight[node] * response[node];
        for (size_t j = 0; j <= i; j++)
            climb->information[climb->columns[i]][climb->columns[j]] -= along(climb, j, by_node);
    }
    for (size_t k = 0; k < hubtail_parameters_of(climb->fit->family); k++) {
        size_t own = HUBTAIL_SPREAD + k;
        for (size_t node = 0; node < climb->hidden && hubtail_goes_on(node); node++)
            by_node[node] = terms->mean_slopes[k * climb->hidden + node] * terms->exposure[node];
        for (size_t i = 0; i < climb->num_columns; i++)
            climb->information[own][climb->columns[i]] =
                climb->information[climb->columns[i]][own] = along(climb, i, by_node);
        for (size_t j = 0; j <= k; j++)
            climb->information[own][HUBTAIL_SPREAD + j] = terms->information[k][j];
    }
}

void hubtail_make_newton_guess(hubtail_ascent *climb)
{
    memset(climb->information, 0, sizeof climb->information);
    climb->num_columns = 0;
    for (size_t i = 0; i < climb->size; i++)
        if (climb->fit->free >> i & 1) {
            climb->columns[climb->num_columns] = i;
            nudge_parameter(climb, climb->num_columns++);
        }
    if (!climb->hidden)
        return;
    float *share = climb->response + climb->num_columns * climb->hidden;
    for (size_t node = 0; node < climb->hidden && hubtail_goes_on(node); node++) {
        double past = climb->design->past_exposure ? climb->design->past_exposure[node] : 0;
        share[node] = (float)(1 - past / (past + fabs(climb->exposure[node]) + HUBTAIL_LEAST_EXPOSURE));
    }
    climb->columns[climb->num_columns++] = LEVEL;
    climb->information[LEVEL][LEVEL] = climb->design->events;
    allow_for_fitness(climb);
}

static bool moves(const hubtail_ascent *climb, size_t i)
{
    return i == LEVEL ? climb->hidden > 0 : climb->moving >> i & 1;
}

static void solve(const hubtail_ascent *climb, double x[COLUMNS])
{
    for (size_t i = 0; i < COLUMNS; i++) {
        for (size_t j = 0; j < i && moves(climb, i); j++)
            x[i] -= climb->root[i][j] * x[j];
        x[i] = moves(climb, i) ? x[i] / climb->root[i][i] : 0;
    }
    for (size_t i = COLUMNS; i-- > 0;)
        if (moves(climb, i)) {
            for (size_t j = i + 1; j < COLUMNS; j++)
                x[i] -= climb->root[j][i] * x[j];
            x[i] /= climb->root[i][i];
        }
}

/* Cholesky's factor, with each diagonal entry raised by this share. False if a pivot is too small.
 */
static bool factor(hubtail_ascent *climb, double damping)
{
    memset(climb->root, 0, sizeof climb->root);
    for (size_t i = 0; i < COLUMNS; i++)
        for (size_t j = 0; j <= i && moves(climb, i); j++) {
            if (!moves(climb, j))
                continue;
            double entry = climb->information[i][j], own = fabs(entry) + RIDGE;
            entry = i == j ? (1 + damping) * own : entry;
            for (size_t k = 0; k < j; k++)
                entry -= climb->root[i][k] * climb->root[j][k];
            if (i == j && !(entry > damping * own / 2))
                return false;
            climb->root[i][j] = i == j ? sqrt(entry) : entry / climb->root[j][j];
        }
    return true;
}

/* Away from the maximum the likelihood need not be concave, and is then damped until it is. */
void hubtail_factor_newton_guess(hubtail_ascent *climb)
{
    bool done = factor(climb, 1e-5);
    for (int power = -6; power < 40 && !done; power++)
        done = factor(climb, ldexp(1, power));
    for (size_t i = 0; i < P; i++) {
        double unit[COLUMNS] = {0};
        unit[i] = 1;
        if (moves(climb, i))
            solve(climb, unit);
        climb->fit->se[i] = moves(climb, i) ? sqrt(unit[i]) : NAN;
    }
}

HUBTAIL_KERNEL(static, follow, (const hubtail_ascent *climb, const double *step, double *restrict y),
               (climb, step, y))
{
    const double *weight = climb->terms.weight;
    for (size_t node = 0; node < climb->hidden; node++)
        y[node] /= weight[node];
    for (size_t i = 0; i < climb->num_columns; i++) {
        const float *response = climb->response + i * climb->hidden;
        double change = step[climb->columns[i]];
        for (size_t node = 0; node < climb->hidden; node++)
            y[node] += change * response[node];
    }
}

void hubtail_apply_newton_guess(const hubtail_ascent *climb, double *vector)
{
    double step[COLUMNS] = {0};
    memcpy(step, vector, P * sizeof *step);
    for (size_t i = 0; i < climb->num_columns; i++)
        step[climb->columns[i]] += along(climb, i, vector + P);
    solve(climb, step);
    memcpy(vector, step, P * sizeof *step);
    follow(climb, step, vector + P);
}
