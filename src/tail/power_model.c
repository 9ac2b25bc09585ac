#include "tail/power_model.h"

#include <math.h>

#include "core/solve.h"
#include "core/special.h"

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
        exponent = hubtail_solve_increasing(mean_log_gap, &equation, isinf(xmax) ? 1 : -INFINITY,
                                            INFINITY, exponent, 1e-10);
    }
    return hubtail_power_model_make(discrete, exponent, xmin, xmax);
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

/* The quantile of the continuous law on [low, high], from the end where its log is densest. */
static double continuous_quantile(double exponent, double low, double high, double probability)
{
    double rate = exponent - 1, width = isinf(high) ? INFINITY : hubtail_log_ratio(high, low);
    double z = fabs(rate) * width, from_peak = width * (1 - probability);
    if (z > 0) {
        double beyond = rate > 0 ? probability : 1 - probability;
        from_peak =
            -(z < 1 ? log1p((1 - beyond) * expm1(-z)) : log(beyond + (1 - beyond) * exp(-z))) /
            fabs(rate);
    }
    double half = exp(from_peak / 2); /* the whole factor may overflow where the result does not */
    return fmin(fmax(rate < 0 ? high / half / half : low * half * half, low), high);
}

/* The continuous law on the cells [k - 1/2, k + 1/2), weighed against the discrete normaliser. */
static double guess_quantile(const hubtail_power_model *model, double probability)
{
    double s = model->exponent, low = model->xmin - 0.5, high = model->xmax + 0.5;
    double log_cells =
        hubtail_power_integral(s, low, high).log_total + s * hubtail_log_ratio(model->xmin, low);
    double beyond = fmin(1, probability * exp(model->moments.log_total - log_cells));
    return fmin(floor(continuous_quantile(s, low, high, beyond) + 0.5), model->xmax);
}

double hubtail_power_model_quantile(const hubtail_power_model *model, double probability)
{
    if (!model->discrete)
        return continuous_quantile(model->exponent, model->xmin, model->xmax, probability);
    double guess = guess_quantile(model, probability);
    if (guess >= 0x1p53)
        return guess;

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
