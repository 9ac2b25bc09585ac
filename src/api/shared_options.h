/* Options that several analyses have. Each list ends with {0}. */
#ifndef HUBTAIL_API_SHARED_OPTIONS_H
#define HUBTAIL_API_SHARED_OPTIONS_H

#include "api/analysis.h"

/* With what their fields count from. */
extern const hubtail_option HUBTAIL_COMMON_OPTIONS[];    /* the call; every analysis has them */
extern const hubtail_option HUBTAIL_DRAWN_SEED_OPTION[]; /* the call */
extern const hubtail_option HUBTAIL_DIALECT_OPTIONS[];   /* a hubtail_dialect */
extern const hubtail_option HUBTAIL_NO_NODE_OPTION[];    /* the same */
extern const hubtail_option HUBTAIL_DIRECTED_OPTION[];   /* a hubtail_direction */
extern const hubtail_option HUBTAIL_BIPARTITE_OPTION[];  /* a hubtail_modes */
extern const hubtail_option HUBTAIL_DATE_ORDER_OPTION[]; /* a hubtail_date_order */
extern const hubtail_option HUBTAIL_SAMPLE_OPTIONS[];    /* a hubtail_sample_options */

/* The groups that read a sample, whose hubtail_sample_options are at this place. */
// clang-format off
#define HUBTAIL_SAMPLE_GROUPS(place)                                                               \
    {HUBTAIL_SAMPLE_OPTIONS, place},                                                               \
    {HUBTAIL_DIRECTED_OPTION, (place) + offsetof(hubtail_sample_options, direction)},              \
    {HUBTAIL_BIPARTITE_OPTION, (place) + offsetof(hubtail_sample_options, modes)},                 \
    {HUBTAIL_NO_NODE_OPTION, (place) + offsetof(hubtail_sample_options, dialect)},                 \
    {HUBTAIL_DIALECT_OPTIONS, (place) + offsetof(hubtail_sample_options, dialect)}
// clang-format on

#endif
