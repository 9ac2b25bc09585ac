#include "io/values/date.h"

#include <glib.h>
#include <string.h>

static bool day_start(unsigned year, unsigned month, unsigned day, int64_t *seconds)
{
    if (year > 9999 || month > 12 || day > 31 || !g_date_valid_dmy(day, month, year))
        return false;
    GDate date = {.dmy = true, .day = day, .month = month, .year = year};
    *seconds = ((int64_t)g_date_get_julian(&date) - HUBTAIL_DAY_OF_1970) * HUBTAIL_SECONDS_A_DAY;
    return true;
}

static unsigned full_year(unsigned year)
{
    return year + (year < 69 ? 2000 : year < 100 ? 1900 : 0);
}

bool hubtail_open_day_start(hubtail_open_day day, hubtail_date_order order, int64_t *seconds)
{
    if (order == HUBTAIL_DATE_YMD)
        return day_start(full_year(day.first), day.second, day.third, seconds);
    if (order == HUBTAIL_DATE_DMY)
        return day_start(full_year(day.third), day.second, day.first, seconds);
    return day_start(full_year(day.third), day.first, day.second, seconds);
}

/* Week 1 holds 4 January, and a week belongs to the year of its Thursday. */
bool hubtail_week_start(unsigned year, unsigned week, int64_t *seconds)
{
    int64_t fourth, last;
    if (week < 1 || !day_start(year, 1, 4, &fourth) || !day_start(year, 12, 31, &last))
        return false;
    int64_t since_monday = (fourth / HUBTAIL_SECONDS_A_DAY + HUBTAIL_DAY_OF_1970 - 1) % 7;
    *seconds = fourth + (7 * ((int64_t)week - 1) - since_monday) * HUBTAIL_SECONDS_A_DAY;
    return *seconds + (int64_t)3 * HUBTAIL_SECONDS_A_DAY <= last;
}

typedef struct {
    unsigned value, digits;
} field;

/* The parts of a date come in many orders, so each is known by its own look. */
typedef struct {
    const char *at; /* in a terminated text */
    field numbers[3];
    size_t num_numbers;
    unsigned month; /* by name, from 1 */
    bool has_start; /* the day came by its week or its number in the year */
    int64_t start;
    bool hyphens, has_clock, has_half, has_offset;
    unsigned hour, minute, second, nanoseconds;
    int offset; /* in minutes */
} date_scan;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static field take_field(date_scan *s)
{
    field f = {0};
    for (; is_digit(*s->at) && f.digits < 9; f.digits++)
        f.value = 10 * f.value + (*s->at++ - '0');
    return f;
}

static bool take_sixtieths(date_scan *s, unsigned *value)
{
    s->at++;
    field f = take_field(s);
    *value = f.value;
    return f.digits == 2;
}

static bool take_clock(date_scan *s, field hour)
{
    bool compact = (hour.digits == 4 || hour.digits == 6) && s->numbers->digits == 4;
    if (s->has_clock || (hour.digits > 2 && !compact))
        return false;
    s->has_clock = true;
    s->hour = hour.value;
    if (compact) {
        unsigned digits = hour.value * (hour.digits == 4 ? 100 : 1);
        s->hour = digits / 10000;
        s->minute = digits / 100 % 100;
        s->second = digits % 100;
        if (hour.digits == 4)
            return true;
    } else {
        if (*s->at == ':' && !take_sixtieths(s, &s->minute))
            return false;
        if (*s->at != ':')
            return true;
        if (!take_sixtieths(s, &s->second))
            return false;
    }
    if ((*s->at == '.' || *s->at == ',') && is_digit(s->at[1])) {
        s->at++;
        field fraction = take_field(s);
        for (s->nanoseconds = fraction.value; fraction.digits < 9; fraction.digits++)
            s->nanoseconds *= 10;
        s->at += strspn(s->at, "0");
    }
    return !is_digit(*s->at);
}

