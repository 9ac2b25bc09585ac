#include "io/values/convert.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "data/noise.h"
#include "io/values/number.h"

static const char ROUNDED_ID[] = "is an id that was kept as a float, which has too few digits for "
                                 "it; get the column again, as text or as integers";

_Static_assert(2 * HUBTAIL_BATCH_ROWS <= HUBTAIL_ID_BATCH, "two columns of ids are one batch");

hubtail_status hubtail_rows_refuse(const hubtail_rows *rows, size_t row, size_t column,
                                   const char *fault, hubtail_error *err)
{
    hubtail_cell cell = hubtail_rows_cell(rows, row, column);
    if (cell.absent)
        return hubtail_table_fail(rows->table, rows->lines[row], err,
                                  "the row ends before column %zu", column + 1);
    char place[32] = "";
    if (rows->table->width > 1)
        g_snprintf(place, sizeof place, " in column %zu", column + 1);
    return hubtail_table_fail(rows->table, rows->lines[row], err, "\"%s\"%s %-s",
                              hubtail_cell_excerpt(cell).text, place, fault);
}

/* Returns what is wrong with the cell, or NULL. The first number with a mark settles which one the
 * table uses. Where that number is like 1.234, the mark is decimal if it is the separator's usual
 * partner: a comma for semicolons, and otherwise a point. If not, it sets thousands apart in a
 * count, and is in doubt elsewhere. */
static const char *read_any_number(hubtail_table *t, hubtail_cell cell, bool is_count,
                                   double *value)
{
    *value = NAN;
    cell = hubtail_before_remark(cell);
    if (!cell.absent && hubtail_cell_is_missing(cell))
        return NULL;
    double with_point, with_comma;
    bool point = hubtail_parse_grouped(cell, '.', &with_point);
    bool comma = hubtail_parse_grouped(cell, ',', &with_comma);
    if (!point && !comma)
        return cell.length > HUBTAIL_MAX_NUMBER_LENGTH
                   ? "is longer than the limit of 1100 characters for a number"
                   : "is not a number";
    if (!t->decimal_mark && point != comma) {
        t->decimal_mark = point ? '.' : ',';
    } else if (!t->decimal_mark && with_point != with_comma) {
        char usual = t->separator == ';' ? ',' : '.';
        if (!is_count && !memchr(cell.text, usual, cell.length))
            return "may have a thousands separator or a decimal mark; say which mark is decimal "
                   "with --decimal point or --decimal comma";
        t->decimal_mark = usual;
    }
    if (t->decimal_mark == ',' ? !comma : !point)
        return t->decimal_mark == ','
                   ? "does not fit the decimal commas of the other numbers, or of --decimal"
                   : "does not fit the decimal points of the other numbers, or of --decimal";
    *value = t->decimal_mark == ',' ? with_comma : with_point;
    return isinf(*value) ? "is outside the range of a double, 5e-324 to 1.8e308 in size" : NULL;
}

HUBTAIL_INLINE bool read_whole_number(hubtail_cell cell, double *value)
{
    uint64_t whole;
    if (!hubtail_parse_digits(cell.text, cell.length, &whole) || whole > INT64_MAX)
        return false;
    *value = (double)(int64_t)whole;
    return true;
}

HUBTAIL_INLINE const char *read_number(hubtail_table *t, hubtail_cell cell, bool is_count,
                                       double *value)
{
    if (read_whole_number(cell, value))
        return NULL;
    if (hubtail_parse_decimal(cell, t->decimal_mark, value) && !isinf(*value))
        return NULL;
    return read_any_number(t, cell, is_count, value);
}

/* Whether a frame holds the column as numbers, none of them infinite. */
static bool take_numbers(const hubtail_rows *rows, size_t column, double *values)
{
    uint64_t first;
    const hubtail_chunk *chunk = hubtail_rows_chunk(rows, column, &first);
    return chunk && hubtail_chunk_numbers(chunk, first, rows->count, values);
}

static hubtail_status check_type(const hubtail_rows *rows, size_t column, hubtail_error *err)
{
    uint64_t first;
    const hubtail_chunk *chunk = hubtail_rows_chunk(rows, column, &first);
    if (!chunk || hubtail_chunk_decoded(chunk)->type != HUBTAIL_CHUNK_UNREADABLE)
        return HUBTAIL_OK;
    return hubtail_table_fail(rows->table, 0, err,
                              "each cell of column %zu is %s, which hubtail does not read; convert "
                              "the column to numbers, dates or text",
                              column + 1, hubtail_chunk_decoded(chunk)->text);
}

