#include <math.h>
#include <stdlib.h>

#include "check.h"
#include "core/math/bent_power_law.h"
#include "core/math/decay.h"

enum { CUTOFF, SLOPE, CURVATURE, LOW, HIGH, ORIGIN, LOG_TOTAL, MEAN, VARIANCE, BEND, NUM_COLUMNS };

static void check_moments(hubtail_arc_moments moments, const double *row)
{
    assert_near(moments.log_total, row[LOG_TOTAL], 1e-13 * (1 + fabs(row[LOG_TOTAL])));
    assert_near(moments.mean, row[MEAN], 1e-12 * (sqrt(row[VARIANCE]) + fabs(row[MEAN])));
    assert_close(moments.variance, row[VARIANCE], 1e-10);
    assert_close(moments.bend, row[BEND], 1e-12);
}

static void moments_match_mpmath(void **state)
{
    (void)state;
    size_t num_rows;
    double *table = read_number_table("arc.tsv", NUM_COLUMNS, &num_rows);
    for (const double *row = table; row < table + num_rows * NUM_COLUMNS; row += NUM_COLUMNS) {
        hubtail_arc arc = {row[CUTOFF] > 0, row[SLOPE], row[CURVATURE], log(row[CURVATURE])};
        check_moments(row[ORIGIN] > 0 ? hubtail_arc_sum(&arc, row[ORIGIN], row[LOW], row[HIGH])
                                      : hubtail_arc_integral(&arc, row[LOW], row[HIGH]),
                      row);
        if (!arc.cutoff)
            check_moments(hubtail_arc_bin(&arc, row[LOW], row[HIGH] - row[LOW]), row);
    }
    free(table);
}

/* Closed forms on one side, and series or quadrature on the other. */
static void a_straight_arc_is_a_decay(void **state)
{
    (void)state;
    const double rates[] = {-300, -2, -0.07, -1e-9, 0, 1e-20, 0.06, 0.07, 5, 16, 1e6};
    for (size_t i = 0; i < COUNT(rates); i++) {
        hubtail_arc arc = {false, rates[i], 1e-300, log(1e-300)};
        hubtail_arc_moments moments = hubtail_arc_bin(&arc, 0, 3);
        assert_close(hubtail_decay_log_total(rates[i], 3), moments.log_total, 1e-13);
        assert_close(hubtail_decay_mean(rates[i], 3), moments.mean, 1e-13);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(moments_match_mpmath),
                                       cmocka_unit_test(a_straight_arc_is_a_decay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