/* +01, +0100 or +01:00, and any name in brackets after it. */
static bool take_offset(date_scan *s)
{
    int sign = *s->at++ == '-' ? -1 : 1;
    field f = take_field(s);
    unsigned hours = f.digits == 4 ? f.value / 100 : f.value;
    unsigned minutes = f.digits == 4 ? f.value % 100 : 0;
    if (s->has_offset || (f.digits != 4 && f.digits - 1 > 1) ||
        (*s->at == ':' && !take_sixtieths(s, &minutes)))
        return false;
    const char *name = s->at + (*s->at == ' ');
    if (*name == '(' || *name == '[')
        s->at = name + strlen(name);
    s->has_offset = true;
    s->offset = sign * (int)(60 * hours + minutes);
    return hours < 24 && minutes < 60;
}

static bool follows_year(const date_scan *s)
{
    return s->num_numbers == 1 && s->numbers->digits == 4 && !s->month;
}

static bool take_day_of_year(date_scan *s, unsigned day)
{
    unsigned year = s->numbers->value;
    s->num_numbers = 3;
    s->has_start = day_start(year, 1, 1, &s->start);
    s->start += ((int64_t)day - 1) * HUBTAIL_SECONDS_A_DAY;
    return s->has_start && day >= 1 && day <= 365U + g_date_is_leap_year(year);
}

/* W13, W13-7 or W137. A week alone is its Monday. */
static bool take_week(date_scan *s)
{
    field week = take_field(s), day = {1, 1};
    if (week.digits == 3) {
        day.value = week.value % 10;
        week.value /= 10;
    } else if (*s->at == '-') {
        s->at++;
        day = take_field(s);
    }
    s->num_numbers = 3;
    s->has_start = week.digits <= 3 && hubtail_week_start(s->numbers->value, week.value, &s->start);
    s->start += ((int64_t)day.value - 1) * HUBTAIL_SECONDS_A_DAY;
    return s->has_start && day.value >= 1 && day.value <= 7;
}

static bool take_number(date_scan *s)
{
    field f = take_field(s);
    if ((*s->at == ':' && f.digits <= 2) || s->num_numbers + (s->month > 0) == 3)
        return take_clock(s, f);
    if (f.digits == 3 && follows_year(s))
        return take_day_of_year(s, f.value);
    if (f.digits == 8 && !s->num_numbers && !s->month) { /* 20240331 */
        s->numbers[s->num_numbers++] = (field){f.value / 10000, 4};
        s->numbers[s->num_numbers++] = (field){f.value / 100 % 100, 2};
        f = (field){f.value % 100, 2};
    }
    s->numbers[s->num_numbers++] = f;
    return true;
}

/* The place, from 1, of the name that the word is or shortens; or 0. */
static unsigned find_name(hubtail_cell word, const char *const *names, unsigned count)
{
    for (unsigned i = 0; i < count && word.length >= 3; i++)
        if ((*word.text | 0x20) == *names[i] &&
            g_ascii_strncasecmp(word.text, names[i], word.length) == 0)
            return i + 1;
    return 0;
}

static bool take_half(date_scan *s, bool afternoon)
{
    if (!s->has_clock || s->has_half || s->hour > 12)
        return false;
    s->has_half = true;
    s->hour = s->hour % 12 + (afternoon ? 12 : 0);
    return true;
}

static bool take_word(date_scan *s)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};
    static const char *const fillers[] = {"t",  "z",  "utc", "gmt", "st",
                                          "nd", "rd", "th",  "of",  "at"};
    hubtail_cell word = {.text = s->at};
    while (g_ascii_isalpha(*s->at))
        s->at++;
    if (g_ascii_strncasecmp(word.text + 1, ".m.", 3) == 0)
        s->at += 2;
    word.length = s->at - word.text;
    if (hubtail_cell_is(word, "w") && follows_year(s))
        return take_week(s);
    for (size_t i = 0; i < G_N_ELEMENTS(fillers); i++)
        if ((*word.text | 0x20) == *fillers[i] && hubtail_cell_is(word, fillers[i]))
            return true;
    bool afternoon = hubtail_cell_is(word, "pm") || hubtail_cell_is(word, "p.m");
    if (afternoon || hubtail_cell_is(word, "am") || hubtail_cell_is(word, "a.m"))
        return take_half(s, afternoon);
    unsigned month = find_name(word, months, 12);
    if (!month || s->month || s->num_numbers == 3)
        return find_name(word, weekdays, 7);
    s->month = month;
    return true;
}

