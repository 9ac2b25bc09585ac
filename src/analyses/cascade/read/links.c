#include "analyses/cascade/read/links.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/parallel.h"
#include "io/graph/network.h"
#include "io/table/read_rows.h"
#include "io/values/convert.h"

uint32_t hubtail_links_find_label(const hubtail_links *links, const char *text)
{
    return hubtail_ids_find(&links->labels->cases, hubtail_id_of_text(text));
}

size_t hubtail_links_find_row(const hubtail_links *links, size_t end, uint32_t label)
{
    for (size_t row = 0; row < links->rows; row++)
        if (links->ends[2 * row + end] == label)
            return row;
    return links->rows;
}

/* Grouping keeps the order of a tree's rows, so the runs lead back to a row's place in the file. */
static size_t row_in_file(const hubtail_links *links, size_t row)
{
    if (!links->first_rows)
        return row;
    uint32_t tree = 0;
    while (links->first_rows[tree + 1] <= row)
        tree++;
    size_t skip = row - links->first_rows[tree];
    for (const hubtail_tree_run *run = links->runs;; run++) {
        size_t length = run->tree == tree ? run[1].row - run->row : 0;
        if (skip < length)
            return run->row + skip;
        skip -= length;
    }
}

uint64_t hubtail_links_line(const hubtail_links *links, size_t row)
{
    row = row_in_file(links, row);
    const hubtail_line_run *run = &links->lines[links->num_lines - 1];
    while (run->row > row)
        run--;
    return run->line + (row - run->row);
}

static void add_lines(hubtail_links *links, const hubtail_rows *rows)
{
    bool unbroken = rows->lines[rows->count - 1] - rows->lines[0] == rows->count - 1;
    for (size_t i = 0; i < (unbroken ? 1 : rows->count); i++)
        if (i == 0 || rows->lines[i] != rows->lines[i - 1] + 1)
            links->lines[links->num_lines++] = (hubtail_line_run){links->rows + i, rows->lines[i]};
}

/* Unlinked cases often have no tree, and share the empty text as theirs. A link must have one. */
static hubtail_status allow_no_tree(const hubtail_links *links, const hubtail_rows *rows,
                                    size_t first, const hubtail_id *trees, hubtail_error *err)
{
    const uint32_t *ends = links->ends + 2 * links->rows;
    for (size_t i = first; i < rows->count && trees[i].kind == HUBTAIL_ID_MISSING; i++)
        if (ends[2 * i] != HUBTAIL_NO_NODE && ends[2 * i + 1] != HUBTAIL_NO_NODE)
            return hubtail_table_fail(links->table, rows->lines[i], err,
                                      "the tree in column %zu is missing; fill it in, or give "
                                      "--tree none if no two cases share an id",
                                      links->found->columns[2] + 1);
    return HUBTAIL_OK;
}

/* Only the first id of a run is looked up. */
static hubtail_status add_trees(hubtail_links *links, const hubtail_rows *rows,
                                const hubtail_id *ids, hubtail_error *err)
{
    hubtail_id heads[HUBTAIL_BATCH_ROWS];
    uint32_t starts[HUBTAIL_BATCH_ROWS + 1] = {0}, trees[HUBTAIL_BATCH_ROWS];
    size_t count = 1;
    for (size_t i = 1; i < rows->count; i++) {
        starts[count] = i;
        count += hubtail_ids_differ(&ids[i], &ids[i - 1]);
    }
    heads[0] = ids[0];
    for (size_t k = 1; k < count; k++)
        heads[k] = ids[starts[k]];
    for (size_t k = 0; k < count; k++) {
        if (heads[k].kind == HUBTAIL_ID_MISSING) {
            heads[k] = (hubtail_id){.kind = HUBTAIL_ID_SHORT_TEXT};
            if (allow_no_tree(links, rows, starts[k], ids, err) != HUBTAIL_OK)
                return HUBTAIL_EDATA;
        }
    }
    hubtail_status status = hubtail_ids_number(&links->labels->trees, heads, count, trees, err);
    for (size_t k = 0; k < count && status == HUBTAIL_OK; k++)
        if (!links->num_runs || links->runs[links->num_runs - 1].tree != trees[k])
            links->runs[links->num_runs++] = (hubtail_tree_run){links->rows + starts[k], trees[k]};
    return status;
}

hubtail_status hubtail_links_add(hubtail_links *links, const hubtail_rows *rows,
                                 const hubtail_id *ids, hubtail_error *err)
{
    size_t total = links->rows + rows->count;
    if (total > HUBTAIL_MAX_NODES)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "%s has more than %d links", links->table->name,
                            HUBTAIL_MAX_NODES);
    if (!hubtail_reserve(&links->ends, &links->ends_capacity, 2 * total, sizeof *links->ends) ||
        !hubtail_reserve(&links->lines, &links->lines_capacity, links->num_lines + rows->count,
                         sizeof *links->lines) ||
        !hubtail_reserve(&links->runs, &links->runs_capacity, links->num_runs + rows->count + 1,
                         sizeof *links->runs))
        return hubtail_links_no_memory(links, err);
    hubtail_status status = hubtail_ids_number(&links->labels->cases, ids, 2 * rows->count,
                                               links->ends + 2 * links->rows, err);
    if (status == HUBTAIL_OK && links->found->columns[2] != HUBTAIL_NO_COLUMN)
        status = add_trees(links, rows, ids + 2 * rows->count, err);
    add_lines(links, rows);
    links->rows = total;
    return status;
}

