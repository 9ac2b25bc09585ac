/* Counts in intervals: two columns of edges, one of lower edges, or one of labels. */
#include <glib.h>
#include <hubtail/read.h>
#include <math.h>
#include <stdlib.h>

#include "io/sample/bin_label.h"
#include "io/table/columns.h"
#include "io/values/convert.h"
#include "io/values/number.h"

#define NONE HUBTAIL_NO_COLUMN

enum { LOW, HIGH, COUNT, NUM_COLUMNS };

typedef struct {
    hubtail_bin_label bin;
    uint64_t count, line;
} bin_row;

typedef struct {
    hubtail_table *table;
    size_t columns[NUM_COLUMNS], size;
    bin_row rows[HUBTAIL_BINS_LIMIT];
    double edges[HUBTAIL_BINS_LIMIT + 1];
    uint64_t counts[HUBTAIL_BINS_LIMIT];
} bin_reader;

/* Columns without a usual name take the roles that are left, in order, if their number fits. */
static hubtail_status find_columns(const hubtail_table *table,
                                   const hubtail_sample_options *options,
                                   size_t columns[NUM_COLUMNS], hubtail_error *err)
{
    if (table->format.graph || table->format.edges)
        return hubtail_table_fail(table, 0, err, "this is a network, not a table of bins");
    hubtail_status status = hubtail_column_find(table, options->column, "--column",
                                                HUBTAIL_ROLE_LOW, &columns[LOW], err);
    if (status == HUBTAIL_OK)
        status = hubtail_column_find(table, options->count, "--count", HUBTAIL_ROLE_COUNT,
                                     &columns[COUNT], err);
    if (status == HUBTAIL_OK)
        status = hubtail_column_find(table, NULL, NULL, HUBTAIL_ROLE_HIGH, &columns[HIGH], err);
    if (status != HUBTAIL_OK)
        return status;
    size_t in_use = hubtail_columns_in_use(table);
    /* Beside labels, a third column is no edge. Nor is one after the counts. */
    size_t first = hubtail_column_other_than(table, NONE);
    size_t second = hubtail_column_other_than(table, first);
    if (in_use == 2 && columns[LOW] == NONE && columns[COUNT] == NONE &&
        table->columns[first].numeric && !table->columns[first].increasing &&
        (!table->columns[second].numeric || table->columns[second].increasing))
        columns[LOW] = second; /* only it holds what bins need */
    if (columns[LOW] == NONE && columns[COUNT] != NONE && first != columns[COUNT] &&
        first != NONE && !table->columns[first].numeric)
        columns[LOW] = first; /* a cell that is no bin's label will say so */
    bool paired = in_use == 3 && !options->column && table->columns[first].numeric &&
                  (columns[COUNT] == NONE || columns[COUNT] > first + 1);
    for (size_t role = 0, next = 0; role < NUM_COLUMNS && (in_use == 2 || paired); role++) {
        while (next < table->width && (table->columns[next].idle || next == columns[LOW] ||
                                       next == columns[HIGH] || next == columns[COUNT]))
            next++;
        if (columns[role] == NONE && next < table->width && (role != HIGH || paired))
            columns[role] = next;
    }
    if (columns[LOW] == NONE || columns[COUNT] == NONE || columns[LOW] == columns[COUNT] ||
        columns[HIGH] == columns[LOW] || columns[HIGH] == columns[COUNT])
        return hubtail_columns_fail(table,
                                    "bins take columns named low, high and count; or give --column "
                                    "for their labels or lower edges, and --count",
                                    err);
    return HUBTAIL_OK;
}

