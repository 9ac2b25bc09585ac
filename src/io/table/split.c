#include "io/table/split.h"

#include <glib.h>
#include <string.h>

#include "io/values/number.h"

uint64_t hubtail_count_lines(const char *at, const char *end)
{
    uint64_t count = 0;
    for (; at < end; at++)
        count += (at[0] == '\n') | ((at[0] == '\r') & (at[1] != '\n'));
    return count;
}

/* memchr() is many times faster than memmem(), and most text ends the search there. */
char *hubtail_find_byte_order_mark(const char *at, const char *end)
{
    at = memchr(at, 0xEF, end - at);
    return at ? memmem(at, end - at, "\uFEFF", 3) : NULL;
}

hubtail_cell hubtail_line_at(const char *at)
{
    while (hubtail_is_blank(*at))
        at++;
    return (hubtail_cell){.text = at, .length = strcspn(at, "\r\n")};
}

bool hubtail_is_comment(hubtail_cell line)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    if (line.length == 0 || (*line.text != '#' && *line.text != '%'))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        if (strncmp(line.text, errors[i], strlen(errors[i])) == 0)
            return false;
    return true;
}

/* A run of blanks ends a cell at its first byte, and CR LF at its CR. Cases that exclude each other
 * are joined by ^, since GCC turns a chain of | into a bit test that it cannot vectorise. */
HUBTAIL_INLINE uint64_t marks_in_64(const char *text, char separator)
{
    char flags[64];
    if (separator == ' ')
        for (int i = 0; i < 64; i++) {
            char c = text[i], before = text[i - 1];
            char after_gap =
                (before == ' ') ^ (before == '\t') ^ (before == '\n') ^ (before == '\r');
            flags[i] = (((c == ' ') ^ (c == '\t')) & !after_gap) ^ (c == '\r') ^
                       ((c == '\n') & (before != '\r'));
        }
    else
        for (int i = 0; i < 64; i++) {
            char c = text[i];
            flags[i] = ((c == separator) | (c == '\r') | (c == '\n')) &
                       !((c == '\n') & (text[i - 1] == '\r'));
        }
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 64; i += 8) /* the product gathers eight flags in its top byte */
        bits |= (hubtail_load_word(flags + i) * 0x0102040810204080) >> 56 << i;
    return bits;
}

HUBTAIL_KERNEL(extern, hubtail_find_marks,
               (const char *text, size_t size, char separator, uint32_t *marks, size_t *count),
               (text, size, separator, marks, count))
{
    uint32_t *next = marks;
    for (size_t offset = 0; offset < size; offset += 64) {
        uint64_t bits = marks_in_64(text + offset, separator);
        if (size - offset < 64)
            bits &= ((uint64_t)1 << (size - offset)) - 1;
        uint32_t *out = next;
        next += __builtin_popcountll(bits);
        /* Writing a few too many costs less than a branch on each. */
        do {
#pragma GCC unroll 6
            for (int i = 0; i < 6; i++) {
                *out++ = offset + __builtin_ctzll(bits | (uint64_t)1 << 63);
                bits &= bits - 1;
            }
        } while (bits);
    }
    *count = next - marks;
}

HUBTAIL_INLINE bool holds_quote(const char *text, size_t length)
{
    if (length - 1 >= 8)
        return memchr(text, '"', length);
    uint64_t word = ~(~(hubtail_load_word(text) ^ 0x2222222222222222) << (64 - 8 * length));
    return (word - 0x0101010101010101) & ~word & 0x8080808080808080;
}

HUBTAIL_INLINE void trim(const char **first, const char **end)
{
    while (*first < *end && hubtail_is_blank(**first))
        ++*first;
    while (*first < *end && hubtail_is_blank((*end)[-1]))
        --*end;
}

/* Strips blanks and quotes. False if the cell needs libcsv or may start a comment. */
HUBTAIL_INLINE bool tidy(const char **first, const char **end, bool starts_row)
{
    if (**first != '"' || (*end)[-1] != '"')
        trim(first, end);
    if (*first == *end)
        return true;
    if (**first != '"')
        return !starts_row || (**first != '#' && **first != '%');
    if (*end - *first < 2 || (*end)[-1] != '"' || holds_quote(*first + 1, *end - *first - 2))
        return false;
    ++*first;
    --*end;
    trim(first, end);
    return true;
}

/* `ends` holds the row's marks. Blanks, quotes, # and % all come before '&'. */
HUBTAIL_INLINE bool take_cells(const char *text, const char *first, const uint32_t *ends,
                               char separator, size_t width, hubtail_cell *cells)
{
    size_t empty = 0;

#pragma GCC unroll 3
    for (size_t column = 0; column < width; column++) {
        const char *end = text + ends[column], *next = end + 1;
        if (column + 1 < width && (unsigned char)*end <= '\r' && *end != '\t')
            return false;
        if (first == end || (unsigned char)*first < '&' || (unsigned char)end[-1] <= ' ') {
            if (!tidy(&first, &end, column == 0) || (first == end && separator == ' '))
                return false;
            empty += first == end;
        }
        cells[column] = (hubtail_cell){.text = first, .length = end - first};
        first = next;
    }
    return empty < width;
}

