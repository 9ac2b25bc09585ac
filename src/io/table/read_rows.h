/* The rest of a table, on the run's threads. The batches, and so the result and any message, are
 * the same for any number of them. */
#ifndef HUBTAIL_IO_TABLE_READ_ROWS_H
#define HUBTAIL_IO_TABLE_READ_ROWS_H

#include "io/table/table.h"

typedef struct {
    /* Turns a batch into `bytes_a_row` bytes for each row, by io/values/convert.h. It runs on many
     * batches at once, and maybe twice on one, so it reads nothing that `take` changes. */
    hubtail_status (*convert)(const void *context, const hubtail_rows *rows, void *converted,
                              hubtail_error *err);
    size_t bytes_a_row;
    /* Gets the batches one at a time and in order, on any of the threads. */
    hubtail_status (*take)(void *context, const hubtail_rows *rows, const void *converted,
                           hubtail_error *err);
    void *context;
} hubtail_row_reader;

hubtail_status hubtail_read_rows(hubtail_table *table, const hubtail_row_reader *reader,
                                 hubtail_error *err);

#endif
