#include <glib.h>
#include <stdlib.h>

#include "analyses/cascade/read/links.h"
#include "analyses/cascade/read/newick.h"
#include "analyses/cascade/read/numbers.h"
#include "analyses/cascade/read/onset_columns.h"
#include "io/stream/newick_signature.h"

static hubtail_status read_table(hubtail_table *table, hubtail_cascade_kind asked,
                                 const hubtail_run *run, hubtail_cascade_input *input,
                                 hubtail_error *err)
{
    const hubtail_cascade_read_options *o = &input->options;
    const char *names[] = {o->parent, o->child,       o->tree,    o->column,
                           o->count,  o->index_cases, o->ongoing, o->detection_column,
                           o->onset};
    /* Every number here is whole, so a row such as 1,5 is two cells. */
    hubtail_table_options hints = {names, G_N_ELEMENTS(names), HUBTAIL_EXPECT_SEVERAL, o->dialect};
    hubtail_cascade_columns found;
    hubtail_status status = hubtail_table_read_head(table, &hints, err);
    if (status == HUBTAIL_OK)
        status = hubtail_cascade_columns_find(table, o, asked, &found, err);
    if (status == HUBTAIL_OK && found.kind == HUBTAIL_CASCADE_TREES)
        status =
            hubtail_onset_columns_find(table, o, found.columns, &input->info.unused_onsets, err);
    if (status != HUBTAIL_OK)
        return status;
    for (size_t i = 0; i < G_N_ELEMENTS(found.columns); i++)
        input->info.columns[i] = hubtail_column_describe(table, found.columns[i]);
    input->info.unused_detection = hubtail_column_describe(table, found.unused_detection);
    input->info.unused_identical = hubtail_column_describe(table, found.unused_identical);
    return found.kind == HUBTAIL_CASCADE_TREES
               ? hubtail_links_read(table, &found, run, input, err)
               : hubtail_cascade_numbers_read(table, &found, run, input, err);
}

hubtail_status hubtail_read_cascades(const char *path, const hubtail_cascade_read_options *options,
                                     const hubtail_run *run, hubtail_cascade_input *input,
                                     hubtail_error *err)
{
    hubtail_cascade_input read = {.path = path};
    if (options)
        read.options = *options;
    hubtail_table *table = NULL;
    hubtail_cascade_kind asked;
    const char *text;

    hubtail_status status = hubtail_cascade_kind_asked(&read.options, &asked, err);
    if (status == HUBTAIL_OK)
        status = hubtail_table_open_file(path, &read.options.dialect, run, &table, err);
    if (status == HUBTAIL_OK)
        status = hubtail_table_peek(table, &text, err);
    if (status == HUBTAIL_OK && g_ascii_strncasecmp(text, "#NEXUS", 6) == 0)
        status = hubtail_table_fail(
            table, 0, err,
            "this is a NEXUS file, which hubtail does not read; export its trees as Newick");
    if (status == HUBTAIL_OK)
        status = hubtail_is_newick(text) ? hubtail_newick_read(table, run, &read, err)
                                         : read_table(table, asked, run, &read, err);
    if (status == HUBTAIL_OK)
        *input = read;
    else
        hubtail_cascade_input_clear(&read);
    hubtail_table_close(table);
    return status;
}

void hubtail_cascade_input_clear(hubtail_cascade_input *input)
{
    hubtail_cascades_free(input->cascades);
    if (input->labels) {
        hubtail_ids_clear(&input->labels->cases);
        hubtail_ids_clear(&input->labels->trees);
        while (input->labels->num_columns)
            hubtail_drop_label_column(input->labels, input->labels->num_columns - 1);
        free(input->labels->columns);
        free(input->labels->of);
        free(input->labels);
    }
    *input = (hubtail_cascade_input){0};
}
