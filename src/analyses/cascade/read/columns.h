/* Decides whether a table is trees or some kind of counts, and which columns hold them. */
#ifndef HUBTAIL_ANALYSES_CASCADE_READ_COLUMNS_H
#define HUBTAIL_ANALYSES_CASCADE_READ_COLUMNS_H

#include <hubtail/read_cascades.h>

#include "io/table/columns.h"

/* The places among the columns of hubtail_cascade_info, for counts and for trees. */
enum {
    HUBTAIL_AT_VALUE,
    HUBTAIL_AT_COUNT,
    HUBTAIL_AT_INDEX_CASES,
    HUBTAIL_AT_ONGOING,
    HUBTAIL_AT_DETECTION
};
enum { HUBTAIL_AT_TREE = 2, HUBTAIL_AT_ONSET, HUBTAIL_AT_PARENT_ONSET };

typedef struct {
    hubtail_cascade_kind kind;
    size_t columns[HUBTAIL_CASCADE_COLUMNS];
    size_t unused_detection, unused_identical;
    bool one_row_a_case; /* the children go by a name such as "id", so roots have rows too */
} hubtail_cascade_columns;

/* The kind that the options alone call for, which may be HUBTAIL_CASCADE_AUTO. */
hubtail_status hubtail_cascade_kind_asked(const hubtail_cascade_read_options *options,
                                          hubtail_cascade_kind *kind, hubtail_error *err);

hubtail_status hubtail_cascade_columns_find(const hubtail_table *table,
                                            const hubtail_cascade_read_options *options,
                                            hubtail_cascade_kind asked,
                                            hubtail_cascade_columns *found, hubtail_error *err);

#endif
