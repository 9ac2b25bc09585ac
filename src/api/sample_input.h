/* A call's operand as a sample, from a file or from memory. */
#ifndef HUBTAIL_API_SAMPLE_INPUT_H
#define HUBTAIL_API_SAMPLE_INPUT_H

#include "api/analysis.h"

/* Both fill in a sample whose options are set. The caller frees its histogram, or the bins. */
hubtail_status hubtail_call_sample(hubtail_call *call, hubtail_sample_input *sample);
hubtail_status hubtail_call_bins(hubtail_call *call, hubtail_support support,
                                 hubtail_sample_input *sample, hubtail_bins **bins);

#endif
