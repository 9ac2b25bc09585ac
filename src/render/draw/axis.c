#include "render/draw/axis.h"

#include <float.h>
#include <math.h>

#include "io/values/date.h"
#include "io/values/format_number.h"

static const double MARGIN = 0.04;

double hubtail_axis_place(const hubtail_axis *axis, double value)
{
    if (axis->scale == HUBTAIL_LOG)
        return isfinite(value) && value > 0 ? log10(value) : NAN;
    return isfinite(value) ? value : NAN;
}

static void widen(hubtail_interval *places, const hubtail_axis *axis, const double *column,
                  size_t size, double reach)
{
    for (size_t row = 0; column && row < size; row++) { /* fmin() and fmax() pass over NaN */
        places->low = fmin(places->low, hubtail_axis_place(axis, column[row] - reach));
        places->high = fmax(places->high, hubtail_axis_place(axis, column[row] + reach));
    }
}

static void widen_for(hubtail_interval *places, const hubtail_axis *axis, bool upright,
                      const hubtail_series *series)
{
    hubtail_series_kind kind = series->kind;
    double reach =
        kind == HUBTAIL_CELLS ? (upright ? series->cell_height : series->cell_width) / 2 : 0;
    widen(places, axis, upright ? series->y : series->x, series->size, reach);
    bool level_ends = kind == HUBTAIL_RANGES || kind == HUBTAIL_BARS;
    if (kind == HUBTAIL_SEGMENTS) {
        widen(places, axis, upright ? series->high : series->low, series->size, 0);
    } else if (kind != HUBTAIL_CELLS && level_ends != upright) {
        widen(places, axis, series->low, series->size, 0);
        widen(places, axis, series->high, series->size, 0);
    }
}

hubtail_interval hubtail_axis_range(const hubtail_figure *figure, bool upright)
{
    const hubtail_axis *axis = upright ? &figure->y : &figure->x;
    if (axis->range.low < axis->range.high)
        return axis->range;
    if (axis->categories)
        return (hubtail_interval){-0.6, g_strv_length((char **)axis->categories) - 0.4};
    hubtail_interval places = {INFINITY, -INFINITY};
    bool from_zero = false;
    for (size_t i = 0; i < figure->series->len; i++) {
        const hubtail_series *series = &g_array_index(figure->series, hubtail_series, i);
        if (!series->follows)
            widen_for(&places, axis, upright, series);
        from_zero |= upright && series->kind == HUBTAIL_BARS && axis->scale != HUBTAIL_LOG;
    }
    if (!(places.low <= places.high))
        places = (hubtail_interval){0, 1};
    double margin = MARGIN * places.high - MARGIN * (from_zero ? 0 : places.low);
    if (margin <= 1e-12 * fabs(places.high))
        margin =
            axis->scale == HUBTAIL_LOG
                ? 0.3
                : fmax(fabs(places.high) / 10, axis->scale == HUBTAIL_WHOLE || places.high == 0);
    places = (hubtail_interval){from_zero ? 0 : places.low - margin, places.high + margin};
    if (axis->scale == HUBTAIL_LOG)
        places = (hubtail_interval){fmax(pow(10, places.low), DBL_TRUE_MIN), pow(10, places.high)};
    return (hubtail_interval){fmax(places.low, -DBL_MAX), fmin(places.high, DBL_MAX)};
}

static void clear_tick(void *tick)
{
    g_free(((hubtail_tick *)tick)->label);
    g_free(((hubtail_tick *)tick)->exponent);
}

static const hubtail_tick MINOR = {0};

static void add_tick(GArray *ticks, hubtail_interval places, double place, hubtail_tick tick)
{
    double slack = 1e-9 * (places.high - places.low);
    tick.place = place;
    if (place >= places.low - slack && place <= places.high + slack)
        g_array_append_val(ticks, tick);
    else
        clear_tick(&tick);
}

static const char *minus(double x)
{
    return x < 0 ? "−" : "";
}

static hubtail_tick power_tick(const char *factor, int exponent)
{
    return (hubtail_tick){.label = g_strconcat(factor, "10", NULL),
                          .exponent = g_strdup_printf("%s%d", minus(exponent), ABS(exponent))};
}

/* With as many decimals as the step between ticks needs, and a power of ten if that is shorter. */
static hubtail_tick number_tick(double value, double step)
{
    char digits[HUBTAIL_NUMBER_BYTES + 1] = {0}, format[16];
    double size = fabs(value);
    int exponent = size > 0 && (size < 1e-4 || (size >= 1e6 && step >= 1e4))
                       ? (int)floor(log10(size) + 1e-9)
                       : 0;
    int decimals = (int)CLAMP(exponent - floor(log10(step) + 1e-9), 0, 12);
    g_snprintf(format, sizeof format, "%%.%df", size > 0 || step >= 1e-4 ? decimals : 0);
    if (exponent == 0 && decimals == 0)
        hubtail_format_rounded(digits, round(size), 1);
    else
        g_ascii_formatd(digits, sizeof digits, format, size / pow(10, exponent));
    g_autofree char *text = g_strconcat(minus(value), digits, exponent ? "×" : "", NULL);
    return exponent ? power_tick(text, exponent) : (hubtail_tick){.label = g_steal_pointer(&text)};
}

/* The least of 1, 2 and 5 times a power of ten that is at least this. */
static double round_step(double least)
{
    double unit = pow(10, floor(log10(least))), times = least / unit;
    return unit * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
}

