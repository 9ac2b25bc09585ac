/* Times with more digits than a double, and any time back as text. */
#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/fork_guard.h"
#include "core/memory.h"
#include "core/sort.h"
#include "io/values/times.h"

/* The sort is stable, so the lesser key goes first. */
static bool sort_rows(const hubtail_times *times, uint64_t *keys, uint64_t *rows)
{
    for (size_t i = 0; i < times->count; i++) {
        keys[i] = times->rests[i] - INT16_MIN;
        rows[i] = i;
    }
    if (!hubtail_sort(keys, rows, times->count))
        return false;
    for (size_t i = 0; i < times->count; i++)
        keys[i] = hubtail_key_of_double(times->values[rows[i]]);
    return hubtail_sort(keys, rows, times->count);
}

static double value_of_rest(const hubtail_exact_times *exact, size_t rank)
{
    return exact->rests[rank] * (fabs(exact->values[rank]) >= 0x1p53 ? 1 : 1e-9);
}

/* A difference has room for the rests. It is kept above the one before, so that no age is 0. */
static double time_elapsed(const hubtail_exact_times *exact, size_t rank)
{
    double elapsed = (exact->values[rank] - exact->values[0]) +
                     (value_of_rest(exact, rank) - value_of_rest(exact, 0));
    return rank ? fmax(elapsed, nextafter(exact->elapsed[rank - 1], INFINITY)) : 0;
}

static void assign_ranks(hubtail_times *times, const uint64_t *keys, const uint64_t *rows,
                         hubtail_exact_times *exact)
{
    size_t rank = 0;
    for (size_t i = 0; i < times->count; i++) {
        int16_t rest = times->rests[rows[i]];
        rank += i && (keys[i] != keys[i - 1] || rest != exact->rests[rank]);
        exact->values[rank] = hubtail_double_of_key(keys[i]);
        exact->rests[rank] = rest;
        exact->elapsed[rank] = time_elapsed(exact, rank);
        times->values[rows[i]] = (double)rank;
    }
}

hubtail_exact_times *hubtail_times_rank(hubtail_times *times)
{
    size_t n = times->count;
    uint64_t *keys = hubtail_allocate(2 * n, sizeof *keys);
    hubtail_exact_times *exact = calloc(1, sizeof *exact);
    if (keys && exact && sort_rows(times, keys, keys + n))
        *exact = (hubtail_exact_times){hubtail_allocate(n, sizeof *exact->values),
                                       hubtail_allocate(n, sizeof *exact->rests),
                                       hubtail_allocate(n, sizeof *exact->elapsed)};
    if (keys && exact && exact->values && exact->rests && exact->elapsed)
        assign_ranks(times, keys, keys + n, exact);
    else
        hubtail_exact_times_free(g_steal_pointer(&exact));
    free(keys);
    return exact;
}

void hubtail_exact_times_free(hubtail_exact_times *exact)
{
    if (!exact)
        return;
    free(exact->values);
    free(exact->rests);
    free(exact->elapsed);
    free(exact);
}

/* Appends the decimals of a second, without the zeros at their end. */
static void append_fraction(GString *text, double value, int16_t rest)
{
    g_string_append_printf(text, ".%06ld%03d", MIN(lround(1e6 * (value - floor(value))), 999999),
                           rest);
    while (text->str[text->len - 1] == '0')
        g_string_truncate(text, text->len - 1);
    g_string_truncate(text, text->len - (text->str[text->len - 1] == '.'));
}

static void append_date(GString *text, double value, int16_t rest)
{
    hubtail_delay_forks();
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc((int64_t)floor(value));
    hubtail_allow_forks();
    if (!date) { /* a zone has moved it past the year 9999 */
        g_string_append(text, "+10000-01-01");
        return;
    }
    g_string_append_printf(text, "%04d-%02d-%02d", g_date_time_get_year(date),
                           g_date_time_get_month(date), g_date_time_get_day_of_month(date));
    if (!rest && fmod(value, HUBTAIL_SECONDS_A_DAY) == 0)
        return;
    g_string_append_printf(text, "T%02d:%02d:%02d", g_date_time_get_hour(date),
                           g_date_time_get_minute(date), g_date_time_get_second(date));
    append_fraction(text, value, rest);
    g_string_append_c(text, 'Z');
}

static void append_number(GString *text, double value, int16_t rest)
{
    if (value == floor(value) && fabs(value) <= 0x1p64 && (!rest || fabs(value) >= 0x1p53)) {
        __extension__ __int128 whole = (__int128)value + rest;
        if (whole <= UINT64_MAX && -whole <= UINT64_MAX) {
            g_string_append_printf(text, "%s%" PRIu64, whole < 0 ? "-" : "",
                                   (uint64_t)(whole < 0 ? -whole : whole));
            return;
        }
    }
    if (rest) {
        g_string_append_printf(text, "%" PRId64, (int64_t)value);
        append_fraction(text, value, rest);
        return;
    }
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, formats[i], value), NULL) ==
            value)
            break;
    g_string_append(text, digits);
}

hubtail_time_text hubtail_time_text_of(double time, int16_t rest, bool is_date)
{
    g_autoptr(GString) text = g_string_new(NULL);
    (is_date ? append_date : append_number)(text, time, rest);
    hubtail_time_text result;
    g_strlcpy(result.text, text->str, sizeof result.text);
    return result;
}
