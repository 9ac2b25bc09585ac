/* exp, log and log1p against mpmath (tables/make_core_tables.py) and the C library's long doubles.
 */
#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/math/vector_math.h"
#include "core/random/random.h"

static const struct {
    const char *table;
    void (*ours)(double *, size_t);
    long double (*precise)(long double);
    double centre; /* where the function crosses 0 or 1 */
} FUNCTIONS[] = {{"exp.tsv", hubtail_exp_array, expl, 0},
                 {"log.tsv", hubtail_log_array, logl, 1},
                 {"log1p.tsv", hubtail_log1p_array, log1pl, 0}};

static double ulp(double x)
{
    return nextafter(fabs(x), INFINITY) - fabs(x);
}

static void within_an_ulp_of_mpmath(void **state)
{
    (void)state;
    for (size_t f = 0; f < COUNT(FUNCTIONS); f++) {
        size_t num_rows;
        double *cells = read_number_table(FUNCTIONS[f].table, 3, &num_rows);
        for (double *row = cells; row < cells + 3 * num_rows; row += 3) {
            FUNCTIONS[f].ours(row, 1);
            assert_near((row[0] - row[1]) / ulp(row[1]), row[2], 1);
        }
        free(cells);
    }
}

static void within_an_ulp_everywhere(void **state)
{
    (void)state;
    enum { N = 30011 };
    const double specials[] = {0,    -1,  -2,    1,      710,       -746,
                               1e99, NAN, -1e99, 5e-324, -INFINITY, INFINITY};
    static double x[N], y[N];
    hubtail_rng rng;
    hubtail_rng_init(&rng, 0, HUBTAIL_STREAM_TEST, 0);
    for (size_t f = 0; f < COUNT(FUNCTIONS); f++) {
        for (size_t i = 0; i < N; i++) {
            double u = 2 * hubtail_rng_uniform(&rng) - 1;
            double kinds[] = {750 * u, exp(750 * u), FUNCTIONS[f].centre + u,
                              FUNCTIONS[f].centre + copysign(exp(-40 * fabs(u)), u)};
            x[i] = kinds[i % COUNT(kinds)];
        }
        memcpy(x, specials, sizeof specials);
        memcpy(y, x, sizeof y);
        FUNCTIONS[f].ours(y, N);
        for (size_t i = 0; i < N; i++) {
            long double exact = FUNCTIONS[f].precise(x[i]);
            if (isfinite((double)exact))
                assert_near((double)((y[i] - exact) / ulp((double)exact)), 0, 1);
            else
                assert_true(isnan(exact) ? isnan(y[i]) : y[i] == (double)exact);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(within_an_ulp_of_mpmath),
                                       cmocka_unit_test(within_an_ulp_everywhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