hubtail_status hubtail_rows_numbers(const hubtail_rows *rows, size_t column, double *values,
                                    hubtail_error *err)
{
    if (take_numbers(rows, column, values))
        return HUBTAIL_OK;
    if (check_type(rows, column, err) != HUBTAIL_OK)
        return HUBTAIL_EDATA;
    hubtail_table *t = rows->table;
    const size_t count = rows->count, width = t->width;
    const hubtail_cell *cells = hubtail_rows_column(rows, column);
    size_t i = 0;
    for (; i < count && read_whole_number(cells[i * width], &values[i]); i++)
        continue;
    hubtail_parse_decimals(cells + i * width, width, count - i, t->decimal_mark, values + i);
    for (; i < count; i++) {
        const char *fault =
            isnan(values[i]) ? read_number(t, cells[i * width], false, &values[i]) : NULL;
        if (fault)
            return hubtail_rows_refuse(rows, i, column, fault, err);
    }
    return HUBTAIL_OK;
}

/* Whether a frame holds the column as numbers that are plainly counts. */
static bool take_counts(const hubtail_rows *rows, size_t column, uint64_t *counts)
{
    double values[HUBTAIL_BATCH_ROWS];
    if (!take_numbers(rows, column, values))
        return false;
    for (size_t i = 0; i < rows->count; i++) {
        bool in_range = values[i] >= 0 && values[i] < HUBTAIL_MAX_COUNT;
        counts[i] = in_range ? (uint64_t)(int64_t)values[i] : HUBTAIL_NO_COUNT;
        if (in_range ? (double)(int64_t)counts[i] != values[i] : !isnan(values[i]))
            return false;
    }
    return true;
}

hubtail_status hubtail_rows_counts(const hubtail_rows *rows, size_t column, uint64_t *counts,
                                   hubtail_error *err)
{
    if (take_counts(rows, column, counts))
        return HUBTAIL_OK;
    if (check_type(rows, column, err) != HUBTAIL_OK)
        return HUBTAIL_EDATA;
    for (size_t i = 0; i < rows->count; i++) {
        hubtail_cell cell = hubtail_rows_cell(rows, i, column);
        double value;
        const char *fault = read_number(rows->table, cell, true, &value);
        if (!fault && value != floor(value))
            value = hubtail_whole_without_noise(value);
        if (!fault && !isnan(value) && (value < 0 || value != floor(value)))
            fault = "is not a count, which is a whole number from 0 up";
        if (fault)
            return hubtail_rows_refuse(rows, i, column, fault, err);
        uint64_t exact; /* 2^53 + 1 rounds to 2^53 */
        if (value > HUBTAIL_MAX_COUNT ||
            (hubtail_parse_digits(cell.text, cell.length, &exact) && exact > HUBTAIL_MAX_COUNT)) {
            hubtail_rows_refuse(rows, i, column, "is above the limit of 2^53 for a count", err);
            return HUBTAIL_ELIMIT;
        }
        counts[i] = isnan(value) ? HUBTAIL_NO_COUNT : (uint64_t)value;
    }
    return HUBTAIL_OK;
}

HUBTAIL_INLINE bool read_plain_integer(const char *text, size_t length, uint64_t *value)
{
    return hubtail_parse_digits(text, length, value) && (*text != '0' || length == 1);
}

/* Integers as a column of floats shows them: 12.0 from pandas, 1e+05 from R, 1.2e+01 from NumPy.
 * Without its plus sign, 1e5 is as likely to be hexadecimal. */
static bool read_integer(hubtail_cell cell, uint64_t *value)
{
    size_t length = cell.length;
    while (length && cell.text[length - 1] == '0')
        length--;
    bool zero_fraction = length && length < cell.length && strchr(".,", cell.text[length - 1]) &&
                         cell.length - length != 3; /* 12,000 is not 12 */
    if (read_plain_integer(cell.text, zero_fraction ? length - 1 : cell.length, value))
        return true;
    double number;
    if (cell.length < 5 || cell.text[cell.length - 3] != '+' ||
        !hubtail_parse_decimal(cell, '.', &number) || number != floor(number) || number < 0 ||
        number >= 0x1p64)
        return false;
    *value = (uint64_t)number;
    return true;
}

bool hubtail_cell_lost_digits(hubtail_cell cell)
{
    return cell.length >= 7 && cell.length <= 11 && strchr(".,", cell.text[1]) &&
           memcmp(cell.text + cell.length - 4, "E+1", 3) == 0 && hubtail_cell_is_number(cell);
}

