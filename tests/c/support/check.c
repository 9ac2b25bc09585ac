#include "check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>

void check_distance(double actual, double expected, double relative, double absolute,
                    const char *expression, const char *file, int line)
{
    if (actual == expected ||
        (isfinite(expected) && fabs(actual - expected) <= absolute + relative * fabs(expected)))
        return;
    print_error("%s is %.17g, not %.17g\n", expression, actual, expected);
    _fail(file, line);
}

void check_failure(hubtail_status status, hubtail_status expected, const hubtail_error *err,
                   const char *words, const char *file, int line)
{
    if (status == expected && strstr(err->message, words))
        return;
    print_error("status %d, \"%s\"; expected %d, \"%s\"\n", status, status ? err->message : "",
                expected, words);
    _fail(file, line);
}

double chi_square_p(const double *observed, const double *probability, size_t num_bins)
{
    double total = 0, mass_left = 0;
    for (size_t i = 0; i < num_bins; i++) {
        if (observed[i] > 0 && probability[i] == 0)
            return 0;
        total += observed[i];
        mass_left += probability[i];
    }
    assert_near(mass_left, 1, 1e-6);

    double statistic = 0, seen = 0, expected = 0, pools = 0;
    for (size_t i = 0; i < num_bins; i++) {
        seen += observed[i];
        expected += total * probability[i];
        mass_left -= probability[i];
        if (i + 1 < num_bins && (expected < 10 || total * mass_left < 10))
            continue;
        statistic += (seen - expected) * (seen - expected) / expected;
        pools++;
        seen = expected = 0;
    }
    assert_true(pools >= 2);
    return gsl_cdf_chisq_Q(statistic, pools - 1);
}

double uniformity_p(double *u, size_t n)
{
    gsl_sort(u, 1, n);
    double distance = 0;
    for (size_t i = 0; i < n; i++) {
        assert_true(u[i] >= 0 && u[i] <= 1);
        distance = fmax(distance, fmax(u[i] - (double)i / n, (i + 1.0) / n - u[i]));
    }
    double p = 0;
    for (int k = 1; k <= 101; k++)
        p += (k % 2 ? 2 : -2) * exp(-2.0 * k * k * n * distance * distance);
    return fmin(p, 1);
}

double *read_number_table(const char *name, size_t num_columns, size_t *num_rows)
{
    char text[4096];
    snprintf(text, sizeof text, "%s/tables/%s", TEST_SOURCE_DIR, name);
    FILE *file = fopen(text, "r");
    assert_non_null(file);
    assert_non_null(fgets(text, sizeof text, file));

    double *cells = NULL;
    for (*num_rows = 0; fgets(text, sizeof text, file); ++*num_rows) {
        cells = realloc(cells, (*num_rows + 1) * num_columns * sizeof *cells);
        assert_non_null(cells);
        char *next = text;
        for (size_t column = 0; column < num_columns; column++)
            cells[*num_rows * num_columns + column] = strtod(next, &next);
    }
    fclose(file);
    assert_true(*num_rows > 0);
    return cells;
}
