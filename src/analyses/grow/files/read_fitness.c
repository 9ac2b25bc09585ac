/* The nodes' fitness, from a command's argument. */
#include <hubtail/grow_files.h>

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "io/table/columns.h"
#include "io/values/convert.h"

typedef struct {
    double *values;
    size_t size, capacity;
} fitness_list;

static hubtail_status extend(fitness_list *list, size_t more, hubtail_error *err)
{
    list->size += more;
    return hubtail_reserve(&list->values, &list->capacity, list->size, sizeof *list->values)
               ? HUBTAIL_OK
               : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu fitness values", list->size);
}

static hubtail_status read_number(const char *item, const char *text, double *number,
                                  hubtail_error *err)
{
    char *end;
    *number = g_ascii_strtod(item, &end);
    if (end != item && !end[strspn(end, " ")])
        return HUBTAIL_OK;
    return hubtail_fail(
        err, HUBTAIL_EINVAL,
        "\"%s\" is neither a fitness nor a file; a fitness is uniform, exponential, "
        "lognormal:SIGMA, values to choose among such as 1,1,5, or a file with one value a node",
        hubtail_cell_excerpt(hubtail_cell_of(text)).text);
}

static hubtail_status read_list(const char *text, fitness_list *list, hubtail_error *err)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    hubtail_status status = extend(list, g_strv_length(items), err);
    for (size_t i = 0; status == HUBTAIL_OK && items[i]; i++)
        status = read_number(items[i], text, &list->values[i], err);
    return status;
}

static size_t column_named(const hubtail_table *table, const char *name)
{
    for (size_t i = 0; i < table->width; i++)
        if (table->columns[i].name && g_ascii_strcasecmp(table->columns[i].name, name) == 0)
            return i;
    return HUBTAIL_NO_COLUMN;
}

/* A row's place is its node, so a column of nodes, if there is one, must agree. */
static hubtail_status add_rows(fitness_list *list, const hubtail_rows *rows, size_t column,
                               size_t node_column, hubtail_error *err)
{
    size_t first = list->size;
    uint64_t nodes[HUBTAIL_BATCH_ROWS];
    bool numbered = node_column != HUBTAIL_NO_COLUMN;
    hubtail_status status = extend(list, rows->count, err);
    if (status == HUBTAIL_OK)
        status = hubtail_rows_numbers(rows, column, list->values + first, err);
    if (status == HUBTAIL_OK && numbered)
        status = hubtail_rows_counts(rows, node_column, nodes, err);
    for (size_t i = 0; status == HUBTAIL_OK && i < rows->count; i++) {
        if (!(list->values[first + i] >= 0))
            return hubtail_table_fail(rows->table, rows->lines[i], err,
                                      "the fitness is missing or negative");
        if (numbered && nodes[i] != first + i)
            return hubtail_table_fail(rows->table, rows->lines[i], err,
                                      "the rows must be nodes 0, 1, 2 and so on, and this one is "
                                      "not node %zu",
                                      first + i);
    }
    return status;
}

static hubtail_status read_table(hubtail_table *table, fitness_list *list, hubtail_error *err)
{
    size_t column = hubtail_columns_in_use(table) == 1
                        ? hubtail_column_other_than(table, HUBTAIL_NO_COLUMN)
                        : column_named(table, "fitness");
    if (column == HUBTAIL_NO_COLUMN)
        return hubtail_columns_fail(table, "a fitness file has one column, or one named fitness",
                                    err);
    size_t node_column = MIN(column_named(table, "node"), column_named(table, "id"));
    hubtail_rows rows;
    hubtail_status status;
    do {
        status = hubtail_table_next(table, &rows, err);
        if (status == HUBTAIL_OK && rows.count)
            status = add_rows(list, &rows, column, node_column, err);
    } while (status == HUBTAIL_OK && rows.count);
    return status;
}

static hubtail_status read_file(const char *path, const hubtail_dialect *dialect,
                                const hubtail_run *run, fitness_list *list, hubtail_error *err)
{
    hubtail_table *table = NULL;
    const hubtail_table_options hints = {(const char *[]){"fitness"}, 1, HUBTAIL_EXPECT_ONE,
                                         dialect ? *dialect : (hubtail_dialect){0}};
    hubtail_status status = hubtail_table_open(path, &hints, run, &table, err);
    if (status == HUBTAIL_OK)
        status = read_table(table, list, err);
    hubtail_table_close(table);
    return status;
}

static hubtail_fitness_kind kind_of(const char *text)
{
    if (g_ascii_strcasecmp(text, "uniform") == 0)
        return HUBTAIL_FITNESS_UNIFORM;
    if (g_ascii_strcasecmp(text, "exponential") == 0)
        return HUBTAIL_FITNESS_EXPONENTIAL;
    if (g_ascii_strncasecmp(text, "lognormal:", strlen("lognormal:")) == 0)
        return HUBTAIL_FITNESS_LOGNORMAL;
    bool is_file = strcmp(text, "-") == 0 || g_file_test(text, G_FILE_TEST_EXISTS);
    return is_file ? HUBTAIL_FITNESS_GIVEN : HUBTAIL_FITNESS_CHOICE;
}

hubtail_status hubtail_read_fitness(const char *text, const hubtail_dialect *dialect,
                                    const hubtail_run *run, hubtail_fitness *fitness,
                                    hubtail_error *err)
{
    hubtail_fitness_kind kind = kind_of(text);
    fitness_list list = {0};
    double sigma = 0;
    hubtail_status status = HUBTAIL_OK;
    if (kind == HUBTAIL_FITNESS_LOGNORMAL)
        status = read_number(strchr(text, ':') + 1, text, &sigma, err);
    else if (kind == HUBTAIL_FITNESS_CHOICE)
        status = read_list(text, &list, err);
    else if (kind == HUBTAIL_FITNESS_GIVEN)
        status = read_file(text, dialect, run, &list, err);
    if (status == HUBTAIL_OK)
        *fitness = (hubtail_fitness){kind, sigma, list.values, list.size};
    else
        free(list.values);
    return status;
}

void hubtail_fitness_clear(hubtail_fitness *fitness)
{
    free((void *)fitness->values);
    *fitness = (hubtail_fitness){0};
}
