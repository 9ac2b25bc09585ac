/* Which columns of a table of links say when the cases began. */
#ifndef HUBTAIL_ANALYSES_CASCADE_READ_ONSET_COLUMNS_H
#define HUBTAIL_ANALYSES_CASCADE_READ_ONSET_COLUMNS_H

#include "analyses/cascade/read/columns.h"

/* Fills the two places for onsets among the columns of links. Where it leaves them empty although
 * some column may hold onsets, it says why in `doubt`. */
hubtail_status hubtail_onset_columns_find(const hubtail_table *table,
                                          const hubtail_cascade_read_options *options,
                                          size_t *columns, hubtail_error *doubt,
                                          hubtail_error *err);

#endif