static void add_even_ticks(GArray *ticks, const hubtail_axis *axis, hubtail_interval places,
                           int room)
{
    bool logs = axis->scale == HUBTAIL_LOG;
    double low = logs ? pow(10, places.low) : places.low,
           high = logs ? pow(10, places.high) : places.high;
    double step = fmax(round_step(high / room - low / room), axis->scale == HUBTAIL_WHOLE);
    for (int i = 0; i <= room + 1; i++) {
        double value = (ceil(low / step - 1e-9) + i) * step;
        add_tick(ticks, places, hubtail_axis_place(axis, value),
                 isfinite(value) ? number_tick(value, step) : MINOR);
    }
}

/* Over a short span the decades are too few to read the scale from, so 2 and 5 get labels too. */
static void add_log_ticks(GArray *ticks, hubtail_interval places, int room)
{
    double span = places.high - places.low;
    int stride = span <= room + 1 ? 1 : (int)round_step(span / (room + 1));
    bool plain = span < 2.2 && places.low > -4 && places.high < 6;
    for (int decade = (int)floor(places.low); decade <= places.high; decade++) {
        double unit = pow(10, decade);
        if (decade % stride == 0 || span < 40)
            add_tick(ticks, places, decade,
                     decade % stride ? MINOR
                     : plain         ? number_tick(unit, unit)
                                     : power_tick("", decade));
        for (int times = 2; stride == 1 && times < 10; times++) {
            bool labelled = (times == 2 || times == 5) && (plain || span < 1.5);
            add_tick(ticks, places, decade + log10(times),
                     labelled ? number_tick(times * unit, unit) : MINOR);
        }
    }
}

enum { HOUR = 3600, DAY = 24 * HOUR, MONTH = 2629746 /* on average */, LAST_YEAR = 9999 };

/* Where a label starts and ends in "2001-02-03 04:05:06". */
typedef struct {
    int start, end;
} date_part;

static const date_part TO_YEAR = {0, 4}, TO_MONTH = {0, 7}, TO_DAY = {0, 10}, TO_MINUTE = {5, 16},
                       TO_SECOND = {11, 19};

/* GDate, unlike GDateTime and gmtime(), takes no lock that a forked child could find held. */
static void add_date_tick(GArray *ticks, hubtail_interval places, double seconds, date_part part)
{
    double days = floor(seconds / DAY), number = days + HUBTAIL_DAY_OF_1970;
    if (!(number >= 1 && number < 366 * LAST_YEAR))
        return;
    GDate date = {0};
    g_date_set_julian(&date, (guint32)number);
    int time = (int)(seconds - days * DAY);
    g_autofree char *whole = g_strdup_printf(
        "%04d-%02d-%02d %02d:%02d:%02d", g_date_get_year(&date), g_date_get_month(&date),
        g_date_get_day(&date), time / HOUR, time / 60 % 60, time % 60);
    if (g_date_get_year(&date) <= LAST_YEAR)
        add_tick(ticks, places, seconds,
                 (hubtail_tick){.label = g_strndup(whole + part.start, part.end - part.start)});
}

static void add_month_ticks(GArray *ticks, hubtail_interval places, int room, double months)
{
    int step = months <= 3   ? (int)ceil(months)
               : months <= 6 ? 6
                             : 12 * (int)round_step(fmax(months / 12, 1));
    int first = (int)(1970 * 12 + places.low / MONTH) / step;
    for (int month = first * step; month <= (first + room + 2) * step; month += step) {
        if (month < 12 || month / 12 > LAST_YEAR)
            continue;
        GDate date = {0};
        g_date_set_dmy(&date, 1, month % 12 + 1, month / 12);
        add_date_tick(ticks, places, ((double)g_date_get_julian(&date) - HUBTAIL_DAY_OF_1970) * DAY,
                      step < 12 ? TO_MONTH : TO_YEAR);
    }
}

static void add_date_ticks(GArray *ticks, hubtail_interval places, int room)
{
    static const int steps[] = {1,        5,        15,        60,  300,     900,     1800,    HOUR,
                                3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY, 14 * DAY};
    double least = (places.high - places.low) / room;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        if (steps[i] < least)
            continue;
        date_part part = steps[i] >= DAY ? TO_DAY : steps[i] >= 60 ? TO_MINUTE : TO_SECOND;
        gint64 first = (gint64)ceil(places.low / steps[i]);
        for (gint64 tick = first; tick <= first + room; tick++)
            add_date_tick(ticks, places, (double)(tick * steps[i]), part);
        return;
    }
    add_month_ticks(ticks, places, room, least / MONTH);
}

GArray *hubtail_axis_ticks(const hubtail_axis *axis, hubtail_interval places, int room)
{
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(hubtail_tick));
    g_array_set_clear_func(ticks, clear_tick);
    for (size_t i = 0; axis->categories && axis->categories[i]; i++)
        add_tick(ticks, places, (double)i, (hubtail_tick){.label = g_strdup(axis->categories[i])});
    if (axis->categories || !axis->label)
        return ticks;
    if (axis->scale == HUBTAIL_DATES)
        add_date_ticks(ticks, places, room);
    else if (axis->scale == HUBTAIL_LOG && places.high - places.low > 0.8)
        add_log_ticks(ticks, places, room);
    else
        add_even_ticks(ticks, axis, places, room);
    return ticks;
}