/* A missing upper edge leaves the bin open. */
static hubtail_status read_edges(const hubtail_rows *row, const size_t *columns,
                                 hubtail_bin_label *bin, hubtail_error *err)
{
    hubtail_table *table = row->table;
    hubtail_cell cell = hubtail_rows_cell(row, 0, columns[LOW]);
    if (columns[HIGH] == NONE && !hubtail_cell_is_number(cell)) {
        bool comma = table->decimal_mark ? table->decimal_mark == ',' : table->separator == ';';
        if (hubtail_parse_bin_label(cell, comma ? ',' : '.', bin) ||
            hubtail_parse_bin_label(cell, comma ? '.' : ',', bin))
            return HUBTAIL_OK;
        return hubtail_table_fail(table, *row->lines, err,
                                  "\"%s\" is not a bin such as 10-19, [10,20) or 100+",
                                  hubtail_cell_excerpt(cell).text);
    }
    *bin = (hubtail_bin_label){0};
    hubtail_status status = hubtail_rows_numbers(row, columns[LOW], &bin->low, err);
    if (status == HUBTAIL_OK && isnan(bin->low))
        return hubtail_table_fail(table, *row->lines, err, "the bin has no lower edge");
    bin->high = columns[HIGH] == NONE ? bin->low : NAN;
    if (status == HUBTAIL_OK && columns[HIGH] != NONE &&
        !hubtail_cell_is_infinity(hubtail_rows_cell(row, 0, columns[HIGH])))
        status = hubtail_rows_numbers(row, columns[HIGH], &bin->high, err);
    bin->high = isnan(bin->high) ? INFINITY : bin->high;
    return status;
}

static hubtail_status add_row(bin_reader *reader, const hubtail_rows *row, hubtail_error *err)
{
    if (reader->size == HUBTAIL_BINS_LIMIT)
        return hubtail_table_refuse(row->table, *row->lines, err,
                                    "there are over %d bins, the limit", HUBTAIL_BINS_LIMIT);
    bin_row *added = &reader->rows[reader->size++];
    added->line = *row->lines;
    hubtail_status status = read_edges(row, reader->columns, &added->bin, err);
    if (status == HUBTAIL_OK)
        status = hubtail_rows_counts(row, reader->columns[COUNT], &added->count, err);
    if (status == HUBTAIL_OK && added->count == HUBTAIL_NO_COUNT)
        return hubtail_table_fail(row->table, added->line, err,
                                  "the bin has no count; write 0 if it is empty");
    return status;
}

