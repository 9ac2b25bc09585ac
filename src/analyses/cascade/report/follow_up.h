/* What the report on a cascade fit says of how far the cases were followed. */
#ifndef HUBTAIL_ANALYSES_CASCADE_REPORT_FOLLOW_UP_H
#define HUBTAIL_ANALYSES_CASCADE_REPORT_FOLLOW_UP_H

#include "analyses/cascade/report/fit.h"

/* Puts `follow_up`, `serial_interval`, `late_reports`, `resurgence`, `depth_test` and the options
 * for trees. The input must be in the tree. */
void hubtail_describe_follow_up(json_t *tree, const hubtail_cascade_fit_options *options,
                                const hubtail_follow_up *followed);

/* Whether the verdict is that undated trees are still growing. */
bool hubtail_is_too_shallow(const json_t *tree);

/* Parts of the verdict. The last takes in the first. */
void hubtail_word_delays(GString *text, const json_t *tree);
void hubtail_word_undated(GString *text, const json_t *tree);
void hubtail_word_follow_up(GString *text, const json_t *tree);

void hubtail_warn_of_follow_up(hubtail_report *report);
void hubtail_print_serial_interval(hubtail_page *page, const json_t *tree);

#endif
