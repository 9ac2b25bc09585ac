/* Columns and edges in memory as plain arrays. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "api/data.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "data/noise.h"

enum { PIECE = 1 << 16 };

/* Does rows from `first` up to `last`. False ends the pass. */
typedef bool piece_fn(const void *from, size_t first, size_t last, void *to);

static hubtail_status pass(hubtail_call *call, piece_fn *work, const void *from, size_t rows,
                           void *to, bool *whole)
{
    hubtail_progress progress = {.run = &call->run, .stage = "converting", .total = rows};
    hubtail_status status = to ? HUBTAIL_OK : HUBTAIL_ENOMEM;
    bool going = true;
    for (size_t done = 0; done < rows && going && status == HUBTAIL_OK; done += PIECE) {
        going = work(from, done, MIN(done + PIECE, rows), to);
        if (done)
            status = hubtail_progress_report(&progress, done, call->err);
    }
    if (whole)
        *whole = going;
    return status;
}

static size_t size_of(const hubtail_frame_column *column)
{
    return column->bytes ? column->bytes : 8;
}

static ptrdiff_t step_of(const hubtail_frame_column *column)
{
    return column->stride ? column->stride : (ptrdiff_t)size_of(column);
}

#define READ_AS(type)                                                                              \
    do {                                                                                           \
        type value;                                                                                \
        memcpy(&value, (const char *)column->values + (ptrdiff_t)row * step_of(column),            \
               sizeof value);                                                                      \
        return value;                                                                              \
    } while (0)

/* Integers and ticks, as their bits if they are unsigned. */
static inline int64_t integer_at(const hubtail_frame_column *column, size_t row)
{
    bool is_unsigned = column->kind == HUBTAIL_FRAME_UNSIGNED;
    if (size_of(column) == 8)
        READ_AS(int64_t);
    if (is_unsigned)
        READ_AS(uint32_t);
    READ_AS(int32_t);
}

static inline double float_at(const hubtail_frame_column *column, size_t row)
{
    if (size_of(column) == 8)
        READ_AS(double);
    READ_AS(float);
}

static bool is_plain(const hubtail_data *data, hubtail_frame_kind kind)
{
    const hubtail_frame_column *column = data->frame.columns;
    return column->kind == kind && !column->missing && size_of(column) == 8 &&
           step_of(column) == 8 && (uintptr_t)column->values % 8 == 0;
}

const int64_t *hubtail_data_integers(const hubtail_data *data)
{
    return is_plain(data, HUBTAIL_FRAME_INTEGERS) ? data->frame.columns->values : NULL;
}

bool hubtail_data_are_numbers(const hubtail_data *data)
{
    return data->kind == HUBTAIL_DATA_VALUES &&
           data->frame.columns->kind <= HUBTAIL_FRAME_DOUBLES && size_of(data->frame.columns) >= 4;
}

static inline double number_at(const hubtail_frame_column *column, size_t row)
{
    if (column->missing && column->missing[row])
        return NAN;
    return column->kind == HUBTAIL_FRAME_DOUBLES    ? float_at(column, row)
           : column->kind == HUBTAIL_FRAME_UNSIGNED ? (double)(uint64_t)integer_at(column, row)
                                                    : (double)integer_at(column, row);
}

static bool to_doubles(const void *from, size_t first, size_t last, void *to)
{
    const hubtail_frame_column column = *(const hubtail_frame_column *)from;
    for (size_t i = first; i < last; i++)
        ((double *)to)[i] = number_at(&column, i);
    return true;
}

static hubtail_status need_numbers(hubtail_call *call, const hubtail_data *data, const char *what)
{
    return hubtail_data_are_numbers(data)
               ? HUBTAIL_OK
               : hubtail_fail(call->err, HUBTAIL_EDATA, "%s must be one column of numbers", what);
}

hubtail_status hubtail_data_doubles(hubtail_call *call, const hubtail_data *data, const char *what,
                                    const double **values)
{
    hubtail_status status = need_numbers(call, data, what);
    if (status != HUBTAIL_OK)
        return status;
    *values = data->frame.columns->values;
    if (is_plain(data, HUBTAIL_FRAME_DOUBLES))
        return HUBTAIL_OK;
    double *made = hubtail_call_scratch(call, data->frame.rows, sizeof *made);
    *values = made;
    return pass(call, to_doubles, data->frame.columns, data->frame.rows, made, NULL);
}

hubtail_status hubtail_data_copy(hubtail_call *call, const hubtail_data *data, const char *what,
                                 const double **values)
{
    hubtail_status status = need_numbers(call, data, what);
    if (status != HUBTAIL_OK)
        return status;
    double *made = hubtail_call_scratch(call, data->frame.rows, sizeof *made);
    status = pass(call, to_doubles, data->frame.columns, data->frame.rows, made, NULL);
    if (status == HUBTAIL_OK)
        *values = g_ptr_array_steal_index(call->scratch, call->scratch->len - 1);
    return status;
}

static inline bool is_count(double number)
{
    return number >= 0 && number <= HUBTAIL_MAX_COUNT && number == (double)(int64_t)number;
}

static bool to_counts(const void *from, size_t first, size_t last, void *to)
{
    const hubtail_frame_column column = *(const hubtail_frame_column *)from;
    for (size_t i = first; i < last; i++) {
        double number = number_at(&column, i);
        if (!is_count(number) && !is_count(number = hubtail_whole_without_noise(number)))
            return false;
        ((int64_t *)to)[i] = (int64_t)number;
    }
    return true;
}

