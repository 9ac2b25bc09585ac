#include "analyses/fit/classic/power_model.h"

#include <math.h>
#include <string.h>

#include "core/math/special.h"
#include "core/math/vector_math.h"
#include "core/optimize/profile_interval.h"
#include "core/optimize/root.h"

hubtail_power_model hubtail_power_model_make(bool discrete, double exponent, double xmin,
                                             double xmax)
{
    return (hubtail_power_model){discrete, exponent, xmin, xmax,
                                 discrete ? hubtail_power_sum(exponent, xmin, xmax)
                                          : hubtail_power_integral(exponent, xmin, xmax)};
}

typedef struct {
    hubtail_power_model model;
    double mean_log;
} likelihood_equation;

/* The likelihood is greatest where the model's mean log equals the data's. Their log ratio is close
 * to linear in the exponent even for steep tails, where the mean itself falls exponentially. */
static double mean_log_gap(double exponent, void *context, double *slope)
{
    likelihood_equation *equation = context;
    hubtail_power_model *model = &equation->model;
    *model = hubtail_power_model_make(model->discrete, exponent, model->xmin, model->xmax);
    *slope = model->moments.variance / model->moments.mean;
    return log(equation->mean_log / model->moments.mean);
}

hubtail_power_model hubtail_power_model_fit(bool discrete, double mean_log, double xmin,
                                            double xmax)
{
    double exponent = 1 + 1 / (mean_log + (discrete ? -log1p(-0.5 / xmin) : 0));
    if (discrete || isfinite(xmax)) {
        likelihood_equation equation = {{.discrete = discrete, .xmin = xmin, .xmax = xmax},
                                        mean_log};
        exponent = hubtail_find_root(mean_log_gap, &equation, isinf(xmax) ? 1 : -INFINITY, INFINITY,
                                     exponent, 1e-10);
    }
    return hubtail_power_model_make(discrete, exponent, xmin, xmax);
}

/* The mean log-likelihood, less that of the best model. */
static double loglik_at(double exponent, void *context)
{
    const hubtail_power_model *best = context;
    if (exponent <= 1 && isinf(best->xmax))
        return -INFINITY;
    hubtail_power_model other =
        hubtail_power_model_make(best->discrete, exponent, best->xmin, best->xmax);
    return (best->exponent - exponent) * best->moments.mean - other.moments.log_total +
           best->moments.log_total;
}

hubtail_interval hubtail_power_model_interval(const hubtail_power_model *best, double n)
{
    double reach = HUBTAIL_Z_95 / sqrt(n * best->moments.variance);
    /* With so much information the loss is quadratic, and rounding would swamp it. */
    if (!(n * pow(best->moments.mean, 2) < 1e8 * best->moments.variance))
        return (hubtail_interval){best->exponent - reach, best->exponent + reach};
    return hubtail_profile_interval(&(hubtail_curve){loglik_at, (void *)best, 0, reach},
                                    (hubtail_point){best->exponent, 0}, HUBTAIL_FALL_95 / n,
                                    (hubtail_interval){-INFINITY, INFINITY});
}

double hubtail_power_model_tail(const hubtail_power_model *model, double x)
{
    if (x <= model->xmin)
        return 1;
    if (x > model->xmax || (x == model->xmax && (!model->discrete || isinf(x))))
        return 0;
    hubtail_power_model rest =
        hubtail_power_model_make(model->discrete, model->exponent, x, model->xmax);
    return fmin(1, exp(rest.moments.log_total - model->moments.log_total -
                       model->exponent * hubtail_log_ratio(x, model->xmin)));
}

/* Turns probabilities into quantiles of the continuous law on [low, high], measured from the end
 * where its log is densest. */
static void continuous_quantiles(double exponent, double low, double high, double *x, size_t n)
{
    double width = isinf(high) ? INFINITY : hubtail_log_ratio(high, low);
    double rate = exponent == 1 ? 1e-100 : exponent - 1; /* too slight a slope to change a digit */
    double z = fabs(rate) * width, fall = exp(-z), fall_less_1 = expm1(-z);
    for (size_t i = 0; i < n; i++) {
        double beyond = rate > 0 ? x[i] : 1 - x[i];
        x[i] = z < 1 ? (1 - beyond) * fall_less_1 : beyond + (1 - beyond) * fall;
    }
    (z < 1 ? hubtail_log1p_array : hubtail_log_array)(x, n);
    /* The whole factor may overflow where the result does not, so take it in halves. */
    for (size_t i = 0; i < n; i++)
        x[i] *= -0.5 / rate;
    hubtail_exp_array(x, n);
    double peak = rate > 0 ? low : high;
    for (size_t i = 0; i < n; i++)
        x[i] = hubtail_min(hubtail_max(peak * x[i] * x[i], low), high);
}

static double search_quantile(const hubtail_power_model *model, double probability, double guess)
{
    /* Gallop away from the guess, which is nearly always right, then bisect. */
    double low = guess, high = guess + 1, step = 1;
    while (hubtail_power_model_tail(model, low) < probability) {
        high = low;
        low = fmax(low - step, model->xmin);
        step *= 2;
    }
    while (high < 0x1p53 && hubtail_power_model_tail(model, high) >= probability) {
        low = high;
        high = fmin(high + step, 0x1p53);
        step *= 2;
    }
    while (high - low > 1) {
        double middle = low + floor((high - low) / 2);
        *(hubtail_power_model_tail(model, middle) >= probability ? &low : &high) = middle;
    }
    return low;
}

/* The continuous law on the cells [k - 1/2, k + 1/2), weighed against the discrete normaliser, puts
 * each boundary y within |s| / (8 y) of the true one. If s < -1 the error of the far end is larger,
 * by at most 1 / P(X < y). Only a quantile that close to a boundary needs a search. */
static void discrete_quantiles(const hubtail_power_model *model, const double *probability,
                               size_t n, double *x)
{
    double s = model->exponent, low = model->xmin - 0.5, high = model->xmax + 0.5;
    double log_cells =
        hubtail_power_integral(s, low, high).log_total + s * hubtail_log_ratio(model->xmin, low);
    double weight = exp(model->moments.log_total - log_cells);
    for (size_t i = 0; i < n; i++)
        x[i] = hubtail_min(probability[i] * weight, 1);
    continuous_quantiles(s, low, high, x, n);
    for (size_t i = 0; i < n; i++) {
        double y = x[i], guess = hubtail_min(floor(y + 0.5), model->xmax);
        double room = (0.5 - fabs(y - guess)) * (s < -1 ? 1 - probability[i] * weight : 1);
        bool sure = guess >= 0x1p53 || 8 * y * room > fabs(s);
        x[i] = sure ? guess : search_quantile(model, probability[i], guess);
    }
}

void hubtail_power_model_quantiles(const hubtail_power_model *model, const double *probability,
                                   size_t n, double *x)
{
    if (model->discrete) {
        discrete_quantiles(model, probability, n, x);
        return;
    }
    memcpy(x, probability, n * sizeof *x);
    continuous_quantiles(model->exponent, model->xmin, model->xmax, x, n);
}
