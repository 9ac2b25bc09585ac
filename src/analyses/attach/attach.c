/* Fits each model to the whole history, to its first 80%, and to each window, and ranks them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyses/attach/both_ends.h"
#include "analyses/attach/change.h"
#include "analyses/attach/choice_sets.h"
#include "analyses/attach/joint/joint.h"
#include "analyses/attach/rule.h"
#include "core/memory.h"

enum { MAX_WINDOWS = 1000, OWN_WINDOWS = 10, EVENTS_A_WINDOW = 100 };
enum {
    LEAST_FOR_THREADS = 1000,
    LEAST_FOR_PILOT = 1 << 15,
    PILOT_PARTS = 16,
    NUM_MODELS = HUBTAIL_ATTACH_JOINT
};
static const double TRAINING_SHARE = 0.8;

/* The joint model comes after the others, as it builds on their fits. */
static const hubtail_model_class *const MODELS[NUM_MODELS] = {
    &HUBTAIL_UNIFORM_MODEL, &HUBTAIL_MIXTURE_MODEL, &HUBTAIL_POWER_MODEL,
    &HUBTAIL_KERNEL_MODEL,  &HUBTAIL_LOGIT_MODEL,   &HUBTAIL_LATENT_MODEL,
};

const char *hubtail_attach_model_name(hubtail_attach_model model)
{
    return (unsigned)model < NUM_MODELS    ? MODELS[model]->name
           : model == HUBTAIL_ATTACH_JOINT ? "joint"
                                           : NULL;
}

void hubtail_attach_options_init(hubtail_attach_options *options)
{
    *options =
        (hubtail_attach_options){.models = {true, true, true, true, [HUBTAIL_ATTACH_JOINT] = true},
                                 .offset = NAN,
                                 .hold_out = true};
}

static hubtail_status check_options(const hubtail_attach_options *options, hubtail_error *err)
{
    if (options->offset > 1e9)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the offset may be at most 1e9, not %.15g",
                            options->offset);
    if (options->windows > MAX_WINDOWS)
        return hubtail_fail(err, HUBTAIL_EINVAL, "there may be up to %d windows", MAX_WINDOWS);
    if ((unsigned)options->ties > HUBTAIL_TIES_ORDER ||
        (unsigned)options->ends > HUBTAIL_ENDS_SOURCE ||
        (unsigned)options->fitness > HUBTAIL_FITNESS_LAW_NONE ||
        (unsigned)options->aging > HUBTAIL_AGING_NONE)
        return hubtail_fail(err, HUBTAIL_EINVAL, "unknown rule for ties, ends, fitness or aging");
    return HUBTAIL_OK;
}

/* An offset that only a starting clique forbids is for the joint model, and the others keep theirs.
 */
static hubtail_status settle_offset(hubtail_study *study, bool directed, hubtail_error *err)
{
    hubtail_attach_options *options = &study->options;
    double given = study->given_offset = options->offset;
    double least =
        options->models[HUBTAIL_ATTACH_JOINT] ? study->least.after_clique : study->least.overall;
    if (given + least <= 0)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the offset must be above %g, for every candidate to have some weight, "
                            "not %.15g",
                            0 - least, given);
    if (!(given + study->least.overall > 0))
        options->offset = directed || study->least.overall == 0;
    return HUBTAIL_OK;
}

typedef struct {
    const hubtail_timed_edges *network;
    const hubtail_run *run;
    hubtail_study study;
    void *prepared[NUM_MODELS];
    hubtail_cursor *cursors; /* by worker */
    unsigned workers;
    hubtail_span training, windows[MAX_WINDOWS];
    bool in_windows[HUBTAIL_NUM_ATTACH_MODELS];
    double held_out_loglik[NUM_MODELS];
    bool needs_joint; /* for itself, or for the logit */
    hubtail_joint_job joint;
    hubtail_attach_result *result;
} attach_job;

