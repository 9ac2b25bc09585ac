/* One parent for each node, and the faults that stand in the way, in the user's own labels. */
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "analyses/cascade/read/links.h"
#include "core/cancel_checks.h"
#include "core/memory.h"
#include "data/cascades.h"
#include "data/forest.h"

_Static_assert(HUBTAIL_NO_PARENT == HUBTAIL_NO_NODE, "a missing parent marks a root");

enum { AHEAD = 32 };

static uint32_t label_of(const hubtail_links *links, uint32_t node)
{
    return links->node_labels ? links->node_labels[node] : node;
}

/* Searches on from a tree that is not after the node's. */
static uint32_t tree_of(const hubtail_links *links, uint32_t node, uint32_t tree)
{
    while (links->first_nodes && links->first_nodes[tree + 1] <= node)
        tree++;
    return tree;
}

hubtail_excerpt hubtail_links_name(const hubtail_links *links, uint32_t node)
{
    return hubtail_label_excerpt(&links->labels->cases, label_of(links, node));
}

/* A message that starts with the node's tree, if trees have ids. */
static GString *begin_message(const hubtail_links *links, uint32_t node)
{
    GString *text = g_string_new(NULL);
    if (links->labels->trees.count)
        g_string_printf(text, "in tree \"%s\", ",
                        hubtail_label_excerpt(&links->labels->trees, tree_of(links, node, 0)).text);
    return text;
}

static uint64_t line_of_link(const hubtail_links *links, uint32_t parent, uint32_t child)
{
    size_t row = 0;
    while (links->ends[2 * row] != parent || links->ends[2 * row + 1] != child)
        row++;
    return hubtail_links_line(links, row);
}

static void append_parent(GString *text, const hubtail_links *links, uint32_t parent,
                          uint32_t child)
{
    if (parent == HUBTAIL_NO_PARENT)
        g_string_append(text, "none");
    else
        g_string_append_printf(text, "\"%s\"", hubtail_links_name(links, parent).text);
    g_string_append_printf(text, " on line %" PRIu64, line_of_link(links, parent, child));
}

static hubtail_status refuse_two_parents(const hubtail_links *links, size_t row, uint32_t first,
                                         hubtail_error *err)
{
    uint32_t second = links->ends[2 * row], child = links->ends[2 * row + 1];
    g_autoptr(GString) text = begin_message(links, child);
    g_string_append_printf(text, "\"%s\" has two parents: ", hubtail_links_name(links, child).text);
    append_parent(text, links, first, child);
    g_string_append(text, " and ");
    append_parent(text, links, second, child);
    if (!links->table->source && !links->table->frame) /* pairs in memory have no columns to name */
        return hubtail_table_fail(links->table, hubtail_links_line(links, row), err,
                                  "%s; give --first-parent to keep the first, or put the parent "
                                  "first in each pair if they are the other way round",
                                  text->str);
    return hubtail_table_fail(
        links->table, hubtail_links_line(links, row), err,
        "%s; give --first-parent to keep the first%-s, or --parent %zu --child %zu if the columns "
        "are the other way round",
        text->str, links->labels->trees.count ? "" : ", --tree if ids start again in each tree",
        links->found->columns[1] + 1, links->found->columns[0] + 1);
}

static hubtail_status refuse_cycle(const hubtail_links *links, const uint32_t *parents,
                                   uint32_t start, hubtail_error *err)
{
    enum { SHOWN = 4 };
    g_autoptr(GString) text = begin_message(links, start);
    uint64_t line = line_of_link(links, parents[start], start);
    if (parents[start] == start)
        return hubtail_table_fail(
            links->table, line, err,
            "%s\"%s\" is its own parent; give --no-parent self if that marks a root", text->str,
            hubtail_links_name(links, start).text);
    g_string_append_printf(text, "\"%s\" is its own ancestor: its parent is ",
                           hubtail_links_name(links, start).text);
    size_t length = 0;
    for (uint32_t node = start; !length || node != start; node = parents[node], length++)
        if (length < SHOWN) {
            g_string_append(text, length ? ", whose parent is " : "");
            append_parent(text, links, parents[node], node);
        }
    return hubtail_table_fail(links->table, line, err,
                              "%s%s; remove one of the %zu links of this cycle", text->str,
                              length > SHOWN ? ", and so on" : "", length);
}

/* A row whose child is missing, or has had a row before. */
static hubtail_status take_odd_row(const hubtail_links *links, size_t row, uint32_t *parents,
                                   hubtail_error *err)
{
    uint32_t parent = links->ends[2 * row], child = links->ends[2 * row + 1];
    if (child == HUBTAIL_NO_NODE && parent == HUBTAIL_NO_NODE) {
        links->info->missing++;
    } else if (child == HUBTAIL_NO_NODE) {
        links->info->missing_children++;
    } else if (parents[child] == parent) {
        links->info->repeats++;
    } else if (links->options->first_parent) {
        links->info->later_parents++;
        if (parents[child] == HUBTAIL_NO_PARENT)
            parents[child] = parent;
    } else {
        return refuse_two_parents(links, row, parents[child], err);
    }
    return HUBTAIL_OK;
}

