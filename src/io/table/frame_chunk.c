#include "io/table/frame_chunk.h"

#include <glib.h>
#include <math.h>

#include "core/simd.h"
#include "io/table/table.h"
#include "io/values/format_number.h"

enum { LAST_DAY = 3652059, LONGEST_INLINE_VIEW = 12, READ_AHEAD = 8 };

#define LOAD(type, at) (*(type *)memcpy(&(type){0}, at, sizeof(type)))

HUBTAIL_INLINE const char *place(const hubtail_chunk *c, uint64_t row)
{
    return c->values + (ptrdiff_t)row * c->stride;
}

HUBTAIL_INLINE bool bit_at(hubtail_bits bits, uint64_t row)
{
    return bits.bytes[(bits.first + row) / 8] >> (bits.first + row) % 8 & 1;
}

HUBTAIL_INLINE int64_t load_integer(const char *at, unsigned bytes, bool is_signed)
{
    if (bytes == 8)
        return LOAD(int64_t, at);
    int64_t bits = bytes == 4 ? LOAD(uint32_t, at) : bytes == 2 ? LOAD(uint16_t, at) : (uint8_t)*at;
    int64_t sign = (int64_t)is_signed << (8 * bytes - 1);
    return (bits ^ sign) - sign;
}

HUBTAIL_INLINE int64_t integer_at(const hubtail_chunk *c, uint64_t row)
{
    return c->type == HUBTAIL_CHUNK_BITS
               ? bit_at(c->bits, row)
               : load_integer(place(c, row), c->bytes, c->type != HUBTAIL_CHUNK_UNSIGNED);
}

