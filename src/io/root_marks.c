/* Ids that stand for "no parent". Read as a case, one would join every chain that it heads. */
#include <glib.h>

#include "io/convert.h"
#include "io/links.h"
#include "io/number.h"

typedef enum {
    NEVER_A_CASE,
    MARK,         /* unless it is also a child, like those below */
    MARK_IN_LIST, /* in a table of one row a case; among pairs it may name the first case */
    DOUBTFUL
} mark_kind;

static const char *const marks[] = {
    [NEVER_A_CASE] = "unknown,unk,none,missing,nil,?,-,--,.,\\N",
    [MARK] = "-1,-9,-99,-999,import,imported,external,community,travel,sporadic,unlinked",
    [MARK_IN_LIST] = "index,index case,primary,root,seed,source,origin,na",
    [DOUBTFUL] = "0"};

enum { PARENT, CHILD };

static uint32_t find_label(const hubtail_links *links, const char *text)
{
    return hubtail_ids_find(&links->labels->cases, hubtail_id_of_text(text));
}

/* The first row with this label on this side, or the number of rows. */
static size_t find_row(const hubtail_links *links, size_t side, uint32_t label)
{
    size_t row = 0;
    while (row < links->rows && links->ends[2 * row + side] != label)
        row++;
    return row;
}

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
    for (uint32_t *link = links->ends; link < links->ends + 2 * links->rows; link += 2)
        if (link[PARENT] == link[CHILD] && link[PARENT] != HUBTAIL_NO_NODE) {
            link[PARENT] = HUBTAIL_NO_NODE;
            links->info->marked_roots++;
        }
}

static hubtail_status settle_mark(hubtail_links *links, const char *text, mark_kind kind,
                                  hubtail_error *err)
{
    uint32_t label = find_label(links, text);
    if (label == HUBTAIL_NO_NODE ||
        (kind != NEVER_A_CASE && find_row(links, CHILD, label) < links->rows))
        return HUBTAIL_OK;
    bool listed = links->found->one_row_a_case;
    if (kind <= MARK || (kind == MARK_IN_LIST && listed))
        clear_label(links, label);
    else if (!links->options->no_parent && listed)
        return hubtail_table_fail(links->table,
                                  hubtail_links_line(links, find_row(links, PARENT, label)), err,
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

/* Files that were joined end to end. */
static hubtail_status refuse_second_header(const hubtail_links *links, hubtail_error *err)
{
    uint32_t names[2];
    for (size_t side = PARENT; side <= CHILD; side++) {
        const char *name = links->table->columns[links->found->columns[side]].name;
        names[side] = name ? find_label(links, name) : HUBTAIL_NO_NODE;
        if (names[side] == HUBTAIL_NO_NODE)
            return HUBTAIL_OK;
    }
    size_t row = find_row(links, CHILD, names[CHILD]);
    if (row == links->rows || links->ends[2 * row] != names[PARENT])
        return HUBTAIL_OK;
    return hubtail_table_fail(links->table, hubtail_links_line(links, row), err,
                              "the header comes again; remove the row");
}

static bool is_word(const hubtail_ids *ids, uint32_t label)
{
    hubtail_id_kind kind = hubtail_ids_get(ids, label).kind;
    if (kind == HUBTAIL_ID_INTEGER || kind == HUBTAIL_ID_NEGATIVE)
        return false;
    hubtail_excerpt excerpt = hubtail_label_excerpt(ids, label);
    return !g_ascii_isdigit(*excerpt.text) ||
           !hubtail_cell_is_number(
               (hubtail_cell){.text = excerpt.text, .length = strlen(excerpt.text)});
}

/* Among numbers, a word is most often a mark of the user's own, or a slip. */
static hubtail_status refuse_words(const hubtail_links *links, hubtail_error *err)
{
    const hubtail_ids *ids = &links->labels->cases;
    const hubtail_column *columns = links->table->columns;
    if (links->options->kind || ids->largest < UINT64_MAX ||
        !columns[links->found->columns[CHILD]].numeric)
        return HUBTAIL_OK;
    for (size_t i = 0, seen = 0; i < 2 * links->rows; i++) { /* labels first come in rising order */
        uint32_t label = links->ends[i];
        if (label == HUBTAIL_NO_NODE || label < seen)
            continue;
        seen = label + 1;
        if (is_word(ids, label))
            return hubtail_table_fail(
                links->table, hubtail_links_line(links, i / 2), err,
                "\"%s\" is text among ids that are numbers; give it to --no-parent if it marks a "
                "root, or give --as trees if it names a case",
                hubtail_label_excerpt(ids, label).text);
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_links_clear_marks(hubtail_links *links, hubtail_error *err)
{
    const char *asked = links->options->no_parent;
    uint32_t label = asked ? find_label(links, asked) : HUBTAIL_NO_NODE;
    if (label != HUBTAIL_NO_NODE)
        clear_label(links, label);
    else if (asked && strcmp(asked, "self") == 0)
        clear_self_parents(links);
    else if (asked && hubtail_id_of_text(asked).kind != HUBTAIL_ID_MISSING)
        return hubtail_table_fail(
            links->table, 0, err, "no row has the id given to --no-parent, \"%s\"",
            hubtail_cell_excerpt((hubtail_cell){.text = asked, .length = strlen(asked)}).text);
    hubtail_status status = refuse_second_header(links, err);
    for (mark_kind kind = 0; kind <= DOUBTFUL; kind++) {
        g_auto(GStrv) words = g_strsplit(marks[kind], ",", -1);
        for (size_t i = 0; words[i] && status == HUBTAIL_OK; i++)
            status = settle_spellings(links, words[i], kind, err);
    }
    return status == HUBTAIL_OK ? refuse_words(links, err) : status;
}
