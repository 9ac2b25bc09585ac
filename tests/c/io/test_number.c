#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "core/random/random.h"
#include "io/values/format_number.h"

static const char *exact(double x, char *text)
{
    *hubtail_format_exact(text, x) = '\0';
    return text;
}

static int significant_digits(const char *text)
{
    int count = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++)
        count += *text != '.';
    return count;
}

/* The twin tries ever more digits. It can miss the shortest only at a power of two. */
static void check_against_printf(double x)
{
    char text[HUBTAIL_NUMBER_BYTES], twin[HUBTAIL_NUMBER_BYTES];
    int digits = 0;
    do
        snprintf(twin, sizeof twin, "%.*g", ++digits, x);
    while (strtod(twin, NULL) != x);
    assert_close(strtod(exact(x, text), NULL), x, 0);
    int exponent;
    if (x == floor(x))
        return;
    if (fabs(frexp(x, &exponent)) == 0.5)
        assert_in_range(significant_digits(text), 1, DBL_DECIMAL_DIG);
    else
        assert_string_equal(text, twin);
}

static void exact_numbers_are_the_shortest_that_read_back(void **state)
{
    (void)state;
    hubtail_rng rng;
    hubtail_rng_init(&rng, 1, HUBTAIL_STREAM_TEST, 0);
    for (int i = 0; i < 40000; i++) {
        check_against_printf(ldexp(hubtail_rng_uniform(&rng) - 0.5, i % 120 - 55));
        check_against_printf((double)hubtail_rng_below(&rng, 1000000) / pow(10, i % 20));
    }
    for (int exponent = -1073; exponent < 1024; exponent++) {
        double power = ldexp(1, exponent);
        check_against_printf(power);
        check_against_printf(nextafter(power, 0));
        check_against_printf(nextafter(power, INFINITY));
    }
}

static void counts_match_printf(void **state)
{
    (void)state;
    for (uint64_t count = 0; count < UINT64_MAX / 2; count += 1 + count / 5000) {
        char text[HUBTAIL_NUMBER_BYTES], twin[HUBTAIL_NUMBER_BYTES];
        *hubtail_format_count(text, count) = '\0';
        snprintf(twin, sizeof twin, "%llu", (unsigned long long)count);
        assert_string_equal(text, twin);
    }
}

static void exact_numbers_read_cleanly(void **state)
{
    (void)state;
    char text[HUBTAIL_NUMBER_BYTES];
    assert_string_equal(exact(0.1, text), "0.1");
    assert_string_equal(exact(0.1 + 0.2, text), "0.30000000000000004");
    assert_string_equal(exact(-23, text), "-23");
    assert_string_equal(exact(-0.0, text), "0");
    assert_string_equal(exact(1e15, text), "1000000000000000");
    assert_string_equal(exact(1e-7, text), "1e-07");
    assert_string_equal(exact(-DBL_MAX, text), "-1.7976931348623157e+308");
    *hubtail_format_count(text, UINT64_MAX) = '\0';
    assert_string_equal(text, "18446744073709551615");
}

static void rounded_numbers_keep_their_digits(void **state)
{
    (void)state;
    const struct {
        double x;
        int digits;
        const char *text;
    } cases[] = {{2.720679, 4, "2.721"},
                 {0.7, 2, "0.70"},
                 {0, 3, "0"},
                 {7126, 2, "7,126"},
                 {-113310.24, 3, "-113,310"},
                 {999, 1, "999"},
                 {1.53e-7, 2, "1.5e-07"},
                 {0.00917, 1, "0.009"},
                 {1e300, 3, "1.00e+300"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[HUBTAIL_NUMBER_BYTES];
        *hubtail_format_rounded(text, cases[i].x, cases[i].digits) = '\0';
        assert_string_equal(text, cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_numbers_are_the_shortest_that_read_back),
        cmocka_unit_test(counts_match_printf),
        cmocka_unit_test(exact_numbers_read_cleanly),
        cmocka_unit_test(rounded_numbers_keep_their_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
