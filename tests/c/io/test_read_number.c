/* The number parsers, bit for bit against the C library's. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "core/random/random.h"
#include "io/values/number.h"

enum { ROOM = 256 };

/* Digits follow the cell, as they may in a file. */
static hubtail_cell cell_in(char room[ROOM], const char *text)
{
    snprintf(room, ROOM, "%.200s99999999", text);
    return (hubtail_cell){.text = room, .length = strlen(text)};
}

static void check_against_strtod(const char *text)
{
    char room[ROOM], *end;
    double actual = NAN, expected = strtod(text, &end);
    bool valid = *text && !*end;
    assert_int_equal(hubtail_parse_decimal(cell_in(room, text), '.', &actual), valid);
    if (valid && expected == 0 && strcspn(text, "123456789") < strcspn(text, "eE"))
        expected = copysign(INFINITY, expected);
    if (valid && (actual != expected || signbit(actual) != signbit(expected)))
        fail_msg("%s gave %a, not %a", text, actual, expected);
    hubtail_cell cell = cell_in(room, text);
    hubtail_parse_decimals(&cell, 1, 1, '.', &actual);
    if (!isnan(actual) && (!valid || actual != expected || signbit(actual) != signbit(expected)))
        fail_msg("%s gave %a in a batch, not %a", text, actual, expected);
}

static hubtail_rng test_rng(uint64_t seed)
{
    hubtail_rng rng = {0};
    hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_TEST, 0);
    return rng;
}

static void printed_doubles(void **state)
{
    (void)state;
    hubtail_rng rng = test_rng(1);
    char text[ROOM];
    for (int i = 0; i < 200000; i++) {
        int range = i % 16 ? 160 : 1080;
        double x = ldexp(hubtail_rng_uniform(&rng) - 0.5,
                         (int)hubtail_rng_below(&rng, 2 * range - 60) - range);
        snprintf(text, sizeof text, "%.18e", x);
        check_against_strtod(text);
        snprintf(text, sizeof text, "%.*g", 1 + i % 22, x);
        check_against_strtod(text);
    }
}

/* The midpoint of two doubles, and the decimals of 19 digits on each side, are hardest to round. */
static void near_ties(void **state)
{
    (void)state;
    hubtail_rng rng = test_rng(2);
    char text[ROOM];
    for (int i = 0; i < 60000; i++) {
        uint64_t odd = hubtail_rng_word(&rng) >> 10 | (uint64_t)1 << 53 | 1;
        int shift =
            i % 2 ? (int)hubtail_rng_below(&rng, 14) - 3 : (int)hubtail_rng_below(&rng, 200) - 90;
        snprintf(text, sizeof text, "%.18Le", ldexpl(odd, shift));
        for (int digit = 0; digit < 10; digit++) {
            text[19] = '0' + digit;
            check_against_strtod(text);
        }
    }
}

/* Midpoints again, cut to the 15 to 23 digits that a batch takes. It may decline only the nearest.
 */
static void batches_of_decimals(void **state)
{
    (void)state;
    enum { BATCH = 300 };
    static char texts[BATCH][ROOM], rooms[BATCH][ROOM];
    hubtail_rng rng = test_rng(4);
    for (int round = 0; round < 900; round++) {
        hubtail_cell cells[BATCH];
        double values[BATCH];
        size_t length = 16 + round % 9, declined = 0;
        for (size_t i = 0; i < BATCH; i++) {
            uint64_t odd = hubtail_rng_word(&rng) >> 10 | (uint64_t)1 << 53 | 1;
            snprintf(texts[i], ROOM, "%.30Lf", ldexpl(odd, -31 - (int)hubtail_rng_below(&rng, 40)));
            texts[i][length] = '\0';
            cells[i] = cell_in(rooms[i], texts[i]);
            *strchr(rooms[i], '.') = ',';
        }
        hubtail_parse_decimals(cells, 1, BATCH, ',', values);
        for (size_t i = 0; i < BATCH; i++) {
            declined += isnan(values[i]) != 0;
            assert_true(isnan(values[i]) || values[i] == strtod(texts[i], NULL));
        }
        assert_true(declined < BATCH / 20);
    }
}

static void random_text(void **state)
{
    (void)state;
    static const char alphabet[] = "00000123456789999..ee+-:/";
    hubtail_rng rng = test_rng(3);
    for (int i = 0; i < 300000; i++) {
        char text[32] = "";
        for (int j = 0; j < i % 31; j++)
            text[j] = alphabet[hubtail_rng_below(&rng, hubtail_rng_below(&rng, 4) ? 17 : 25)];
        check_against_strtod(text);

        char room[ROOM];
        errno = 0;
        uint64_t actual = 0, expected = strtoull(text, NULL, 10);
        bool valid = *text && !text[strspn(text, "0123456789")] && strlen(text) <= 20 && !errno;
        hubtail_cell cell = cell_in(room, text);
        assert_int_equal(hubtail_parse_digits(cell.text, cell.length, &actual), valid);
        if (valid)
            assert_int_equal(actual, expected);
    }
}

static void extremes(void **state)
{
    (void)state;
    static const char *const texts[] = {"-0",
                                        "-",
                                        ".",
                                        "-.",
                                        "-5",
                                        "-.5",
                                        "5.",
                                        "0e999999999999",
                                        "1e27",
                                        "1e28",
                                        "1e-27",
                                        "1e-28",
                                        "9999999999999999999e27",
                                        "9999999999999999999e-27",
                                        "18446744073709551616",
                                        "9007199254740993",
                                        "4.9e-324",
                                        "2e-324",
                                        "1.7976931348623157e308",
                                        "1.8e308",
                                        "0.00000000000000000000123",
                                        "1e99999999999"};
    for (size_t i = 0; i < COUNT(texts); i++)
        check_against_strtod(texts[i]);
}

static void groups_must_be_threes(void **state)
{
    (void)state;
    static const char *const wrong[] = {"1,23", "1,2345", "1234,567", "0,123",
                                        ",123", "1,234,", "1.5,000"};
    char room[ROOM];
    double value;
    for (size_t i = 0; i < COUNT(wrong); i++)
        assert_false(hubtail_parse_grouped(cell_in(room, wrong[i]), '.', &value));
    assert_true(hubtail_parse_grouped(cell_in(room, "-12.345.678,25"), ',', &value));
    assert_close(value, -12345678.25, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_doubles),
        cmocka_unit_test(near_ties),
        cmocka_unit_test(batches_of_decimals),
        cmocka_unit_test(random_text),
        cmocka_unit_test(extremes),
        cmocka_unit_test(groups_must_be_threes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
