/* Marked text (core/marks.h) with its options as a package writes them, by the options' rows. */
#include <string.h>

#include "api/option_values.h"
#include "core/error.h"
#include "core/marks.h"
#include "render/report.h"

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

static bool is_among(const char *words, const char *word)
{
    return words && hubtail_place_of_word(words, word) >= 0;
}

static bool takes_word(const hubtail_option *row, const char *word)
{
    return is_among(row->words, word) ||
           (row->value && strchr(row->value, '|') && is_among(row->value, word)) ||
           (row->type == HUBTAIL_OPTION_COLUMN && strcmp(word, "none") == 0);
}

/* A row of that name in any analysis, as readers are shared; with a word, one that takes it. */
static const hubtail_option *find_row(const char *name, const char *word)
{
    const hubtail_analysis *analysis;
    const hubtail_option *row;
    for (size_t i = 0; (analysis = hubtail_analysis_at(i)); i++)
        for (size_t j = 0; (row = hubtail_option_at(analysis, j)); j++)
            if ((strcmp(row->name, name) == 0 || g_strcmp0(row->opposite, name) == 0) &&
                !row->command_only && (!word || takes_word(row, word)))
                return row;
    return NULL;
}

static bool begins_argument(const char *text)
{
    return strncmp(text, HUBTAIL_BEGIN_ARGUMENT, 2) == 0;
}

/* Of a word such as UTF-16LE or sentinel:P, which may hold arguments. */
static const char *end_of_word(const char *at)
{
    for (;;)
        if (begins_argument(at))
            at = hubtail_skip_argument(at);
        else if (g_ascii_isalnum(*at) || (*at && strchr("-:.", *at) && g_ascii_isalnum(at[1])))
            at++;
        else
            return at;
}

/* An id such as 007 is none. */
static bool is_number(const char *text)
{
    char *end;
    g_ascii_strtod(text, &end);
    return *text && !*end && !text[strspn(text, DIGITS "-+.e")] &&
           !(text[0] == '0' && g_ascii_isdigit(text[1]));
}

/* Appends the word after the space at `at`, if it is the option's value and no part of the
 * sentence: an argument, a number, capitals, or one of the row's words. Returns what follows. */
static const char *append_value(GString *out, const hubtail_option *row, const char *at,
                                const hubtail_spelling *spelling)
{
    if (*at != ' ')
        return at;
    bool in_quotes = at[1] == '"' && begins_argument(at + 2);
    const char *start = at + 1 + in_quotes, *end = end_of_word(start);
    g_autofree char *word = g_strndup(start, end - start);
    g_autofree char *stem = g_strndup(word, strcspn(word, ":"));
    if (!begins_argument(word) && !g_ascii_isdigit(*word) && !g_ascii_isupper(*word) &&
        !find_row(row->name, stem))
        return at;
    hubtail_unmark(word, strlen(word) + 1, word);
    bool stands_for_any = !begins_argument(start) && g_strcmp0(word, row->value) == 0;
    const char *quote = stands_for_any || is_number(word) ? "" : spelling->quote;
    g_string_append_len(g_string_append(out, quote), start, end - start);
    g_string_append(out, quote);
    return end + (in_quotes && *end == '"');
}

/* `at` is past the two dashes. Returns what follows the option and its value. */
static const char *append_option(GString *out, const char *at, const hubtail_spelling *spelling)
{
    g_autofree char *name = g_strndup(at, strspn(at, LOWER "-"));
    const hubtail_option *row = find_row(name, NULL);
    at += strlen(name);
    if (!row) {
        g_string_append(g_string_append(out, "--"), name);
        return at;
    }
    g_autofree char *keyword = g_strdup(row->keyword ? row->keyword : row->name);
    g_string_append(g_string_append(out, g_strdelimit(keyword, "-", '_')), spelling->equals);
    if (row->type <= HUBTAIL_OPTION_SWITCH)
        g_string_append(out, strcmp(name, row->name) == 0 ? spelling->on : spelling->off);
    else
        at = append_value(out, row, at, spelling);
    while (out->str[out->len - 1] == ' ') /* of an `equals` with nothing after it */
        g_string_truncate(out, out->len - 1);
    return at;
}

static char *spell(const char *marked, const void *spelling)
{
    GString *out = g_string_new(NULL);
    while (*marked)
        if (marked[0] == '-' && marked[1] == '-') {
            marked = append_option(out, marked + 2, spelling);
        } else {
            const char *end = begins_argument(marked) ? hubtail_skip_argument(marked) : marked + 1;
            g_string_append_len(out, marked, end - marked);
            marked = end;
        }
    hubtail_unmark(out->str, out->len + 1, out->str);
    return g_string_free(out, FALSE);
}

void hubtail_error_spell(hubtail_error *err, const hubtail_spelling *spelling)
{
    if (!strstr(err->marked, "--")) /* so a lack of memory can be told with none */
        return;
    g_autofree char *text = spell(err->marked, spelling);
    hubtail_error cut;
    hubtail_set_message(&cut, "%s", text);
    g_strlcpy(err->message, cut.message, sizeof err->message);
}

void hubtail_report_spell(hubtail_report *report, const hubtail_spelling *spelling)
{
    report->speller = (hubtail_speller){spell, spelling};
    g_strfreev(report->spelt_warnings);
    const json_t *warnings = hubtail_get(report->tree, "warnings");
    report->spelt_warnings = g_new0(char *, json_array_size(warnings) + 1);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        report->spelt_warnings[i] = spell(json_marked_value(json_array_get(warnings, i)), spelling);
}
