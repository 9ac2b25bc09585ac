/* Decides whether a table is values, a histogram or edges, and which columns hold them. */
#ifndef HUBTAIL_IO_SAMPLE_SAMPLE_COLUMNS_H
#define HUBTAIL_IO_SAMPLE_SAMPLE_COLUMNS_H

#include "io/table/columns.h"

typedef struct {
    hubtail_sample_kind kind;
    size_t columns[2]; /* the value and its count, or the source and the target */
} hubtail_sample_columns;

/* The kind that the options alone call for, which may be HUBTAIL_SAMPLE_AUTO. */
hubtail_status hubtail_sample_kind_asked(const hubtail_sample_options *options,
                                         hubtail_sample_kind *kind, hubtail_error *err);

hubtail_status hubtail_sample_columns_find(const hubtail_table *table,
                                           const hubtail_sample_options *options,
                                           hubtail_sample_kind asked, hubtail_sample_columns *found,
                                           hubtail_error *err);

/* The ends of an edge, among the columns that are neither idle nor named as its details. */
hubtail_status hubtail_edge_columns_find(hubtail_table *table, const char *source,
                                         const char *target, size_t ends[2], hubtail_error *err);

#endif
