/* The CSV of one row a tree. */
#include <hubtail/read_cascades.h>

#include <glib.h>
#include <math.h>

#include "core/error.h"
#include "data/labels.h"
#include "report/number.h"
#include "report/text.h"

enum { BLOCK_BYTES = 1 << 16 };

static void append_count(GString *text, uint64_t count)
{
    char digits[HUBTAIL_NUMBER_BYTES];
    g_string_append_len(text, digits, hubtail_format_count(digits, count) - digits);
}

static void append_label(GString *text, const hubtail_ids *ids, uint32_t label)
{
    hubtail_id id = hubtail_ids_get(ids, label);
    if (id.kind == HUBTAIL_ID_NEGATIVE)
        g_string_append_c(text, '-');
    if (id.kind == HUBTAIL_ID_INTEGER || id.kind == HUBTAIL_ID_NEGATIVE) {
        append_count(text, id.bits);
    } else {
        size_t length;
        const char *bytes = hubtail_id_bytes(&id, &length);
        hubtail_append_csv_text(text, bytes, length);
    }
}

static void append_labels(GString *text, const hubtail_tree_labels *labels, uint64_t tree)
{
    bool labelled = labels && tree < labels->count;
    if (!labels || !labels->trees.count)
        append_count(text, tree + 1);
    else if (labelled)
        append_label(text, &labels->trees, labels->of[tree].tree);
    g_string_append_c(text, ',');
    if (labelled)
        append_label(text, &labels->cases, labels->of[tree].root);
}

static void append_statistics(GString *text, const hubtail_forest *forest, uint64_t tree)
{
    char row[HUBTAIL_NUM_STATISTICS * (HUBTAIL_NUMBER_BYTES + 1) + 1], *end = row;
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++) {
        double value = hubtail_forest_statistic(forest, s)[tree];
        *end++ = ',';
        if (!isnan(value))
            end = hubtail_format_exact(end, value);
    }
    *end++ = '\n';
    g_string_append_len(text, row, end - row);
}

hubtail_status hubtail_write_tree_table(const hubtail_cascade_input *input, hubtail_output *output,
                                        hubtail_error *err)
{
    const hubtail_forest *forest = input->cascades->forest;
    if (!forest)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "a table of one row a tree needs trees, and the data are only %s",
                            input->cascades->offspring ? "offspring counts" : "sizes");
    g_autoptr(GString) text = g_string_new("tree,root");
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
        g_string_append_printf(text, ",%s", hubtail_statistic_name(s));
    g_string_append_c(text, '\n');
    hubtail_status status = HUBTAIL_OK;
    uint64_t trees = hubtail_forest_num_trees(forest);
    for (uint64_t tree = 0; tree < trees && status == HUBTAIL_OK; tree++) {
        append_labels(text, input->labels, tree);
        append_statistics(text, forest, tree);
        if (text->len >= BLOCK_BYTES || tree + 1 == trees) {
            status = hubtail_output_write(output, text->str, text->len, err);
            g_string_truncate(text, 0);
        }
    }
    return status;
}