static bool take_part(date_scan *s)
{
    if (is_digit(*s->at))
        return take_number(s);
    if (s->has_clock && (*s->at == '+' || *s->at == '-'))
        return take_offset(s);
    if (g_ascii_isalpha(*s->at))
        return take_word(s);
    s->hyphens |= *s->at == '-';
    if (strchr(" -/.,:_", *s->at)) {
        s->at++;
        return true;
    }
    bool no_break_space = g_str_has_prefix(s->at, "\u00A0") || g_str_has_prefix(s->at, "\u202F");
    if (no_break_space)
        s->at = g_utf8_next_char(s->at);
    return no_break_space;
}

/* With a month by name or a year first, the day is known at once. A month alone is its first. */
static bool settle_day(const date_scan *s, hubtail_date *date)
{
    const field *n = s->numbers;
    size_t count = s->num_numbers;
    date->seconds = s->start;
    if (s->has_start)
        return true;
    if (count + (s->month > 0) < 2)
        return false;
    bool year_first = n[0].digits == 4, has_day = count + (s->month > 0) == 3;
    field year = n[year_first ? 0 : count - 1];
    const field *rest = n + year_first;
    date->short_year = year.digits == 2 && has_day;
    if (!date->short_year && (year.digits != 4 || year.value < 100))
        return false;
    for (size_t i = 0; i + 1 < count; i++)
        if (rest[i].digits > 2)
            return false;
    if (count < 3 || year_first)
        return day_start(full_year(year.value), s->month ? s->month : rest[0].value,
                         has_day ? rest[count - 2].value : 1, &date->seconds);
    date->open = (hubtail_open_day){n[0].value, n[1].value, n[2].value};
    date->hyphens = s->hyphens;
    return date->open.second > 0;
}

/* 24:00 ends a day, and a leap second ties with the second after it. */
static bool finish(const date_scan *s, hubtail_date *date)
{
    *date = (hubtail_date){.nanoseconds = s->nanoseconds};
    int clock = (int)(3600 * s->hour + 60 * s->minute + s->second);
    if (s->minute > 59 || s->second > 60 || clock > HUBTAIL_SECONDS_A_DAY || !settle_day(s, date))
        return false;
    date->seconds += clock - 60 * s->offset;
    return true;
}

static unsigned two_digits(const char *text, bool *plain)
{
    *plain &= is_digit(text[0]) && is_digit(text[1]);
    return 10 * (unsigned)(text[0] - '0') + (unsigned)(text[1] - '0');
}

/* The commonest dates have fixed places: 2024-03-01, then perhaps T12:30:00, then perhaps Z. */
static bool read_plain_iso(hubtail_cell cell, hubtail_date *date)
{
    const char *t = cell.text;
    bool timed = cell.length == 19 || (cell.length == 20 && t[19] == 'Z');
    bool plain =
        timed ? (t[10] == 'T' || t[10] == ' ') && t[13] == ':' && t[16] == ':' : cell.length == 10;
    if (!plain || t[4] != '-' || t[7] != '-')
        return false;
    unsigned year = 100 * two_digits(t, &plain) + two_digits(t + 2, &plain);
    unsigned month = two_digits(t + 5, &plain), day = two_digits(t + 8, &plain);
    unsigned hour = timed ? two_digits(t + 11, &plain) : 0;
    unsigned minute = timed ? two_digits(t + 14, &plain) : 0;
    unsigned second = timed ? two_digits(t + 17, &plain) : 0;
    *date = (hubtail_date){0};
    if (!plain || hour > 23 || minute > 59 || second > 59 ||
        !day_start(year, month, day, &date->seconds))
        return false;
    date->seconds += 3600 * hour + 60 * minute + second;
    return true;
}

bool hubtail_parse_date(hubtail_cell cell, hubtail_date *date)
{
    if (read_plain_iso(cell, date))
        return true;
    char text[HUBTAIL_LONGEST_DATE + 1];
    if (cell.length >= sizeof text)
        return false;
    memcpy(text, cell.text, cell.length);
    text[cell.length] = '\0';
    date_scan s = {.at = text};
    bool known = true;
    while (known && *s.at)
        known = take_part(&s);
    return known && finish(&s, date);
}
