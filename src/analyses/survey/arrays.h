/* A network in the caller's arrays, with its nodes numbered from 0. */
#ifndef HUBTAIL_ANALYSES_SURVEY_ARRAYS_H
#define HUBTAIL_ANALYSES_SURVEY_ARRAYS_H

#include <hubtail/survey.h>

typedef struct {
    hubtail_full_network network; /* borrows all that already has the right form */
    uint32_t *ends;               /* these two are the rest, or NULL */
    uint8_t *sides;
} hubtail_numbered_network;

/* Free the result even if this fails. O(edges). */
hubtail_status hubtail_number_network(const hubtail_network_arrays *arrays, const hubtail_run *run,
                                      hubtail_numbered_network *numbered, hubtail_error *err);
void hubtail_numbered_network_free(hubtail_numbered_network *numbered);

#endif
