/* Texts that pass for one id, and are several or none. */
#ifndef HUBTAIL_IO_VALUES_ODD_IDS_H
#define HUBTAIL_IO_VALUES_ODD_IDS_H

#include "data/ids.h"
#include "io/table/table.h"

/* A habit of writing ids shows early, so the searches stop after this many. */
enum { HUBTAIL_IDS_SEARCHED = 1 << 14 };

/* Fails if an id such as "P3, P4" seems to be a list of others. */
hubtail_status hubtail_check_id_lists(const hubtail_table *table, const hubtail_ids *ids,
                                      hubtail_error *err);

/* Such as "?", "(null)", "N.A." or "Unknown user". */
bool hubtail_says_unknown(hubtail_id id);

#endif
