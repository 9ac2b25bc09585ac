/* The CSV of one row a tree. */
#include "analyses/cascade/report/tree_table.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "data/labels.h"
#include "io/values/format_number.h"
#include "render/text.h"

enum { BLOCK_BYTES = 1 << 16 };

static void append_count(GString *text, uint64_t count)
{
    char digits[HUBTAIL_NUMBER_BYTES];
    g_string_append_len(text, digits, hubtail_format_count(digits, count) - digits);
}

static void append_label(GString *text, const hubtail_ids *ids, uint32_t label, bool for_csv)
{
    hubtail_id id = hubtail_ids_get(ids, label);
    if (id.kind == HUBTAIL_ID_NEGATIVE)
        g_string_append_c(text, '-');
    if (id.kind == HUBTAIL_ID_INTEGER || id.kind == HUBTAIL_ID_NEGATIVE) {
        append_count(text, id.bits);
        return;
    }
    size_t length;
    const char *bytes = hubtail_id_bytes(&id, &length);
    bool negative_number = length > 1 && *bytes == '-';
    for (size_t i = 1; i < length && negative_number; i++)
        negative_number = g_ascii_isdigit(bytes[i]) || bytes[i] == '.';
    if (for_csv && !negative_number)
        hubtail_append_csv_text(text, bytes, length);
    else
        g_string_append_len(text, bytes, (gssize)length);
}

static void append_text(GString *text, const hubtail_tree_labels *labels, uint64_t tree,
                        size_t column, bool for_csv)
{
    if (column == HUBTAIL_TREE_ID && (!labels || !labels->trees.count)) {
        append_count(text, tree + 1);
    } else if (!labels || tree >= labels->count) {
        return;
    } else if (column == HUBTAIL_TREE_ID) {
        append_label(text, &labels->trees, labels->of[tree].tree, for_csv);
    } else if (column == HUBTAIL_ROOT_ID) {
        append_label(text, &labels->cases, labels->of[tree].root, for_csv);
    } else {
        const hubtail_label_column *c = &labels->columns[column - HUBTAIL_FIRST_LABEL];
        if (c->places[labels->of[tree].node] != HUBTAIL_NO_NODE)
            append_label(text, &c->texts, c->places[labels->of[tree].node], for_csv);
    }
}

static void append_statistics(GString *text, const hubtail_forest *forest, uint64_t tree)
{
    char row[HUBTAIL_NUM_STATISTICS * (HUBTAIL_NUMBER_BYTES + 1)], *end = row;
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++) {
        double value = hubtail_forest_statistic(forest, s)[tree];
        *end++ = ',';
        if (!isnan(value))
            end = hubtail_format_exact(end, value);
    }
    g_string_append_len(text, row, end - row);
}

hubtail_status hubtail_write_tree_table(const hubtail_cascade_input *input, hubtail_output *output,
                                        hubtail_error *err)
{
    const hubtail_forest *forest = input->cascades->forest;
    if (!forest)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "a table of one row a tree needs trees, and the data are only %s",
                            input->cascades->offspring                       ? "offspring counts"
                            : input->cascades->kind == HUBTAIL_CASCADE_SIZES ? "sizes"
                                                                             : "counts");
    g_autoptr(GString) text = g_string_new("tree,root");
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
        g_string_append_printf(text, ",%s", hubtail_statistic_name(s));
    size_t labels = 0;
    for (const char *name; (name = hubtail_tree_text_name(input, HUBTAIL_FIRST_LABEL + labels));
         labels++)
        hubtail_append_csv_text(g_string_append_c(text, ','), name, strlen(name));
    g_string_append_c(text, '\n');
    hubtail_status status = HUBTAIL_OK;
    uint64_t trees = hubtail_forest_num_trees(forest);
    for (uint64_t tree = 0; tree < trees && status == HUBTAIL_OK; tree++) {
        append_text(text, input->labels, tree, HUBTAIL_TREE_ID, true);
        append_text(g_string_append_c(text, ','), input->labels, tree, HUBTAIL_ROOT_ID, true);
        append_statistics(text, forest, tree);
        for (size_t i = 0; i < labels; i++)
            append_text(g_string_append_c(text, ','), input->labels, tree, HUBTAIL_FIRST_LABEL + i,
                        true);
        g_string_append_c(text, '\n');
        if (text->len >= BLOCK_BYTES || tree + 1 == trees) {
            status = hubtail_output_write(output, text->str, text->len, err);
            g_string_truncate(text, 0);
        }
    }
    return status;
}

hubtail_status hubtail_tree_texts(const hubtail_cascade_input *input, size_t column, char **texts,
                                  size_t *size, hubtail_error *err)
{
    g_autoptr(GString) id = g_string_new(NULL);
    char *all = NULL;
    size_t used = 0, capacity = 0;
    for (uint64_t tree = 0; tree < hubtail_forest_num_trees(input->cascades->forest); tree++) {
        append_text(g_string_truncate(id, 0), input->labels, tree, column, false);
        if (!hubtail_reserve(&all, &capacity, used + id->len + 1, 1)) {
            free(all);
            return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the ids of the trees");
        }
        memcpy(all + used, id->str, id->len + 1);
        used += id->len + 1;
    }
    *texts = all;
    *size = used;
    return HUBTAIL_OK;
}

const char *hubtail_tree_text_name(const hubtail_cascade_input *input, size_t column)
{
    if (column < HUBTAIL_FIRST_LABEL)
        return column == HUBTAIL_TREE_ID ? "tree" : "root";
    const hubtail_tree_labels *labels = input->labels;
    column -= HUBTAIL_FIRST_LABEL;
    return labels && column < labels->num_columns ? labels->columns[column].name : NULL;
}

hubtail_status hubtail_tree_ids(const hubtail_cascade_input *input, bool of_roots, char **ids,
                                size_t *size, hubtail_error *err)
{
    return hubtail_tree_texts(input, of_roots ? HUBTAIL_ROOT_ID : HUBTAIL_TREE_ID, ids, size, err);
}
