/* What a fit of cascades rests on, and the counts can contradict. */
#ifndef HUBTAIL_ANALYSES_CASCADE_FACTS_H
#define HUBTAIL_ANALYSES_CASCADE_FACTS_H

#include <hubtail/read_cascades.h>

/* Fails if offspring counts seem to leave out their zeros, or sizes to be given for every case. */
hubtail_status hubtail_check_counts(const hubtail_cascade_input *input, bool zeros_are_known,
                                    const char *name, hubtail_error *err);

#endif
