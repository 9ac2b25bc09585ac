/* Pairs of integers in memory, as the rows of a table that has no file. */
#include <glib.h>

#include "analyses/cascade/read/links.h"
#include "core/parallel.h"

typedef struct {
    const int64_t *ids;
    size_t n;
    hubtail_progress progress;
} pair_list;

static hubtail_id id_of(int64_t integer)
{
    uint64_t bits = (uint64_t)integer;
    return integer >= 0               ? (hubtail_id){.bits = bits}
           : integer == HUBTAIL_NO_ID ? (hubtail_id){.kind = HUBTAIL_ID_MISSING}
                                      : (hubtail_id){.bits = -bits, .kind = HUBTAIL_ID_NEGATIVE};
}

static hubtail_status add_batch(hubtail_links *links, const int64_t *integers, size_t count,
                                hubtail_error *err)
{
    hubtail_id ids[HUBTAIL_ID_BATCH];
    for (size_t i = 0; i < 2 * count; i++)
        ids[i] = id_of(integers[i]);
    for (size_t i = 0; i < count; i++)
        links->table->lines[i] = links->rows + i + 1;
    hubtail_rows rows = {.table = links->table, .count = count, .lines = links->table->lines};
    return hubtail_links_add(links, &rows, ids, err);
}

static hubtail_status add_pairs(hubtail_links *links, void *context, hubtail_error *err)
{
    pair_list *list = context;
    hubtail_status status =
        list->n ? HUBTAIL_OK : hubtail_fail(err, HUBTAIL_EDATA, "there are no pairs");
    while (status == HUBTAIL_OK && links->rows < list->n) {
        status = add_batch(links, list->ids + 2 * links->rows,
                           MIN(list->n - links->rows, HUBTAIL_BATCH_ROWS), err);
        if (status == HUBTAIL_OK)
            status = hubtail_progress_report(&list->progress, links->rows, err);
    }
    return status;
}

hubtail_status hubtail_take_pairs(const int64_t *ids, size_t n,
                                  const hubtail_cascade_read_options *options,
                                  const hubtail_run *run, hubtail_cascade_input *input,
                                  hubtail_error *err)
{
    char name[] = "the pairs";
    hubtail_column columns[2] = {{0}};
    hubtail_table table = {.name = name, .width = 2, .columns = columns};
    const hubtail_cascade_columns found = {
        .kind = HUBTAIL_CASCADE_TREES,
        .columns = {0, 1, HUBTAIL_NO_COLUMN, HUBTAIL_NO_COLUMN, HUBTAIL_NO_COLUMN}};
    pair_list list = {ids, n, {.run = run, .stage = "reading", .total = n}};
    hubtail_cascade_input taken = {0};
    if (options)
        taken.options = *options;
    if (taken.options.end)
        return hubtail_fail(err, HUBTAIL_EINVAL, "--end needs onsets, and the pairs have none");
    hubtail_status status = hubtail_links_build(&table, &found, add_pairs, &list, run, &taken, err);
    if (status == HUBTAIL_OK)
        *input = taken;
    else
        hubtail_cascade_input_clear(&taken);
    return status;
}
