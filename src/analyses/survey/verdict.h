/* A network's verdict, from those of its degree sequences. */
#ifndef HUBTAIL_ANALYSES_SURVEY_VERDICT_H
#define HUBTAIL_ANALYSES_SURVEY_VERDICT_H

#include <hubtail/survey.h>

enum { HUBTAIL_SURVEY_VERDICTS = 6 };

/* From the most support for a power law to the least, and then too little data. */
extern const hubtail_verdict HUBTAIL_VERDICTS_BY_SUPPORT[HUBTAIL_SURVEY_VERDICTS];

/* How many of the judged sequences have this verdict. */
size_t hubtail_count_verdict(const hubtail_survey *survey, hubtail_verdict verdict);

/* Judges the sequences that count and are not judged yet, and then the network. Of the rest of the
 * survey it needs only tally.tested, and each sequence's fate and degrees. */
hubtail_status hubtail_judge_survey(hubtail_survey *survey, const hubtail_run *run,
                                    hubtail_error *err);

#endif
