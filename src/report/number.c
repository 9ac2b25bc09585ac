#include "report/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <glib.h>

#include <hubtail/core.h>

typedef unsigned __int128 uint128;

/* The range in which shortest_digits() fits its products into 128 bits. */
static const double FAST_LOW = 0x1p-43, FAST_HIGH = 0x1p53;

char *hubtail_format_count(char *text, uint64_t count)
{
    char digits[20], *end = digits + sizeof digits, *first = end;
    for (; count >= 100; count /= 100) {
        unsigned pair = count % 100;
        *--first = (char)('0' + pair % 10);
        *--first = (char)('0' + pair / 10);
    }
    *--first = (char)('0' + count % 10);
    if (count >= 10)
        *--first = (char)('0' + count / 10);
    memcpy(text, first, end - first);
    return text + (end - first);
}

static uint128 power_of_five(int exponent)
{
    uint128 power = 1;
    for (uint128 square = 5; exponent; exponent >>= 1, square *= square)
        power *= exponent & 1 ? square : 1;
    return power;
}

/* The shortest decimal, digits / 10^places, that rounds to x; of several, the nearest. The ends of
 * x's rounding interval are scaled exactly to 18 or 19 digits, and digits are dropped while an
 * integer remains between them. It is several times faster than printf() and a check by strtod().
 */
static uint64_t shortest_digits(double x, int *places)
{
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(x, &exponent) * 0x1p53);
    *places = 17 - (int)floor((exponent - 1) * (M_LN2 / M_LN10));
    uint128 quarter_ulp = power_of_five(*places), scaled = 4 * mantissa * quarter_ulp;
    int shift = 55 - exponent - *places;
    uint128 gap_below = mantissa == 1ULL << 52 ? quarter_ulp : 2 * quarter_ulp;
    uint64_t below = (scaled - gap_below) >> shift, high = (scaled + 2 * quarter_ulp - 1) >> shift;
    uint64_t digits = scaled >> shift;

    /* The candidates are the integers in (below, high]. */
    unsigned dropped = 0;
    bool more_dropped = (uint128)digits << shift != scaled;
    for (; high / 10 > below / 10; --*places, digits /= 10, high /= 10, below /= 10) {
        more_dropped |= dropped != 0;
        dropped = digits % 10;
    }
    bool round_up = dropped > 5 || (dropped == 5 && (more_dropped || digits % 2));
    return CLAMP(digits + round_up, below + 1, high);
}

static char *format_fraction(char *text, double x)
{
    int places;
    char digits[HUBTAIL_NUMBER_BYTES];
    int length = (int)(hubtail_format_count(digits, shortest_digits(x, &places)) - digits);
    int whole = length - places;
    if (whole <= 0 && whole > -4) {
        memcpy(text, "0.000", 2 - whole);
        memcpy(text + 2 - whole, digits, length);
        return text + 2 + places;
    }
    int before_point = MAX(whole, 1);
    memcpy(text, digits, before_point);
    text[before_point] = '.';
    memcpy(text + before_point + 1, digits + before_point, length - before_point);
    text += length + (length > before_point);
    if (whole > 0)
        return text;
    return hubtail_format_count(stpcpy(text, 1 - whole < 10 ? "e-0" : "e-"), 1 - whole);
}

static char *format_with_printf(char *text, double x, int precision, char conversion)
{
    char format[16];
    snprintf(format, sizeof format, "%%.%d%c", precision, conversion);
    return text + strlen(g_ascii_formatd(text, HUBTAIL_NUMBER_BYTES - 1, format, x));
}

char *hubtail_format_exact(char *text, double x)
{
    if (x < 0)
        *text++ = '-';
    x = fabs(x);
    if (x <= FAST_HIGH && x == (double)(int64_t)x)
        return hubtail_format_count(text, (int64_t)x);
    if (x >= FAST_LOW && x < FAST_HIGH)
        return format_fraction(text, x);
    for (int digits = x < DBL_MIN ? 1 : DBL_DIG;; digits++) {
        char *end = format_with_printf(text, x, digits, 'g');
        if (digits == DBL_DECIMAL_DIG || g_ascii_strtod(text, NULL) == x)
            return end;
    }
}

static char *format_grouped(char *text, uint64_t count)
{
    char digits[HUBTAIL_NUMBER_BYTES];
    const char *end = hubtail_format_count(digits, count);
    for (const char *digit = digits; digit < end; digit++) {
        if (digit > digits && (end - digit) % 3 == 0)
            *text++ = ',';
        *text++ = *digit;
    }
    return text;
}

char *hubtail_format_rounded(char *text, double x, int digits)
{
    if (x < 0)
        *text++ = '-';
    x = fabs(x);
    if (x > HUBTAIL_MAX_COUNT || (x > 0 && x < 1e-4))
        return format_with_printf(text, x, digits - 1, 'e');
    int places = x == floor(x) ? 0 : digits - 1 - (int)floor(log10(x));
    if (places <= 0)
        return format_grouped(text, (uint64_t)round(x));
    return format_with_printf(text, x, places, 'f');
}
