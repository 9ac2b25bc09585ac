#include "io/sample/bin_label.h"

#include <glib.h>
#include <math.h>

#include "io/values/number.h"

static hubtail_cell part(hubtail_cell cell, size_t from, size_t to)
{
    while (from < to && cell.text[from] == ' ')
        from++;
    while (from < to && cell.text[to - 1] == ' ')
        to--;
    return (hubtail_cell){.text = cell.text + from, .length = (uint32_t)(to - from)};
}

/* Takes these words off the two ends of the cell, if both are there. */
static bool strip(hubtail_cell *cell, const char *before, const char *after)
{
    size_t head = strlen(before), foot = strlen(after);
    if (cell->length < head + foot || g_ascii_strncasecmp(cell->text, before, head) != 0 ||
        g_ascii_strncasecmp(cell->text + cell->length - foot, after, foot) != 0)
        return false;
    *cell = part(*cell, head, cell->length - foot);
    return true;
}

bool hubtail_cell_is_infinity(hubtail_cell cell)
{
    strip(&cell, "+", "");
    return hubtail_cell_is(cell, "inf") || hubtail_cell_is(cell, "infinity") ||
           hubtail_cell_is(cell, "∞");
}

static bool parse_edge(hubtail_cell cell, char mark, double *edge)
{
    return cell.length && hubtail_parse_grouped(cell, mark, edge) && isfinite(*edge);
}

static bool parse_one_sided(hubtail_cell cell, char mark, hubtail_bin_label *label)
{
    static const struct {
        const char *before, *after;
        bool upwards, included;
    } forms[] = {
        {"", "+", true, true},
        {">=", "", true, true},
        {"≥", "", true, true},
        {"", "or more", true, true},
        {"", "and over", true, true},
        {"", "and above", true, true},
        {"at least", "", true, true},
        {">", "", true, false},
        {"over", "", true, false},
        {"more than", "", true, false},
        {"<=", "", false, true},
        {"≤", "", false, true},
        {"", "or less", false, true},
        {"", "or fewer", false, true},
        {"up to", "", false, true},
        {"<", "", false, false},
        {"under", "", false, false},
        {"less than", "", false, false},
        {"fewer than", "", false, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        hubtail_cell rest = cell;
        double edge;
        if (!strip(&rest, forms[i].before, forms[i].after) || !parse_edge(rest, mark, &edge))
            continue;
        hubtail_end end = forms[i].included ? HUBTAIL_END_INCLUDED : HUBTAIL_END_EXCLUDED;
        *label = forms[i].upwards ? (hubtail_bin_label){edge, INFINITY, .low_end = end}
                                  : (hubtail_bin_label){0, edge, .high_end = end};
        return true;
    }
    return false;
}

/* Two edges around the first `link` that has one on each side. */
static bool parse_pair(hubtail_cell cell, const char *link, char mark, hubtail_bin_label *label)
{
    for (size_t i = 1; i < cell.length; i++) {
        hubtail_cell high = {.text = cell.text + i, .length = (uint32_t)(cell.length - i)};
        if (!strip(&high, link, "") || !parse_edge(part(cell, 0, i), mark, &label->low))
            continue;
        bool short_of = strip(&high, "<", "") || strip(&high, "under", "");
        label->high = INFINITY;
        if (!hubtail_cell_is_infinity(high) && !parse_edge(high, mark, &label->high))
            continue;
        if (short_of)
            label->high_end = HUBTAIL_END_EXCLUDED;
        return true;
    }
    return false;
}

bool hubtail_parse_bin_label(hubtail_cell cell, char mark, hubtail_bin_label *label)
{
    /* The last three link only between brackets. */
    static const char *const links[] = {"-", "–", "—", "to", "..", ";", ", ", ","};
    enum { LONGEST = 128 };
    *label = (hubtail_bin_label){0};
    if (cell.length > LONGEST)
        return false;
    if (parse_edge(cell, mark, &label->low)) {
        label->high = label->low;
        return true;
    }
    if (parse_one_sided(cell, mark, label))
        return true;
    label->low_end = strip(&cell, "[", "")   ? HUBTAIL_END_INCLUDED
                     : strip(&cell, "(", "") ? HUBTAIL_END_EXCLUDED
                                             : HUBTAIL_END_UNSAID;
    label->high_end = strip(&cell, "", "]")   ? HUBTAIL_END_INCLUDED
                      : strip(&cell, "", ")") ? HUBTAIL_END_EXCLUDED
                                              : HUBTAIL_END_UNSAID;
    if (!label->low_end != !label->high_end)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(links) - (label->low_end ? 0 : 3); i++)
        if (parse_pair(cell, links[i], mark, label))
            return true;
    return false;
}
