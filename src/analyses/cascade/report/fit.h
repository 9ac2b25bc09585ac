/* The parts of the report on a cascade fit. Each reads the tree that cascade_fit.c builds. */
#ifndef HUBTAIL_ANALYSES_CASCADE_REPORT_FIT_H
#define HUBTAIL_ANALYSES_CASCADE_REPORT_FIT_H

#include <hubtail/cascade_fit_report.h>

#include "render/report.h"

/* The fit that the report leads with. */
#define LEAD "negative_binomial.corrected"

/* Puts NAME and NAME_interval. */
void hubtail_put_estimate(json_t *tree, const char *path, hubtail_ranged_estimate estimate);

/* Whether the corrected fits allow for the date or the generation that the cases reach. */
bool hubtail_is_followed(const json_t *tree);

/* Three digits, or as many as tell this number from 1. */
int hubtail_digits_beside_one(double number);

/* Whether the chance of extinction and the top share are. A k that may be infinite does no harm. */
bool hubtail_spread_is_identified(const hubtail_cascade_fit_result *result);

/* What the estimate at `path` comes to where it is not identified, such as "at least 1.1" or
 * "0.2 to 0.9"; NULL if its interval sets no limit. Free it with g_free(). */
char *hubtail_limits_text(const json_t *tree, const char *path);

/* Says how the clusters were taken to be seen, and what the plain fit makes of them. */
void hubtail_word_sighting(GString *text, const json_t *tree,
                           const hubtail_cascade_fit_result *result);

/* Sets verdict.text. */
void hubtail_word_spread_verdict(json_t *tree, const hubtail_cascade_fit_result *result);

void hubtail_warn_of_cascade_fit(hubtail_report *report, const hubtail_cascade_fit_result *result);

hubtail_print_fn hubtail_print_cascade_fit;

#endif
