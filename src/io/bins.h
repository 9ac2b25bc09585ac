#ifndef HUBTAIL_IO_BINS_H
#define HUBTAIL_IO_BINS_H

#include <hubtail/read.h>

#include "io/table.h"

/* For a reader of single values: fails if the user says that the table holds bins, or if its header
 * does and the user has not said otherwise. */
hubtail_status hubtail_refuse_bins(const hubtail_table *table,
                                   const hubtail_sample_options *options, hubtail_error *err);

#endif
