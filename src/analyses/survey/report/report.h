/* The parts of the report on a survey. */
#ifndef HUBTAIL_ANALYSES_SURVEY_REPORT_REPORT_H
#define HUBTAIL_ANALYSES_SURVEY_REPORT_REPORT_H

#include <hubtail/survey_files.h>

#include "render/report.h"

/* A member of `networks`, with its file and the places that its verdict will take. */
json_t *hubtail_survey_row_new(const char *file);

/* These fill in all of a row but the verdict. */
void hubtail_describe_survey(json_t *row, const hubtail_network_input *input,
                             const hubtail_survey *survey);
void hubtail_describe_survey_input(json_t *tree, const hubtail_network_input *input);
void hubtail_describe_failed_survey(json_t *row, const hubtail_error *cause);

/* Adds the verdict and its words to a row, and to its sequences. */
void hubtail_describe_survey_verdict(json_t *row, const hubtail_survey *survey);

/* Takes over a row that a journal kept, and makes of it the row of this file as a survey would now
 * give it, from the degrees and the tally that it holds. On failure it becomes NULL. */
hubtail_status hubtail_restore_survey_row(json_t **row, const char *file, const hubtail_run *run,
                                          hubtail_error *err);

/* Sets `reason`, from the rest of the row. */
void hubtail_word_category(json_t *row, const hubtail_survey *survey);

/* A report with the seed, the options and an empty list of `networks`. */
hubtail_report *hubtail_survey_report_new(const hubtail_survey_files_options *options);

/* Adds `summary` and the warnings, from the networks. */
void hubtail_summarize_survey(hubtail_report *report);

hubtail_print_fn hubtail_print_survey;

/* All but the file that a row depends on, as this release or 0.1.0 has it in a journal's keys.
 * Release it with free(). */
hubtail_status hubtail_describe_survey_settings(const hubtail_survey_files_options *options,
                                                bool as_0_1_0, char **settings, hubtail_error *err);

#endif
