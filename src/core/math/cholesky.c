#include "core/math/cholesky.h"

#include <math.h>

/* Fills row i of the factor, and returns its pivot. */
static double eliminate(hubtail_cholesky *root, size_t i, const double *row, double diagonal)
{
    for (size_t j = 0; j < i; j++) {
        double entry = row[j];
        for (size_t k = 0; k < j; k++)
            entry -= root->lower[i][k] * root->lower[j][k];
        root->lower[i][j] = root->left_out[i] || root->left_out[j] ? 0 : entry / root->lower[j][j];
        diagonal -= root->lower[i][j] * root->lower[i][j];
    }
    root->lower[i][i] = diagonal > 0 ? sqrt(diagonal) : 1;
    return diagonal;
}

void hubtail_cholesky_factor(hubtail_cholesky *root, const double *matrix, size_t stride,
                             double least, const double *scale)
{
    for (size_t i = 0; i < root->size; i++, matrix += stride)
        root->left_out[i] |= !(eliminate(root, i, matrix, matrix[i]) > least * scale[i]);
}

static bool factor_with(hubtail_cholesky *root, const double *matrix, size_t stride, double ridge,
                        double damping)
{
    bool positive = true;
    for (size_t i = 0; i < root->size; i++, matrix += stride) {
        double own = fabs(matrix[i]) + ridge;
        positive &= eliminate(root, i, matrix, (1 + damping) * own) > damping * own / 2 ||
                    root->left_out[i];
    }
    return positive;
}

void hubtail_cholesky_factor_damped(hubtail_cholesky *root, const double *matrix, size_t stride,
                                    double ridge)
{
    bool done = factor_with(root, matrix, stride, ridge, 1e-5);
    for (int power = -6; power < 40 && !done; power++)
        done = factor_with(root, matrix, stride, ridge, ldexp(1, power));
}

void hubtail_cholesky_solve(const hubtail_cholesky *root, double *x)
{
    for (size_t i = 0; i < root->size; i++) {
        for (size_t j = 0; j < i; j++)
            x[i] -= root->lower[i][j] * x[j];
        x[i] = root->left_out[i] ? 0 : x[i] / root->lower[i][i];
    }
    for (size_t i = root->size; i-- > 0;) {
        for (size_t j = i + 1; j < root->size; j++)
            x[i] -= root->lower[j][i] * x[j];
        x[i] = root->left_out[i] ? 0 : x[i] / root->lower[i][i];
    }
}

double hubtail_cholesky_variance(const hubtail_cholesky *root, size_t index)
{
    double column[HUBTAIL_MAX_ORDER] = {0};
    column[index] = 1;
    hubtail_cholesky_solve(root, column);
    return column[index];
}
