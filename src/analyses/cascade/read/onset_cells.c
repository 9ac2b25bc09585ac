#include "analyses/cascade/read/onset_cells.h"

#include <glib.h>
#include <math.h>

#include "core/memory.h"
#include "io/values/convert.h"
#include "io/values/number.h"

static bool is_unknown(hubtail_cell cell)
{
    return hubtail_cell_is_missing(cell) ||
           hubtail_cell_is_among(cell, "NaT|unknown|unk|none|missing|?|-|--|.");
}

static hubtail_onset_cell of_number(const hubtail_rows *rows, size_t row, size_t column,
                                    double value)
{
    return (hubtail_onset_cell){
        .value = value,
        .kind = isnan(value) ? 0 : HUBTAIL_TIME_NUMBERS,
        .bad = value >= 1e10 && hubtail_cell_lost_digits(hubtail_rows_cell(rows, row, column))};
}

static hubtail_onset_cell of_date(hubtail_date date)
{
    int64_t microseconds = 1000000 * date.seconds + date.nanoseconds / 1000;
    return (hubtail_onset_cell){(double)microseconds, date.open,   HUBTAIL_TIME_DATES, false,
                                date.short_year,      date.hyphens};
}

static hubtail_onset_cell convert_cell(const hubtail_rows *rows, size_t row, size_t column)
{
    hubtail_date date;
    if (hubtail_rows_typed_date(rows, row, column, &date))
        return of_date(date);
    hubtail_cell cell = hubtail_rows_cell(rows, row, column);
    hubtail_rows one = hubtail_rows_one(rows, row);
    bool like_date = cell.length >= 8 && ((cell.text[4] == '-' && cell.text[7] == '-') ||
                                          *cell.text > '9' || memchr(cell.text, '/', 5));
    double value = NAN;
    if (!like_date && (!cell.length || (cell.length < 8 && is_unknown(cell)) ||
                       (hubtail_cell_is_number(cell) &&
                        hubtail_rows_numbers(&one, column, &value, NULL) == HUBTAIL_OK)))
        return of_number(rows, row, column, value);
    return hubtail_parse_date(cell, &date) ? of_date(date) : (hubtail_onset_cell){.bad = true};
}

void hubtail_onset_cells_convert(const hubtail_onset_list *list, const hubtail_rows *rows,
                                 hubtail_onset_cell *cells)
{
    for (size_t k = 0; k < list->width; k++) {
        size_t column = list->columns[k];
        double values[HUBTAIL_BATCH_ROWS];
        bool numbers = rows->table->columns[column].numeric &&
                       hubtail_rows_numbers(rows, column, values, NULL) == HUBTAIL_OK;
        for (size_t i = 0; i < rows->count; i++)
            cells[i * list->width + k] =
                numbers ? of_number(rows, i, column, values[i]) : convert_cell(rows, i, column);
    }
}

static const char *fault_of(const hubtail_times *times, hubtail_onset_cell cell)
{
    if (cell.bad && cell.kind)
        return "is a time that a spreadsheet has rounded; export the column again, as text";
    if (times->kind == HUBTAIL_TIME_NUMBERS)
        return "is not a number, as the onsets before it are; correct it, or leave the cell empty";
    return "is not a date; write it as 2024-03-31 or 2024-03-31T14:30:00+01:00, or leave the cell "
           "empty";
}

hubtail_status hubtail_onset_cells_add(hubtail_onset_list *list, const hubtail_rows *rows,
                                       const hubtail_onset_cell *cells, hubtail_error *err)
{
    hubtail_times *times = &list->times;
    const size_t n = rows->count * list->width;
    for (size_t i = 0; i < n && !list->any_time; i++)
        list->any_time = cells[i].kind;
    if (*list->fault.message)
        return HUBTAIL_OK;
    if (!hubtail_reserve(&times->values, &times->values_capacity, times->count + n, sizeof(double)))
        return hubtail_table_no_memory(rows->table, err);
    for (size_t i = 0; i < n; i++) {
        hubtail_onset_cell cell = cells[i];
        times->kind = times->kind ? times->kind : cell.kind;
        bool bad = cell.bad || (cell.kind && cell.kind != times->kind);
        if (!bad && !cell.open.second && !cell.short_year && !times->open) {
            times->values[times->count++] = cell.value;
            continue;
        }
        size_t row = i / list->width, column = list->columns[i % list->width];
        if (bad || !hubtail_times_weigh_day(times, cell.open, rows->lines[row],
                                            hubtail_rows_cell(rows, row, column))) {
            hubtail_rows_refuse(rows, row, column, fault_of(times, cell), &list->fault);
            break;
        }
        times->short_years |= cell.short_year;
        times->hyphens |= cell.hyphens;
        if (hubtail_times_append(times, cell.value, cell.open, err) != HUBTAIL_OK)
            return HUBTAIL_ENOMEM;
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_onset_cells_settle(hubtail_onset_list *list, const hubtail_table *table,
                                          hubtail_error *err)
{
    if (*list->fault.message)
        return hubtail_fail(err, HUBTAIL_EDATA, "%-s", list->fault.marked);
    return hubtail_times_settle(&list->times, table, err);
}

hubtail_time_text hubtail_onset_text(double time, bool is_date)
{
    if (!is_date)
        return hubtail_time_text_of(time, 0, false);
    double day = floor(time), second = round((time - day) * HUBTAIL_SECONDS_A_DAY);
    return hubtail_time_text_of(
        day * HUBTAIL_SECONDS_A_DAY + fmin(second, HUBTAIL_SECONDS_A_DAY - 1), 0, true);
}
