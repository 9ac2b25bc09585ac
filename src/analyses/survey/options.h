#ifndef HUBTAIL_ANALYSES_SURVEY_OPTIONS_H
#define HUBTAIL_ANALYSES_SURVEY_OPTIONS_H

#include <hubtail/survey.h>

/* Checks the options and copies them, or the defaults for NULL. */
hubtail_status hubtail_survey_settle(const hubtail_survey_options *options,
                                     hubtail_survey_options *settled, hubtail_error *err);

#endif
