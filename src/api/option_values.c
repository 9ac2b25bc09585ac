#include "api/option_values.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "core/error.h"

hubtail_status hubtail_refuse_value(const hubtail_option *option, const char *expected,
                                    const char *text, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_EINVAL, "--%-s takes %s, not '%s'", option->name, expected,
                        text);
}

int hubtail_place_of_word(const char *words, const char *word)
{
    for (int place = 0;; place++) {
        size_t length = strcspn(words, "|");
        if (length == strlen(word) && g_ascii_strncasecmp(words, word, length) == 0)
            return place;
        if (!words[length])
            return -1;
        words += length + 1;
    }
}

static hubtail_status store_word(const hubtail_option *option, const char *text, unsigned *number,
                                 hubtail_error *err)
{
    int place = hubtail_place_of_word(option->words, text);
    if (place < 0)
        return hubtail_refuse_value(option, option->words, text, err);
    *number = option->first + (unsigned)place;
    return HUBTAIL_OK;
}

hubtail_status hubtail_store_words(const hubtail_option *option, const char *text, void *field,
                                   hubtail_error *err)
{
    bool *chosen = (bool *)field + option->first;
    *chosen = false;
    for (const char *bar = option->words; (bar = strchr(bar, '|')); bar++)
        *++chosen = false;
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    int place = -1;
    for (char **name = names; *name; name++) {
        if ((place = hubtail_place_of_word(option->words, g_strstrip(*name))) < 0)
            break;
        ((bool *)field)[option->first + (unsigned)place] = true;
    }
    if (place >= 0)
        return HUBTAIL_OK;
    g_autofree char *expected = g_strconcat("a list from ", option->words, NULL);
    return hubtail_refuse_value(option, g_strdelimit(expected, "|", ','), text, err);
}

static bool read_number(const char *text, double *number)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end && !isnan(*number);
}

/* Past 2^53 a double is exact only for a short form such as 1e18. */
bool hubtail_read_count(const char *text, uint64_t *count)
{
    guint64 digits;
    double number;
    if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &digits, NULL))
        *count = digits;
    else if (read_number(text, &number) && number >= 0 && number == floor(number) &&
             (number < 0x1p53 || (number < 0x1p64 && strcspn(text, "eE") < 5)))
        *count = (uint64_t)number;
    else
        return false;
    return true;
}

static hubtail_status store_count(const hubtail_option *option, const char *text, uint64_t *count,
                                  hubtail_error *err)
{
    if (hubtail_read_count(text, count) && (double)*count >= option->least &&
        (option->most == 0 || (double)*count <= option->most))
        return HUBTAIL_OK;
    g_autofree char *expected =
        option->most > 0
            ? g_strdup_printf("a whole number from %.0f to %.0f", option->least, option->most)
        : option->least > 0 ? g_strdup_printf("a whole number of %.0f or more", option->least)
                            : g_strdup("a whole number from 0 to 2^64 - 1, such as 1000 or 1e6");
    return hubtail_refuse_value(option, expected, text, err);
}

static hubtail_status store_number(const hubtail_option *option, const char *text, double *number,
                                   hubtail_error *err)
{
    if (read_number(text, number) && (*number > 0 || !option->positive) &&
        (option->most == 0 || *number <= option->most))
        return HUBTAIL_OK;
    g_autoptr(GString) expected = g_string_new(option->positive ? "a number above 0" : "a number");
    if (option->most > 0)
        g_string_append_printf(expected, " and at most %.0f", option->most);
    return hubtail_refuse_value(option, expected->str, text, err);
}

static hubtail_status store_range(const hubtail_option *option, const char *text,
                                  hubtail_interval *range, hubtail_error *err)
{
    const char *colon = strchr(text, ':');
    g_autofree char *low = g_strndup(text, strcspn(text, ":"));
    const char *high = colon ? colon + 1 : low;
    bool valid = (*low || *high) && (!*low || read_number(low, &range->low)) &&
                 (!*high || read_number(high, &range->high));
    return valid ? HUBTAIL_OK
                 : hubtail_refuse_value(option, "a number, or a range LOW:HIGH", text, err);
}

hubtail_status hubtail_store_option(const hubtail_option *option, const char *text, bool on,
                                    void *field, hubtail_error *err)
{
    if (option->parse)
        return option->parse(option, text, field, err);
    switch (option->type) {
    case HUBTAIL_OPTION_FLAG:
        *(bool *)field = on;
        return HUBTAIL_OK;
    case HUBTAIL_OPTION_SWITCH:
        *(unsigned *)field = on ? 1 : 2;
        return HUBTAIL_OK;
    case HUBTAIL_OPTION_WORD:
        return store_word(option, text, field, err);
    case HUBTAIL_OPTION_WORDS:
        return hubtail_store_words(option, text, field, err);
    case HUBTAIL_OPTION_COUNT:
        return store_count(option, text, field, err);
    case HUBTAIL_OPTION_NUMBER:
        return store_number(option, text, field, err);
    case HUBTAIL_OPTION_RANGE:
        return store_range(option, text, field, err);
    default:
        *(const char **)field = text;
        return HUBTAIL_OK;
    }
}
