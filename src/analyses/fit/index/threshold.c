/* If k1 and k2 are best for resamples of n1 and n1^2 / n values, the best k for all n is k1^2 / k2
 * times a factor that turns the contrast's balance of bias and variance into the estimator's. */
#include "analyses/fit/index/threshold.h"

#include <math.h>

/* Qi's factor. */
static double hill_factor(double log_k1, double log_n1)
{
    return pow(2 * log_n1 / log_k1 - 1, log_k1 / log_n1 - 1);
}

/* The asymptotic variance of the moments estimator over that of its contrast. */
static double variance_ratio(double xi)
{
    if (xi >= 0)
        return 4;
    double own = (1 - 2 * xi) * (1 - 2 * xi) * (1 - xi + 6 * xi * xi) * (1 - 5 * xi) * (1 - 6 * xi);
    return 4 * own / (1 + xi * (-8 + xi * (48 + xi * (-154 + xi * (263 + xi * (-222 + xi * 72))))));
}

/* The asymptotic bias of the contrast over that of the moments estimator, but for the sign. */
static double bias_ratio(double xi, double rho)
{
    if (xi >= 0)
        return rho / (2 * (1 - rho));
    if (xi >= rho)
        return 1 - sqrt((1 - xi) / (1 - 2 * xi));
    return rho * (1 - xi) / (2 * (1 - 2 * xi) * (1 - 3 * xi - rho));
}

/* Draisma, de Haan, Peng and Pereira's factor. rho is the second-order index. */
static double moments_factor(double log_k1, double log_n1, double xi)
{
    double rho = log_k1 / (2 * (log_k1 - log_n1)), bias = bias_ratio(xi, rho);
    return pow(variance_ratio(xi) * bias * bias, 1 / (1 - 2 * rho));
}

/* The factor for a biweight kernel contrasted with a triweight one. */
static double kernel_factor(double log_k1, double log_n1)
{
    double ratio = log_k1 / (14 * log_n1 - 13 * log_k1);
    return pow(143.0 / 3 * ratio * ratio, 1 - log_k1 / log_n1);
}

static double extrapolate(hubtail_estimator estimator, double k1, double k2, double n1, double xi)
{
    if (estimator == HUBTAIL_ESTIMATOR_KERNEL) /* whose bandwidth reaches to k + 1 */
        return (k1 + 1) * (k1 + 1) / (k2 + 1) * kernel_factor(log(k1 + 1), log(n1)) - 1;
    return k1 * k1 / k2 *
           (estimator == HUBTAIL_ESTIMATOR_HILL ? hill_factor(log(k1), log(n1))
                                                : moments_factor(log(k1), log(n1), xi));
}

/* An error of 0, like NaN, comes only from ties. */
static double log_error(const hubtail_error_curve *curve, hubtail_estimator estimator, size_t i)
{
    return curve->error[i][estimator] > 0 ? log(curve->error[i][estimator]) : INFINITY;
}

/* The best k grows as a power of the sample's size, from 0 to 1. So only pairs with k2 / k1 from
 * n2 / n1 to 1 can be right: two minima sought apart may be unrelated dips, and k1^2 / k2 wild. */
uint64_t hubtail_choose_k(const hubtail_error_curve curves[2], hubtail_estimator estimator,
                          size_t n, double pilot)
{
    const hubtail_error_curve *large = &curves[0], *small = &curves[1];
    size_t k1 = 0, k2 = 0;
    double lowest = INFINITY;
    for (size_t i = 0; i < large->num_candidates; i++) {
        for (size_t j = 0; j < small->num_candidates && small->k[j] <= large->k[i]; j++) {
            if ((uint64_t)small->k[j] * large->size < (uint64_t)large->k[i] * small->size)
                continue;
            double error = log_error(large, estimator, i) + log_error(small, estimator, j);
            if (error < lowest) {
                lowest = error;
                k1 = large->k[i];
                k2 = small->k[j];
            }
        }
    }
    if (k1 == 0)
        return 0;
    double k = extrapolate(estimator, (double)k1, (double)k2, (double)large->size, pilot);
    double most = (double)large->k[large->num_candidates - 1] * (double)n / (double)large->size;
    return isnan(k) ? 0 : (uint64_t)fmin(fmax(round(k), 2), most);
}