hubtail_status hubtail_call_counts(hubtail_call *call, uint64_t size, const uint64_t **counts)
{
    const hubtail_data *data = hubtail_call_data(call, "count");
    *counts = NULL;
    hubtail_status status = data ? need_numbers(call, data, "the counts") : HUBTAIL_OK;
    if (!data || status != HUBTAIL_OK)
        return status;
    if (data->frame.rows != size)
        return hubtail_fail(call->err, HUBTAIL_EDATA,
                            "there are %" PRIu64 " values, but %" PRIu64 " counts", size,
                            data->frame.rows);
    uint64_t *made = hubtail_call_scratch(call, size, sizeof *made);
    bool whole;
    status = pass(call, to_counts, data->frame.columns, size, made, &whole);
    *counts = made;
    if (status != HUBTAIL_OK || whole)
        return status;
    size_t bad = 0;
    while (is_count(hubtail_whole_without_noise(number_at(data->frame.columns, bad))))
        bad++;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return hubtail_fail(
        call->err, HUBTAIL_EDATA, "a count must be a whole number from 0 to 2^53, not %s",
        g_ascii_formatd(text, sizeof text, "%.15g", number_at(data->frame.columns, bad)));
}

/* Doubles keep apart any two whole microseconds within 2^52 of 1970. */
static bool to_times(const void *from, size_t first, size_t last, void *to)
{
    const hubtail_frame_column column = *(const hubtail_frame_column *)from;
    bool dates = column.kind == HUBTAIL_FRAME_DATES;
    int64_t up = 1, down = 1;
    for (unsigned places = column.decimals; dates && places != 6;)
        places < 6 ? (up *= 10, places++) : (down *= 10, places--);
    int64_t most = dates ? ((INT64_C(1) << 52) - 1) / up * down : HUBTAIL_MAX_COUNT;
    int64_t least = column.kind == HUBTAIL_FRAME_UNSIGNED ? 0 : -most;
    for (size_t i = first; i < last; i++) {
        int64_t ticks = integer_at(&column, i);
        if (ticks < least || ticks > most || (column.missing && column.missing[i]) ||
            (down > 1 && ticks % down))
            return false;
        int64_t units = down > 1 ? ticks / down : ticks * up;
        ((double *)to)[i] = dates ? (double)units / 1e6 : (double)units;
    }
    return true;
}

hubtail_status hubtail_data_times(hubtail_call *call, const hubtail_data *data,
                                  const double **times)
{
    const hubtail_frame_column *column = data->frame.columns;
    *times = NULL;
    if (column->kind != HUBTAIL_FRAME_DATES && !hubtail_data_are_numbers(data))
        return HUBTAIL_OK;
    if (column->kind == HUBTAIL_FRAME_DOUBLES)
        return hubtail_data_doubles(call, data, "the times", times);
    double *made = hubtail_call_scratch(call, data->frame.rows, sizeof *made);
    bool exact;
    hubtail_status status = pass(call, to_times, column, data->frame.rows, made, &exact);
    *times = exact ? made : NULL;
    return status;
}

static inline uint64_t end_at(hubtail_edge_array ends, size_t edge, size_t end)
{
    const void *at = (const char *)ends.first + (ptrdiff_t)edge * ends.strides[0] +
                     (ptrdiff_t)end * ends.strides[1];
    return ends.id_bytes == 8 ? *(const uint64_t *)at
           : ends.is_unsigned ? *(const uint32_t *)at
                              : (uint64_t)(int64_t)(*(const int32_t *)at);
}

static bool to_wide_ends(const void *from, size_t first, size_t last, void *to)
{
    const hubtail_edge_array ends = *(const hubtail_edge_array *)from;
    for (size_t i = first; i < last; i++)
        for (size_t end = 0; end < 2; end++)
            ((uint64_t *)to)[2 * i + end] = end_at(ends, i, end);
    return true;
}

static bool to_narrow_ends(const void *from, size_t first, size_t last, void *to)
{
    const hubtail_edge_array ends = *(const hubtail_edge_array *)from;
    for (size_t i = first; i < last; i++)
        for (size_t end = 0; end < 2; end++)
            ((uint32_t *)to)[2 * i + end] = (uint32_t)end_at(ends, i, end);
    return true;
}

hubtail_status hubtail_data_ends(hubtail_call *call, const hubtail_edge_array *ends,
                                 size_t id_bytes, const void **ids)
{
    *ids = ends->first;
    if (ends->id_bytes == id_bytes && ends->strides[1] == (ptrdiff_t)id_bytes &&
        ends->strides[0] == 2 * ends->strides[1])
        return HUBTAIL_OK;
    void *made = hubtail_call_scratch(call, ends->edges, 2 * id_bytes);
    *ids = made;
    return pass(call, id_bytes == 8 ? to_wide_ends : to_narrow_ends, ends, ends->edges, made, NULL);
}

static bool to_greatest(const void *from, size_t first, size_t last, void *to)
{
    const hubtail_edge_array ends = *(const hubtail_edge_array *)from;
    uint64_t most = *(uint64_t *)to;
    for (size_t i = first; i < last; i++) {
        uint64_t source = end_at(ends, i, 0), target = end_at(ends, i, 1);
        uint64_t greater = MAX(source, target);
        most = MAX(most, greater);
    }
    *(uint64_t *)to = most;
    return true;
}

hubtail_status hubtail_ends_span(hubtail_call *call, const hubtail_edge_array *ends, uint64_t *span)
{
    uint64_t most = 0;
    hubtail_status status = pass(call, to_greatest, ends, ends->edges, &most, NULL);
    *span = most <= INT32_MAX ? most + 1 : UINT64_MAX;
    return status;
}
