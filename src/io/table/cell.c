#include "io/table/cell.h"

#include <glib.h>
#include <string.h>

bool hubtail_cell_is(hubtail_cell cell, const char *word)
{
    return cell.length == strlen(word) && g_ascii_strncasecmp(cell.text, word, cell.length) == 0;
}

bool hubtail_cell_is_among(hubtail_cell cell, const char *words)
{
    for (const char *end = words;; words = ++end) {
        while (*end && *end != '|')
            end++;
        if (end - words == cell.length && g_ascii_strncasecmp(cell.text, words, cell.length) == 0)
            return true;
        if (!*end)
            return false;
    }
}

/* Letter case counts, since Na and Nan are names. */
bool hubtail_cell_is_missing(hubtail_cell cell)
{
    static const char words[][5] = {"",    "NA",   "NaN",  "nan",  "NAN",  "-nan", "N/A",
                                    "n/a", "#N/A", "<NA>", "NULL", "null", "\\N"};
    if (cell.length >= sizeof *words)
        return false;
    char padded[sizeof *words] = {0};
    memcpy(padded, cell.text, cell.length);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (memcmp(padded, words[i], sizeof padded) == 0)
            return true;
    return false;
}

bool hubtail_cell_has_digit(hubtail_cell cell)
{
    for (size_t i = 0; i < cell.length; i++)
        if (g_ascii_isdigit(cell.text[i]))
            return true;
    return false;
}

hubtail_cell hubtail_before_remark(hubtail_cell cell)
{
    const char *end = cell.length ? memchr(cell.text + 1, '#', cell.length - 1) : NULL;
    while (end && end > cell.text + 1 && g_ascii_isspace(end[-1]))
        end--;
    cell.length = end ? end - cell.text : cell.length;
    return cell;
}

hubtail_excerpt hubtail_cell_excerpt(hubtail_cell cell)
{
    enum { SHOWN = 40 }; /* a bad byte grows to three */
    hubtail_excerpt excerpt;
    char *valid = g_utf8_make_valid(cell.text, MIN(cell.length, SHOWN));
    for (char *c = valid; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    g_snprintf(excerpt.text, sizeof excerpt.text, "%s%s", valid, cell.length > SHOWN ? "..." : "");
    g_free(valid);
    return excerpt;
}
