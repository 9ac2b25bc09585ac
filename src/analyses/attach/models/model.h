/* What an attachment model is given, and what it must provide. */
#ifndef HUBTAIL_ANALYSES_ATTACH_MODELS_MODEL_H
#define HUBTAIL_ANALYSES_ATTACH_MODELS_MODEL_H

#include <math.h>

#include "analyses/attach/degree_record.h"
#include "analyses/attach/least_degree.h"

/* What uniform and degree-proportional choice make of each event. An edge that is not scored has 1
 * for both, and so adds nothing to any likelihood. */
typedef struct {
    uint32_t *candidates;
    /* The choice's chance by degree over its uniform chance; 1 if all degrees are 0. */
    double *lift;
    double mean_degrees; /* the sum, over the events, of the candidates' mean degree */
} hubtail_baseline;

/* Shared by all fits, which run at the same time. */
typedef struct {
    hubtail_history history;
    hubtail_attach_options options; /* with the offset set */
    double given_offset;            /* the user's, or NaN */
    hubtail_least_degree least;
    hubtail_degree_record degrees;
    hubtail_baseline baseline;
} hubtail_study;

/* Fills in the baseline of a study that has the rest. The study's owner frees its arrays. */
hubtail_status hubtail_find_baseline(hubtail_study *study, hubtail_cursor *cursor,
                                     hubtail_error *err);

/* log(degree + offset), less that of the least degree that a candidate can have: so a large offset
 * costs no digits. */
static inline double hubtail_log_degree(const hubtail_study *study, uint32_t degree)
{
    double least = study->least.overall;
    return log1p(fmax(0, degree - least) / (least + study->options.offset));
}

double hubtail_uniform_loglik(const hubtail_study *study, hubtail_span span);

typedef struct {
    const hubtail_study *study;
    const void *prepared;            /* by the model's `prepare` */
    hubtail_span span;               /* to fit; it has at least one event */
    hubtail_span held_out;           /* to score with that fit; empty for none */
    const hubtail_attach_fit *guess; /* a fit of the model to other events, or NULL */
    hubtail_cursor *cursor;          /* the thread's own */
} hubtail_fit_task;

typedef struct {
    const char *name;
    /* Once, on the user's thread, for what all the model's fits share. Both may be NULL. What it
     * sets is released even if it fails. */
    hubtail_status (*prepare)(const hubtail_study *study, const hubtail_run *run, void **prepared,
                              hubtail_error *err);
    void (*release)(void *prepared);
    /* Sets the estimates, parameters, loglik and, given a span for it, held_out_loglik, of a fit
     * that starts as all zeros. */
    hubtail_status (*fit)(const hubtail_fit_task *task, hubtail_attach_fit *fit,
                          hubtail_error *err);
    bool takes_guess;
} hubtail_model_class;

extern const hubtail_model_class HUBTAIL_UNIFORM_MODEL, HUBTAIL_MIXTURE_MODEL, HUBTAIL_POWER_MODEL,
    HUBTAIL_KERNEL_MODEL, HUBTAIL_LOGIT_MODEL, HUBTAIL_LATENT_MODEL;

#endif