static int by_edges(const void *first, const void *second)
{
    const bin_row *a = first, *b = second;
    if (a->bin.low != b->bin.low)
        return a->bin.low < b->bin.low ? -1 : 1;
    if (a->bin.high != b->bin.high)
        return a->bin.high < b->bin.high ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static hubtail_status read_rows(bin_reader *reader, hubtail_error *err)
{
    hubtail_table *table = reader->table;
    hubtail_rows rows;
    hubtail_status status;
    do {
        status = hubtail_table_next(table, &rows, err);
        for (size_t i = 0; status == HUBTAIL_OK && i < rows.count; i++)
            status = add_row(
                reader, &(hubtail_rows){table, 1, rows.cells + i * table->width, rows.lines + i},
                err);
    } while (status == HUBTAIL_OK && rows.count);
    qsort(reader->rows, reader->size, sizeof *reader->rows, by_edges);
    return status;
}

/* A column of nothing but numbers gives lower edges, and its last bin is open. */
static void extend_lower_edges(bin_reader *reader)
{
    for (size_t i = 0; i < reader->size; i++)
        if (reader->columns[HIGH] != NONE || reader->rows[i].bin.low != reader->rows[i].bin.high)
            return;
    for (size_t i = 0; i < reader->size; i++)
        reader->rows[i].bin.high = i + 1 < reader->size ? reader->rows[i + 1].bin.low : INFINITY;
}

/* Whether the bins are written as 1-4, 5-9 and not as 1-5, 5-10. Most of them decide, so that an
 * error names the odd one. */
static bool are_inclusive(const bin_reader *reader)
{
    size_t stepping = 0, meeting = 0;
    for (size_t i = 1; i < reader->size; i++) {
        const hubtail_bin_label *before = &reader->rows[i - 1].bin, *bin = &reader->rows[i].bin;
        stepping += bin->low == floor(bin->low) && bin->low == before->high + 1;
        meeting += bin->low == before->high && before->high_end != HUBTAIL_END_EXCLUDED &&
                   bin->low_end != HUBTAIL_END_EXCLUDED;
    }
    return stepping > meeting;
}

/* The table of `hubtail degrees --log-bins` has Poisson densities only if it is of integers. */
static bool is_of_degrees(const hubtail_table *table)
{
    for (size_t i = 0; i < table->width; i++)
        if (g_strcmp0(table->columns[i].name, "poisson_density") == 0)
            return table->columns[i].numeric;
    return false;
}

/* Turns the rows into edges that each bin shares with the next. */
static hubtail_status join_rows(bin_reader *reader, bool inclusive, bool integers,
                                hubtail_error *err)
{
    for (size_t i = 0; i < reader->size; i++) {
        const bin_row *row = &reader->rows[i];
        const hubtail_bin_label *bin = &row->bin;
        bool holds_high = bin->high_end ? bin->high_end == HUBTAIL_END_INCLUDED : inclusive;
        double low = bin->low + (integers && bin->low_end == HUBTAIL_END_EXCLUDED);
        double high = bin->high + (integers && holds_high);
        if (!(low < high))
            return hubtail_table_fail(reader->table, row->line, err,
                                      "a bin from %.15g to %.15g can hold nothing", bin->low,
                                      bin->high);
        if (integers && (low != floor(low) || high != floor(high)))
            return hubtail_table_fail(reader->table, row->line, err,
                                      "bins of integers need whole edges, not %.15g and %.15g",
                                      bin->low, bin->high);
        if (i && low != reader->edges[i])
            return hubtail_table_fail(
                reader->table, row->line, err,
                "the bin from %.15g %s that of line %" G_GUINT64_FORMAT ", which ends at %.15g%s",
                bin->low, low < reader->edges[i] ? "overlaps" : "leaves a gap after", row[-1].line,
                row[-1].bin.high,
                low < reader->edges[i] ? ""
                                       : "; make them meet, or list an empty bin with count 0");
        reader->edges[i] = low;
        reader->edges[i + 1] = high;
        reader->counts[i] = row->count;
    }
    return HUBTAIL_OK;
}

static hubtail_status make_bins(bin_reader *reader, hubtail_support support, hubtail_bins **bins,
                                hubtail_error *err)
{
    if (reader->size < HUBTAIL_MIN_TAIL_BINS)
        return hubtail_table_fail(reader->table,
                                  reader->size ? reader->rows[reader->size - 1].line : 0, err,
                                  "too few bins: the table has %zu, and a fit needs %d",
                                  reader->size, HUBTAIL_MIN_TAIL_BINS);
    extend_lower_edges(reader);
    bool inclusive = are_inclusive(reader);
    bool discrete =
        support ? support == HUBTAIL_SUPPORT_DISCRETE : inclusive || is_of_degrees(reader->table);
    hubtail_status status = join_rows(reader, inclusive, inclusive || discrete, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_error cause;
    status = hubtail_bins_new(reader->edges, reader->counts, reader->size, discrete, bins, &cause);
    if (status != HUBTAIL_OK)
        hubtail_table_message(reader->table, 0, err, "%-s", cause.marked);
    return status;
}

hubtail_status hubtail_read_bins(const char *path, const hubtail_sample_options *options,
                                 hubtail_support support, const hubtail_run *run,
                                 hubtail_bins **bins, hubtail_sample_info *info, hubtail_error *err)
{
    static const hubtail_sample_options defaults;
    options = options ? options : &defaults;
    if (options->source || options->target || options->direction || options->degree ||
        options->modes || options->side)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the options for an edge list do not go with --as bins");
    bin_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to read bins");
    const char *names[] = {options->column, options->count};
    hubtail_table_options hints = {.names = names,
                                   .num_names = G_N_ELEMENTS(names),
                                   .expect = HUBTAIL_EXPECT_SEVERAL,
                                   .dialect = options->dialect};
    hubtail_status status = hubtail_table_open(path, &hints, run, &reader->table, err);
    if (status == HUBTAIL_OK)
        status = find_columns(reader->table, options, reader->columns, err);
    if (status == HUBTAIL_OK)
        status = read_rows(reader, err);
    if (status == HUBTAIL_OK)
        status = make_bins(reader, support, bins, err);
    if (status == HUBTAIL_OK) {
        *info = (hubtail_sample_info){.kind = HUBTAIL_SAMPLE_BINS};
        for (size_t i = 0; i < NUM_COLUMNS; i++)
            info->columns[i] = hubtail_column_describe(reader->table, reader->columns[i]);
    }
    hubtail_table_close(reader->table);
    free(reader);
    return status;
}
