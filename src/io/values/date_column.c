/* What only the whole column can say about its dates. */
#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "io/values/convert.h"
#include "io/values/times.h"

enum { FIRST_ORDER = HUBTAIL_DATE_DMY, NUM_ORDERS = HUBTAIL_NUM_DATE_ORDERS };

const char *hubtail_date_order_name(hubtail_date_order order)
{
    static const char *const names[NUM_ORDERS] = {NULL, "dmy", "mdy", "ymd"};
    return (unsigned)order < NUM_ORDERS ? names[order] : NULL;
}

/* Text that is too long for a date stays so. */
static hubtail_cell join_cells(const hubtail_rows *rows, size_t row, size_t column, size_t cells,
                               char text[static 2 * HUBTAIL_LONGEST_DATE])
{
    if (cells == 1)
        return hubtail_rows_cell(rows, row, column);
    size_t length = 0;
    for (size_t k = 0; k < cells && length <= HUBTAIL_LONGEST_DATE; k++) {
        hubtail_cell cell = hubtail_rows_cell(rows, row, column + k);
        size_t taken = MIN(cell.length, HUBTAIL_LONGEST_DATE + 1 - length);
        memcpy(text + length, cell.text, taken);
        length += taken;
        text[length++] = ' ';
    }
    return (hubtail_cell){.text = text, .length = length - 1};
}

/* Takes the most cells that make a date in the first row. A last cell that is a bare number is
 * part of it only if the date needs it, so a weight is not taken for an hour. */
void hubtail_times_find_cells(hubtail_times *times, const hubtail_rows *rows)
{
    size_t best = 0;
    for (size_t cells = 1; cells <= times->cells; cells++) {
        char text[2 * HUBTAIL_LONGEST_DATE];
        hubtail_cell last = hubtail_rows_cell(rows, 0, times->column + cells - 1);
        bool clock = memchr(last.text, ':', last.length);
        bool zone = last.length == 5 && strchr("+-", *last.text);
        bool word = last.length && g_ascii_isalpha(*last.text);
        hubtail_date date;
        if ((!best || clock || (best > 1 && (zone || word))) &&
            hubtail_parse_date(join_cells(rows, 0, times->column, cells, text), &date))
            best = cells;
    }
    times->cells = best;
}

static void note(hubtail_witness *witness, uint64_t line, hubtail_cell cell)
{
    if (!witness->line)
        *witness = (hubtail_witness){line, hubtail_cell_excerpt(cell)};
}

/* Returns whether any order can read the day. */
static bool weigh_orders(hubtail_times *times, hubtail_open_day day, uint64_t line,
                         hubtail_cell cell)
{
    int64_t start[NUM_ORDERS] = {0};
    bool any = false;
    for (int order = FIRST_ORDER; order < NUM_ORDERS; order++)
        if (hubtail_open_day_start(day, order, &start[order]))
            any = true;
        else
            note(&times->against[order], line, cell);
    for (int order = FIRST_ORDER; order < NUM_ORDERS; order++)
        if (start[order % 3 + 1] != start[(order + 1) % 3 + 1])
            note(&times->differs[order], line, cell);
    times->last_open = day;
    return any;
}

bool hubtail_times_weigh_day(hubtail_times *times, hubtail_open_day day, uint64_t line,
                             hubtail_cell cell)
{
    return !day.second || memcmp(&day, &times->last_open, sizeof day) == 0 ||
           weigh_orders(times, day, line, cell);
}

hubtail_status hubtail_times_read_date(hubtail_times *times, const hubtail_rows *rows, size_t row,
                                       hubtail_date *date, hubtail_error *err)
{
    if (times->cells == 1 && hubtail_rows_typed_date(rows, row, times->column, date))
        return HUBTAIL_OK;
    char text[2 * HUBTAIL_LONGEST_DATE];
    hubtail_cell cell = join_cells(rows, row, times->column, times->cells, text);
    if (!hubtail_parse_date(cell, date) ||
        !hubtail_times_weigh_day(times, date->open, rows->lines[row], cell))
        return hubtail_table_fail(rows->table, rows->lines[row], err,
                                  "\"%s\" in column %zu is not a date; write it as 2024-03-31 or "
                                  "2024-03-31T14:30:00+01:00",
                                  hubtail_cell_excerpt(cell).text, times->column + 1);
    times->short_years |= date->short_year;
    times->hyphens |= date->hyphens;
    return HUBTAIL_OK;
}

/* A short year comes first only between hyphens, unless the user says so. */
static hubtail_status choose_order(hubtail_times *times, const hubtail_table *table,
                                   hubtail_error *err)
{
    const hubtail_witness *against = times->against;
    int fits[3] = {0}, count = 0;
    for (int order = FIRST_ORDER; order < NUM_ORDERS; order++)
        if (!against[order].line && (order != HUBTAIL_DATE_YMD || times->hyphens))
            fits[count++] = order;
    if (count == 0)
        return hubtail_table_fail(
            table, 0, err,
            "no --date-order fits: \"%s\" on line %" PRIu64 " is not day/month/year, and \"%s\" on "
            "line %" PRIu64 " is not month/day/year",
            against[HUBTAIL_DATE_DMY].cell.text, against[HUBTAIL_DATE_DMY].line,
            against[HUBTAIL_DATE_MDY].cell.text, against[HUBTAIL_DATE_MDY].line);
    for (int i = 1; i < count; i++) {
        int third = HUBTAIL_DATE_DMY + HUBTAIL_DATE_MDY + HUBTAIL_DATE_YMD - fits[0] - fits[i];
        if (times->differs[third].line)
            return hubtail_table_fail(table, times->differs[third].line, err,
                                      "\"%s\" can be read in two orders, and no date in the column "
                                      "settles which; give --date-order %s or --date-order %s",
                                      times->differs[third].cell.text,
                                      hubtail_date_order_name(fits[0]),
                                      hubtail_date_order_name(fits[i]));
    }
    times->order = fits[0];
    return HUBTAIL_OK;
}

hubtail_status hubtail_times_settle(hubtail_times *times, const hubtail_table *table,
                                    hubtail_error *err)
{
    if (times->kind == HUBTAIL_TIME_NUMBERS)
        return hubtail_times_unpack(times, table, err);
    if (!times->open)
        times->order = HUBTAIL_DATE_ORDER_AUTO;
    if (times->kind != HUBTAIL_TIME_DATES)
        return HUBTAIL_OK;
    if (times->open && !times->order && choose_order(times, table, err) != HUBTAIL_OK)
        return HUBTAIL_EDATA;
    const hubtail_witness *against = &times->against[times->order];
    if (against->line)
        return hubtail_table_fail(table, against->line, err,
                                  "\"%s\" is not a date under --date-order %s", against->cell.text,
                                  hubtail_date_order_name(times->order));
    double first = INFINITY, last = -INFINITY;
    for (size_t i = 0; i < times->count; i++) {
        int64_t start = 0;
        if (times->open && times->open[i].second)
            hubtail_open_day_start(times->open[i], times->order, &start);
        times->values[i] = (times->values[i] + 1e6 * (double)start) / 1e6;
        first = MIN(times->values[i], first);
        last = MAX(times->values[i], last);
    }
    if (times->short_years && last - first > 70 * 365.25 * HUBTAIL_SECONDS_A_DAY)
        return hubtail_table_fail(table, 0, err,
                                  "read as 1969 to 2068, the years of two digits span more than 70 "
                                  "years, so their centuries are in doubt; write four digits");
    return HUBTAIL_OK;
}
