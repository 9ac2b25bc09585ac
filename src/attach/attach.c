/* Fits each model to the whole history, to its first 80%, and to each window, and ranks them. */
#include <math.h>
#include <stdlib.h>

#include "attach/choice_sets.h"
#include "core/error.h"

enum { MAX_WINDOWS = 1000, NUM_MODELS = HUBTAIL_NUM_ATTACH_MODELS };
static const double TRAINING_SHARE = 0.8;

static const hubtail_model_class *const MODELS[NUM_MODELS] = {
    &HUBTAIL_UNIFORM_MODEL, &HUBTAIL_MIXTURE_MODEL, &HUBTAIL_POWER_MODEL,
    &HUBTAIL_KERNEL_MODEL,  &HUBTAIL_LOGIT_MODEL,   &HUBTAIL_LATENT_MODEL,
};

const char *hubtail_attach_model_name(hubtail_attach_model model)
{
    return (unsigned)model < NUM_MODELS ? MODELS[model]->name : NULL;
}

void hubtail_attach_options_init(hubtail_attach_options *options)
{
    *options = (hubtail_attach_options){
        .models = {true, true, true, true}, .offset = NAN, .hold_out = true};
}

hubtail_status hubtail_watch_poll(const hubtail_watch *watch, hubtail_error *err)
{
    if (watch->progress &&
        hubtail_progress_report(watch->progress, watch->done, NULL) != HUBTAIL_OK)
        atomic_store(watch->cancelled, true);
    return atomic_load(watch->cancelled) ? hubtail_fail(err, HUBTAIL_ECANCELLED, "cancelled")
                                         : HUBTAIL_OK;
}

static hubtail_status settle_options(hubtail_attach_options *options, bool directed,
                                     hubtail_error *err)
{
    options->models[HUBTAIL_ATTACH_UNIFORM] = true;
    options->offset = isnan(options->offset) ? directed : options->offset;
    double least = directed ? 0 : -1;
    if (!(options->offset > least && options->offset <= 1e9))
        return hubtail_fail(
            err, HUBTAIL_EINVAL,
            "the offset must be above %g, for every candidate to have some weight, and "
            "at most 1e9, not %.15g",
            least, options->offset);
    if (options->windows > MAX_WINDOWS)
        return hubtail_fail(err, HUBTAIL_EINVAL, "there may be up to %d windows", MAX_WINDOWS);
    if ((unsigned)options->ties > HUBTAIL_TIES_ORDER)
        return hubtail_fail(err, HUBTAIL_EINVAL, "unknown rule for ties");
    return HUBTAIL_OK;
}

/* The span of whole batches from `first` whose events are nearest to this many, and at least one.
 */
static hubtail_span take_events(const hubtail_history *history, uint32_t first, double wanted,
                                uint64_t *events)
{
    hubtail_span span = {first, first};
    *events = 0;
    for (uint32_t edge = first, count = 0; edge < history->edges; edge++) {
        count += history->flags[edge] & HUBTAIL_SCORED;
        if (!(history->flags[edge] & HUBTAIL_ENDS_BATCH))
            continue;
        if (*events > 0 && count - wanted > fabs(wanted - (double)*events))
            break;
        span.end = edge + 1;
        *events = count;
    }
    return span;
}

/* The whole history, its first 80%, and then the windows. */
enum { WHOLE, TRAINING, FIRST_WINDOW };

typedef struct {
    hubtail_study study;
    void *prepared[NUM_MODELS];
    hubtail_span spans[FIRST_WINDOW + MAX_WINDOWS];
    hubtail_attach_result *result;
    double held_out_loglik[NUM_MODELS];
    hubtail_progress progress;
    atomic_bool cancelled;
} attach_job;

static void plan_spans(attach_job *job, const hubtail_timed_edges *network)
{
    const hubtail_history *history = &job->study.history;
    hubtail_attach_result *result = job->result;
    uint64_t events = history->scored, left = history->scored;
    job->spans[WHOLE] = (hubtail_span){0, history->edges};
    if (job->study.options.hold_out)
        job->spans[TRAINING] = take_events(history, 0, TRAINING_SHARE * (double)events, &events);
    result->held_out = history->scored - events;

    uint32_t first = 0;
    for (size_t i = 0; i < job->study.options.windows && left > 0; i++) {
        double share = (double)left / (double)(job->study.options.windows - i);
        hubtail_attach_window *window = &result->windows[result->num_windows++];
        hubtail_span span = job->spans[FIRST_WINDOW + i] =
            take_events(history, first, share, &window->events);
        uint32_t from = history->rows[span.first], to = history->rows[span.end - 1];
        window->time = network->times ? (hubtail_interval){network->times[from], network->times[to]}
                                      : (hubtail_interval){from + 1.0, to + 1.0};
        left -= window->events;
        first = span.end;
    }
}

