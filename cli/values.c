/* The parsers of options' values. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <glib.h>

#include "options.h"

const char *cli_flag(const cli_option *option, G_GNUC_UNUSED const char *text)
{
    *(bool *)option->target = true;
    return NULL;
}

const char *cli_choice(const cli_option *option, G_GNUC_UNUSED const char *text)
{
    *(unsigned *)option->target = option->constant;
    return NULL;
}

const char *cli_keyword(const cli_option *option, const char *text)
{
    g_auto(GStrv) keywords = g_strsplit(option->value, "|", -1);
    for (unsigned i = 0; keywords[i]; i++) {
        if (g_ascii_strcasecmp(keywords[i], text) == 0) {
            *(unsigned *)option->target = option->constant + i;
            return NULL;
        }
    }
    return option->value;
}

const char *cli_string(const cli_option *option, const char *text)
{
    *(const char **)option->target = text;
    return NULL;
}

static bool read_number(const char *text, double *number)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end && !isnan(*number);
}

const char *cli_number(const cli_option *option, const char *text)
{
    return read_number(text, option->target) ? NULL : "a number";
}

const char *cli_above_zero(const cli_option *option, const char *text)
{
    const double *number = option->target;
    return !cli_number(option, text) && *number > 0 ? NULL : "a number above 0";
}

const char *cli_count(const cli_option *option, const char *text)
{
    guint64 count;
    if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &count, NULL)) {
        char *end;
        long double number = strtold(text, &end); /* holds every 64-bit integer */
        if (end == text || *end || !(number >= 0 && number < 0x1p64L) || number != floorl(number))
            return "a whole number from 0 to 2^64 - 1, such as 1000 or 1e6";
        count = (guint64)number;
    }
    *(uint64_t *)option->target = count;
    return NULL;
}

const char *cli_positive(const cli_option *option, const char *text)
{
    const uint64_t *count = option->target;
    return !cli_count(option, text) && *count >= 1 ? NULL : "a whole number of 1 or more";
}

const char *cli_range(const cli_option *option, const char *text)
{
    hubtail_interval *range = option->target;
    const char *colon = strchr(text, ':');
    g_autofree char *low = g_strndup(text, strcspn(text, ":"));
    const char *high = colon ? colon + 1 : low;
    bool valid = (*low || *high) && (!*low || read_number(low, &range->low)) &&
                 (!*high || read_number(high, &range->high));
    return valid ? NULL : "a number, or a range LOW:HIGH";
}
