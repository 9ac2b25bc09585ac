#include "analyses/attach/joint/course.h"

#include <stdlib.h>
#include <string.h>

#include "core/math/vector_math.h"
#include "core/memory.h"
#include "core/simd.h"

typedef struct {
    const hubtail_course *course;
    hubtail_design *design; /* of the span in hand */
    hubtail_frailty fit;
    uint32_t *past_choices;
    double *past_exposure, *exposure;
    double past_log_mass;
} walk;

static hubtail_status start_walk(walk *w, const hubtail_course *course, hubtail_error *err)
{
    *w = (walk){.course = course};
    w->past_choices = hubtail_allocate_zeros(course->nodes, sizeof *w->past_choices);
    w->past_exposure = hubtail_allocate_zeros(course->nodes, 3 * sizeof *w->past_exposure);
    w->exposure = w->past_exposure ? w->past_exposure + course->nodes : NULL;
    return hubtail_outcome(w->past_choices && w->past_exposure, "the nodes' fitnesses", err);
}

static void drop_design(walk *w)
{
    if (w->design)
        w->design->release(w->design);
    w->design = NULL;
}

static hubtail_status end_walk(walk *w, hubtail_status status)
{
    drop_design(w);
    free(w->past_choices);
    free(w->past_exposure);
    return status;
}

/* The past's own part of the likelihood, by the same interpolation as the span's. */
static bool weigh_past(walk *w, const hubtail_frailty *fit)
{
    size_t nodes = w->design->nodes;
    w->past_log_mass = 0;
    if (fit->family == HUBTAIL_FITNESS_LAW_NONE)
        return true;
    double *logs = hubtail_allocate(nodes, (4 + HUBTAIL_LAW_PARAMETERS) * sizeof *logs);
    hubtail_term_table *table = hubtail_term_table_new();
    if (logs && table) {
        hubtail_node_terms terms = {table,
                                    nodes,
                                    w->past_choices,
                                    logs + nodes,
                                    logs + 2 * nodes,
                                    logs + 3 * nodes,
                                    logs + 4 * nodes,
                                    .log_mass = 0};
        for (size_t node = 0; node < nodes; node++)
            logs[node] = hubtail_max(w->past_exposure[node], 0) + HUBTAIL_LEAST_EXPOSURE;
        hubtail_log_array(logs, nodes);
        hubtail_find_node_terms(&terms, fit->family, fit->theta + HUBTAIL_SPREAD, logs);
        w->past_log_mass = terms.log_mass;
    }
    bool done = logs && table;
    free(logs);
    free(table);
    return done;
}

/* Starts from `from`, which may be the walk's own fit. */
static hubtail_status fit_span(walk *w, hubtail_span span, const hubtail_frailty *from,
                               uint32_t free_parameters, bool errors, hubtail_error *err)
{
    drop_design(w);
    hubtail_status status = w->course->make_design(w->course->context, span, &w->design, err);
    if (status == HUBTAIL_OK)
        status = hubtail_outcome(weigh_past(w, from), "the nodes' fitnesses", err);
    if (status != HUBTAIL_OK)
        return status;
    for (size_t node = 0; node < w->design->nodes; node++)
        w->design->choices[node] += w->past_choices[node];
    w->design->past_exposure = w->past_exposure;
    w->fit = *from;
    w->fit.free = free_parameters;
    w->fit.fitness = memcpy(w->exposure + w->course->nodes, w->course->whole.fitness,
                            w->design->nodes * sizeof *w->fit.fitness);
    hubtail_precision precision = hubtail_usual_precision(w->design);
    precision.errors = errors ? free_parameters : 0;
    status = hubtail_fit_frailty(w->design, precision, &w->fit, err);
    w->fit.loglik -= w->past_log_mass;
    return status;
}

static hubtail_status add_to_past(walk *w, const hubtail_frailty *fit, hubtail_error *err)
{
    double *scratch = hubtail_allocate(hubtail_scratch_of(w->design), sizeof *scratch);
    hubtail_status status =
        scratch ? hubtail_find_exposure(w->design, fit, 0, w->exposure, scratch, err)
                : hubtail_outcome(false, "the nodes' fitnesses", err);
    for (size_t node = 0; status == HUBTAIL_OK && node < w->design->nodes; node++) {
        w->past_choices[node] = w->design->choices[node];
        w->past_exposure[node] += w->exposure[node];
    }
    free(scratch);
    return status;
}

hubtail_status hubtail_hold_out(const hubtail_course *course, hubtail_span earlier,
                                hubtail_span later, double *loglik, hubtail_error *err)
{
    walk w;
    hubtail_status status = start_walk(&w, course, err);
    if (status == HUBTAIL_OK)
        status = fit_span(&w, earlier, &course->whole, course->whole.free, false, err);
    if (status == HUBTAIL_OK)
        status = add_to_past(&w, &w.fit, err);
    if (status == HUBTAIL_OK)
        status = fit_span(&w, later, &w.fit, 0, false, err);
    *loglik = status == HUBTAIL_OK ? w.fit.loglik + w.fit.unmodelled : NAN;
    return end_walk(&w, status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status);
}

hubtail_status hubtail_fit_course(const hubtail_course *course, const hubtail_span *windows,
                                  size_t count, uint32_t free, hubtail_window_fn *take,
                                  void *context, hubtail_error *err)
{
    walk w;
    hubtail_status status = start_walk(&w, course, err);
    /* A past ties the fitnesses down, and the rough errors are then right. */
    for (size_t i = 0; i < count && status == HUBTAIL_OK; i++) {
        status = fit_span(&w, windows[i], &course->whole, free, i == 0, err);
        if (status == HUBTAIL_OK && w.design->events > 0)
            take(context, i, &w.fit);
        if (status == HUBTAIL_OK || status == HUBTAIL_ELIMIT)
            status = add_to_past(&w, &course->whole, err);
    }
    return end_walk(&w, status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status);
}
