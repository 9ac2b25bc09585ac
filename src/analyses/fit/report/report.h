/* The parts of the report on a fit: fit.c makes the tree, and these put it into words. */
#ifndef HUBTAIL_ANALYSES_FIT_REPORT_REPORT_H
#define HUBTAIL_ANALYSES_FIT_REPORT_REPORT_H

#include "render/report.h"

#define SIGNIFICANCE_TEXT G_STRINGIFY(HUBTAIL_SIGNIFICANCE)
#define MIN_RATIO_TEXT G_STRINGIFY(HUBTAIL_MIN_RATIO)

/* Adds the family to a list of the tree, as a sentence names it: "the Weibull". */
void hubtail_list_family(json_t *tree, const char *list, hubtail_family family);

/* Adds log_normaliser, and normaliser if a double holds it. Both are null if there is no such law.
 */
void hubtail_put_normaliser(json_t *tree, const hubtail_distribution *law);

/* Fills in the members of `tail`. */
void hubtail_describe_shifted(json_t *tree, const hubtail_shifted_tail *tail);

/* The same, given the log. */
void hubtail_put_constant(json_t *tree, double log_normaliser);

const char *hubtail_standing_name(hubtail_standing standing);

void hubtail_describe_test(json_t *tree, const hubtail_goodness_of_fit *test);

/* The line that gives such a test's p, to fill from a tree that has goodness_of_fit and seed. */
const char *hubtail_p_value_pattern(const json_t *test);

/* Whether another seed could put p on the other side of the threshold. */
bool hubtail_is_borderline(const hubtail_goodness_of_fit *test);

void hubtail_warn_of_fit(hubtail_report *report, const hubtail_fit_options *options,
                         const hubtail_fit_result *result);

/* Adds what only a fit to bins has, and its warnings. */
void hubtail_describe_binned_fit(hubtail_report *report, const hubtail_bins *bins,
                                 const hubtail_fit_options *options,
                                 const hubtail_fit_result *result);

/* Adds growth_model, with its words and its warnings. */
void hubtail_describe_growth_fit(hubtail_report *report, const hubtail_fit_result *result);

/* These add power_law.text and verdict.text to a tree that holds all the numbers. */
void hubtail_word_classic_verdict(json_t *tree, const hubtail_fit_result *result);
void hubtail_word_verdict(json_t *tree, const hubtail_sample_input *sample,
                          const hubtail_fit_result *result);

/* Appends what the classic analysis concludes, and why if that differs from the headline. */
void hubtail_say_difference(GString *text, json_t *tree, const hubtail_sample_input *sample,
                            const hubtail_fit_result *result);

/* Whether the report's options fixed xmin. */
bool hubtail_xmin_is_fixed(const json_t *tree);

/* Whether the headline's exponent is worth quoting under this verdict. */
static inline bool hubtail_verdict_gives_exponent(hubtail_verdict verdict)
{
    return verdict == HUBTAIL_VERDICT_PLAUSIBLE || verdict == HUBTAIL_VERDICT_UNDECIDED;
}

/* The section on the shifted power law, if there is a fit. */
void hubtail_print_shifted(hubtail_page *page, const json_t *tree);

hubtail_print_fn hubtail_print_fit;

#endif
