#ifndef HUBTAIL_ANALYSES_CASCADE_REPORT_CHECK_H
#define HUBTAIL_ANALYSES_CASCADE_REPORT_CHECK_H

#include "analyses/cascade/report/simulate.h"

/* Whether the pooled means are of more than the largest tree. */
bool hubtail_pool_adds(const json_t *tree);

/* Adds verdict.text, from the rest of the tree. */
void hubtail_word_check(json_t *tree, const hubtail_check_result *result);

/* Adds "exact_test". */
void hubtail_add_exact_test_figure(hubtail_report *report, const hubtail_check_result *result);

hubtail_print_fn hubtail_print_check;

#endif
