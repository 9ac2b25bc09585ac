#include "io/values/times.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "io/table/columns.h"
#include "io/values/convert.h"
#include "io/values/number.h"
#include "io/values/pattern.h"

static hubtail_status no_memory(const hubtail_times *times, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu times", times->count + 1);
}

/* Appends to an array that exists only once some item is not all zeros. */
static bool append_rare(void *array, size_t *capacity, size_t count, const void *item, size_t size)
{
    bool first = *capacity == 0;
    if (!hubtail_reserve(array, capacity, count + 1, size))
        return false;
    char *bytes;
    memcpy((void *)&bytes, array, sizeof bytes);
    if (first)
        memset(bytes, 0, count * size);
    memcpy(bytes + count * size, item, size);
    return true;
}

HUBTAIL_INLINE hubtail_status append(hubtail_times *times, double value, int16_t rest,
                                     hubtail_open_day open, hubtail_error *err)
{
    if ((rest || times->rests) && !append_rare((void *)&times->rests, &times->rests_capacity,
                                               times->count, &rest, sizeof rest))
        return no_memory(times, err);
    if ((open.second || times->open) &&
        !append_rare((void *)&times->open, &times->open_capacity, times->count, &open, sizeof open))
        return no_memory(times, err);
    times->values[times->count++] = value;
    return HUBTAIL_OK;
}

hubtail_status hubtail_times_append(hubtail_times *times, double value, hubtail_open_day day,
                                    hubtail_error *err)
{
    return append(times, value, 0, day, err);
}

/* For seconds from 1970 with more than six decimals: cuts *value to the microsecond. */
static int16_t split_seconds(hubtail_cell cell, char mark, double *value)
{
    const char *point = memchr(cell.text, mark, cell.length);
    size_t kept = point ? point - cell.text + 7 : cell.length, more = cell.length - kept;
    uint64_t rest;
    if (kept >= cell.length || !hubtail_parse_digits(cell.text + kept, more, &rest) ||
        !hubtail_parse_decimal((hubtail_cell){.text = cell.text, .length = kept}, mark, value))
        return 0;
    for (; more != 3; more += more < 3 ? 1 : -1)
        rest = more < 3 ? rest * 10 : rest / 10;
    return (int16_t)rest;
}

static int16_t rest_of_number(hubtail_cell cell, char mark, double *value)
{
    if (*value >= 1e8 && *value < 0x1p32)
        return split_seconds(cell, mark, value);
    size_t sign = *cell.text == '-' || *cell.text == '+';
    uint64_t size;
    if (!hubtail_parse_digits(cell.text + sign, cell.length - sign, &size))
        return 0;
    __extension__ __int128 rest = size - (__int128)fabs(*value);
    return (int16_t)(*value < 0 ? -rest : rest);
}

static hubtail_status refuse_missing(const hubtail_times *times, const hubtail_rows *rows,
                                     size_t row, hubtail_error *err)
{
    return hubtail_table_fail(rows->table, rows->lines[row], err,
                              "the time in column %zu is missing; fill it in or remove the row",
                              times->column + 1);
}

bool hubtail_time_is_missing(const hubtail_times *times, const hubtail_rows *rows, size_t row)
{
    uint64_t first;
    const hubtail_chunk *chunk = hubtail_rows_chunk(rows, times->column, &first);
    if (times->cells == 1 && hubtail_column_is_typed(rows->table, times->column))
        return !hubtail_chunk_count_filled(chunk, first + row, 1);
    /* Until the first time is read, the later cells may be no part of it. */
    size_t cells = times->kind == HUBTAIL_TIME_DATES ? times->cells : 1;
    for (size_t k = 0; k < cells; k++) {
        hubtail_cell cell = hubtail_rows_cell(rows, row, times->column + k);
        if (cell.length <= 4 && (hubtail_cell_is_missing(cell) || hubtail_cell_is(cell, "NaT")))
            return true;
    }
    return false;
}

/* Whether the text of a frame's number could give it a rest. */
static bool may_have_rest(double value)
{
    return fabs(value) >= 0x1p53 || (value >= 1e8 && value < 0x1p32 && value != floor(value));
}

static hubtail_status add_numbers(hubtail_times *times, const hubtail_rows *rows, const bool *kept,
                                  hubtail_error *err)
{
    double values[HUBTAIL_BATCH_ROWS];
    hubtail_status status = hubtail_rows_numbers(rows, times->column, values, err);
    bool typed = hubtail_column_is_typed(rows->table, times->column);
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++) {
        if (kept && !kept[i])
            continue;
        if (isnan(values[i]))
            return refuse_missing(times, rows, i, err);
        hubtail_cell cell = typed && !may_have_rest(values[i])
                                ? (hubtail_cell){0}
                                : hubtail_rows_cell(rows, i, times->column);
        if (values[i] >= 1e10 && hubtail_cell_lost_digits(cell))
            return hubtail_table_fail(rows->table, rows->lines[i], err,
                                      "\"%s\" is a time that a spreadsheet has rounded; export the "
                                      "column again, as text",
                                      hubtail_cell_excerpt(cell).text);
        times->lengths |= 1U << cell.length % 32;
        int16_t rest = 0;
        if (cell.length > 15)
            rest = rest_of_number(cell, rows->table->decimal_mark, &values[i]);
        status = append(times, values[i], rest, (hubtail_open_day){0}, err);
    }
    return status;
}

static hubtail_status add_dates(hubtail_times *times, const hubtail_rows *rows, const bool *kept,
                                hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++) {
        if (kept && !kept[i])
            continue;
        if (hubtail_time_is_missing(times, rows, i))
            return refuse_missing(times, rows, i, err);
        hubtail_date date;
        status = hubtail_times_read_date(times, rows, i, &date, err);
        if (status != HUBTAIL_OK)
            return status;
        int64_t microseconds = 1000000 * date.seconds + date.nanoseconds / 1000;
        status =
            append(times, (double)microseconds, (int16_t)(date.nanoseconds % 1000), date.open, err);
    }
    return status;
}

