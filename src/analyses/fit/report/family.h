/* The part of a fit's report on the family that was asked for as the main model. */
#ifndef HUBTAIL_ANALYSES_FIT_REPORT_FAMILY_H
#define HUBTAIL_ANALYSES_FIT_REPORT_FAMILY_H

#include "render/report.h"

/* Adds `family` and its warnings to the report of a fit. */
void hubtail_describe_family(hubtail_report *report, const hubtail_family_fit *result);

/* These do nothing unless the tree has a family. */
void hubtail_print_family(hubtail_page *page, const json_t *tree);
void hubtail_say_family_method(GString *text, const json_t *tree);

#endif
