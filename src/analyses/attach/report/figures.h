/* The figures of how a network grew. */
#ifndef HUBTAIL_ANALYSES_ATTACH_REPORT_FIGURES_H
#define HUBTAIL_ANALYSES_ATTACH_REPORT_FIGURES_H

#include "analyses/attach/report/report.h"
#include "render/figure.h"

static inline bool hubtail_has_value(const hubtail_estimate *at)
{
    return at->kind != HUBTAIL_ESTIMATE_SEPARATED && at->kind != HUBTAIL_ESTIMATE_COLLINEAR;
}

/* Says why an estimate that has no value is not drawn. */
void hubtail_note_left_out(GString *caption, const char *name, const hubtail_estimate *at);

void hubtail_add_kernel_figure(hubtail_report *report, const hubtail_attach_result *result,
                               bool directed);

void hubtail_add_aging_figure(hubtail_report *report, const hubtail_timed_input *input,
                              const hubtail_joint_fit *joint);
void hubtail_add_fitness_figure(hubtail_report *report, const hubtail_attach_result *result);

/* `names` are those of the model's estimates. There must be two windows or more. */
void hubtail_add_windows_figure(hubtail_report *report, const hubtail_timed_input *input,
                                const hubtail_attach_result *result, hubtail_attach_model model,
                                GStrv names);

#endif
