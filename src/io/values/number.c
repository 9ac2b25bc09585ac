#include "io/values/number.h"

#include <glib.h>
#include <math.h>

enum { MAX_DIGITS = 19, MAX_POWER = 27 }; /* 10^19 and 5^27 fit in 64 bits */

static const uint64_t powers_of_five[MAX_POWER + 1] = {1,
                                                       5,
                                                       25,
                                                       125,
                                                       625,
                                                       3125,
                                                       15625,
                                                       78125,
                                                       390625,
                                                       1953125,
                                                       9765625,
                                                       48828125,
                                                       244140625,
                                                       1220703125,
                                                       6103515625,
                                                       30517578125,
                                                       152587890625,
                                                       762939453125,
                                                       3814697265625,
                                                       19073486328125,
                                                       95367431640625,
                                                       476837158203125,
                                                       2384185791015625,
                                                       11920928955078125,
                                                       59604644775390625,
                                                       298023223876953125,
                                                       1490116119384765625,
                                                       7450580596923828125};

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* digits * 10^exponent = digits * 5^exponent * 2^exponent, in exact integers. At least 62 bits are
 * kept, and the last of them records whether any were dropped, so the conversion to a double is
 * the only rounding. */
static double scale_exactly(uint64_t digits, int exponent)
{
    uint64_t five = powers_of_five[abs(exponent)];
    int digits_shift = __builtin_clzll(digits), five_shift = __builtin_clzll(five);
    digits <<= digits_shift;
    five <<= five_shift;
    uint64_t kept, dropped;
    if (exponent >= 0) {
        unsigned __int128 product = (unsigned __int128)digits * five;
        kept = product >> 65;
        dropped = (product << 63) != 0;
        exponent += 65 - digits_shift - five_shift;
    } else {
        unsigned __int128 numerator = (unsigned __int128)digits << 62;
        kept = numerator / five;
        dropped = (uint64_t)numerator != kept * five;
        exponent += five_shift - digits_shift - 62;
    }
    return (double)(int64_t)(kept | dropped) * power_of_two(exponent);
}

/* These append a run of digits to *value, which wraps if there are too many, and return its end. */
HUBTAIL_INLINE const char *take_digits(const char *at, const char *end, uint64_t *value)
{
    for (; at < end && (unsigned char)(*at - '0') < 10; at++)
        *value = *value * 10 + (unsigned char)(*at - '0');
    return at;
}

HUBTAIL_INLINE const char *take_many_digits(const char *at, const char *end, uint64_t *value)
{
    uint64_t bad = 0;
    size_t count = end - at;
    for (; count > 8; count -= 8, at += 8) {
        uint64_t eight = hubtail_digits_value(hubtail_load_word(at), 8, &bad);
        if (bad)
            return take_digits(at, end, value);
        *value = *value * 100000000 + eight;
    }
    uint64_t rest = count ? hubtail_digits_value(hubtail_load_word(at), count, &bad) : 0;
    if (bad)
        return take_digits(at, end, value);
    *value = *value * (powers_of_five[count] << count) + rest;
    return end;
}

/* Returns the end of the exponent, which is `at` if none is there. A huge one is capped. */
static const char *take_exponent(const char *at, const char *end, int *exponent)
{
    if (end - at < 2 || (*at | 0x20) != 'e')
        return at;
    const char *first = at + 1 + (at[1] == '+' || at[1] == '-'), *c = first;
    int size = 0;
    for (; c < end && (unsigned)(*c - '0') < 10; c++)
        size = MIN(10 * size + (*c - '0'), 100000);
    *exponent += at[1] == '-' ? -size : size;
    return c == first ? at : c;
}

static size_t significant_digits(const char *at, const char *end, char mark)
{
    while (at < end && (*at == '0' || *at == mark))
        at++;
    return end - at - (memchr(at, mark, end - at) != NULL);
}

__attribute__((noinline)) static double convert_slowly(const char *text, size_t length, char mark)
{
    char copy[HUBTAIL_MAX_NUMBER_LENGTH + 1];
    for (size_t i = 0; i < length; i++)
        copy[i] = text[i] == mark ? '.' : text[i];
    copy[length] = '\0';
    double value = g_ascii_strtod(copy, NULL);
    return value == 0 ? INFINITY : value;
}

bool hubtail_parse_decimal(hubtail_cell cell, char mark, double *value)
{
    if (cell.length == 0 || cell.length > HUBTAIL_MAX_NUMBER_LENGTH)
        return false;
    const char *end = cell.text + cell.length;
    const char *first = cell.text + (*cell.text == '-' || *cell.text == '+');
    uint64_t digits = 0;
    const char *last = take_digits(first, end, &digits);
    size_t count = last - first;
    int exponent = 0;
    if (last < end && *last == mark) {
        const char *fraction = last + 1;
        last = take_many_digits(fraction, end, &digits);
        exponent = fraction - last;
        count += last - fraction;
    }
    if (count == 0 || take_exponent(last, end, &exponent) != end)
        return false;
    if (count > MAX_DIGITS)
        count = significant_digits(first, last, mark);
    double size = 0;
    if (count > MAX_DIGITS || (digits && abs(exponent) > MAX_POWER))
        size = convert_slowly(first, end - first, mark);
    else if (digits)
        size = scale_exactly(digits, exponent);
    *value = *cell.text == '-' ? -size : size;
    return true;
}

/* The length of the thousands separator at `at`, or 0. */
static size_t separator_length(const char *at, const char *end, char mark)
{
    const char *const separators[] = {
        mark == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++) {
        size_t length = strlen(separators[i]);
        if ((size_t)(end - at) > length && memcmp(at, separators[i], length) == 0)
            return length;
    }
    return 0;
}

bool hubtail_parse_grouped(hubtail_cell cell, char mark, double *value)
{
    enum { LONGEST = 64 };
    if (hubtail_parse_decimal(cell, mark, value))
        return true;
    if (cell.length == 0 || cell.length > LONGEST)
        return false;
    char plain[LONGEST + 8] = {0}, *out = plain;
    const char *at = cell.text, *end = at + cell.length;
    if (*at == '-' || (cell.length > 3 && memcmp(at, "\u2212", 3) == 0)) {
        at += *at == '-' ? 1 : 3;
        *out++ = '-';
    }
    for (bool leading = true;; leading = false) {
        const char *group = at;
        while (at < end && g_ascii_isdigit(*at))
            *out++ = *at++;
        size_t digits = at - group, separator = separator_length(at, end, mark);
        if (leading ? separator && (digits < 1 || digits > 3 || *group == '0') : digits != 3)
            return false;
        if (!separator)
            break;
        at += separator;
    }
    memcpy(out, at, end - at);
    return hubtail_parse_decimal((hubtail_cell){.text = plain, .length = out - plain + (end - at)},
                                 mark, value);
}

/* "1," and ",2" are the halves of a row, not numbers. */
bool hubtail_cell_is_number(hubtail_cell cell)
{
    double value;
    return hubtail_parse_grouped(cell, '.', &value) ||
           (hubtail_parse_grouped(cell, ',', &value) && cell.text[0] != ',' &&
            cell.text[cell.length - 1] != ',');
}
