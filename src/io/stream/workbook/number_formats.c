#include "io/stream/workbook/number_formats.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "io/values/date.h"

enum { MOST_ZEROS = 30, MILLISECONDS_A_DAY = 1000 * HUBTAIL_SECONDS_A_DAY };

/* As GDate counts. */
enum {
    DAY_0_OF_1900 = HUBTAIL_DAY_OF_1970 - 25569,
    DAY_0_OF_1904 = DAY_0_OF_1900 + 1462,
    LAST_DAY_OF_9999 = DAY_0_OF_1900 + 2958465
};

/* 27 to 36 and 50 to 58 are East Asian, 71 to 81 are Thai, and 46 and 79 are [h]:mm:ss. */
hubtail_number_format hubtail_built_in_format(uint32_t id)
{
    return (hubtail_number_format){.date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) ||
                                           id == 45 || id == 47 || (id >= 50 && id <= 58) ||
                                           (id >= 71 && id <= 81 && id != 79)};
}

/* The first sign that stands for a digit or for a part of a date decides. */
static bool shows_date(const char *code)
{
    for (const char *c = code; *c && !strchr("0#?", *c); c += *c != '\0') {
        if (strchr("ymdhsYMDHS", *c))
            return true;
        if (*c == '[' && c[1 + strspn(c + 1, "hmsHMS")] == ']')
            return false;
        if (*c == '"' || *c == '[')
            c = strchrnul(c + 1, *c == '[' ? ']' : '"');
        else if (strchr("\\_*", *c))
            c++;
    }
    return false;
}

hubtail_number_format hubtail_custom_format(const char *code)
{
    size_t zeros = strspn(code, "0");
    return (hubtail_number_format){shows_date(code), code[zeros] ? 0 : MIN(zeros, MOST_ZEROS)};
}

/* Excel counts a 29 February 1900 as day 60. Other writers go on below 0 as if it did not. */
static char *put_day(char *text, int64_t day, bool from_1904)
{
    if (!from_1904 && day == 60)
        return stpcpy(text, "1900-02-29");
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, from_1904 ? DAY_0_OF_1904 + day
                                       : DAY_0_OF_1900 + day + (day > 0 && day < 60));
    return text + sprintf(text, "%04d-%02d-%02d", g_date_get_year(&date), g_date_get_month(&date),
                          g_date_get_day(&date));
}

static void put_clock(char *text, int milliseconds)
{
    int seconds = milliseconds / 1000;
    text += sprintf(text, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (milliseconds % 1000)
        sprintf(text, ".%03d", milliseconds % 1000);
}

/* Excel's clock has milliseconds, and any finer digits are the rounding of a fraction of a day. */
hubtail_number_text hubtail_show_date(double days, bool from_1904)
{
    double day = floor(days), clock = round((days - day) * MILLISECONDS_A_DAY);
    if (clock == MILLISECONDS_A_DAY) {
        day++;
        clock = 0;
    }
    double counted = day + (from_1904 ? DAY_0_OF_1904 : DAY_0_OF_1900);
    if (counted < 1 || counted > LAST_DAY_OF_9999)
        return (hubtail_number_text){"########"}; /* as Excel shows it */
    hubtail_number_text shown = {0};
    char *end = day ? put_day(shown.text, (int64_t)day, from_1904) : shown.text;
    if (day && clock)
        *end++ = ' ';
    if (!day || clock)
        put_clock(end, (int)clock);
    return shown;
}

/* Excel keeps 15 digits, so a longer whole number gets an exponent and cannot pass for an id. */
hubtail_number_text hubtail_show_number(double x, int zeros, char decimal_mark)
{
    hubtail_number_text shown = {0};
    char *text = shown.text;
    if (fabs(x) >= 1e15) {
        static const char *const formats[] = {"%.14E", "%.15E", "%.16E"};
        for (size_t i = 0; i < G_N_ELEMENTS(formats) && g_ascii_strtod(text, NULL) != x; i++)
            g_ascii_formatd(text, sizeof shown.text, formats[i], x);
    } else if (x != floor(x)) {
        *hubtail_format_exact(text, x) = '\0';
    } else if (x < 0 || zeros > 1) {
        snprintf(text, sizeof shown.text, "%.*lld", CLAMP(zeros, 1, MOST_ZEROS), (long long)x);
    } else {
        *hubtail_format_count(text, (uint64_t)x) = '\0';
    }
    char *point = strchr(text, '.');
    if (point)
        *point = decimal_mark;
    return shown;
}
