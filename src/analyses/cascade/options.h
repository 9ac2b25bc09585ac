/* What the calls of the cascade analyses share. */
#ifndef HUBTAIL_ANALYSES_CASCADE_OPTIONS_H
#define HUBTAIL_ANALYSES_CASCADE_OPTIONS_H

#include <hubtail/read_cascades.h>

#include "api/shared_options.h"

#define HUBTAIL_SHAPE_FIGURES                                                                      \
    "median_depth, median_depth_given_size, width, width_given_size, joint, tree"

/* The groups that read cascades, whose hubtail_cascade_read_options are at this place. */
extern const hubtail_option HUBTAIL_CASCADE_OPTIONS[];
// clang-format off
#define HUBTAIL_CASCADE_GROUPS(place)                                                              \
    {HUBTAIL_CASCADE_OPTIONS, place},                                                              \
    {HUBTAIL_DATE_ORDER_OPTION, (place) + offsetof(hubtail_cascade_read_options, date_order)},     \
    {HUBTAIL_DIALECT_OPTIONS, (place) + offsetof(hubtail_cascade_read_options, dialect)}
// clang-format on

/* An output that takes one row a tree. Its field counts from the call. */
extern const hubtail_option HUBTAIL_TREE_ROWS_OPTION[];

/* The laws of the options `offspring` and `root-offspring`. Each is NULL unless it was given. */
typedef struct {
    const char *text, *root_text;
    hubtail_law *law, *root_law;
} hubtail_given_laws;

hubtail_status hubtail_read_given_laws(hubtail_call *call, const hubtail_dialect *dialect,
                                       hubtail_given_laws *laws);
void hubtail_given_laws_clear(hubtail_given_laws *laws);

#endif
