/* Assertions for numbers and distributions, on top of cmocka. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <hubtail/core.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Both fail on NaN, and pass equal infinities. */
#define assert_close(actual, expected, relative)                                                   \
    check_distance(actual, expected, relative, 0, #actual, __FILE__, __LINE__)
#define assert_near(actual, expected, absolute)                                                    \
    check_distance(actual, expected, 0, absolute, #actual, __FILE__, __LINE__)
#define assert_ok(status) assert_int_equal(status, HUBTAIL_OK)
/* The call fails with this status, and its message holds these words. */
#define assert_fails(call, expected, err, words)                                                   \
    check_failure(call, expected, err, words, __FILE__, __LINE__)

void check_distance(double actual, double expected, double relative, double absolute,
                    const char *expression, const char *file, int line);
void check_failure(hubtail_status status, hubtail_status expected, const hubtail_error *err,
                   const char *words, const char *file, int line);

/* Pearson's test of counts against probabilities that sum to 1. Neighbouring bins are pooled until
 * each expects 10. A count in a bin of probability 0 gives p = 0. */
double chi_square_p(const double *observed, const double *probability, size_t num_bins);

/* The asymptotic Kolmogorov-Smirnov p-value of u against the uniform law. Sorts u. */
double uniformity_p(double *u, size_t n);

/* Reads tests/tables/NAME, a table of numbers below one header line, into rows of num_columns.
 * Fails if it is empty. The caller frees the result. */
double *read_number_table(const char *name, size_t num_columns, size_t *num_rows);

#endif
