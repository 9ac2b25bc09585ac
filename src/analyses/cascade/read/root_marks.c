/* Ids that stand for "no parent". Read as a case, one would join every chain that it heads. */
#include <glib.h>

#include "analyses/cascade/read/links.h"
#include "io/values/convert.h"

typedef enum {
    NEVER_A_CASE,
    MARK,         /* unless it is also a child, like those below */
    MARK_IN_LIST, /* in a table of one row a case; among pairs it may name the first case */
    DOUBTFUL
} mark_kind;

static const char *const marks[] = {
    [NEVER_A_CASE] = "unknown,unk,none,missing,nil,?,-,--,.",
    [MARK] = "-1,-9,-99,-999,import,imported,external,community,travel,sporadic,unlinked",
    [MARK_IN_LIST] = "index,index case,primary,root,seed,source,origin,na",
    [DOUBTFUL] = "0"};

static void clear_label(hubtail_links *links, uint32_t label)
{
    uint32_t *ends = links->ends, cleared = 0;
    for (size_t i = 0, end = 2 * links->rows; i < end; i += 2) {
        cleared += ends[i] == label;
        ends[i] = ends[i] == label ? HUBTAIL_NO_NODE : ends[i];
        ends[i + 1] = ends[i + 1] == label ? HUBTAIL_NO_NODE : ends[i + 1];
    }
    links->info->marked_roots += cleared;
    links->spare_labels = true;
}

static void clear_self_parents(hubtail_links *links)
{
    uint32_t *link = links->ends;
    for (size_t row = 0; row < links->rows; row++, link += 2)
        if (link[HUBTAIL_PARENT_END] == link[HUBTAIL_CHILD_END] &&
            link[HUBTAIL_PARENT_END] != HUBTAIL_NO_NODE) {
            link[HUBTAIL_PARENT_END] = HUBTAIL_NO_NODE;
            links->info->marked_roots++;
        }
}

static hubtail_status settle_mark(hubtail_links *links, const char *text, mark_kind kind,
                                  hubtail_error *err)
{
    uint32_t label = hubtail_links_find_label(links, text);
    if (label == HUBTAIL_NO_NODE ||
        (kind != NEVER_A_CASE &&
         hubtail_links_find_row(links, HUBTAIL_CHILD_END, label) < links->rows))
        return HUBTAIL_OK;
    bool listed = links->found->one_row_a_case;
    if (kind <= MARK || (kind == MARK_IN_LIST && listed))
        clear_label(links, label);
    else if (!links->options->no_parent && listed)
        return hubtail_table_fail(
            links->table,
            hubtail_links_line(links, hubtail_links_find_row(links, HUBTAIL_PARENT_END, label)),
            err,
            "the parent %s has no row of its own; give --no-parent %s if it "
            "marks a root, or --no-parent NA if it is a case",
            text, text);
    else if (!links->options->no_parent)
        g_strlcpy(links->info->doubtful_root, text, sizeof links->info->doubtful_root);
    return HUBTAIL_OK;
}

/* As listed, with one capital, and in capitals. */
static hubtail_status settle_spellings(hubtail_links *links, char *word, mark_kind kind,
                                       hubtail_error *err)
{
    hubtail_status status = settle_mark(links, word, kind, err);
    if (status != HUBTAIL_OK || !g_ascii_islower(*word))
        return status;
    g_autofree char *capitals = g_ascii_strup(word, -1);
    *word = *capitals;
    status = settle_mark(links, word, kind, err);
    return status == HUBTAIL_OK ? settle_mark(links, capitals, kind, err) : status;
}

bool hubtail_links_is_never_a_case(const hubtail_links *links, uint32_t label)
{
    const char *asked = links->options->no_parent;
    g_autofree char *word =
        g_ascii_strdown(hubtail_label_excerpt(&links->labels->cases, label).text, -1);
    g_autofree char *list = g_ascii_strdown(marks[NEVER_A_CASE], -1);
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    return g_strv_contains((const char *const *)words, word) ||
           (asked && hubtail_links_find_label(links, asked) == label);
}

hubtail_status hubtail_links_clear_marks(hubtail_links *links, hubtail_error *err)
{
    const char *asked = links->options->no_parent;
    uint32_t label = asked ? hubtail_links_find_label(links, asked) : HUBTAIL_NO_NODE;
    if (label != HUBTAIL_NO_NODE)
        clear_label(links, label);
    else if (asked && strcmp(asked, "self") == 0)
        clear_self_parents(links);
    else if (asked && hubtail_id_of_text(asked).kind != HUBTAIL_ID_MISSING)
        return hubtail_table_fail(links->table, 0, err,
                                  "no row has the id given to --no-parent, \"%s\"",
                                  hubtail_cell_excerpt(hubtail_cell_of(asked)).text);
    hubtail_status status = HUBTAIL_OK;
    for (mark_kind kind = 0; kind <= DOUBTFUL; kind++) {
        g_auto(GStrv) words = g_strsplit(marks[kind], ",", -1);
        for (size_t i = 0; words[i] && status == HUBTAIL_OK; i++)
            status = settle_spellings(links, words[i], kind, err);
    }
    return status;
}
