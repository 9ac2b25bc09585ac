#include "core/math/special.h"

#include <math.h>

static const double LOG_TWO_PI = 1.8378770664093454836;

double hubtail_log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

double hubtail_stirling_error(double x)
{
    if (x < 15)
        return hubtail_log_gamma(x + 1) - (x + 0.5) * log(x) + x - LOG_TWO_PI / 2;
    double w = 1 / (x * x);
    return (1. / 12 - w * (1. / 360 - w * (1. / 1260 - w * (1. / 1680 - w / 1188)))) / x;
}

double hubtail_log_ratio(double x, double y)
{
    if (x > y / 2 && x / 2 < y)
        return log1p((x - y) / y);
    double ratio = x / y;
    return isnormal(ratio) ? log(ratio) : log(x) - log(y);
}

double hubtail_log_add(double a, double b)
{
    return a == b ? a + M_LN2 : fmax(a, b) + log1p(exp(-fabs(a - b)));
}

/* With v = x / (2 + x), log(1 + x) = 2 (v + v^3 / 3 + ...), and 2 v - x = -x v. */
double hubtail_log1p_less_x(double x)
{
    double v = x / (2 + x), series = 0;
    if (!(fabs(v) < 0.1))
        return log1p(x) - x;
    for (int odd = 17; odd >= 3; odd -= 2)
        series = (series + 1.0 / odd) * v * v;
    return v * (2 * series - x);
}

/* k log(k / mean) + mean - k, whose terms cancel near k = mean. */
static double deviance(double k, double mean)
{
    if (fabs(mean - k) < k / 2)
        return -k * hubtail_log1p_less_x((mean - k) / k);
    return k * hubtail_log_ratio(k, mean) + mean - k;
}

double hubtail_log_poisson(double k, double mean)
{
    if (k == 0)
        return -mean;
    return -deviance(k, mean) - hubtail_stirling_error(k) - (LOG_TWO_PI + log(k)) / 2;
}

double hubtail_log_binomial(double k, double trials, double p)
{
    if (k == 0)
        return trials == 0 ? 0 : trials * log1p(-p);
    if (k == trials)
        return trials * log(p);
    /* Two independent Poisson counts, given their sum. */
    return hubtail_log_poisson(k, trials * p) + hubtail_log_poisson(trials - k, trials * (1 - p)) -
           hubtail_log_poisson(trials, trials);
}
