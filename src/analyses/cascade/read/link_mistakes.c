/* Rows and ids that are more likely slips than cases. Each would add a tree, or cut one in two. */
#include <glib.h>

#include "analyses/cascade/read/links.h"
#include "io/values/lookalikes.h"
#include "io/values/number.h"
#include "io/values/odd_ids.h"

static bool is_word(const hubtail_ids *ids, uint32_t label)
{
    hubtail_id_kind kind = hubtail_ids_get(ids, label).kind;
    if (kind == HUBTAIL_ID_INTEGER || kind == HUBTAIL_ID_NEGATIVE)
        return false;
    hubtail_excerpt excerpt = hubtail_label_excerpt(ids, label);
    return *excerpt.text && (!g_ascii_isdigit(*excerpt.text) ||
                             !hubtail_cell_is_number((hubtail_cell){
                                 .text = excerpt.text, .length = strlen(excerpt.text)}));
}

/* Among numbers, a word is most often a mark of the user's own, or a slip. */
static hubtail_status refuse_words(const hubtail_links *links, hubtail_error *err)
{
    const hubtail_ids *ids = &links->labels->cases;
    const hubtail_column *columns = links->table->columns;
    if (links->options->kind || ids->largest < UINT64_MAX ||
        !columns[links->found->columns[HUBTAIL_CHILD_END]].numeric)
        return HUBTAIL_OK;
    /* Labels first come in rising order. */
    for (size_t i = 0, seen = 0; i < 2 * links->rows; i++) {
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

static hubtail_status refuse_tree_words(const hubtail_links *links, hubtail_error *err)
{
    const hubtail_ids *ids = &links->labels->trees;
    if (links->options->kind || ids->largest < UINT64_MAX ||
        !links->table->columns[links->found->columns[2]].numeric)
        return HUBTAIL_OK;
    for (const hubtail_tree_run *run = links->runs; run < links->runs + links->num_runs; run++)
        if (is_word(ids, run->tree))
            return hubtail_table_fail(links->table, hubtail_links_line(links, run->row), err,
                                      "\"%s\" is text among trees that are numbers; correct it, or "
                                      "give --as trees if it names a tree",
                                      hubtail_label_excerpt(ids, run->tree).text);
    return HUBTAIL_OK;
}

static hubtail_status refuse_lookalikes(const hubtail_links *links, hubtail_error *err)
{
    const hubtail_ids *ids = &links->labels->cases;
    for (uint32_t label = hubtail_next_lookalike(ids, 0); label != HUBTAIL_NO_NODE;
         label = hubtail_next_lookalike(ids, label + 1)) {
        size_t as_parent = hubtail_links_find_row(links, HUBTAIL_PARENT_END, label),
               as_child = hubtail_links_find_row(links, HUBTAIL_CHILD_END, label),
               row = MIN(as_parent, as_child);
        if (row < links->rows)
            return hubtail_refuse_lookalike(links->table, hubtail_links_line(links, row), ids,
                                            label, err);
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_links_refuse_slips(const hubtail_links *links, hubtail_error *err)
{
    hubtail_status status = refuse_lookalikes(links, err);
    if (status == HUBTAIL_OK)
        status = hubtail_check_id_lists(links->table, &links->labels->cases, err);
    if (status == HUBTAIL_OK)
        status = refuse_words(links, err);
    return status == HUBTAIL_OK ? refuse_tree_words(links, err) : status;
}
