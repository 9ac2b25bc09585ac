/* A cell such as "P3, P4" would pass for one more id, and cut both from their links. */
#ifndef HUBTAIL_IO_VALUES_ID_LISTS_H
#define HUBTAIL_IO_VALUES_ID_LISTS_H

#include "data/ids.h"
#include "io/table/table.h"

/* Fails if one of the first 65,536 ids seems to be a list of others. */
hubtail_status hubtail_check_id_lists(const hubtail_table *table, const hubtail_ids *ids,
                                      hubtail_error *err);

#endif
