/* The parts of the report on a survey. */
#ifndef HUBTAIL_REPORT_SURVEY_H
#define HUBTAIL_REPORT_SURVEY_H

#include <hubtail/survey_files.h>

#include "report/report.h"

/* Fill in one member of `networks`, which has its `file` already. */
void hubtail_describe_survey(json_t *row, const hubtail_network_input *input,
                             const hubtail_survey *survey);
void hubtail_describe_survey_input(json_t *tree, const hubtail_network_input *input);
void hubtail_describe_failed_survey(json_t *row, const char *message);

/* Sets `reason`, from the rest of the row. */
void hubtail_word_category(json_t *row, const hubtail_survey *survey);

/* A report with the seed, the options and an empty list of `networks`. */
hubtail_report *hubtail_survey_report_new(const hubtail_survey_files_options *options);

/* Adds `summary` and the warnings, from the networks. */
void hubtail_summarize_survey(hubtail_report *report);

hubtail_print_fn hubtail_print_survey;

#endif
