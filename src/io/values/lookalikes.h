/* Text pasted from a page has no-break spaces, and that from macOS may store an accent apart from
 * its letter. Both look like the plain text, and so split an id. */
#ifndef HUBTAIL_IO_VALUES_LOOKALIKES_H
#define HUBTAIL_IO_VALUES_LOOKALIKES_H

#include "data/ids.h"
#include "io/table/table.h"

/* The id's text written plainly, for g_free(); or NULL if it surely is so already. */
char *hubtail_plain_text(hubtail_id id);

/* The first label, from `from` on, that would be another if it were written plainly; or
 * HUBTAIL_NO_NODE. O(1) if all ids are integers. */
uint32_t hubtail_next_lookalike(const hubtail_ids *ids, uint32_t from);

/* Fails with the message for such a label. `line` may be 0. */
hubtail_status hubtail_refuse_lookalike(const hubtail_table *table, uint64_t line,
                                        const hubtail_ids *ids, uint32_t label, hubtail_error *err);

/* Fails so for the first such label, if there is one. */
hubtail_status hubtail_check_lookalikes(const hubtail_table *table, const hubtail_ids *ids,
                                        hubtail_error *err);

#endif