/* A long span starts from the fit to its first part, which saves most of Newton's steps. */
static hubtail_status fit_span(const attach_job *job, size_t model, unsigned worker,
                               hubtail_fit_task task, hubtail_attach_fit *fit, hubtail_error *err)
{
    task.study = &job->study;
    task.prepared = job->prepared[model];
    task.cursor = &job->cursors[worker];
    hubtail_attach_fit pilot = {0};
    uint32_t length = task.span.end - task.span.first;
    if (MODELS[model]->takes_guess && !task.guess && length >= LEAST_FOR_PILOT) {
        uint64_t events;
        hubtail_fit_task part = {.span =
                                     hubtail_take_events(&job->study.history, task.span.first,
                                                         (double)length / PILOT_PARTS, &events)};
        bool short_enough = events > 0 && part.span.end - task.span.first < length / 4;
        hubtail_status status =
            short_enough ? fit_span(job, model, worker, part, &pilot, err) : HUBTAIL_ELIMIT;
        if (status != HUBTAIL_OK && status != HUBTAIL_ELIMIT)
            return status;
        task.guess = status == HUBTAIL_OK ? &pilot : NULL;
    }
    hubtail_status status = MODELS[model]->fit(&task, fit, err);
    fit->fitted = status == HUBTAIL_OK;
    fit->aic = 2 * (fit->parameters - fit->loglik);
    return status;
}

/* Each model on the whole history and on its first 80%. The costly ones come first, so that threads
 * finish together. */
static hubtail_status fit_model(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    attach_job *job = context;
    size_t model = NUM_MODELS - 1 - item / 2;
    uint32_t edges = job->study.history.steps;
    bool wanted = job->study.options.models[model];
    if (!wanted && !(model == HUBTAIL_ATTACH_POWER && job->needs_joint))
        return HUBTAIL_OK;
    if (item % 2 == 0) {
        hubtail_status status = fit_span(job, model, worker, (hubtail_fit_task){.span = {0, edges}},
                                         &job->result->fits[model], err);
        return !wanted && status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
    }
    hubtail_attach_fit fit = {0};
    hubtail_fit_task task = {.span = job->training, .held_out = {job->training.end, edges}};
    hubtail_status status =
        job->result->held_out ? fit_span(job, model, worker, task, &fit, err) : HUBTAIL_OK;
    job->held_out_loglik[model] = fit.fitted ? fit.held_out_loglik : NAN;
    return status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status; /* the other fits still stand */
}

static hubtail_status fit_joint(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    attach_job *job = context;
    job->joint =
        (hubtail_joint_job){&job->study, job->run, job->workers, .training = job->training};
    hubtail_status status = hubtail_fit_joint(&job->joint, job->result, err);
    return status == HUBTAIL_OK && job->prepared[HUBTAIL_ATTACH_LOGIT]
               ? hubtail_protect_logit(&job->joint, job->prepared[HUBTAIL_ATTACH_LOGIT],
                                       job->result, err)
               : status;
}

/* A thread's windows of one model come in order, so its cursor only moves on. */
static hubtail_status fit_window(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    attach_job *job = context;
    hubtail_attach_result *result = job->result;
    size_t model = HUBTAIL_ATTACH_JOINT - item / result->num_windows,
           window = item % result->num_windows;
    if (!job->in_windows[model])
        return HUBTAIL_OK;
    /* With fitness, each window builds on those before it. */
    if (model == HUBTAIL_ATTACH_JOINT)
        return window ? HUBTAIL_OK
                      : hubtail_fit_joint_windows(&job->joint, job->windows, result, err);
    if (hubtail_allows_for_nodes(result, model))
        return window ? HUBTAIL_OK
                      : hubtail_fit_logit_windows(&job->joint, job->windows, result, err);
    hubtail_attach_fit *fit = &result->windows[window].fits[model];
    hubtail_fit_task task = {.span = job->windows[window], .guess = &result->fits[model]};
    hubtail_status status = fit_span(job, model, worker, task, fit, err);
    fit->held_out_loglik = NAN;
    return status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
}

