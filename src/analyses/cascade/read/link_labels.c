/* The other columns of a table of links. A tree is connected, so a column is the same throughout it
 * if no case meets two texts in the rows that name it. */
#include <glib.h>
#include <stdlib.h>

#include "analyses/cascade/read/links.h"
#include "core/cancel_checks.h"
#include "core/memory.h"

#define UNSEEN (HUBTAIL_NO_NODE - 1)

void hubtail_drop_label_column(hubtail_tree_labels *labels, size_t place)
{
    hubtail_label_column *column = &labels->columns[place];
    g_free(column->name);
    hubtail_ids_clear(&column->texts);
    free(column->places);
    memmove(column, column + 1, (--labels->num_columns - place) * sizeof *column);
}

hubtail_status hubtail_links_begin_labels(hubtail_links *links, hubtail_error *err)
{
    const hubtail_table *t = links->table;
    hubtail_tree_labels *labels = links->labels;
    labels->columns = hubtail_allocate_zeros(t->width, sizeof *labels->columns);
    if (!labels->columns)
        return hubtail_links_no_memory(links, err);
    /* Onsets that were guessed may yet turn out to be labels. */
    size_t used = links->options->onset ? HUBTAIL_CASCADE_COLUMNS : HUBTAIL_AT_ONSET;
    for (size_t column = 0; column < t->width; column++) {
        bool spare = !t->columns[column].idle;
        for (size_t i = 0; i < used; i++)
            spare &= links->found->columns[i] != column;
        if (spare)
            labels->columns[labels->num_columns++].column = column;
    }
    return HUBTAIL_OK;
}

/* For each row of the batch, an earlier one whose child is its parent; or else the row itself. */
static void find_parents_rows(const hubtail_links *links, const uint32_t *ends, size_t count,
                              const hubtail_id *trees, uint16_t *above)
{
    uint16_t latest[HUBTAIL_BATCH_ROWS] = {0};
    bool grouped = links->found->columns[HUBTAIL_AT_TREE] != HUBTAIL_NO_COLUMN;
    for (size_t i = 0; i < count; i++) {
        uint32_t parent = ends[2 * i], child = ends[2 * i + 1];
        size_t j = latest[parent % HUBTAIL_BATCH_ROWS];
        bool linked = parent != HUBTAIL_NO_NODE && ends[2 * j + 1] == parent &&
                      !links->options->first_parent &&
                      !(grouped && hubtail_ids_differ(&trees[i], &trees[j]));
        above[i] = linked ? j : i;
        latest[child % HUBTAIL_BATCH_ROWS] = i;
    }
}

/* Most columns that vary show it at once, and then cost nothing more. */
static bool plainly_varies(const hubtail_links *links, const uint32_t *ends, size_t count,
                           const uint16_t *above, const hubtail_id *texts)
{
    for (size_t i = 0; i < count; i++)
        if (hubtail_ids_differ(&texts[i], &texts[above[i]]))
            return !hubtail_links_is_never_a_case(links, ends[2 * i]);
    return false;
}

hubtail_status hubtail_links_add_labels(hubtail_links *links, const hubtail_rows *rows,
                                        const hubtail_id *trees, hubtail_error *err)
{
    const size_t first = links->rows - rows->count;
    const uint32_t *ends = links->ends + 2 * first;
    uint16_t above[HUBTAIL_BATCH_ROWS];
    hubtail_id texts[HUBTAIL_BATCH_ROWS];
    find_parents_rows(links, ends, rows->count, trees, above);
    hubtail_status status = HUBTAIL_OK;
    for (size_t k = links->labels->num_columns; k-- > 0 && status == HUBTAIL_OK;) {
        hubtail_label_column *c = &links->labels->columns[k];
        hubtail_rows_texts(rows, c->column, texts);
        if (plainly_varies(links, ends, rows->count, above, texts))
            hubtail_drop_label_column(links->labels, k);
        else if (!hubtail_reserve(&c->places, &c->capacity, links->rows, sizeof *c->places))
            status = hubtail_links_no_memory(links, err);
        else
            status = hubtail_ids_number(&c->texts, texts, rows->count, c->places + first, err);
    }
    return status;
}

static bool agree(uint32_t *of_nodes, uint32_t node, uint32_t text)
{
    if (node != HUBTAIL_NO_NODE && of_nodes[node] == UNSEEN)
        of_nodes[node] = text;
    return node == HUBTAIL_NO_NODE || of_nodes[node] == text;
}

/* Returns whether every node has one text. A link that first_parent dropped joins nothing. */
static bool spread(const hubtail_links *links, const uint32_t *of_rows, uint32_t *of_nodes)
{
    for (size_t node = 0; node < links->nodes; node++)
        of_nodes[node] = UNSEEN;
    for (size_t row = 0; row < links->rows; row++) {
        uint32_t parent = links->ends[2 * row], child = links->ends[2 * row + 1],
                 text = of_rows[hubtail_links_file_row(links, row)];
        bool dropped = child != HUBTAIL_NO_NODE && links->parents[child] != parent;
        if (hubtail_stops_at(row) ||
            (!dropped && !(agree(of_nodes, parent, text) && agree(of_nodes, child, text))))
            return false;
    }
    for (size_t node = 0; node < links->nodes; node++)
        of_nodes[node] = of_nodes[node] == UNSEEN ? HUBTAIL_NO_NODE : of_nodes[node];
    return true;
}

/* A name that the table of trees has already gets the column's number after it. */
static void name_columns(const hubtail_table *t, hubtail_tree_labels *labels)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(names, (char[]){"tree"});
    g_hash_table_add(names, (char[]){"root"});
    for (hubtail_label_column *c = labels->columns; c < labels->columns + labels->num_columns;
         c++) {
        const char *given = t->columns[c->column].name;
        GString *name = g_string_new(given ? given : "column");
        bool taken = !given;
        for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
            taken |= strcmp(name->str, hubtail_statistic_name(s)) == 0;
        for (; taken || g_hash_table_contains(names, name->str); taken = false)
            g_string_append_printf(name, "_%zu", c->column + 1);
        g_hash_table_add(names, c->name = g_string_free(name, false));
    }
}

hubtail_status hubtail_links_settle_labels(hubtail_links *links, hubtail_error *err)
{
    hubtail_tree_labels *labels = links->labels;
    for (size_t k = labels->num_columns; k-- > 0;) {
        hubtail_label_column *c = &labels->columns[k];
        uint32_t *of_nodes = hubtail_allocate(links->nodes, sizeof *of_nodes);
        if (!of_nodes)
            return hubtail_links_no_memory(links, err);
        bool kept = c->texts.count && spread(links, c->places, of_nodes);
        free(c->places);
        c->places = of_nodes;
        if (!kept)
            hubtail_drop_label_column(labels, k);
    }
    if (labels->num_columns)
        name_columns(links->table, labels);
    return HUBTAIL_OK;
}