/* The costly models come first, so that threads finish together. */
static hubtail_status fit_one(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    attach_job *job = context;
    size_t spans = FIRST_WINDOW + job->result->num_windows, span = item % spans;
    size_t model = NUM_MODELS - 1 - item / spans;
    if (!job->study.options.models[model] || (span == TRAINING && job->result->held_out == 0))
        return HUBTAIL_OK;
    hubtail_fit_task task = {.study = &job->study,
                             .prepared = job->prepared[model],
                             .span = job->spans[span],
                             .watch = {worker == 0 ? &job->progress : NULL, item, &job->cancelled}};
    if (span == TRAINING)
        task.held_out = (hubtail_span){task.span.end, job->study.history.edges};
    hubtail_attach_fit fit = {0};
    hubtail_status status = MODELS[model]->fit(&task, &fit, err);
    if (status == HUBTAIL_ELIMIT && span != WHOLE) { /* the other fits still stand */
        if (span == TRAINING)
            job->held_out_loglik[model] = NAN;
        return HUBTAIL_OK;
    }
    if (span == TRAINING) {
        job->held_out_loglik[model] = fit.held_out_loglik;
        return status;
    }
    fit.fitted = true;
    fit.aic = 2 * (fit.parameters - fit.loglik);
    fit.held_out_loglik = NAN;
    (span == WHOLE ? job->result->fits : job->result->windows[span - FIRST_WINDOW].fits)[model] =
        fit;
    return status;
}

/* A model whose likelihood was sampled must lead by two standard errors. */
static double cautious_aic(const hubtail_attach_fit *fit)
{
    return fit->aic + 4 * fit->loglik_se;
}

/* Of models that tie, the earlier and simpler stays ahead. */
static void rank_models(attach_job *job)
{
    hubtail_attach_result *result = job->result;
    for (hubtail_attach_model model = 0; model < HUBTAIL_NUM_ATTACH_MODELS; model++) {
        if (!result->fits[model].fitted)
            continue;
        result->fits[model].held_out_loglik = result->held_out ? job->held_out_loglik[model] : NAN;
        size_t place = result->num_ranked++;
        for (; place > 0 && cautious_aic(&result->fits[result->ranking[place - 1]]) >
                                cautious_aic(&result->fits[model]) + 1e-6;
             place--)
            result->ranking[place] = result->ranking[place - 1];
        result->ranking[place] = model;
    }
}

static hubtail_status run_study(attach_job *job, const hubtail_timed_edges *network,
                                const hubtail_run *run, hubtail_error *err)
{
    hubtail_study *study = &job->study;
    const hubtail_history *history = &study->history;
    hubtail_attach_result *result = job->result = malloc(sizeof *result);
    if (result)
        *result = (hubtail_attach_result){
            .nodes = history->nodes,
            .edges = history->edges,
            .loops = history->loops,
            .repeats = history->repeats,
            .unseen_target = history->edges - history->scored,
            .scored = history->scored,
            .times = history->times,
            .offset = study->options.offset,
            .windows = calloc(study->options.windows + 1, sizeof *result->windows)};
    study->degrees = hubtail_degree_record_new(history);
    if (!result || !result->windows || !study->degrees)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the attachment models");
    plan_spans(job, network);

    uint64_t items = NUM_MODELS * (FIRST_WINDOW + result->num_windows);
    job->progress = (hubtail_progress){.run = run, .stage = "fitting", .total = items};
    hubtail_status status =
        hubtail_find_baseline(study, &(hubtail_watch){&job->progress, 0, &job->cancelled}, err);
    result->candidate_degree = study->baseline.mean_degrees / (double)history->scored;
    for (size_t model = 0; status == HUBTAIL_OK && model < NUM_MODELS; model++)
        if (study->options.models[model] && MODELS[model]->prepare)
            status = MODELS[model]->prepare(study, run, &job->prepared[model], err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "fitting", items, hubtail_num_workers(run, items),
                                      fit_one, job, err);
    if (status == HUBTAIL_OK)
        rank_models(job);
    return status;
}

hubtail_status hubtail_attach(const hubtail_timed_edges *network,
                              const hubtail_attach_options *options, const hubtail_run *run,
                              hubtail_attach_result **result, hubtail_error *err)
{
    attach_job job = {0};
    hubtail_study *study = &job.study;
    if (options)
        study->options = *options;
    else
        hubtail_attach_options_init(&study->options);
    hubtail_status status = settle_options(&study->options, network->directed, err);
    if (status == HUBTAIL_OK)
        status = hubtail_history_init(&study->history, network, study->options.ties, run, err);
    if (status == HUBTAIL_OK)
        status = run_study(&job, network, run, err);
    if (status == HUBTAIL_OK)
        *result = job.result;
    else
        hubtail_attach_result_free(job.result);

    for (size_t model = 0; model < NUM_MODELS; model++)
        if (job.prepared[model])
            MODELS[model]->release(job.prepared[model]);
    free(study->baseline.candidates);
    free(study->baseline.lift);
    hubtail_degree_record_free(study->degrees);
    hubtail_history_release(&study->history);
    return status;
}

void hubtail_attach_result_free(hubtail_attach_result *result)
{
    if (result)
        free(result->windows);
    free(result);
}