/* A loop of one item lets serial work be cancelled. */
static hubtail_status run_stage(attach_job *job, const char *stage, uint64_t items,
                                hubtail_task *task, hubtail_error *err)
{
    unsigned workers = items < job->workers ? (unsigned)items : job->workers;
    return hubtail_parallel_for(job->run, stage, items, workers, task, job, err);
}

/* Unasked, only the models that may speak, as a check on their errors: those that allow for fitness
 * or aging, and the best of the others whose estimates can be compared. */
static size_t plan_windows(attach_job *job)
{
    const hubtail_attach_result *result = job->result;
    uint64_t asked = job->study.options.windows, most = result->choices / EVENTS_A_WINDOW;
    bool any = false, simple = false;
    for (size_t place = 0; place < result->num_ranked; place++) {
        hubtail_attach_model model = result->ranking[place];
        bool is_simple = !hubtail_allows_for_nodes(result, model);
        bool first_simple = is_simple && !simple && hubtail_has_coefficients(result, model) &&
                            model != HUBTAIL_ATTACH_JOINT;
        simple |= first_simple;
        any |= job->in_windows[model] =
            asked || !is_simple || first_simple || (model == HUBTAIL_ATTACH_JOINT && !simple);
    }
    return asked ? asked : !any || most < 2 ? 0 : most < OWN_WINDOWS ? most : OWN_WINDOWS;
}

static hubtail_status cut_windows(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    attach_job *job = context;
    size_t wanted = plan_windows(job);
    if (wanted &&
        !(job->result->windows = hubtail_allocate_zeros(wanted, sizeof *job->result->windows)))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu windows", wanted);
    const hubtail_history *history = &job->study.history;
    uint64_t left = history->scored;
    uint32_t first = 0;
    for (size_t i = 0; i < wanted && left > 0; i++) {
        hubtail_attach_window *window = &job->result->windows[job->result->num_windows++];
        hubtail_span span = job->windows[i] = hubtail_take_events(
            history, first, (double)left / (double)(wanted - i), &window->events);
        if (hubtail_task_cancelled())
            break;
        window->time = (hubtail_interval){history->times[span.first], history->times[span.end - 1]};
        left -= window->events;
        first = span.end;
    }
    return HUBTAIL_OK;
}

static bool start_result(attach_job *job)
{
    const hubtail_history *history = &job->study.history;
    const hubtail_node_effects none = {
        {HUBTAIL_FITNESS_LAW_NONE, .ratio = 1}, .fitness_p = NAN, .aging_p = NAN, .offset_p = NAN};
    uint64_t trained = history->scored;
    if (job->study.options.hold_out)
        job->training = hubtail_take_events(history, 0, TRAINING_SHARE * (double)trained, &trained);
    job->workers = history->steps < LEAST_FOR_THREADS ? 1 : hubtail_num_threads(job->run);
    job->cursors = hubtail_allocate(job->workers, sizeof *job->cursors);
    for (size_t i = 0; job->cursors && i < job->workers; i++)
        job->cursors[i] = (hubtail_cursor){history, .record = &job->study.degrees};
    if (!job->cursors || !(job->result = malloc(sizeof *job->result)))
        return false;
    uint64_t scored_rows = history->scored - history->both_ends;
    *job->result =
        (hubtail_attach_result){.nodes = history->nodes,
                                .edges = history->edges,
                                .loops = history->loops,
                                .repeats = history->repeats,
                                .unseen_target = history->edges - history->past - scored_rows,
                                .scored = scored_rows,
                                .reversed = history->reversed,
                                .times = history->distinct_times,
                                .held_out = history->scored - trained,
                                .offset = job->study.options.offset,
                                .history = history->past,
                                .no_target = history->no_target,
                                .choices = history->scored,
                                .joint.effects = none,
                                .logit_effects = none};
    return true;
}

