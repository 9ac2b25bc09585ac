#ifndef HUBTAIL_IO_CASCADE_NUMBERS_H
#define HUBTAIL_IO_CASCADE_NUMBERS_H

#include "io/cascade_columns.h"

/* Reads the rest of a table of any kind but trees into input->cascades and ->info. */
hubtail_status hubtail_cascade_numbers_read(hubtail_table *table,
                                            const hubtail_cascade_columns *found,
                                            const hubtail_run *run, hubtail_cascade_input *input,
                                            hubtail_error *err);

#endif
