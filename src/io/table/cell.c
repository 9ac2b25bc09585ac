#include "io/table/cell.h"

#include <glib.h>
#include <string.h>

bool hubtail_cell_is(hubtail_cell cell, const char *word)
{
    return cell.length == strlen(word) && g_ascii_strncasecmp(cell.text, word, cell.length) == 0;
}

/* Letter case counts, since Na and Nan are names. */
bool hubtail_cell_is_missing(hubtail_cell cell)
{
    static const char words[][5] = {"",    "NA",  "NaN",  "nan",  "NAN",  "-nan",
                                    "N/A", "n/a", "#N/A", "<NA>", "NULL", "null"};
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
