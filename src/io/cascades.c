#include "io/cascades.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "io/convert.h"
#include "io/links.h"
#include "io/newick.h"

enum { VALUE, COUNT, INDEX_CASES };

typedef struct {
    double *values, *index_cases;
    uint64_t *counts;
    size_t size, capacities[3];
} number_list;

static hubtail_status append(number_list *list, uint64_t value, uint64_t count,
                             uint64_t index_cases, hubtail_error *err)
{
    size_t size = list->size + 1;
    if (!hubtail_reserve(&list->values, &list->capacities[VALUE], size, sizeof(double)) ||
        !hubtail_reserve(&list->counts, &list->capacities[COUNT], size, sizeof(uint64_t)) ||
        !hubtail_reserve(&list->index_cases, &list->capacities[INDEX_CASES], size, sizeof(double)))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu rows", size);
    list->values[list->size] = (double)value;
    list->counts[list->size] = count;
    list->index_cases[list->size++] = (double)index_cases;
    return HUBTAIL_OK;
}

/* Most rows of a long file are small numbers, which are tallied in place of being listed. */
enum { SMALL = 1024 };

typedef struct {
    const hubtail_cascade_columns *found;
    number_list list;
    uint64_t small[SMALL], missing;
} number_reader;

static hubtail_status add_row(number_reader *r, const hubtail_rows *rows, size_t row,
                              const uint64_t cells[3], hubtail_error *err)
{
    uint64_t value = cells[VALUE], count = cells[COUNT], index_cases = cells[INDEX_CASES];
    if (count == 0)
        return HUBTAIL_OK;
    if (value == HUBTAIL_NO_COUNT || count == HUBTAIL_NO_COUNT || index_cases == HUBTAIL_NO_COUNT)
        r->missing++;
    else if (r->found->kind == HUBTAIL_CASCADE_SIZES && (!index_cases || value < index_cases))
        return hubtail_table_fail(
            rows->table, rows->lines[row], err,
            "the size is %" PRIu64 ", with %" PRIu64
            " as index cases; a cluster has at least one index case, and its size includes them",
            value, index_cases);
    else if (value < SMALL && count == 1 && index_cases == 1)
        r->small[value]++;
    else
        return append(&r->list, value, count, index_cases, err);
    return HUBTAIL_OK;
}

static hubtail_status add_rows(number_reader *r, const hubtail_rows *rows, hubtail_error *err)
{
    const size_t *columns = r->found->columns;
    uint64_t numbers[3][HUBTAIL_BATCH_ROWS];
    hubtail_status status = HUBTAIL_OK;
    for (size_t k = 0; k < 3 && status == HUBTAIL_OK; k++)
        if (columns[k] != HUBTAIL_NO_COLUMN)
            status = hubtail_rows_counts(rows, columns[k], numbers[k], err);
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++) {
        uint64_t cells[3];
        for (size_t k = 0; k < 3; k++)
            cells[k] = columns[k] == HUBTAIL_NO_COLUMN ? 1 : numbers[k][i];
        status = add_row(r, rows, i, cells, err);
    }
    return status;
}

/* An unlinked case has no offspring, and is a cluster of one. */
static hubtail_status finish(number_reader *r, const hubtail_table *table,
                             hubtail_cascade_input *input, hubtail_error *err)
{
    bool sizes = r->found->kind == HUBTAIL_CASCADE_SIZES;
    number_list *list = &r->list;
    hubtail_status status = HUBTAIL_OK;
    for (size_t value = 0; value < SMALL && status == HUBTAIL_OK; value++)
        if (r->small[value])
            status = append(list, value, r->small[value], 1, err);
    if (status == HUBTAIL_OK && !list->size)
        return hubtail_table_fail(table, 0, err, "%s",
                                  r->missing
                                      ? "every row lacks a number"
                                      : "there are no data below the header, or every count is 0");
    if (status == HUBTAIL_OK)
        status = append(list, sizes, input->options.unlinked, 1, err);
    if (status != HUBTAIL_OK)
        return status;
    input->info.missing = r->missing;
    hubtail_error cause;
    status = sizes ? hubtail_cascades_from_sizes(list->values, list->index_cases, list->counts,
                                                 list->size, &input->cascades, &cause)
                   : hubtail_cascades_from_offspring(list->values, list->counts, list->size,
                                                     &input->cascades, &cause);
    if (status != HUBTAIL_OK)
        hubtail_table_message(table, 0, err, "%s", cause.message);
    return status;
}

hubtail_status hubtail_cascade_numbers_read(hubtail_table *table,
                                            const hubtail_cascade_columns *found,
                                            hubtail_cascade_input *input, hubtail_error *err)
{
    number_reader r = {.found = found};
    hubtail_rows rows;
    hubtail_status status;
    do {
        status = hubtail_table_next(table, &rows, err);
        if (status == HUBTAIL_OK)
            status = rows.count ? add_rows(&r, &rows, err) : finish(&r, table, input, err);
    } while (status == HUBTAIL_OK && rows.count);
    free(r.list.values);
    free(r.list.counts);
    free(r.list.index_cases);
    return status;
}

static hubtail_status read_table(hubtail_table *table, hubtail_cascade_kind asked,
                                 const hubtail_run *run, hubtail_cascade_input *input,
                                 hubtail_error *err)
{
    const hubtail_cascade_read_options *o = &input->options;
    const char *names[] = {o->parent, o->child, o->tree, o->column, o->count, o->index_cases};
    /* Every number here is whole, so a row such as 1,5 is two cells. */
    hubtail_table_options hints = {names, G_N_ELEMENTS(names), HUBTAIL_EXPECT_SEVERAL, o->dialect};
    hubtail_cascade_columns found;
    hubtail_status status = hubtail_table_read_head(table, &hints, err);
    if (status == HUBTAIL_OK)
        status = hubtail_cascade_columns_find(table, o, asked, &found, err);
    if (status != HUBTAIL_OK)
        return status;
    for (size_t i = 0; i < G_N_ELEMENTS(found.columns); i++)
        input->info.columns[i] = hubtail_column_describe(table, found.columns[i]);
    return found.kind == HUBTAIL_CASCADE_TREES
               ? hubtail_links_read(table, &found, run, input, err)
               : hubtail_cascade_numbers_read(table, &found, input, err);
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
        status = hubtail_source_peek(table->source, &text, err);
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
        free(input->labels->of);
        free(input->labels);
    }
    *input = (hubtail_cascade_input){0};
}
