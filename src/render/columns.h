/* Tables of numbers, which may be too long for a tree, as CSV and as JSON. */
#ifndef HUBTAIL_RENDER_COLUMNS_H
#define HUBTAIL_RENDER_COLUMNS_H

#include <stdint.h>
#include <stdio.h>

enum { HUBTAIL_MAX_NUMBER_COLUMNS = 8 };

/* Borrows one array: of finite numbers, or of counts. */
typedef struct {
    const char *name;
    const double *numbers;
    const uint64_t *counts;
} hubtail_number_column;

/* The columns end at the first without an array. */
typedef struct {
    const char *name;
    size_t rows;
    hubtail_number_column columns[HUBTAIL_MAX_NUMBER_COLUMNS];
} hubtail_columns;

size_t hubtail_num_columns(const hubtail_columns *table);

/* Both stop at the first failed write. */
void hubtail_print_csv(FILE *stream, const hubtail_columns *table);
void hubtail_print_json_column(FILE *stream, const hubtail_number_column *column, size_t rows);

#endif