/* From 2^53 on, a float is the nearest of many integers. A spreadsheet keeps only 15 digits. */
static bool is_rounded_id(hubtail_cell cell)
{
    double value;
    const char *point = memchr(cell.text, '.', cell.length);
    return point && hubtail_parse_decimal(cell, '.', &value) && value == floor(value) &&
           fabs(value) >= (memchr(cell.text, 'E', cell.length) ? 1e15 : 0x1p53) &&
           fabs(value) < 1e40;
}

HUBTAIL_INLINE hubtail_id text_id(hubtail_cell cell)
{
    if (cell.length > 8)
        return (hubtail_id){.text = cell.text, .length = cell.length, .kind = HUBTAIL_ID_LONG_TEXT};
    uint64_t bytes = hubtail_load_word(cell.text) & UINT64_MAX >> (64 - 8 * cell.length);
    return (hubtail_id){.bits = GUINT64_TO_LE(bytes), .kind = HUBTAIL_ID_SHORT_TEXT};
}

HUBTAIL_INLINE hubtail_id integer_id(uint64_t bits, bool negative)
{
    return (hubtail_id){.bits = bits,
                        .kind = (negative & (bits > 0)) ? HUBTAIL_ID_NEGATIVE : HUBTAIL_ID_INTEGER};
}

/* For a cell that is not a plain integer: too long to be missing, and not an integer's other forms,
 * which end in a zero or an exponent. */
HUBTAIL_INLINE bool is_plain_text(hubtail_cell cell)
{
    return cell.length > 4 && cell.text[cell.length - 3] != '+' &&
           ((unsigned char)*cell.text > '9' ||
            (cell.text[cell.length - 1] != '0' && cell.text[1] != '.'));
}

static const char *read_other_id(hubtail_cell cell, hubtail_id *id)
{
    if (hubtail_cell_is_missing(cell)) {
        *id = (hubtail_id){.kind = HUBTAIL_ID_MISSING};
        return cell.absent ? "" : NULL;
    }
    if (hubtail_cell_lost_digits(cell))
        return "is an id that a spreadsheet has rounded; export the column again, as text";
    if ((unsigned char)*cell.text <= '9' && is_rounded_id(cell))
        return ROUNDED_ID;
    bool negative = *cell.text == '-';
    uint64_t bits;
    if (read_integer((hubtail_cell){.text = cell.text + negative, .length = cell.length - negative},
                     &bits))
        *id = integer_id(bits, negative);
    else
        *id = text_id(cell);
    return NULL;
}

void hubtail_rows_texts(const hubtail_rows *rows, size_t column, hubtail_id *ids)
{
    const hubtail_id missing = {.kind = HUBTAIL_ID_MISSING};
    for (size_t i = 0; i < rows->count; i++) {
        hubtail_cell cell = hubtail_rows_cell(rows, i, column);
        ids[i] = cell.length ? text_id(cell) : missing;
        if (cell.length <= 4 && (i == 0 || hubtail_ids_differ(&ids[i], &ids[i - 1])) &&
            hubtail_cell_is_missing(cell))
            ids[i] = missing;
    }
}

hubtail_id hubtail_id_of_cell(hubtail_cell cell)
{
    uint64_t bits;
    if (read_plain_integer(cell.text, cell.length, &bits))
        return integer_id(bits, false);
    hubtail_id id = {.kind = HUBTAIL_ID_MISSING};
    if (cell.length)
        read_other_id(cell, &id);
    return id;
}

hubtail_id hubtail_id_as_written(hubtail_cell cell)
{
    return cell.length ? text_id(cell) : (hubtail_id){.kind = HUBTAIL_ID_SHORT_TEXT};
}

hubtail_id hubtail_id_of_text(const char *text)
{
    g_autofree char *padded = g_strconcat(text, "        ", NULL);
    hubtail_id id = hubtail_id_of_cell((hubtail_cell){.text = padded, .length = strlen(text)});
    if (id.kind == HUBTAIL_ID_LONG_TEXT)
        id.text = text;
    return id;
}

hubtail_excerpt hubtail_label_excerpt(const hubtail_ids *ids, uint32_t label)
{
    hubtail_id id = hubtail_ids_get(ids, label);
    if (id.kind == HUBTAIL_ID_INTEGER || id.kind == HUBTAIL_ID_NEGATIVE) {
        hubtail_excerpt excerpt = {""};
        g_snprintf(excerpt.text, sizeof excerpt.text, "%s%" PRIu64,
                   id.kind == HUBTAIL_ID_NEGATIVE ? "-" : "", id.bits);
        return excerpt;
    }
    size_t length;
    const char *text = hubtail_id_bytes(&id, &length);
    return hubtail_cell_excerpt((hubtail_cell){.text = text, .length = length});
}

