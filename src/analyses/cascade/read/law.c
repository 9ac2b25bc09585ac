/* An offspring law from a command's argument. */
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyses/cascade/read/numbers.h"

enum { MAX_OFFSPRING = 10000000 };

#define FORMS                                                                                      \
    "a law is weights such as 60,2326,53,3, a file of offspring counts, poisson:R, geometric:R, "  \
    "nbinom:R,k, binomial:d,q or zipf:exponent"

typedef struct {
    hubtail_law law;
    double numbers[];
} owned_law;

static hubtail_status new_weights(size_t count, owned_law **made, hubtail_error *err)
{
    *made = calloc(1, sizeof **made + count * sizeof(double));
    if (!*made)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu weights", count);
    (*made)->law = (hubtail_law){.weights = (*made)->numbers, .num_weights = count};
    return HUBTAIL_OK;
}

/* Reads a list into the weights of a new law. */
static hubtail_status read_numbers(const char *list, owned_law **made, hubtail_error *err)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    hubtail_status status = new_weights(g_strv_length(items), made, err);
    for (size_t i = 0; status == HUBTAIL_OK && items[i]; i++) {
        char *item = g_strstrip(items[i]), *end;
        (*made)->numbers[i] = g_ascii_strtod(item, &end);
        if (end == item || *end || isnan((*made)->numbers[i]))
            return hubtail_fail(err, HUBTAIL_EINVAL, "\"%s\" in the law is not a number; " FORMS,
                                hubtail_cell_excerpt(hubtail_cell_of(item)).text);
    }
    return status;
}

static hubtail_status read_family(hubtail_law_family family, const char *list, owned_law **made,
                                  hubtail_error *err)
{
    hubtail_status status = read_numbers(list, made, err);
    if (status != HUBTAIL_OK || family == HUBTAIL_LAW_WEIGHTS)
        return status;
    const char *second = hubtail_law_parameter(family, 1);
    size_t count = (*made)->law.num_weights;
    if (count != (second ? 2 : 1))
        return hubtail_fail(
            err, HUBTAIL_EINVAL, "the law has %zu parameter%s, but its form is %s:%s%s%s", count,
            count == 1 ? "" : "s", hubtail_law_name(family), hubtail_law_parameter(family, 0),
            second ? "," : "", second ? second : "");
    (*made)->law = (hubtail_law){.family = family};
    memcpy((*made)->law.parameters, (*made)->numbers, count * sizeof(double));
    return HUBTAIL_OK;
}

static hubtail_status take_histogram(const hubtail_table *table, const hubtail_histogram *offspring,
                                     owned_law **made, hubtail_error *err)
{
    double most = offspring->values[offspring->size - 1];
    if (most > MAX_OFFSPRING)
        return hubtail_table_refuse(table, 0, err,
                                    "%.0f children are above the limit of %d for a law", most,
                                    MAX_OFFSPRING);
    hubtail_status status = new_weights((size_t)most + 1, made, err);
    for (size_t i = 0; status == HUBTAIL_OK && i < offspring->size; i++)
        (*made)->numbers[(size_t)offspring->values[i]] = (double)offspring->counts[i];
    return status;
}

/* No option can name these columns, and a lone one without a name could as well be weights. */
static hubtail_status find_columns(const hubtail_table *table,
                                   const hubtail_cascade_read_options *options,
                                   hubtail_cascade_columns *found, hubtail_error *err)
{
    const hubtail_cascade_read_options in_order = {.column = "1", .count = "2"};
    if (!table->named && table->width == 2 && table->columns->increasing)
        options = &in_order;
    if (hubtail_cascade_columns_find(table, options, HUBTAIL_CASCADE_OFFSPRING, found, NULL) ==
            HUBTAIL_OK &&
        (hubtail_column_has_role(table, found->columns[0], HUBTAIL_ROLE_OFFSPRING) ||
         (found->columns[1] != HUBTAIL_NO_COLUMN &&
          !hubtail_column_has_role(table, found->columns[0], HUBTAIL_ROLE_SIZE) &&
          !hubtail_column_has_role(table, found->columns[0], HUBTAIL_ROLE_SOURCE))))
        return HUBTAIL_OK;
    return hubtail_columns_fail(
        table,
        "a law's file has the header offspring,count, or offspring alone above one row a case",
        err);
}

static hubtail_status read_file(const char *path, const hubtail_dialect *dialect,
                                const hubtail_run *run, owned_law **made, hubtail_error *err)
{
    hubtail_table *table = NULL;
    hubtail_cascade_input input = {0};
    hubtail_cascade_columns found;
    hubtail_table_options hints = {.expect = HUBTAIL_EXPECT_SEVERAL};
    if (dialect)
        hints.dialect = *dialect;
    hubtail_status status = hubtail_table_open(path, &hints, run, &table, err);
    if (status == HUBTAIL_OK)
        status = find_columns(table, &input.options, &found, err);
    if (status == HUBTAIL_OK)
        status = hubtail_cascade_numbers_read(table, &found, run, &input, err);
    if (status == HUBTAIL_OK && input.info.missing)
        status = hubtail_table_fail(table, 0, err, "a row lacks a number, so the law is not whole");
    if (status == HUBTAIL_OK)
        status = take_histogram(table, input.cascades->offspring, made, err);
    hubtail_cascade_input_clear(&input);
    hubtail_table_close(table);
    return status;
}

static hubtail_status read_any(const char *text, const hubtail_dialect *dialect,
                               const hubtail_run *run, owned_law **made, hubtail_error *err)
{
    size_t length = strcspn(text, ":");
    bool is_file = strcmp(text, "-") == 0 || g_file_test(text, G_FILE_TEST_EXISTS);
    for (hubtail_law_family family = 0; family < HUBTAIL_NUM_LAWS; family++)
        if (hubtail_cell_is((hubtail_cell){.text = text, .length = length},
                            hubtail_law_name(family)) &&
            (text[length] || !is_file))
            return read_family(family, text + length + (text[length] == ':'), made, err);
    if (strchr(text, ',') && !text[length] && !is_file)
        return read_numbers(text, made, err);
    if (is_file)
        return read_file(text, dialect, run, made, err);
    return hubtail_fail(err, HUBTAIL_EINVAL, "\"%s\" is neither a law nor a file; " FORMS,
                        hubtail_cell_excerpt(hubtail_cell_of(text)).text);
}

hubtail_status hubtail_read_law(const char *text, const hubtail_dialect *dialect,
                                const hubtail_run *run, hubtail_law **law, hubtail_error *err)
{
    owned_law *made = NULL;
    double first_mass;
    hubtail_status status = read_any(text, dialect, run, &made, err);
    if (status == HUBTAIL_OK)
        status = hubtail_law_masses(&made->law, 1, &first_mass, err);
    if (status == HUBTAIL_OK)
        *law = &made->law;
    else
        free(made);
    return status;
}
