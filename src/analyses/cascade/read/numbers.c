/* Offspring counts, sizes, lengths and totals by generation, from the rows of a table or from
 * arrays. */
#include "analyses/cascade/read/numbers.h"

#include <math.h>
#include <stdlib.h>

#include "analyses/cascade/read/cluster_cells.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "data/cascades.h"
#include "data/noise.h"
#include "io/table/read_rows.h"

/* Most rows of a long list are small numbers, which are tallied in place of being listed. */
enum { SMALL = 1024, ROWS_A_POLL = 1 << 16 };

typedef struct {
    hubtail_cascade_kind kind;
    const size_t *columns; /* NULL for arrays */
    hubtail_cascade_input *input;
    double *values; /* these two hold offspring counts, and `clusters` any other kind */
    uint64_t *counts;
    hubtail_cluster_class *clusters;
    size_t size, capacities[3];
    uint64_t small[SMALL], missing;
} number_list;

typedef struct {
    double value, index_cases, detection; /* NaN if missing */
    uint64_t count, more;
} number_row;

static number_row plain_row(double value, uint64_t count)
{
    return (number_row){.value = value, .index_cases = 1, .count = count};
}

static hubtail_status append(number_list *list, number_row row, hubtail_error *err)
{
    size_t at = list->size++, *capacity = list->capacities;
    bool offspring = list->kind == HUBTAIL_CASCADE_OFFSPRING;
    if (offspring ? !hubtail_reserve(&list->values, &capacity[0], at + 1, sizeof *list->values) ||
                        !hubtail_reserve(&list->counts, &capacity[1], at + 1, sizeof *list->counts)
                  : !hubtail_reserve(&list->clusters, &capacity[2], at + 1, sizeof *list->clusters))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu rows", at + 1);
    if (offspring) {
        list->values[at] = row.value;
        list->counts[at] = row.count;
        return HUBTAIL_OK;
    }
    hubtail_cluster_class *cluster = &list->clusters[at];
    hubtail_status status = hubtail_cluster_of(row.value, row.index_cases, row.count, cluster, err);
    if (status == HUBTAIL_OK) {
        cluster->more |= row.more;
        cluster->detection = row.detection;
    }
    return status;
}

static inline hubtail_status add(number_list *list, number_row row, hubtail_error *err)
{
    double value = row.value;
    if (row.count == 1 && row.index_cases == 1 && !row.more && row.detection == 0 && value >= 0 &&
        value < SMALL && value == (int)value)
        list->small[(int)value]++;
    else if (row.count == HUBTAIL_NO_COUNT || isnan(value + row.index_cases + row.detection))
        list->missing += row.count > 0;
    else if (row.count > 0)
        return append(list, row, err);
    return HUBTAIL_OK;
}

/* An unlinked case has no offspring, and is a cluster of one. */
static hubtail_status finish(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    number_list *list = context;
    hubtail_cascade_input *input = list->input;
    bool offspring = list->kind == HUBTAIL_CASCADE_OFFSPRING;
    hubtail_status status = HUBTAIL_OK;
    for (int value = 0; value < SMALL && status == HUBTAIL_OK; value++)
        if (list->small[value])
            status = append(list, plain_row(value, list->small[value]), err);
    if (status == HUBTAIL_OK && !list->size)
        return hubtail_fail(err, HUBTAIL_EDATA, "%s, or every count is 0",
                            list->missing   ? "every row lacks a number"
                            : list->columns ? "there are no data below the header"
                                            : "there are no cases");
    if (status == HUBTAIL_OK)
        status = append(list, plain_row(!offspring, input->options.unlinked), err);
    if (status != HUBTAIL_OK)
        return status;
    input->info.missing = list->missing;
    return offspring ? hubtail_cascades_from_offspring(list->values, list->counts, list->size,
                                                       &input->cascades, err)
                     : hubtail_cascades_from_clusters(list->kind, list->clusters, list->size,
                                                      &input->cascades, err);
}

static void release(number_list *list)
{
    free(list->values);
    free(list->counts);
    free(list->clusters);
}

static double number_of(uint64_t cell)
{
    return cell == HUBTAIL_NO_COUNT ? NAN : (double)(int64_t)cell;
}

/* A batch holds one column after another, with `more` in the place of the flags. A column that the
 * table lacks is left unwritten. */
static hubtail_status convert_rows(const void *context, const hubtail_rows *rows, void *converted,
                                   hubtail_error *err)
{
    const number_list *list = context;
    const size_t *columns = list->columns, n = rows->count;
    uint64_t *cells = converted, *more = cells + HUBTAIL_AT_ONGOING * n;
    hubtail_status status =
        list->kind == HUBTAIL_CASCADE_OFFSPRING
            ? hubtail_rows_counts(rows, columns[HUBTAIL_AT_VALUE], cells, err)
            : hubtail_rows_sizes(rows, columns[HUBTAIL_AT_VALUE], cells, more, err);
    for (size_t k = HUBTAIL_AT_COUNT; k < HUBTAIL_CASCADE_COLUMNS && status == HUBTAIL_OK; k++)
        if (columns[k] != HUBTAIL_NO_COLUMN)
            status = k == HUBTAIL_AT_ONGOING ? hubtail_rows_ongoing(rows, columns[k], more, err)
                     : k == HUBTAIL_AT_DETECTION
                         ? hubtail_rows_chances(rows, columns[k], (double *)(cells + k * n), err)
                         : hubtail_rows_counts(rows, columns[k], cells + k * n, err);
    return status;
}