/* Each step trusts the one before, so none follows one that was cut short. */
static hubtail_status resolve(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    hubtail_links *links = context;
    if (!links->num_runs)
        links->runs[links->num_runs++] = (hubtail_tree_run){0, 0};
    links->runs[links->num_runs].row = links->rows;
    hubtail_status status = hubtail_links_clear_marks(links, err);
    if (status == HUBTAIL_OK && !hubtail_task_cancelled())
        status = hubtail_links_refuse_slips(links, err);
    if (status == HUBTAIL_OK && !hubtail_task_cancelled())
        status = hubtail_links_group(links, err);
    if (status == HUBTAIL_OK && !hubtail_task_cancelled())
        status = hubtail_links_find_parents(links, err);
    if (status == HUBTAIL_OK && !hubtail_task_cancelled() && links->onset_list.width)
        status = hubtail_links_find_onsets(links, err);
    if (status == HUBTAIL_OK && !hubtail_task_cancelled())
        status = hubtail_links_settle_labels(links, err);
    return status;
}

hubtail_status hubtail_links_build(hubtail_table *table, const hubtail_cascade_columns *found,
                                   hubtail_links_fill *fill, void *source, const hubtail_run *run,
                                   hubtail_cascade_input *input, hubtail_error *err)
{
    input->labels = calloc(1, sizeof *input->labels);
    hubtail_links links = {.table = table,
                           .found = found,
                           .options = &input->options,
                           .info = &input->info,
                           .labels = input->labels};
    const size_t *onset_columns = links.onset_list.columns = found->columns + HUBTAIL_AT_ONSET;
    links.onset_list.width =
        (onset_columns[0] != HUBTAIL_NO_COLUMN) + (onset_columns[1] != HUBTAIL_NO_COLUMN);
    links.onset_list.times.order = input->options.date_order;
    hubtail_status status =
        input->labels ? fill(&links, source, err) : hubtail_links_no_memory(&links, err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "linking", 1, 1, resolve, &links, err);
    if (status == HUBTAIL_OK)
        status = hubtail_links_to_cascades(&links, run, &input->cascades, err);
    free(links.ends);
    free(links.runs);
    free(links.lines);
    free(links.node_labels);
    free(links.first_rows);
    free(links.first_nodes);
    free(links.parents);
    free(links.file_rows);
    free(links.onsets.times);
    hubtail_times_clear(&links.onset_list.times);
    return status;
}

/* A batch holds the ends' ids, then the trees', and then any onsets. */
static hubtail_status convert_rows(const void *context, const hubtail_rows *rows, void *converted,
                                   hubtail_error *err)
{
    const hubtail_links *links = context;
    const size_t *columns = links->found->columns;
    hubtail_id *ids = converted;
    hubtail_onset_cells_convert(&links->onset_list, rows, (void *)(ids + 3 * rows->count));
    hubtail_status status = hubtail_rows_ids(rows, columns, 2, ids, err);
    return status == HUBTAIL_OK && columns[2] != HUBTAIL_NO_COLUMN
               ? hubtail_rows_ids(rows, &columns[2], 1, ids + 2 * rows->count, err)
               : status;
}

static hubtail_status add_rows(void *context, const hubtail_rows *rows, const void *converted,
                               hubtail_error *err)
{
    hubtail_links *links = context;
    const hubtail_id *ids = converted;
    hubtail_status status = hubtail_links_add(links, rows, ids, err);
    if (status == HUBTAIL_OK && links->labels->num_columns)
        status = hubtail_links_add_labels(links, rows, ids + 2 * rows->count, err);
    if (status == HUBTAIL_OK && links->onset_list.width)
        status = hubtail_onset_cells_add(&links->onset_list, rows,
                                         (const void *)(ids + 3 * rows->count), err);
    return status;
}

static hubtail_status read_rows(hubtail_links *links, void *table, hubtail_error *err)
{
    size_t bytes = 3 * sizeof(hubtail_id) + links->onset_list.width * sizeof(hubtail_onset_cell);
    const hubtail_row_reader reader = {convert_rows, bytes, add_rows, links};
    hubtail_status status =
        links->options->keep_labels ? hubtail_links_begin_labels(links, err) : HUBTAIL_OK;
    if (status == HUBTAIL_OK)
        status = hubtail_read_rows(table, &reader, err);
    if (status != HUBTAIL_OK)
        return status;
    if (!links->rows)
        return hubtail_table_fail(table, 0, err, "there are no data below the header");
    return hubtail_check_first_pair(table, links->ends, links->rows, err);
}

hubtail_status hubtail_links_read(hubtail_table *table, const hubtail_cascade_columns *found,
                                  const hubtail_run *run, hubtail_cascade_input *input,
                                  hubtail_error *err)
{
    return hubtail_links_build(table, found, read_rows, table, run, input, err);
}
