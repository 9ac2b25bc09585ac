/* What the reports of simulations and of checks share. */
#ifndef HUBTAIL_ANALYSES_CASCADE_REPORT_SIMULATE_H
#define HUBTAIL_ANALYSES_CASCADE_REPORT_SIMULATE_H

#include <hubtail/simulate_report.h>

#include "render/report.h"

/* The family, and its parameters or weights; null for no law. */
json_t *hubtail_describe_law(const hubtail_law *law);

/* The mean, sd, median, middle 95% (`interval`) and quantiles. */
json_t *hubtail_describe_summary(const hubtail_summary *summary);

/* Adds the chance under `name`, and its log under log_NAME, to the tree's `probability`. */
void hubtail_put_chance(json_t *tree, const char *name, double log_chance);

/* That chance for people, even where it underflows: 1.2e-28718. The caller calls g_free(). */
char *hubtail_chance_text(const json_t *tree, const char *name);

/* The law or laws of a report in words, as a pattern with no fields. The caller calls g_free(). */
char *hubtail_laws_text(const json_t *tree);

/* A statistic's name with spaces. The caller calls g_free(). */
char *hubtail_statistic_text(const char *name);

hubtail_print_fn hubtail_print_simulation;

#endif
