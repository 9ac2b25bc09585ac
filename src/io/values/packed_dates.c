/* Dates that pass for numbers. As numbers, 20200131 and 20200201 would be 70 days apart, and
 * 31012020 would come after 01022020. A form is taken only if every time fits it. */
#include <glib.h>
#include <math.h>

#include "io/values/times.h"

typedef enum {
    NOT_PACKED,
    YEAR_FIRST, /* 20240331, and then perhaps hours, minutes and seconds */
    MONTH,      /* 202403 */
    WEEK,       /* 202413 */
    DOTTED,     /* 2024.03 */
    YEAR_LAST,  /* 3.2024 */
    LONG_DMY,   /* 31032024 */
    LONG_MDY,
    SHORT_DMY, /* 310324 */
    SHORT_MDY,
    SHORT_YMD
} packing;

static bool is_year(uint64_t year)
{
    return year >= 1900 && year < 2100;
}

static bool read_day(uint64_t year, uint64_t month, uint64_t day, int64_t *seconds)
{
    const hubtail_open_day open = {day, month, year};
    return is_year(year) && hubtail_open_day_start(open, HUBTAIL_DATE_DMY, seconds);
}

static bool read_year_first(uint64_t digits, int64_t *seconds)
{
    uint64_t clock = 0; /* as HHMMSS */
    for (; digits >= 100000000; digits /= 100) {
        if (clock % 100)
            return false;
        clock = clock / 100 + digits % 100 * 10000;
    }
    if (clock / 10000 > 23 || clock / 100 % 100 > 59 || clock % 100 > 59 ||
        !read_day(digits / 10000, digits / 100 % 100, digits % 100, seconds))
        return false;
    *seconds += (int64_t)(clock / 10000 * 3600 + clock / 100 % 100 * 60 + clock % 100);
    return true;
}

static bool unpack(double value, packing form, int64_t *seconds)
{
    double scale = form == DOTTED ? 100 : form == YEAR_LAST ? 10000 : 1;
    double whole = round(scale * value);
    if (!(whole >= 0 && whole < 1e14) || whole / scale != value)
        return false;
    uint64_t n = (uint64_t)whole;
    if (form == YEAR_FIRST)
        return read_year_first(n, seconds);
    if (form == WEEK)
        return is_year(n / 100) && hubtail_week_start(n / 100, n % 100, seconds);
    if (form == YEAR_LAST)
        return n < 130000 && read_day(n % 10000, n / 10000, 1, seconds);
    if (form <= DOTTED)
        return read_day(n / 100, n % 100, 1, seconds);
    uint64_t last = form >= SHORT_DMY ? 100 : 10000;
    const hubtail_open_day day = {n / last / 100, n / last % 100, n % last};
    return n < 10000 * last && (form >= SHORT_DMY || is_year(day.third)) &&
           hubtail_open_day_start(
               day, HUBTAIL_DATE_DMY + form - (form >= SHORT_DMY ? SHORT_DMY : LONG_DMY), seconds);
}

bool hubtail_may_be_packed_date(double value)
{
    for (packing form = YEAR_FIRST; form <= SHORT_YMD; form++)
        if (unpack(value, form, &(int64_t){0}))
            return true;
    return false;
}

bool hubtail_times_unpack_one(const hubtail_times *times, double *value)
{
    int64_t seconds;
    if (times->packing == NOT_PACKED || !unpack(*value, times->packing, &seconds))
        return false;
    *value = (double)seconds;
    return true;
}

typedef struct {
    bool fits;
    double least, most;
} trial;

static trial try_form(const hubtail_times *times, packing form)
{
    trial found = {false, INFINITY, -INFINITY};
    for (size_t i = 0; i < times->count; i++) {
        double value = times->values[i];
        if (isnan(value) || (i && value == times->values[i - 1]))
            continue;
        if (!(found.fits = unpack(value, form, &(int64_t){0})))
            break;
        found.least = fmin(found.least, value);
        found.most = fmax(found.most, value);
    }
    return found;
}

static void take_form(hubtail_times *times, packing form)
{
    int64_t seconds = 0;
    double last = NAN;
    for (size_t i = 0; i < times->count; i++) {
        if (isnan(times->values[i]))
            continue;
        if (times->values[i] != last)
            unpack(last = times->values[i], form, &seconds);
        times->values[i] = (double)seconds;
    }
    times->kind = HUBTAIL_TIME_DATES;
    times->packing = form;
}

/* In 2000.9, 2000.10 and 2000.11, October is January as a number. */
static bool are_unpadded_months(const hubtail_times *times)
{
    bool late = (times->lengths >> 6 & 3) == 3, early = false;
    for (size_t i = 0; i < times->count; i++) {
        double value = times->values[i], part = round(100 * (value - floor(value)));
        if (isnan(value))
            continue;
        if (!(value > 1900 && value < 2100) || round(100 * value) / 100 != value || part == 0 ||
            (fmod(part, 10) != 0 && part != 11 && part != 12))
            return false;
        late |= part == 11 || part == 12;
        early |= part > 12;
    }
    return late && early;
}

/* With the year last, or of two digits, the order of the parts may be in doubt. Six digits may also
 * be plain numbers, so only the user's word makes them dates. */
static hubtail_status settle_order(hubtail_times *times, packing first, packing last,
                                   const hubtail_table *table, hubtail_error *err)
{
    hubtail_date_order fitting = HUBTAIL_DATE_ORDER_AUTO, asked = times->order;
    size_t count = 0;
    trial found = {0};
    for (packing form = first; form <= last; form++) {
        hubtail_date_order order = HUBTAIL_DATE_DMY + form - first;
        trial next = !asked || asked == order ? try_form(times, form) : (trial){0};
        if (next.fits) {
            found = next;
            fitting = order;
            count++;
        }
    }
    if (count == 1 && (asked || first == LONG_DMY)) {
        take_form(times, first + fitting - HUBTAIL_DATE_DMY);
        times->order = fitting;
    } else if (count && !table->anyway && found.most - found.least > 100 &&
               (first == LONG_DMY || times->count >= 10)) {
        return hubtail_table_fail(table, 0, err,
                                  "the times, such as %.0f, all look like dates; say in which "
                                  "order with --date-order, or give --anyway if they are numbers",
                                  found.most);
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_times_unpack(hubtail_times *times, const hubtail_table *table,
                                    hubtail_error *err)
{
    hubtail_date_order asked = times->order;
    for (packing form = YEAR_FIRST; form <= YEAR_LAST; form++) {
        trial found = try_form(times, form);
        double year = form >= DOTTED ? 1 : 100; /* within one, the numbers are evenly spaced */
        if (found.fits && (form == YEAR_FIRST ||
                           (!asked && floor(found.least / year) < floor(found.most / year)))) {
            take_form(times, form);
            times->order = HUBTAIL_DATE_ORDER_AUTO;
            return HUBTAIL_OK;
        }
    }
    if (!table->anyway && are_unpadded_months(times))
        return hubtail_table_fail(table, 0, err,
                                  "the times look like years and months, of which 2000.10 would "
                                  "come before 2000.2; write them as 2000-10, or give --anyway if "
                                  "they are numbers");
    hubtail_status status = settle_order(times, LONG_DMY, LONG_MDY, table, err);
    if (status == HUBTAIL_OK && times->kind == HUBTAIL_TIME_NUMBERS)
        status = settle_order(times, SHORT_DMY, SHORT_YMD, table, err);
    if (times->kind == HUBTAIL_TIME_NUMBERS)
        times->order = HUBTAIL_DATE_ORDER_AUTO;
    return status;
}
