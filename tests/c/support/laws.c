#include "laws.h"

#include <stdlib.h>

#include <gsl/gsl_sf_zeta.h>

#include "check.h"

const hubtail_law TEST_LAWS[NUM_TEST_LAWS] = {
    WEIGHTS(60, 2326, 53, 3),
    WEIGHTS(1, 0, 1),               /* critical and periodic */
    WEIGHTS(1, 1e-4, 1),            /* nearly periodic */
    WEIGHTS(1, 2, 3, 4),            /* supercritical */
    WEIGHTS(9, 0, 0, 1, 0, 1),      /* sizes 2, 3, 5 and 8 cannot occur */
    WEIGHTS(1000, 10, 1, [30] = 1), /* no tilt suits the sizes between multiples of 30 */
    WEIGHTS(1, 3),                  /* chains */
    WEIGHTS(5, 5, [100] = 0.01),    /* chains, up to size 100 */
    LAW(POISSON, 0.5),
    LAW(POISSON, 1),
    LAW(GEOMETRIC, 2),
    LAW(NBINOM, 0.8, 0.1),
    LAW(BINOMIAL, 3, 0.3),
    LAW(ZIPF, 1.01),
    LAW(ZIPF, 2.199),
    LAW(ZIPF, 2.4),
    LAW(ZIPF, 2.5),
    LAW(ZIPF, 3),
    LAW(ZIPF, 6),
    LAW(ZIPF, 20),
};

double mass_from(const hubtail_law *law, size_t from)
{
    if (law->family == HUBTAIL_LAW_ZIPF)
        return gsl_sf_hzeta(law->parameters[0], (double)from + 1) / gsl_sf_zeta(law->parameters[0]);
    size_t end = from + 2000;
    double *mass = calloc(end, sizeof *mass), sum = 0;
    assert_ok(hubtail_law_masses(law, end, mass, NULL));
    for (size_t k = end; k-- > from;)
        sum += mass[k];
    free(mass);
    return sum;
}