/* Such as 03.2024, which as numbers would be in another order. */
static bool are_dotted_months(const hubtail_rows *rows, size_t column)
{
    for (size_t i = 0; i < rows->count; i++) {
        hubtail_cell cell = hubtail_rows_cell(rows, i, column);
        g_autofree char *text = g_strndup(cell.text, cell.length);
        if (!hubtail_matches("^(0?[1-9]|1[012])[.](19|20)[0-9]{2}$", text))
            return false;
    }
    return true;
}

/* The first edge shows whether the times are numbers or dates. */
static hubtail_status find_kind(hubtail_times *times, const hubtail_rows *rows, size_t row,
                                hubtail_error *err)
{
    const hubtail_table *t = rows->table;
    const hubtail_rows first = hubtail_rows_one(rows, row);
    hubtail_cell cell = hubtail_rows_cell(&first, 0, times->column);
    if (hubtail_cell_is_missing(cell))
        return refuse_missing(times, rows, row, err);
    bool number = hubtail_cell_is_number(cell) && !are_dotted_months(rows, times->column);
    bool two_names = t->named && times->cells > 1;
    if (number && !two_names && t->width > times->column + 1 &&
        t->columns[times->column + 1].numeric)
        times->cells = 1; /* 2024 3 is a year and a weight, but 1 Mar 2024 is a date */
    hubtail_times_find_cells(times, &first);
    if (two_names && times->cells != 2)
        return hubtail_columns_fail(t, "say which holds the times with --time", err);
    if (!number && !times->cells)
        return hubtail_table_fail(t, first.lines[0], err,
                                  "\"%s\" in column %zu is neither a number nor a date such as "
                                  "2024-03-31T14:30:00+01:00%-s",
                                  hubtail_cell_excerpt(cell).text, times->column + 1,
                                  t->doubtful ? "; give --header if the row is a header" : "");
    times->kind = number && times->cells < 2 ? HUBTAIL_TIME_NUMBERS : HUBTAIL_TIME_DATES;
    rows->table->doubtful = false; /* a header has no time */
    return HUBTAIL_OK;
}

hubtail_status hubtail_times_add(hubtail_times *times, const hubtail_rows *rows, const bool *kept,
                                 hubtail_error *err)
{
    for (size_t i = 0; i < rows->count && !times->kind; i++)
        if ((!kept || kept[i]) && find_kind(times, rows, i, err) != HUBTAIL_OK)
            return HUBTAIL_EDATA;
    if (!hubtail_reserve(&times->values, &times->values_capacity, times->count + rows->count,
                         sizeof *times->values))
        return no_memory(times, err);
    return times->kind == HUBTAIL_TIME_NUMBERS ? add_numbers(times, rows, kept, err)
                                               : add_dates(times, rows, kept, err);
}

bool hubtail_times_same(const hubtail_times *times, size_t i, size_t j)
{
    return times->values[i] == times->values[j] &&
           (!times->rests || times->rests[i] == times->rests[j]) &&
           (!times->open || memcmp(&times->open[i], &times->open[j], sizeof *times->open) == 0);
}

hubtail_status hubtail_times_join(hubtail_times *times, const hubtail_times *more,
                                  hubtail_error *err)
{
    if (!hubtail_reserve(&times->values, &times->values_capacity, times->count + more->count,
                         sizeof *times->values))
        return no_memory(times, err);
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < more->count && status == HUBTAIL_OK; i++)
        status = append(times, more->values[i], (int16_t)(more->rests ? more->rests[i] : 0),
                        (hubtail_open_day){0}, err);
    return status;
}

static bool parse_typed_date(hubtail_cell cell, hubtail_date_order order, double *value,
                             int16_t *rest)
{
    hubtail_date date;
    int64_t start = 0;
    if (!hubtail_parse_date(cell, &date) ||
        (date.open.second && !(order && hubtail_open_day_start(date.open, order, &start))))
        return false;
    int64_t microseconds = 1000000 * date.seconds + date.nanoseconds / 1000;
    *value = ((double)microseconds + 1e6 * (double)start) / 1e6; /* to the bit, as in a column */
    *rest = (int16_t)(date.nanoseconds % 1000);
    return true;
}

hubtail_status hubtail_times_join_text(hubtail_times *times, const char *text, hubtail_error *err)
{
    char padded[HUBTAIL_LONGEST_DATE + 16] = {0};
    if (g_strlcpy(padded, text, HUBTAIL_LONGEST_DATE + 1) > HUBTAIL_LONGEST_DATE)
        return HUBTAIL_EINVAL;
    hubtail_cell cell = hubtail_cell_of(padded);
    double value = NAN;
    int16_t rest = 0;
    bool dates = times->kind == HUBTAIL_TIME_DATES;
    bool number = hubtail_parse_decimal(cell, '.', &value) && isfinite(value);
    if (dates ? !(number && hubtail_times_unpack_one(times, &value)) &&
                    !parse_typed_date(cell, times->order, &value, &rest)
              : !number)
        return HUBTAIL_EINVAL;
    if (!dates && cell.length > 15)
        rest = rest_of_number(cell, '.', &value);
    return hubtail_times_join(times, &(hubtail_times){.count = 1, .values = &value, .rests = &rest},
                              err);
}

void hubtail_times_clear(hubtail_times *times)
{
    free(times->values);
    free(times->rests);
    free(times->open);
    *times = (hubtail_times){0};
}