static inline number_row row_at(const number_list *list, const uint64_t *cells, size_t n)
{
    number_row row = plain_row(number_of(*cells), 1);
    if (list->columns[HUBTAIL_AT_COUNT] != HUBTAIL_NO_COLUMN)
        row.count = cells[HUBTAIL_AT_COUNT * n];
    if (list->kind == HUBTAIL_CASCADE_OFFSPRING)
        return row;
    row.more = cells[HUBTAIL_AT_ONGOING * n];
    if (list->columns[HUBTAIL_AT_INDEX_CASES] != HUBTAIL_NO_COLUMN)
        row.index_cases = number_of(cells[HUBTAIL_AT_INDEX_CASES * n]);
    if (list->columns[HUBTAIL_AT_DETECTION] != HUBTAIL_NO_COLUMN)
        row.detection = *(const double *)(cells + HUBTAIL_AT_DETECTION * n);
    if (list->kind == HUBTAIL_CASCADE_GENERATIONS && row.value < HUBTAIL_MAX_COUNT)
        row.value += row.index_cases;
    return row;
}

/* For a row with no index case, or with a size below them. A band such as "under 5" starts at the
 * index cases, and generations of no parents and no children only pad a table. */
static hubtail_status mend_row(const number_list *list, const hubtail_rows *rows, size_t i,
                               number_row *row, hubtail_error *err)
{
    double short_by = row->index_cases - row->value;
    if (!(number_of(row->count) > 0) || isnan(short_by))
        return HUBTAIL_OK;
    if (row->index_cases > 0 && (double)row->more >= short_by) {
        row->more -= row->more == HUBTAIL_OPEN_ENDED ? 0 : (uint64_t)short_by;
        row->value = row->index_cases;
        return HUBTAIL_OK;
    }
    if (list->kind == HUBTAIL_CASCADE_GENERATIONS && row->value == 0) {
        row->count = 0;
        return HUBTAIL_OK;
    }
    if (list->kind != HUBTAIL_CASCADE_SIZES)
        return hubtail_table_fail(
            rows->table, rows->lines[i], err, "%-s",
            list->kind == HUBTAIL_CASCADE_LENGTHS
                ? "the length is 0; a length counts generations, and is 1 for a lone case"
                : "a generation has children but no parents; give --as trees if these are ids");
    return hubtail_table_fail(rows->table, rows->lines[i], err,
                              "the size is %.0f, with %.0f as index cases; a cluster has at least "
                              "one index case, and its size includes them%-s",
                              row->value, row->index_cases,
                              list->columns[HUBTAIL_AT_INDEX_CASES] == HUBTAIL_NO_COLUMN
                                  ? ""
                                  : "; --index-cases none takes one for each cluster");
}

static hubtail_status add_rows(void *context, const hubtail_rows *rows, const void *converted,
                               hubtail_error *err)
{
    number_list *list = context;
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++) {
        number_row row = row_at(list, (const uint64_t *)converted + i, rows->count);
        if (list->kind != HUBTAIL_CASCADE_OFFSPRING &&
            (row.value < row.index_cases || row.index_cases == 0))
            status = mend_row(list, rows, i, &row, err);
        if (status == HUBTAIL_OK)
            status = add(list, row, err);
    }
    return status;
}

hubtail_status hubtail_cascade_numbers_read(hubtail_table *table,
                                            const hubtail_cascade_columns *found,
                                            const hubtail_run *run, hubtail_cascade_input *input,
                                            hubtail_error *err)
{
    number_list list = {.kind = found->kind, .columns = found->columns, .input = input};
    const hubtail_row_reader reader = {convert_rows, HUBTAIL_CASCADE_COLUMNS * sizeof(uint64_t),
                                       add_rows, &list};
    hubtail_status status = hubtail_read_rows(table, &reader, err);
    hubtail_error cause;
    if (status == HUBTAIL_OK) {
        status = hubtail_parallel_for(run, "counting", 1, 1, finish, &list, &cause);
        if (status != HUBTAIL_OK)
            hubtail_table_message(table, 0, err, "%-s", cause.marked);
    }
    release(&list);
    return status;
}

hubtail_status hubtail_take_cascade_numbers(const double *values, const double *index_cases,
                                            const uint64_t *counts, size_t n,
                                            const hubtail_cascade_read_options *options,
                                            const hubtail_run *run, hubtail_cascade_input *input,
                                            hubtail_error *err)
{
    number_list list = {.kind = options ? options->kind : HUBTAIL_CASCADE_AUTO};
    if (list.kind != HUBTAIL_CASCADE_SIZES &&
        (index_cases ||
         (list.kind != HUBTAIL_CASCADE_OFFSPRING && list.kind != HUBTAIL_CASCADE_LENGTHS)))
        return hubtail_fail(
            err, HUBTAIL_EINVAL,
            "the numbers must be sizes, or lengths or offspring counts with no index cases");
    hubtail_progress progress = {.run = run, .stage = "reading", .total = n};
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < n && status == HUBTAIL_OK; i++) {
        number_row row = plain_row(hubtail_whole_without_noise(values[i]), counts ? counts[i] : 1);
        row.index_cases = index_cases ? index_cases[i] : 1;
        status = add(&list, row, err);
        if (status == HUBTAIL_OK && (i + 1) % ROWS_A_POLL == 0)
            status = hubtail_progress_report(&progress, i, err);
    }
    hubtail_cascade_input taken = {.options = *options};
    list.input = &taken;
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "counting", 1, 1, finish, &list, err);
    if (status == HUBTAIL_OK)
        *input = taken;
    else
        hubtail_cascade_input_clear(&taken);
    release(&list);
    return status;
}