/* A sign, 5 bits of exponent and 10 of fraction. */
static double of_half(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

HUBTAIL_INLINE double number_at(const hubtail_chunk *c, uint64_t row)
{
    if (c->type == HUBTAIL_CHUNK_FLOATS) {
        const char *at = place(c, row);
        return c->bytes == 8   ? LOAD(double, at)
               : c->bytes == 4 ? LOAD(float, at)
                               : of_half(LOAD(uint16_t, at));
    }
    int64_t value = integer_at(c, row);
    if (c->type == HUBTAIL_CHUNK_DURATIONS)
        return value == INT64_MIN ? NAN : (double)value / (double)c->ticks_a_day;
    return c->type == HUBTAIL_CHUNK_UNSIGNED ? (double)(uint64_t)value : (double)value;
}

static bool may_have_nulls(const hubtail_chunk *c)
{
    return c->missing || c->present[0].bytes || c->present[1].bytes;
}

HUBTAIL_INLINE bool is_null(const hubtail_chunk *c, uint64_t row)
{
    return (c->missing && c->missing[row]) ||
           (c->present[0].bytes && !bit_at(c->present[0], row)) ||
           (c->present[1].bytes && !bit_at(c->present[1], row));
}

/* The chunk in which *row now has the value, or NULL if it has none. */
HUBTAIL_INLINE const hubtail_chunk *look_up(const hubtail_chunk *c, uint64_t *row)
{
    if (c->dictionary && !is_null(c, *row)) {
        *row = (uint64_t)integer_at(c, *row);
        c = c->dictionary;
    }
    return *row >= c->rows || is_null(c, *row) || c->type == HUBTAIL_CHUNK_NULLS ? NULL : c;
}

typedef struct {
    const char *start, *end, *buffer_end;
} text_span;

HUBTAIL_INLINE text_span span_at(const hubtail_chunk *c, uint64_t row)
{
    if (c->type == HUBTAIL_CHUNK_TEXTS)
        return (text_span){c->text + integer_at(c, row),
                           c->text + integer_at(c, row + 1) - c->terminated,
                           c->text + integer_at(c, c->rows)};
    const char *view = place(c, row);
    int32_t length = LOAD(int32_t, view);
    if (length <= LONGEST_INLINE_VIEW)
        return (text_span){view + 4, view + 4 + length, place(c, c->rows)};
    int32_t index = LOAD(int32_t, view + 8);
    const char *buffer = c->buffers[index], *start = buffer + LOAD(int32_t, view + 12);
    return (text_span){start, start + length, buffer + c->buffer_sizes[index]};
}

HUBTAIL_INLINE text_span text_at(const hubtail_chunk *c, uint64_t row)
{
    text_span span = span_at(c, row);
    if (span.end - span.start >= 3 && memcmp(span.start, "\uFEFF", 3) == 0)
        span.start += 3;
    while (span.start < span.end && hubtail_is_blank(*span.start))
        span.start++;
    while (span.start < span.end && hubtail_is_blank(span.end[-1]))
        span.end--;
    return span;
}

static bool is_filled(const hubtail_chunk *c, uint64_t row)
{
    if (!(c = look_up(c, &row)))
        return false;
    if (c->type == HUBTAIL_CHUNK_TEXTS || c->type == HUBTAIL_CHUNK_VIEWS) {
        text_span span = text_at(c, row);
        return span.start < span.end;
    }
    if (c->type == HUBTAIL_CHUNK_DATES || c->type == HUBTAIL_CHUNK_DURATIONS)
        return integer_at(c, row) != INT64_MIN;
    return c->type != HUBTAIL_CHUNK_FLOATS || !isnan(number_at(c, row));
}

size_t hubtail_chunk_count_filled(const hubtail_chunk *c, uint64_t first, size_t n)
{
    bool plain = !may_have_nulls(c) && !c->dictionary;
    size_t count = plain && c->type <= HUBTAIL_CHUNK_BITS ? n : 0;
    if (plain && c->type == HUBTAIL_CHUNK_FLOATS && c->bytes == 8)
        while (count < n && !isnan(LOAD(double, place(c, first + count))))
            count++;
    while (count < n && is_filled(c, first + count))
        count++;
    return count;
}

/* Runs a loop over `c`, a copy of the chunk. The compiler knows the type and the size in the
 * commonest cases, and so makes each a loop of its own that has no branch. */
#define FOR_EACH_LAYOUT(chunk, loop)                                                               \
    do {                                                                                           \
        const hubtail_chunk c = *(chunk);                                                          \
        if (c.type == HUBTAIL_CHUNK_SIGNED && c.bytes == 8)                                        \
            (loop);                                                                                \
        else if (c.type == HUBTAIL_CHUNK_SIGNED && c.bytes == 4)                                   \
            (loop);                                                                                \
        else if (c.type == HUBTAIL_CHUNK_UNSIGNED && c.bytes == 4)                                 \
            (loop);                                                                                \
        else if (c.type == HUBTAIL_CHUNK_FLOATS && c.bytes == 8)                                   \
            (loop);                                                                                \
        else                                                                                       \
            (loop);                                                                                \
    } while (0)

HUBTAIL_INLINE void load_numbers(const hubtail_chunk *c, uint64_t first, size_t n, double *values)
{
    for (size_t i = 0; i < n; i++)
        values[i] = number_at(c, first + i) + 0.0; /* -0 is 0 */
}

HUBTAIL_KERNEL(static, find_infinity, (const double *values, size_t n, bool *found),
               (values, n, found))
{
    uint64_t any = 0;
    for (size_t i = 0; i < n; i++)
        any |= fabs(values[i]) == INFINITY;
    *found = any;
}

bool hubtail_chunk_numbers(const hubtail_chunk *chunk, uint64_t first, size_t n, double *values)
{
    hubtail_chunk_type type = hubtail_chunk_decoded(chunk)->type;
    if (type > HUBTAIL_CHUNK_DURATIONS)
        return false;
    // NOLINTNEXTLINE(bugprone-branch-clone)
    FOR_EACH_LAYOUT(chunk, load_numbers(&c, first, n, values));
    for (size_t i = 0; (chunk->dictionary || may_have_nulls(chunk)) && i < n; i++) {
        uint64_t row = first + i;
        const hubtail_chunk *holder = look_up(chunk, &row);
        if (holder != chunk)
            values[i] = holder ? number_at(holder, row) + 0.0 : NAN;
    }
    bool infinite = false;
    if (type == HUBTAIL_CHUNK_FLOATS)
        find_infinity(values, n, &infinite);
    return !infinite;
}

HUBTAIL_INLINE bool is_whole(double value)
{
    return fabs(value) < 0x1p63 && (double)(int64_t)value == value;
}

/* Returns false for a number that is not whole, or may have been rounded. */
HUBTAIL_INLINE bool read_id(const hubtail_chunk *c, uint64_t row, hubtail_id *id)
{
    int64_t value;
    if (c->type <= HUBTAIL_CHUNK_BITS) {
        value = integer_at(c, row);
    } else {
        double number = number_at(c, row);
        if (!is_whole(number) || fabs(number) >= hubtail_chunk_exact_below(c)) {
            *id = (hubtail_id){.kind = HUBTAIL_ID_MISSING};
            return isnan(number);
        }
        value = (int64_t)number;
    }
    bool negative = value < 0 && c->type != HUBTAIL_CHUNK_UNSIGNED;
    *id = (hubtail_id){.bits = negative ? -(uint64_t)value : (uint64_t)value,
                       .kind = negative ? HUBTAIL_ID_NEGATIVE : HUBTAIL_ID_INTEGER};
    return true;
}

HUBTAIL_INLINE bool load_ids(const hubtail_chunk *c, uint64_t first, size_t n, hubtail_id *ids,
                             size_t step)
{
    bool whole = true;
    for (size_t i = 0; i < n; i++)
        whole &= read_id(c, first + i, &ids[i * step]);
    return whole;
}

bool hubtail_chunk_ids(const hubtail_chunk *chunk, uint64_t first, size_t n, hubtail_id *ids,
                       size_t step)
{
    if (hubtail_chunk_decoded(chunk)->type > HUBTAIL_CHUNK_DURATIONS)
        return false;
    bool whole;
    // NOLINTNEXTLINE(bugprone-branch-clone)
    FOR_EACH_LAYOUT(chunk, whole = load_ids(&c, first, n, ids, step));
    for (size_t i = 0; (chunk->dictionary || may_have_nulls(chunk)) && i < n; i++) {
        uint64_t row = first + i;
        const hubtail_chunk *holder = look_up(chunk, &row);
        if (!holder)
            ids[i * step] = (hubtail_id){.kind = HUBTAIL_ID_MISSING};
        else if (holder != chunk)
            whole &= read_id(holder, row, &ids[i * step]);
    }
    return whole;
}

/* Returns false outside the years 1 to 9999. */
static bool split_ticks(const hubtail_chunk *c, uint64_t row, int64_t *days, int64_t *nanoseconds)
{
    const int64_t ticks = integer_at(c, row), day = c->ticks_a_day, rest = ticks % day;
    *days = ticks / day - (rest < 0);
    *nanoseconds = (rest < 0 ? rest + day : rest) * (HUBTAIL_SECONDS_A_DAY * 1000000000LL / day);
    return *days > -HUBTAIL_DAY_OF_1970 && *days <= LAST_DAY - HUBTAIL_DAY_OF_1970;
}

bool hubtail_chunk_date(const hubtail_chunk *c, uint64_t row, hubtail_date *date)
{
    int64_t days, nanoseconds;
    if (!(c = look_up(c, &row)) || c->type != HUBTAIL_CHUNK_DATES ||
        integer_at(c, row) == INT64_MIN || !split_ticks(c, row, &days, &nanoseconds))
        return false;
    *date = (hubtail_date){.seconds = days * HUBTAIL_SECONDS_A_DAY + nanoseconds / 1000000000,
                           .nanoseconds = nanoseconds % 1000000000};
    return true;
}

static char *put_integer(char *out, int64_t value)
{
    *out = '-';
    return hubtail_format_count(out + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* A whole number gets all its digits, since it may be an id. */
static char *put_double(char *out, double value)
{
    if (isinf(value))
        return g_stpcpy(out, value < 0 ? "-inf" : "inf");
    return is_whole(value) ? put_integer(out, (int64_t)value) : hubtail_format_exact(out, value);
}

/* A mark, and a value below `limit`, a power of ten, with zeros in front. */
static char *put_field(char *out, char mark, int64_t value, int64_t limit)
{
    char digits[HUBTAIL_NUMBER_BYTES], *end = hubtail_format_count(digits, limit + value);
    *digits = mark;
    return (char *)memcpy(out, digits, end - digits) + (end - digits);
}

static char *put_time(char *out, const hubtail_chunk *c, uint64_t row)
{
    int64_t days, nanoseconds;
    if (!split_ticks(c, row, &days, &nanoseconds))
        return g_stpcpy(out, "a year outside 1 to 9999");
    if (c->type == HUBTAIL_CHUNK_DATES) {
        GDate date;
        g_date_clear(&date, 1);
        g_date_set_julian(&date, (guint32)(days + HUBTAIL_DAY_OF_1970));
        int year = g_date_get_year(&date);
        out = put_field(out, (char)('0' + year / 1000), year % 1000, 1000);
        out = put_field(out, '-', g_date_get_month(&date), 100);
        out = put_field(out, '-', g_date_get_day(&date), 100);
        if (c->ticks_a_day == 1)
            return out;
        *out++ = 'T';
    }
    int64_t seconds = nanoseconds / 1000000000, second = c->ticks_a_day / HUBTAIL_SECONDS_A_DAY;
    int64_t ticks = nanoseconds % 1000000000 * second / 1000000000;
    out = put_field(out, (char)('0' + seconds / 36000), seconds / 3600 % 10, 10);
    out = put_field(out, ':', seconds / 60 % 60, 100);
    out = put_field(out, ':', seconds % 60, 100);
    return ticks ? put_field(out, '.', ticks, second) : out;
}

/* Without zeros at the end of a fraction, so that a whole number is the id that it looks like. */
static char *put_decimal(char *out, const hubtail_chunk *c, uint64_t row)
{
    __extension__ __int128 value =
        c->bytes == 16 ? LOAD(__int128, place(c, row)) : integer_at(c, row);
    int scale = c->scale, count = 0;
    for (; scale > 0 && value % 10 == 0; scale--)
        value /= 10;
    if (value < 0)
        *out++ = '-';
    char digits[HUBTAIL_CELL_ROOM];
    for (; value || count <= scale; value /= 10)
        digits[count++] = (char)('0' + ABS(value % 10));
    while (count) {
        if (count == scale)
            *out++ = '.';
        *out++ = digits[--count];
    }
    return out;
}

static char *put_value(char *out, const hubtail_chunk *c, uint64_t row)
{
    switch (c->type) {
    case HUBTAIL_CHUNK_SIGNED:
        return put_integer(out, integer_at(c, row));
    case HUBTAIL_CHUNK_UNSIGNED:
    case HUBTAIL_CHUNK_BITS:
        return hubtail_format_count(out, (uint64_t)integer_at(c, row));
    case HUBTAIL_CHUNK_DATES:
    case HUBTAIL_CHUNK_CLOCKS:
        return put_time(out, c, row);
    case HUBTAIL_CHUNK_DECIMALS:
        return put_decimal(out, c, row);
    case HUBTAIL_CHUNK_UNREADABLE:
        return g_stpcpy(out, c->text);
    default:
        return put_double(out, number_at(c, row));
    }
}

hubtail_cell hubtail_chunk_cell(const hubtail_chunk *c, uint64_t row,
                                char room[static HUBTAIL_CELL_ROOM], bool *cramped)
{
    char *end = room;
    c = look_up(c, &row);
    *cramped = false;
    if (c && (c->type == HUBTAIL_CHUNK_TEXTS || c->type == HUBTAIL_CHUNK_VIEWS)) {
        text_span span = text_at(c, row);
        size_t length = MIN(span.end - span.start, HUBTAIL_MAX_ROW_BYTES + 1);
        bool near_end = span.buffer_end - span.end < READ_AHEAD;
        *cramped = near_end && length > HUBTAIL_CELL_ROOM - READ_AHEAD;
        if (*cramped || (length && !near_end))
            return (hubtail_cell){.text = span.start, .length = length};
        end = (char *)memcpy(room, span.start, length) + length;
    } else if (c && is_filled(c, row)) {
        end = put_value(room, c, row);
    }
    *end = '\0';
    return (hubtail_cell){.text = room, .length = end - room};
}
