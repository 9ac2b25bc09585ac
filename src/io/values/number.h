/* Text to numbers, correctly rounded and the same in every locale. */
#ifndef HUBTAIL_IO_VALUES_NUMBER_H
#define HUBTAIL_IO_VALUES_NUMBER_H

#include <string.h>

#include "core/simd.h"
#include "io/table/cell.h"

enum { HUBTAIL_MAX_NUMBER_LENGTH = 1100 }; /* the longest exact double has 1,077 characters */

/* Eight bytes with the first in the lowest place. */
HUBTAIL_INLINE uint64_t hubtail_load_word(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

#define HUBTAIL_ZEROS 0x3030303030303030 /* the text "00000000" */

/* The value of a word's first 1 to 8 bytes as digits. Makes *bad non-zero if any is not one. */
HUBTAIL_INLINE uint64_t hubtail_digits_value(uint64_t word, uint64_t count, uint64_t *bad)
{
    uint64_t digits = (word ^ HUBTAIL_ZEROS) << (64 - 8 * count);
    *bad |= (digits | (digits + 0x0606060606060606)) & 0xF0F0F0F0F0F0F0F0;
    uint64_t pairs = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    uint64_t fours = (pairs * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (fours * ((uint64_t)10000 << 32 | 1)) >> 32;
}

/* Reads a cell that is nothing but up to 20 digits, and fits in 64 bits. */
HUBTAIL_INLINE bool hubtail_parse_digits(const char *text, size_t length, uint64_t *value)
{
    uint64_t bad = 0;
    if (__builtin_expect(length - 1 < 8, 1)) {
        *value = hubtail_digits_value(hubtail_load_word(text), length, &bad);
        return !bad;
    }
    if (length - 1 >= 20 || *text > '9')
        return false;
    size_t first = (length - 1) % 8 + 1;
    uint64_t sum = hubtail_digits_value(hubtail_load_word(text), first, &bad);
    if (length > 16)
        sum = sum * 100000000 + hubtail_digits_value(hubtail_load_word(text + first), 8, &bad);
    uint64_t last = hubtail_digits_value(hubtail_load_word(text + length - 8), 8, &bad);
    return !bad && !__builtin_mul_overflow(sum, 100000000, &sum) &&
           !__builtin_add_overflow(sum, last, value);
}

/* Reads a sign, digits around `mark`, and an exponent, with nothing else in the cell. A number
 * beyond the range of a double, on either side, reads as infinite. */
bool hubtail_parse_decimal(hubtail_cell cell, char mark, double *value);

/* The same for every `stride`th cell, several times faster. It gives NaN for any that it does not
 * take, such as those with an exponent or with over 7 characters before the mark. */
void hubtail_parse_decimals(const hubtail_cell *cells, size_t stride, size_t n, char mark,
                            double *values);

/* The same as for one cell, but the digits before the mark may be in threes, set apart by the other
 * of '.' and ',', by spaces or by apostrophes; and the minus sign may be Unicode's. */
bool hubtail_parse_grouped(hubtail_cell cell, char mark, double *value);

/* Whether the cell is a number with either decimal mark. */
bool hubtail_cell_is_number(hubtail_cell cell);

#endif
