/* The commonest decimals, many at a time in vectors. Up to 23 digits make the integers `high`, of
 * the first 15, and `low`, of the last 8. The number is (high + low / 10^8) / 10^k, which is worked
 * out to twice a double's precision, with a bound on the error. */
#include <math.h>

#include "io/values/number.h"

enum { GROUP = 256, WORDS = 3, LONGEST = 8 * WORDS, LAST_MARK = 7 };

typedef struct {
    uint64_t word[WORDS][GROUP]; /* the text, and whatever follows it */
    uint64_t length[GROUP];
} loaded_cells;

HUBTAIL_INLINE uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Keeps 0 to 8 bytes. GCC cannot vectorise the shift of a constant mask. */
HUBTAIL_INLINE uint64_t first_bytes(uint64_t word, uint64_t count)
{
    uint64_t half = 32 - 4 * count;
    return word << half << half >> half >> half;
}

HUBTAIL_INLINE void load(hubtail_cell cell, loaded_cells *to, size_t i)
{
    for (size_t word = 0; word < WORDS; word++)
        to->word[word][i] = hubtail_load_word(cell.text + least(cell.length, 8 * word));
    to->length[i] = cell.length;
}

/* The place of the first such byte, or 8. The product adds up a 1 for each byte before it. */
HUBTAIL_INLINE uint64_t place_of(unsigned char byte, uint64_t word)
{
    const uint64_t ones = 0x0101010101010101, other = word ^ ones * byte;
    uint64_t found = (other - ones) & ~other & ones << 7;
    return ((found - 1) & ~found & ones << 7) / 128 * ones >> 56;
}

/* The digits 0 to 9 of a word, padded with zeros. */
HUBTAIL_INLINE uint64_t digits_of(const loaded_cells *cells, size_t word, size_t i)
{
    uint64_t left = cells->length[i] - least(cells->length[i], 8 * word);
    return first_bytes(cells->word[word][i] ^ HUBTAIL_ZEROS, least(left, 8));
}

HUBTAIL_INLINE double value_of(uint64_t digits, uint64_t *bad)
{
    return (int32_t)hubtail_digits_value(digits ^ HUBTAIL_ZEROS, 8, bad);
}

HUBTAIL_INLINE double upper_half(double x)
{
    double scaled = x * (0x1p27 + 1);
    return scaled - (scaled - x);
}

/* What the rounded product of a and b lacks, exactly (Dekker). */
HUBTAIL_INLINE double product_error(double a, double b)
{
    double a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1;
    return a1 * b1 - a * b + a1 * b2 + a2 * b1 + a2 * b2;
}

/* NaN where the error leaves the rounding in doubt. */
HUBTAIL_INLINE double divide(double high, double fraction, double divisor)
{
    double inverse = 1 / divisor, quotient = high * inverse;
    double remainder = high - quotient * divisor - product_error(quotient, divisor);
    double rest = (remainder + fraction) * inverse;
    double error = (fabs(remainder) + fraction) * inverse * 0x1p-48;
    double above = quotient + (rest + error), below = quotient + (rest - error);
    return above == below ? above : NAN;
}

/* A minus sign counts as a leading zero. The digits before the mark move up over it, and leave
 * another. Without a mark, its place is the length. */
HUBTAIL_INLINE double convert(const loaded_cells *cells, char decimal_mark, size_t i)
{
    uint64_t length = cells->length[i], negative = (cells->word[0][i] & 0xFF) == '-';
    uint64_t place = least(place_of(decimal_mark, cells->word[0][i]), length),
             mark = place & LAST_MARK;
    uint64_t bad = place >> 3 | (length > LONGEST) | ((length < 2 + negative) & (mark <= negative));
    uint64_t first = digits_of(cells, 0, i) ^ (-negative & ('-' ^ '0'));
    first = (first ^ first_bytes(first, mark + 1)) | first_bytes(first, mark) << 8;
    double high = value_of(first, &bad) * 1e8 + value_of(digits_of(cells, 1, i), &bad);
    double low = value_of(digits_of(cells, 2, i), &bad);
    double divisor = (mark & 4 ? 1e8 : 1e12) * (mark & 2 ? 1.0 : 100.0) * (mark & 1 ? 1.0 : 10.0);
    double size = divide(high, low * 1e-8, divisor);
    return bad ? NAN : negative ? -size : size;
}

HUBTAIL_KERNEL(extern, hubtail_parse_decimals,
               (const hubtail_cell *cells, size_t stride, size_t n, char mark, double *values),
               (cells, stride, n, mark, values))
{
    loaded_cells loaded;
    for (size_t first = 0; first < n; first += GROUP) {
        size_t count = least(n - first, GROUP);
        for (size_t i = 0; i < count; i++)
            load(cells[(first + i) * stride], &loaded, i);
        for (size_t i = 0; i < count; i++)
            values[first + i] = convert(&loaded, mark, i);
    }
}