static hubtail_status find_parents(const hubtail_links *links, uint32_t *parents,
                                   hubtail_error *err)
{
    const uint32_t *ends = links->ends;
    for (size_t node = 0, nodes = links->nodes; node < nodes; node++)
        parents[node] = HUBTAIL_NO_ROW;
    for (size_t row = 0, rows = links->rows; row < rows; row++) {
        if (hubtail_stops_at(row))
            return HUBTAIL_ECANCELLED;
        if (row + AHEAD < rows) /* a missing child wraps to 0 */
            __builtin_prefetch(&parents[ends[2 * (row + AHEAD) + 1] + 1]);
        uint32_t parent = ends[2 * row], child = ends[2 * row + 1];
        hubtail_status status = HUBTAIL_OK;
        if (child != HUBTAIL_NO_NODE && parents[child] == HUBTAIL_NO_ROW)
            parents[child] = parent;
        else
            status = take_odd_row(links, row, parents, err);
        if (status != HUBTAIL_OK)
            return status;
    }
    return HUBTAIL_OK;
}

/* Unlinked cases without a tree id share the empty one, and are not meant to be one tree. */
static bool has_id(const hubtail_ids *trees, uint32_t tree)
{
    if (!trees->count)
        return false;
    hubtail_id id = hubtail_ids_get(trees, tree);
    return id.kind != HUBTAIL_ID_SHORT_TEXT || id.bits;
}

static hubtail_status label_roots(const hubtail_links *links, uint32_t *parents, hubtail_error *err)
{
    hubtail_tree_labels *labels = links->labels;
    size_t capacity = 0;
    for (uint32_t node = 0, nodes = links->nodes, tree = 0; node < nodes && !hubtail_stops_at(node);
         node++) {
        if (parents[node] < HUBTAIL_NO_ROW)
            continue;
        if (labels->count == capacity &&
            !hubtail_reserve(&labels->of, &capacity, labels->count + 1, sizeof *labels->of))
            return hubtail_links_no_memory(links, err);
        links->info->unlisted_parents +=
            links->found->one_row_a_case && parents[node] == HUBTAIL_NO_ROW;
        parents[node] = HUBTAIL_NO_PARENT;
        tree = tree_of(links, node, tree);
        links->info->extra_roots += labels->count && labels->of[labels->count - 1].tree == tree &&
                                    has_id(&labels->trees, tree);
        labels->of[labels->count].node = node;
        labels->of[labels->count].root = label_of(links, node);
        labels->of[labels->count++].tree = tree;
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_links_find_parents(hubtail_links *links, hubtail_error *err)
{
    if (!links->nodes)
        return hubtail_table_fail(links->table, 0, err, "every id is missing");
    links->parents = hubtail_allocate(links->nodes, sizeof *links->parents);
    hubtail_status status = links->parents ? find_parents(links, links->parents, err)
                                           : hubtail_links_no_memory(links, err);
    if (status == HUBTAIL_OK)
        status = hubtail_links_check_unlisted(links, err);
    return status == HUBTAIL_OK ? label_roots(links, links->parents, err) : status;
}

/* The end has dropped some trees, and split others. */
static hubtail_status relabel(const hubtail_links *links, const uint32_t *roots, size_t count,
                              hubtail_error *err)
{
    hubtail_tree_labels *labels = links->labels;
    free(labels->of);
    labels->of = hubtail_allocate(count, sizeof *labels->of);
    if (!labels->of)
        return hubtail_links_no_memory(links, err);
    labels->count = count;
    for (uint32_t i = 0, tree = 0; i < count; i++) {
        labels->of[i].node = roots[i];
        labels->of[i].root = label_of(links, roots[i]);
        labels->of[i].tree = tree = tree_of(links, roots[i], tree);
    }
    return HUBTAIL_OK;
}

static hubtail_status make_cascades(hubtail_links *links, const hubtail_run *run,
                                    hubtail_cascades **cascades, hubtail_error *err)
{
    uint64_t unlinked = links->options->unlinked;
    hubtail_status status;
    if (!links->onsets.times) {
        hubtail_forest *forest;
        status = hubtail_forest_new(links->parents, links->nodes, unlinked, run, &forest, err);
        return status == HUBTAIL_OK ? hubtail_cascades_from_forest(forest, run, cascades, err)
                                    : status;
    }
    uint32_t *roots = NULL;
    status = hubtail_cascades_take_onsets(&links->onsets, run, cascades, &roots, err);
    links->parents = links->onsets.parents;
    if (roots)
        status =
            relabel(links, roots, hubtail_forest_num_trees((*cascades)->forest) - unlinked, err);
    free(roots);
    return status;
}

hubtail_status hubtail_links_to_cascades(hubtail_links *links, const hubtail_run *run,
                                         hubtail_cascades **cascades, hubtail_error *err)
{
    hubtail_status status = make_cascades(links, run, cascades, err);
    if (status != HUBTAIL_EDATA) /* which by now can only be a cycle */
        return status;
    const uint32_t *parents = links->parents;
    uint32_t *marks = hubtail_allocate_zeros(links->nodes, sizeof *marks);
    if (marks)
        status =
            refuse_cycle(links, parents, hubtail_find_cycle(parents, links->nodes, marks), err);
    free(marks);
    return status;
}
