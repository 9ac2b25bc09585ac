/* The joint model, and the logit with the fitness and aging that it finds. */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_JOINT_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_JOINT_H

#include "analyses/attach/joint/course.h"
#include "analyses/attach/joint/ledger.h"
#include "analyses/attach/logit/logit.h"

typedef struct {
    /* Set these, and the rest to zeros. */
    const hubtail_study *study;
    const hubtail_run *run;
    unsigned workers;
    hubtail_span training; /* empty if nothing is held out */

    hubtail_ages ages;
    hubtail_joint_record record;
    hubtail_course joint, logit; /* one with no fitnesses was not fitted */
    hubtail_logit sample;        /* the logit's features; and its negatives, if any is of a pair */
    uint16_t *row_bins;          /* of the negatives' ages */
} hubtail_joint_job;

/* Each of these runs inside a task. The result must have the power model's fit. A model whose
 * weights cannot be summed is left unfitted. */
hubtail_status hubtail_fit_joint(hubtail_joint_job *job, hubtail_attach_result *result,
                                 hubtail_error *err);

/* After that, replaces the logit's fit if fitness or aging still matter beside its features. */
hubtail_status hubtail_protect_logit(hubtail_joint_job *job, const hubtail_logit *logit,
                                     hubtail_attach_result *result, hubtail_error *err);

/* These fill in the model's fits in the result's windows. */
hubtail_status hubtail_fit_joint_windows(hubtail_joint_job *job, const hubtail_span *windows,
                                         hubtail_attach_result *result, hubtail_error *err);
hubtail_status hubtail_fit_logit_windows(hubtail_joint_job *job, const hubtail_span *windows,
                                         hubtail_attach_result *result, hubtail_error *err);

/* Their contexts are a record, and a job whose sample is made. */
hubtail_design_fn hubtail_make_ledger, hubtail_make_logit_design;

void hubtail_joint_job_release(hubtail_joint_job *job);

/* Sets the result's aging curve and candidates, from the fit to a ledger of the whole history. */
hubtail_status hubtail_describe_nodes(const hubtail_ledger *ledger, const hubtail_frailty *fit,
                                      hubtail_attach_result *result, hubtail_error *err);

#endif
