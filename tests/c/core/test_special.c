/* The special functions against mpmath (tables/make_core_tables.py) and identities. */
#include "check.h"

#include <math.h>
#include <stdlib.h>

#include "core/math/power_sum.h"
#include "core/math/special.h"

static void check_moments(const char *table, hubtail_power_moments function(double, double, double))
{
    size_t num_rows;
    double *cells = read_number_table(table, 6, &num_rows);
    for (const double *row = cells; row < cells + 6 * num_rows; row += 6) {
        hubtail_power_moments moments = function(row[0], row[1], row[2]);
        assert_near(moments.log_total, row[3], 1e-13 * (1 + fabs(row[3])));
        assert_close(moments.mean, row[4], 1e-12);
        assert_close(moments.variance, row[5], 1e-10);
    }
    free(cells);
}

static void power_sums_match_mpmath(void **state)
{
    (void)state;
    check_moments("power_sum.tsv", hubtail_power_sum);
    check_moments("power_integral.tsv", hubtail_power_integral);
}

static void log_masses_match_mpmath(void **state)
{
    (void)state;
    size_t num_rows;
    double *cells = read_number_table("log_poisson.tsv", 3, &num_rows);
    for (const double *row = cells; row < cells + 3 * num_rows; row += 3)
        assert_near(hubtail_log_poisson(row[0], row[1]), row[2], 1e-13 * (1 + fabs(row[2])));
    free(cells);
    cells = read_number_table("log_binomial.tsv", 4, &num_rows);
    for (const double *row = cells; row < cells + 4 * num_rows; row += 4)
        assert_close(hubtail_log_binomial(row[0], row[1], row[2]), row[3], 1e-12);
    free(cells);
}

static void log_ratio_neither_cancels_nor_overflows(void **state)
{
    (void)state;
    assert_close(hubtail_log_ratio(1e15 + 1, 1e15), 1e-15, 1e-14);
    assert_close(hubtail_log_ratio(1e300, 1e-300), 600 * M_LN10, 1e-15);
    assert_close(hubtail_log_ratio(1e-300, 1e300), -600 * M_LN10, 1e-15);
}

/* Newton's method alone diverges on the arctangent. */
int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(power_sums_match_mpmath),
        cmocka_unit_test(log_masses_match_mpmath),
        cmocka_unit_test(log_ratio_neither_cancels_nor_overflows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