/* The commonest batch, in vectors: *done says whether all were integers of up to 8 digits. */
HUBTAIL_KERNEL(static, read_short_integers,
               (const hubtail_rows *rows, const size_t *columns, size_t num_columns,
                hubtail_id *ids, bool *done),
               (rows, columns, num_columns, ids, done))
{
    uint64_t words[HUBTAIL_ID_BATCH], lengths[HUBTAIL_ID_BATCH], bad = 0;
    const size_t count = rows->count, width = rows->table->width;
    for (size_t k = 0; k < num_columns; k++) {
        const hubtail_cell *cells = rows->cells + columns[k];
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            words[i * num_columns + k] = hubtail_load_word(cells[i * width].text);
            lengths[i * num_columns + k] = cells[i * width].length;
        }
    }
    for (size_t i = 0; i < count * num_columns; i++) {
        uint64_t rest = lengths[i] - 1, padded = (words[i] & 0xFF) == '0' ? rest : 0;
        bad |= rest >> 3 | padded;
        words[i] = hubtail_digits_value(words[i], (rest & 7) + 1, &bad);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count * num_columns; i++)
        ids[i] = (hubtail_id){.bits = words[i]};
    *done = !bad;
}

/* Takes cells while they are plainly integers or text, in a loop that calls nothing. */
__attribute__((noinline)) static size_t read_plain_ids(const hubtail_cell *cells, size_t width,
                                                       size_t count, hubtail_id *ids,
                                                       size_t num_columns)
{
    for (size_t i = 0; i < count; i++, cells += width, ids += num_columns) {
        uint64_t bits;
        bool negative = *cells->text == '-';
        if (read_plain_integer(cells->text + negative, (size_t)cells->length - negative, &bits))
            *ids = integer_id(bits, negative);
        else if (is_plain_text(*cells))
            *ids = text_id(*cells);
        else
            return i;
    }
    return count;
}

/* These two write every `step`th id. */
static hubtail_status read_ids(const hubtail_rows *rows, size_t column, hubtail_id *ids,
                               size_t step, hubtail_error *err)
{
    const size_t width = rows->table->width;
    const hubtail_cell *cells = hubtail_rows_column(rows, column);
    for (size_t i = 0; i < rows->count; i++) {
        i += read_plain_ids(&cells[i * width], width, rows->count - i, &ids[i * step], step);
        const char *fault =
            i < rows->count ? read_other_id(cells[i * width], &ids[i * step]) : NULL;
        if (fault)
            return hubtail_rows_refuse(rows, i, column, fault, err);
    }
    return HUBTAIL_OK;
}

/* A frame's text may be what no file's can. */
static hubtail_status read_frame_ids(const hubtail_rows *rows, size_t column, hubtail_id *ids,
                                     size_t step, hubtail_error *err)
{
    uint64_t first;
    const hubtail_chunk *chunk = hubtail_rows_chunk(rows, column, &first);
    if (hubtail_chunk_ids(chunk, first, rows->count, ids, step))
        return HUBTAIL_OK;
    if (check_type(rows, column, err) != HUBTAIL_OK)
        return HUBTAIL_EDATA;
    for (size_t i = 0; i < rows->count; i++) {
        hubtail_cell cell = hubtail_rows_cell(rows, i, column);
        if (cell.length > HUBTAIL_MAX_ROW_BYTES) {
            hubtail_rows_refuse(rows, i, column, "is longer than the limit of 4 MiB", err);
            return HUBTAIL_ELIMIT;
        }
        double value;
        if (hubtail_chunk_decoded(chunk)->type == HUBTAIL_CHUNK_FLOATS &&
            hubtail_parse_decimal(cell, '.', &value) &&
            fabs(value) >= hubtail_chunk_exact_below(chunk))
            return hubtail_rows_refuse(rows, i, column, ROUNDED_ID, err);
        if (memchr(cell.text, '\0', cell.length))
            return hubtail_rows_refuse(rows, i, column, "holds a null character", err);
    }
    return read_ids(rows, column, ids, step, err);
}

hubtail_status hubtail_rows_ids(const hubtail_rows *rows, const size_t *columns, size_t num_columns,
                                hubtail_id *ids, hubtail_error *err)
{
    const hubtail_cell *first = rows->table->frame ? NULL : &rows->cells[columns[0]];
    bool done = false;
    if (first && first->length <= 8 && g_ascii_isdigit(*first->text))
        read_short_integers(rows, columns, num_columns, ids, &done);
    hubtail_status status = HUBTAIL_OK;
    for (size_t k = 0; k < num_columns && !done && status == HUBTAIL_OK; k++)
        status = (first ? read_ids : read_frame_ids)(rows, columns[k], ids + k, num_columns, err);
    return status;
}
