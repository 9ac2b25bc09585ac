/* Each text adds its own branch to the demo's tree, and its figures to the demo's report. */
#ifndef HUBTAIL_ANALYSES_DEMO_DEMO_H
#define HUBTAIL_ANALYSES_DEMO_DEMO_H

#include "render/report.h"

typedef struct {
    hubtail_report *report;
    uint64_t seed;
    const hubtail_run *run;
    hubtail_error *err;
} hubtail_demo_job;

hubtail_status hubtail_demo_chapter(const hubtail_demo_job *job);
hubtail_status hubtail_demo_paper(const hubtail_demo_job *job);

typedef struct {
    const char *name, *new_name; /* the name is NULL at the end of a list */
    const char *lead;            /* goes before the caption */
} hubtail_demo_figure;

/* Moves an analysis' tree to `path`, unless that is NULL, and the listed figures; then frees it. */
void hubtail_demo_absorb(hubtail_report *demo, const char *path, hubtail_report *part,
                         const hubtail_demo_figure *figures);

/* Adds a row to the list at `path`: a published number, and ours. They agree if they are within
 * four of `se`, the standard error of their difference, plus `rounding`.
 */
void hubtail_demo_compare(json_t *tree, const char *path, const char *quantity, double published,
                          double ours, double se, double rounding);

#endif
