/* The constants that turn the forms of distribution.h into densities. */
#include "analyses/fit/families/family.h"
#include "core/math/special.h"

/* log(Gamma(x) / Gamma(x + a)) by Stirling's formula, so that a large x loses nothing. */
static double log_gamma_ratio(double x, double a)
{
    return a - (x - 0.5) * log1p(a / x) - a * log(x + a) + hubtail_stirling_error(x) -
           hubtail_stirling_error(x + a);
}

static double log_form(const hubtail_distribution *law, double x)
{
    double a = law->parameters[0], b = law->parameters[1], t = log(x);
    switch (law->family) {
    case HUBTAIL_EXPONENTIAL:
        return -a * x;
    case HUBTAIL_LOGNORMAL:
        return -0.5 * pow((t - a) / b, 2) - t;
    case HUBTAIL_WEIBULL:
        return (a - 1) * t - exp(a * (t - b));
    case HUBTAIL_CUTOFF:
        return -a * t - b * x;
    case HUBTAIL_POISSON:
        return a + hubtail_log_poisson(x, a);
    case HUBTAIL_YULE:
        return log_gamma_ratio(x, a);
    default:
        return -a * t;
    }
}

hubtail_status hubtail_distribution_log_normaliser(const hubtail_distribution *distribution,
                                                   double *log_normaliser, hubtail_error *err)
{
    const hubtail_family_row *row;
    hubtail_status status = hubtail_family_find(distribution, &row, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_distribution law = *distribution;
    if (row->binned) {
        law.xmin = hubtail_bin_start(distribution, distribution->xmin);
        law.xmax = hubtail_bins_end(distribution);
        law.discrete = false;
    }
    hubtail_model model;
    status = hubtail_model_make(&law, &model, err);
    if (status == HUBTAIL_OK)
        *log_normaliser =
            hubtail_model_log_density(&model, model.mode) - log_form(&law, model.mode);
    return status;
}