HUBTAIL_INLINE size_t take_rows(hubtail_scan *scan, char separator, size_t width, size_t max_rows,
                                hubtail_cell *cells)
{
    const char *text = scan->text, *at = scan->at;
    const uint32_t *mark = scan->mark, *marks_end = scan->marks_end;
    size_t rows = 0;
    for (; rows < max_rows && (size_t)(marks_end - mark) >= width; rows++) {
        const uint32_t *last = mark + width - 1;
        if (!hubtail_is_line_end(text[*last])) { /* a separator may trail the row */
            if (last[1] != last[0] + 1 || !hubtail_is_line_end(text[last[1]]))
                break;
            last++;
        }
        if (!take_cells(text, at, mark, separator, width, cells + rows * width))
            break;
        at = hubtail_next_line(text + *last);
        mark = last + 1;
    }
    scan->at = at;
    scan->mark = mark;
    return rows;
}

/* Its loops are a quarter slower at some places in a cache line. */
__attribute__((aligned(64))) size_t hubtail_split_plain(hubtail_scan *scan, char separator,
                                                        size_t width, size_t max_rows,
                                                        hubtail_cell *cells)
{
    if (width == 1) /* the commonest widths get unrolled copies */
        return take_rows(scan, separator, 1, max_rows, cells);
    if (width == 2)
        return take_rows(scan, separator, 2, max_rows, cells);
    if (width == 3)
        return take_rows(scan, separator, 3, max_rows, cells);
    return take_rows(scan, separator, width, max_rows, cells);
}

typedef struct {
    hubtail_split split;
    hubtail_cell *cells;
    size_t max_cells;
    char *out;
    char separator;
    bool in_remark;
} row_builder;

static void add_cell(void *text, size_t length, void *context)
{
    row_builder *row = context;
    size_t column = row->split.count;
    if (row->separator == ' ') {
        if (!text)
            return;
        /* The rest is a comment, or the dictionary that NetworkX writes after an edge. */
        char first = length ? *(char *)text : '\0';
        row->in_remark |=
            (column > 0 && length == 1 && first == '#') || (column > 1 && first == '{');
        if (row->in_remark)
            return;
    }
    const char *first = row->out, *end = first + length;
    if (length)
        memcpy(row->out, text, length);
    row->out += length;
    trim(&first, &end);
    if (column < row->max_cells)
        row->cells[column] = (hubtail_cell){.text = first, .length = end - first};
    row->split.count++;
    if (first < end)
        row->split.used = row->split.count;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((row_builder *)context)->split.state = HUBTAIL_ROW_WHOLE;
}

void hubtail_splitter_init(struct csv_parser *parser)
{
    csv_init(parser, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_blk_size(parser, 4096);
}

/* In a line where none opens a cell, as in 5" disk, quotes are only text. */
static bool opens_quote(const char *at, char separator)
{
    for (bool at_start = true; !hubtail_is_line_end(*at); at++) {
        if (at_start && *at == '"')
            return true;
        at_start = hubtail_is_blank(*at) && *at != separator ? at_start || separator == ' '
                                                             : *at == separator;
    }
    return false;
}

/* Each line is copied to the scratch space, where the cells then overwrite what libcsv has read. */
hubtail_split hubtail_split_row(struct csv_parser *parser, const char *at, const char *end,
                                char separator, char *scratch, hubtail_cell *cells,
                                size_t max_cells)
{
    row_builder row = {
        {.state = HUBTAIL_ROW_OPEN_QUOTE}, cells, max_cells, scratch, separator, false};
    csv_set_delim(parser, separator == '\n' ? '\0' : separator); /* text has no zero bytes */
    csv_set_quote(parser, opens_quote(at, separator) ? '"' : '\0');
    while (at < end && row.split.state == HUBTAIL_ROW_OPEN_QUOTE) {
        size_t length = 0;
        for (; !hubtail_is_line_end(at[length]); length++)
            scratch[length] = separator == ' ' && at[length] == '\t' ? ' ' : at[length];
        scratch[length] = '\n';
        if (csv_parse(parser, scratch, length + 1, add_cell, end_row, &row) != length + 1)
            row.split.state = HUBTAIL_ROW_STRAY_QUOTE;
        scratch += length + 1;
        at = hubtail_next_line(at + length);
        row.split.lines++;
    }
    csv_fini(parser, NULL, NULL, NULL);
    row.split.next = at;
    return row.split;
}
