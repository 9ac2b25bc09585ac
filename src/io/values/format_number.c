#include "io/values/format_number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <glib.h>

#include <hubtail/core.h>

typedef unsigned __int128 uint128;

/* The range in which shortest_digits() fits its products into 128 bits. */
static const double FAST_LOW = 0x1p-43, FAST_HIGH = 0x1p53;

/* The eight digits of n < 1e8, a byte each, the first lowest. Each step halves every field at once,
 * dividing by 100 or 10 with a multiplication and a shift. */
static uint64_t eight_digits(uint64_t n)
{
    uint64_t fours = n / 10000 | n % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7F0000007F;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

/* Leaves out the first `skipped` digits, but always writes eight bytes. */
static char *put_digits(char *text, uint64_t digits, int skipped)
{
    uint64_t characters = GUINT64_TO_LE((digits | 0x3030303030303030) >> 8 * skipped);
    memcpy(text, &characters, sizeof characters);
    return text + 8 - skipped;
}

char *hubtail_format_count(char *text, uint64_t count)
{
    if (count >= 100000000)
        return put_digits(hubtail_format_count(text, count / 100000000),
                          eight_digits(count % 100000000), 0);
    uint64_t digits = eight_digits(count);
    return put_digits(text, digits, __builtin_ctzll(digits | 1ULL << 56) / 8);
}

/* For an exponent below 36. */
static uint128 power_of_five(unsigned exponent)
{
    static const uint64_t small[] = {1, 5, 25, 125, 625, 3125, 15625, 78125, 390625};
    static const uint64_t ninths[] = {1, 1953125, 3814697265625, 7450580596923828125};
    return (uint128)small[exponent % 9] * ninths[exponent / 9];
}

/* The shortest decimal, digits / 10^places, that rounds to x; of several, the nearest. The ends of
 * x's rounding interval are scaled exactly to 18 or 19 digits, and digits are dropped while an
 * integer remains between them. It spares printf() and a check by strtod() for each length. */
static uint64_t shortest_digits(double x, int *places)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    int exponent = (int)(bits >> 52) - 1023;
    uint64_t fraction = bits & ((1ULL << 52) - 1), mantissa = fraction | 1ULL << 52;
    *places = 17 - (exponent * 1233 >> 12); /* 1233 / 2^12 is log10(2) */
    uint128 quarter_ulp = power_of_five(*places), scaled = 4 * mantissa * quarter_ulp;
    int shift = 54 - exponent - *places;

    /* The candidates are the integers in (below, high], times `unit`. */
    uint64_t below = (scaled - (fraction ? 2 : 1) * quarter_ulp) >> shift;
    uint64_t high = (scaled + 2 * quarter_ulp - 1) >> shift, unit = 1;
    static const uint64_t powers[] = {10, 100, 10000, 100000000, 10000000000000000};
#pragma GCC unroll 5
    for (int i = 4; i >= 0; i--) {
        if (high / powers[i] > below / powers[i]) {
            high /= powers[i];
            below /= powers[i];
            unit *= powers[i];
            *places -= 1 << i;
        }
    }
    uint64_t whole = scaled >> shift, digits = whole / unit, twice_rest = 2 * (whole % unit);
    bool round_up = twice_rest > unit ||
                    (twice_rest == unit && (digits % 2 || (uint128)whole << shift != scaled));
    return CLAMP(digits + round_up, below + 1, high);
}

/* Copies have a fixed length, which is faster; what they put past the end is ignored. */
static char *format_fraction(char *text, double x)
{
    int places;
    char digits[HUBTAIL_NUMBER_BYTES] = "";
    int length = (int)(hubtail_format_count(digits, shortest_digits(x, &places)) - digits);
    int whole = length - places;
    if (whole <= 0 && whole > -4) {
        memcpy(stpcpy(text, "0.000") - 3 - whole, digits, DBL_DECIMAL_DIG);
        return text + 2 + places;
    }
    int before_point = MAX(whole, 1);
    memcpy(text, digits, DBL_DECIMAL_DIG);
    text[before_point] = '.';
    memcpy(text + before_point + 1, digits + before_point, DBL_DECIMAL_DIG - 1);
    text += length + (length > before_point);
    if (whole > 0)
        return text;
    return hubtail_format_count(stpcpy(text, 1 - whole < 10 ? "e-0" : "e-"), 1 - whole);
}

/* GLib's first conversion of a number takes a lock, which a fork in a later call could inherit. */
__attribute__((constructor)) static void convert_a_first_number(void)
{
    g_ascii_strtod("0", NULL);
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
    if (!(x <= HUBTAIL_MAX_COUNT) || (x > 0 && x < 1e-4)) /* NaN is a lost member */
        return format_with_printf(text, x, digits - 1, 'e');
    int places = x == floor(x) ? 0 : digits - 1 - (int)floor(log10(x));
    if (places <= 0)
        return format_grouped(text, (uint64_t)round(x));
    return format_with_printf(text, x, places, 'f');
}

hubtail_number_text hubtail_rounded(double x, int digits)
{
    hubtail_number_text number;
    *hubtail_format_rounded(number.text, x, digits) = '\0';
    return number;
}
