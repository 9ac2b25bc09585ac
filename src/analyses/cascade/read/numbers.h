#ifndef HUBTAIL_ANALYSES_CASCADE_READ_NUMBERS_H
#define HUBTAIL_ANALYSES_CASCADE_READ_NUMBERS_H

#include "analyses/cascade/read/columns.h"

/* Reads the rest of a table of any kind but trees into input->cascades and ->info. */
hubtail_status hubtail_cascade_numbers_read(hubtail_table *table,
                                            const hubtail_cascade_columns *found,
                                            const hubtail_run *run, hubtail_cascade_input *input,
                                            hubtail_error *err);

#endif
