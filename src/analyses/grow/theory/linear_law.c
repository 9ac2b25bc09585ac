#include <math.h>

#include "analyses/grow/theory/rate_law.h"
#include "core/math/special.h"

hubtail_linear_rate hubtail_linear_rate_of(double m, double alpha, double birth_weight)
{
    double slope = alpha * m / (birth_weight + m);
    return (hubtail_linear_rate){slope * birth_weight + m * (1 - alpha), slope};
}

/* Gamma(a + j) Gamma(a + c) / (Gamma(a) Gamma(a + j + c)), with Stirling's terms paired so that
 * they do not cancel however large a, c and j are. */
double hubtail_linear_log_ccdf(hubtail_linear_rate rate, double gained)
{
    if (gained == 0)
        return 0;
    if (rate.slope < 1e-100) /* geometric, to the last bit */
        return -gained * log1p(1 / rate.base);
    double j = gained, c = 1 / rate.slope, a = rate.base * c, all = a + j + c;
    return (a - 0.5) * log1p(j / all / rate.base) - j * log1p(c / (a + j)) -
           c * log1p(j / (a + c)) + hubtail_stirling_error(a + j) - hubtail_stirling_error(a) +
           hubtail_stirling_error(a + c) - hubtail_stirling_error(all);
}

double hubtail_linear_log_mass(hubtail_linear_rate rate, double gained)
{
    return hubtail_linear_log_ccdf(rate, gained) - log1p(rate.base + rate.slope * gained);
}
