#include "render/columns.h"

#include "io/values/format_number.h"

enum { BLOCK_ROWS = 128, CELL_BYTES = HUBTAIL_NUMBER_BYTES + 2 };

size_t hubtail_num_columns(const hubtail_columns *table)
{
    size_t n = 0;
    while (n < HUBTAIL_MAX_NUMBER_COLUMNS &&
           (table->columns[n].numbers || table->columns[n].counts))
        n++;
    return n;
}

/* Commas part the cells of a row, and `between` the rows. */
static void print_cells(FILE *stream, const hubtail_number_column *columns, size_t num_columns,
                        size_t rows, char between)
{
    char block[BLOCK_ROWS * HUBTAIL_MAX_NUMBER_COLUMNS * CELL_BYTES];
    for (size_t first = 0; first < rows && !ferror(stream); first += BLOCK_ROWS) {
        char *end = block;
        for (size_t row = first; row < rows && row < first + BLOCK_ROWS; row++) {
            for (size_t i = 0; i < num_columns; i++) {
                if (row || i)
                    *end++ = i ? ',' : between;
                end = columns[i].numbers ? hubtail_format_exact(end, columns[i].numbers[row])
                                         : hubtail_format_count(end, columns[i].counts[row]);
            }
        }
        fwrite(block, 1, end - block, stream);
    }
}

void hubtail_print_csv(FILE *stream, const hubtail_columns *table)
{
    size_t num_columns = hubtail_num_columns(table);
    for (size_t i = 0; i < num_columns; i++)
        fprintf(stream, "%s%c", table->columns[i].name, i + 1 < num_columns ? ',' : '\n');
    print_cells(stream, table->columns, num_columns, table->rows, '\n');
    if (table->rows)
        fputc('\n', stream);
}

void hubtail_print_json_column(FILE *stream, const hubtail_number_column *column, size_t rows)
{
    fprintf(stream, "\"%s\": [", column->name);
    print_cells(stream, column, 1, rows, ',');
    fputc(']', stream);
}
