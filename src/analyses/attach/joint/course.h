/* A model with fitness, over the course of the history. What a node's earlier choices and exposure
 * say of its fitness is its prior in a later span, so each span's likelihood is given the past. */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_COURSE_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_COURSE_H

#include "analyses/attach/history.h"
#include "analyses/attach/joint/frailty.h"

/* Release the design even after a failure. */
typedef hubtail_status hubtail_design_fn(void *context, hubtail_span span, hubtail_design **design,
                                         hubtail_error *err);

typedef struct {
    hubtail_design_fn *make_design;
    void *context;
    size_t nodes;
    hubtail_frailty whole; /* the fit to all the choices */
} hubtail_course;

/* The log-likelihood of the later span under a fit to the earlier. NaN if there is no such fit. */
hubtail_status hubtail_hold_out(const hubtail_course *course, hubtail_span earlier,
                                hubtail_span later, double *loglik, hubtail_error *err);

/* Is given a window's fit, whose log-likelihood is the window's own. */
typedef void hubtail_window_fn(void *context, size_t window, const hubtail_frailty *fit);

/* Fits the parameters in `free` to each window, with the rest, and the past, as in the whole fit.
 * The windows follow one another from the first step. One that cannot be fitted is passed over. */
hubtail_status hubtail_fit_course(const hubtail_course *course, const hubtail_span *windows,
                                  size_t count, uint32_t free, hubtail_window_fn *take,
                                  void *context, hubtail_error *err);

#endif