static hubtail_status prepare(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    attach_job *job = context;
    hubtail_study *study = &job->study;
    hubtail_status status =
        hubtail_history_init(&study->history, job->network, &study->options, err);
    if (status == HUBTAIL_OK)
        status = hubtail_find_least_degree(&study->history, &study->least, err);
    if (status == HUBTAIL_OK)
        status = settle_offset(study, job->network->directed, err);
    if (status == HUBTAIL_OK)
        status = hubtail_degree_record_init(&study->degrees, &study->history, err);
    if (status == HUBTAIL_OK)
        status = hubtail_outcome(start_result(job), "the attachment models", err);
    if (status == HUBTAIL_OK)
        status = hubtail_find_baseline(study, job->cursors, err);
    for (size_t model = 0; status == HUBTAIL_OK && model < NUM_MODELS; model++)
        if (study->options.models[model] && MODELS[model]->prepare)
            status = MODELS[model]->prepare(study, job->run, &job->prepared[model], err);
    return status;
}

static hubtail_status run_study(attach_job *job, hubtail_error *err)
{
    hubtail_status status = run_stage(job, "preparing", 1, prepare, err);
    if (status == HUBTAIL_OK)
        status = run_stage(job, "fitting", 2 * (uint64_t)NUM_MODELS, fit_model, err);
    if (status != HUBTAIL_OK)
        return status;
    job->result->candidate_degree = job->study.baseline.mean_degrees / (double)job->result->choices;
    for (size_t model = 0; model < NUM_MODELS; model++)
        job->result->fits[model].held_out_loglik = job->held_out_loglik[model];
    if (job->needs_joint && (status = run_stage(job, "fitness and aging", 1, fit_joint, err)))
        return status;
    for (size_t model = 0; model < HUBTAIL_NUM_ATTACH_MODELS; model++)
        job->result->fits[model].fitted &= job->study.options.models[model];
    hubtail_rank_models(job->result);
    status = run_stage(job, "fitting windows", 1, cut_windows, err);
    uint64_t items = HUBTAIL_NUM_ATTACH_MODELS * job->result->num_windows;
    if (status == HUBTAIL_OK && items)
        status = run_stage(job, "fitting windows", items, fit_window, err);
    hubtail_allow_for_both_ends(job->result, &job->study.options);
    return status;
}

hubtail_status hubtail_attach(const hubtail_timed_edges *network,
                              const hubtail_attach_options *options, const hubtail_run *run,
                              hubtail_attach_result **result, hubtail_error *err)
{
    attach_job job = {network, .run = run, .workers = 1};
    hubtail_study *study = &job.study;
    if (options)
        study->options = *options;
    else
        hubtail_attach_options_init(&study->options);
    const hubtail_attach_options *settled = &study->options;
    study->options.models[HUBTAIL_ATTACH_UNIFORM] = true;
    job.needs_joint =
        settled->models[HUBTAIL_ATTACH_JOINT] ||
        (settled->models[HUBTAIL_ATTACH_LOGIT] &&
         (settled->fitness != HUBTAIL_FITNESS_LAW_NONE || settled->aging != HUBTAIL_AGING_NONE));
    hubtail_status status = check_options(settled, err);
    if (status == HUBTAIL_OK)
        status = run_study(&job, err);
    if (status == HUBTAIL_OK)
        *result = job.result;
    else
        hubtail_attach_result_free(job.result);

    hubtail_joint_job_release(&job.joint);
    for (size_t model = 0; model < NUM_MODELS; model++)
        if (job.prepared[model])
            MODELS[model]->release(job.prepared[model]);
    free(study->baseline.candidates);
    free(study->baseline.lift);
    for (size_t i = 0; job.cursors && i < job.workers; i++)
        hubtail_cursor_release(&job.cursors[i]);
    free(job.cursors);
    hubtail_degree_record_release(&study->degrees);
    hubtail_history_release(&study->history);
    return status;
}

void hubtail_attach_result_free(hubtail_attach_result *result)
{
    if (!result)
        return;
    free(result->windows);
    free(result->candidates);
    free(result);
}
