/* A call's output files: opened before the work, and committed together after it. */
#ifndef HUBTAIL_API_OUTPUTS_H
#define HUBTAIL_API_OUTPUTS_H

#include "api/analysis.h"

hubtail_status hubtail_open_outputs(hubtail_call *call);

/* These act on each that is open, and stop at a failure. */
hubtail_status hubtail_flush_outputs(hubtail_call *call);
hubtail_status hubtail_commit_outputs(hubtail_call *call);

void hubtail_free_outputs(hubtail_call *call);

#endif
