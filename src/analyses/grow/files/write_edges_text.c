/* Edges as lines of text. A batch of ids becomes digits of one width, in vector lanes; each id is
 * then copied from its first digit that counts. No branch depends on an id. */
#include "analyses/grow/files/write_edges.h"

#include <string.h>

#include "core/simd.h"

enum { BATCH = 512, MAX_DIGITS = 16, MAX_GLUE = 32 };

/* What follows a source, and what follows a target, up to the next source. */
typedef struct {
    char bytes[2][MAX_GLUE + 1];
    size_t lengths[2];
} glue;

typedef struct {
    uint16_t fours[BATCH * MAX_DIGITS / 4]; /* the ids in base 10,000 */
    char digits[(BATCH + 1) * MAX_DIGITS];
    uint32_t lengths[BATCH];
} batch;

/* For n < 1e8. */
HUBTAIL_INLINE uint32_t count_digits(int32_t n)
{
    return 1 + (n > 9) + (n > 99) + (n > 999) + (n > 9999) + (n > 99999) + (n > 999999) +
           (n > 9999999);
}

/* id / 1e8 for an id up to 1e15, in doubles, as no vector unit divides 64-bit integers. The half
 * keeps the product 5e-9 from any integer, and it is rounded by less than 2e-9. */
HUBTAIL_INLINE uint32_t hundred_millions(uint64_t id)
{
    union {
        uint64_t bits;
        double value;
    } shifted = {id | UINT64_C(0x4330000000000000)}; /* 2^52 + id */
    return (uint32_t)(int32_t)((shifted.value - (0x1p52 - 0.5)) * 1e-8);
}

HUBTAIL_INLINE void split_ids(batch *restrict out, const uint64_t *restrict ids, size_t n,
                              size_t groups)
{
    for (size_t i = 0; i < n; i++) {
        uint32_t high = groups > 2 ? hundred_millions(ids[i]) : 0;
        uint32_t low = (uint32_t)ids[i] - high * 100000000;
        if (groups > 3)
            out->fours[groups * i] = (uint16_t)(high / 10000);
        if (groups > 2)
            out->fours[groups * (i + 1) - 3] = (uint16_t)(groups > 3 ? high % 10000 : high);
        out->fours[groups * (i + 1) - 2] = (uint16_t)(low / 10000);
        out->fours[groups * (i + 1) - 1] = (uint16_t)(low % 10000);
        out->lengths[i] = (high ? 8 : 0) + count_digits((int32_t)(high ? high : low));
    }
}

HUBTAIL_INLINE uint16_t two_digits(uint16_t n)
{
    uint16_t tens = n / 10;
    return GUINT16_TO_LE((uint16_t)(0x3030 + tens + ((n - 10 * tens) << 8)));
}

HUBTAIL_INLINE void spell_fours(batch *out, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        uint16_t hundreds = out->fours[i] / 100, rest = (uint16_t)(out->fours[i] - 100 * hundreds);
        uint16_t first = two_digits(hundreds), second = two_digits(rest);
        memcpy(out->digits + 4 * i, &first, sizeof first);
        memcpy(out->digits + 4 * i + 2, &second, sizeof second);
    }
}

/* Copies of a fixed size overshoot, and the next one writes over the excess. */
HUBTAIL_INLINE char *join(char *restrict text, const batch *in, size_t n, size_t width,
                          const glue *with, size_t glue_bytes)
{
    const char *end = in->digits;
#pragma GCC unroll 4
    for (size_t i = 0; i + 1 < n; i += 2) {
        for (size_t side = 0; side < 2; side++) {
            size_t length = in->lengths[i + side];
            end += width;
            memcpy(text, end - length, MAX_DIGITS);
            memcpy(text + length, with->bytes[side], glue_bytes);
            text += length + (glue_bytes == 1 ? 1 : with->lengths[side]);
        }
    }
    return text;
}

HUBTAIL_KERNEL(static, format_batch,
               (char **text, const uint64_t *ids, size_t n, size_t groups, const glue *with),
               (text, ids, n, groups, with))
{
    batch work;
    if (groups == 2)
        split_ids(&work, ids, n, 2);
    else if (groups == 3)
        split_ids(&work, ids, n, 3);
    else
        split_ids(&work, ids, n, 4);
    spell_fours(&work, groups * n);
    *text = with->lengths[0] == 1 && with->lengths[1] == 1
                ? join(*text, &work, n, 4 * groups, with, 1)
                : join(*text, &work, n, 4 * groups, with, MAX_GLUE);
}

HUBTAIL_KERNEL(static, rename_ends,
               (uint64_t *restrict ids, const uint64_t *restrict ends, size_t n, uint64_t first_id,
                bool larger_first),
               (ids, ends, n, first_id, larger_first))
{
    for (size_t i = 0; i < n / 2; i++) {
        uint64_t source = ends[2 * i], target = ends[2 * i + 1];
        uint64_t swap = (source ^ target) & -((uint64_t)larger_first & (source - target) >> 63);
        ids[2 * i] = (source ^ swap) + first_id;
        ids[2 * i + 1] = (target ^ swap) + first_id;
    }
}

size_t hubtail_edge_text_bytes(const hubtail_line_style *style, size_t edges)
{
    size_t fixed = strlen(style->before) + strlen(style->between) + strlen(style->after);
    return (edges + 1) * (fixed + 2 * (size_t)MAX_DIGITS) + MAX_GLUE;
}

char *hubtail_format_edges(char *text, const hubtail_line_style *style,
                           const hubtail_grow_options *settled, const hubtail_edge_block *block)
{
    glue with = {0};
    with.lengths[0] = g_strlcpy(with.bytes[0], style->between, sizeof *with.bytes);
    g_strlcpy(with.bytes[1], style->after, sizeof *with.bytes);
    with.lengths[1] = g_strlcat(with.bytes[1], style->before, sizeof *with.bytes);
    uint64_t largest = settled->nodes - 1 + style->first_id, renamed[BATCH];
    size_t groups = largest < 100000000 ? 2 : largest < 1000000000000 ? 3 : 4;
    bool larger_first = style->larger_first && !settled->directed;

    text = g_stpcpy(text, style->before);
    for (size_t done = 0; done < 2 * block->count; done += BATCH) {
        size_t n = MIN(BATCH, 2 * block->count - done);
        const uint64_t *ids = block->ends + done;
        if (style->first_id || larger_first) {
            rename_ends(renamed, ids, n, style->first_id, larger_first);
            ids = renamed;
        }
        format_batch(&text, ids, n, groups, &with);
    }
    return text - strlen(style->before);
}
