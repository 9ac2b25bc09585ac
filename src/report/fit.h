/* The parts of the report on a fit: fit.c makes the tree, and these put it into words. */
#ifndef HUBTAIL_REPORT_FIT_H
#define HUBTAIL_REPORT_FIT_H

#include "report/report.h"

/* A family as a sentence names it: "the Weibull". */
const char *hubtail_family_in_words(hubtail_family family);

/* Adds verdict.text to a tree that holds all the rest. */
void hubtail_word_verdict(json_t *tree, hubtail_verdict verdict);

hubtail_print_fn hubtail_print_fit;

#endif
