/* The two bootstraps: the goodness-of-fit test and the intervals. */
#include "analyses/fit/classic/bootstrap.h"

#include <math.h>
#include <stdlib.h>

#include "analyses/fit/classic/estimates.h"
#include "analyses/fit/classic/scan.h"
#include "analyses/fit/classic/synthetic.h"
#include "core/binary_search.h"
#include "core/error.h"

typedef struct {
    hubtail_sample sample;
    uint64_t fitted, as_far;
    char padding[128]; /* keeps workers off each other's cache lines */
} worker_state;

typedef struct {
    hubtail_recipe recipe; /* from the law for the test, and not for the intervals */
    uint64_t first, samples, seed;
    hubtail_estimates estimates; /* for the intervals */
    uint64_t fitted, as_far;

    hubtail_synthetic *source;
    uint64_t samples_a_task;
    unsigned num_workers;
    worker_state *workers;
} bootstrap;

static void record_estimates(const bootstrap *job, const hubtail_procedure *procedure,
                             const hubtail_steps *steps, uint64_t index)
{
    hubtail_best_tail best = hubtail_scan_best(procedure, steps);
    /* A block's margin is no whole number, and may reach past the least value. */
    double n_tail =
        fmin(round(steps->at_least[best.candidate.first]), (double)job->recipe.histogram->total);
    hubtail_estimates_set(&job->estimates, index, best.candidate.model.exponent, best.xmin, n_tail);
}

/* A replicate's least draw of the law stands for the fitted xmin, so it is tried even where it
 * falls past the range of xmin. Otherwise a fit at the end of the range would meet only worse
 * tails. */
static hubtail_procedure procedure_for(const bootstrap *job, const hubtail_steps *steps)
{
    hubtail_procedure procedure = job->recipe.procedure;
    procedure.likely = job->recipe.fit->xmin;
    if (!job->recipe.from_law || procedure.fixed || isinf(procedure.high))
        return procedure;
    size_t least = hubtail_count_below(steps->value, steps->size, job->recipe.fit->xmin);
    if (least < steps->size)
        procedure.high = fmax(procedure.high, steps->value[least]);
    return procedure;
}

static hubtail_status run_samples(void *context, unsigned worker, uint64_t task, hubtail_error *err)
{
    const bootstrap *job = context;
    worker_state *state = &job->workers[worker];
    const hubtail_steps *steps = &state->sample.steps;
    uint64_t first = task * job->samples_a_task;
    for (uint64_t index = first; index < first + job->samples_a_task && index < job->samples;
         index++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, job->seed,
                         job->recipe.from_law ? HUBTAIL_STREAM_REPLICATE : HUBTAIL_STREAM_RESAMPLE,
                         job->first + index);
        hubtail_status status = hubtail_synthetic_draw(job->source, &rng, &state->sample, err);
        if (status != HUBTAIL_OK)
            return status;
        hubtail_procedure procedure = procedure_for(job, steps);
        if (!hubtail_scan_possible(&procedure, steps))
            continue;
        state->fitted++;
        if (job->recipe.from_law)
            state->as_far += !hubtail_scan_beats(&procedure, steps, job->recipe.fit->ks);
        else
            record_estimates(job, &procedure, steps, index);
    }
    return HUBTAIL_OK;
}

static hubtail_status make_source(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    bootstrap *job = context;
    return hubtail_synthetic_new(&job->recipe, job->num_workers, &job->source, err);
}

static hubtail_status run_bootstrap(const hubtail_run *run, bootstrap *job, hubtail_error *err)
{
    const char *stage = job->recipe.from_law ? "p-value" : "intervals";
    unsigned workers = job->num_workers = hubtail_num_workers(run, job->samples);
    job->workers = calloc(workers, sizeof *job->workers);
    if (!job->workers)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the bootstrap");
    hubtail_status status = hubtail_parallel_for(run, stage, 1, 1, make_source, job, err);
    if (status == HUBTAIL_OK) {
        job->samples_a_task = 1 + (uint64_t)(4096 / (128 + hubtail_synthetic_size(job->source)));
        uint64_t tasks = (job->samples - 1) / job->samples_a_task + 1;
        status = hubtail_parallel_for(run, stage, tasks, workers, run_samples, job, err);
    }
    for (unsigned i = 0; i < workers; i++) {
        job->fitted += job->workers[i].fitted;
        job->as_far += job->workers[i].as_far;
        hubtail_sample_release(&job->workers[i].sample);
    }
    hubtail_synthetic_free(job->source);
    free(job->workers);
    return status;
}

static hubtail_status prepare(const hubtail_histogram *histogram,
                              const hubtail_power_law_options *options, bootstrap *job,
                              hubtail_error *err)
{
    hubtail_status status =
        hubtail_check_samples(job->samples, job->recipe.from_law ? "replicates" : "resamples", err);
    if (status != HUBTAIL_OK)
        return status;
    job->recipe.histogram = histogram;
    return hubtail_procedure_make(histogram, options, &job->recipe.procedure, &job->recipe.slice,
                                  err);
}

/* A replicate's distance is at most that of the tail from its least draw of the law. Those m draws
 * are within d/2 of the true law from there on, except with chance 2 exp(-m d^2 / 2)
 * (Dvoretzky-Kiefer-Wolfowitz). So is the refitted law, by Chernoff's bound and Pinsker's
 * inequality. With m >= n_tail / 2, the limits below put the chance of reaching the observed
 * distance under 1e-20. */
static bool surely_rejected(const hubtail_procedure *procedure, const hubtail_power_law *fit)
{
    double n = (double)fit->n_tail;
    if (n < 1000 || n * fit->ks * fit->ks < 250)
        return false;
    if (!fit->discrete)
        return true;
    /* The draws must not all be equal, and a search needs one that is up to xmax - 2. */
    hubtail_power_model law = hubtail_power_model_make(true, fit->exponent, fit->xmin, fit->xmax);
    if (!procedure->fixed && n * (1 - hubtail_power_model_tail(&law, fit->xmax - 1)) < 50)
        return false;
    double mode = fit->exponent < 0 ? fit->xmax : fit->xmin;
    return n * -expm1(hubtail_power_model_log_density(&law, mode)) >= 50;
}

static hubtail_status run_test(const hubtail_histogram *histogram,
                               const hubtail_power_law_options *options,
                               const hubtail_bootstrap_part *drawn, const hubtail_run *run,
                               bootstrap *job, hubtail_goodness_of_fit *test, hubtail_error *err)
{
    const hubtail_power_law *fit = job->recipe.fit;
    hubtail_status status = prepare(histogram, options, job, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_slice slice = job->recipe.slice;
    if (fit->first < slice.first || fit->first + fit->size != slice.first + slice.size ||
        fit->discrete != job->recipe.procedure.discrete)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the fit is not of this histogram and options");
    if (surely_rejected(&job->recipe.procedure, fit))
        *test = (hubtail_goodness_of_fit){.replicates = job->samples, .by_bound = true};
    else if (drawn)
        *test = hubtail_p_value(job->samples, drawn->fitted, drawn->as_far);
    else if ((status = run_bootstrap(run, job, err)) == HUBTAIL_OK)
        *test = hubtail_p_value(job->samples, job->fitted, job->as_far);
    return status;
}

hubtail_status hubtail_power_law_test(const hubtail_histogram *histogram,
                                      const hubtail_power_law_options *options,
                                      const hubtail_power_law *fit, uint64_t replicates,
                                      uint64_t seed, const hubtail_run *run,
                                      hubtail_goodness_of_fit *test, hubtail_error *err)
{
    bootstrap job = {.recipe = {.fit = fit, .from_law = true}, .samples = replicates, .seed = seed};
    return run_test(histogram, options, NULL, run, &job, test, err);
}

hubtail_status hubtail_test_values(const hubtail_histogram *histogram,
                                   const hubtail_fit_options *options, const hubtail_power_law *fit,
                                   const hubtail_run *run, hubtail_goodness_of_fit *test,
                                   hubtail_error *err)
{
    bootstrap job = {.recipe = {.fit = fit, .from_law = true},
                     .samples = options->replicates,
                     .seed = options->seed};
    return run_test(histogram, &options->power_law, options->drawn, run, &job, test, err);
}

/* Release job->estimates even after a failure. */
static hubtail_status run_resamples(const hubtail_histogram *histogram,
                                    const hubtail_power_law_options *options,
                                    const hubtail_bootstrap_part *drawn, const hubtail_run *run,
                                    bootstrap *job, hubtail_error *err)
{
    hubtail_status status = prepare(histogram, options, job, err);
    if (status == HUBTAIL_OK)
        status = hubtail_estimates_make(job->samples, &job->estimates, err);
    if (status != HUBTAIL_OK)
        return status;
    if (!drawn)
        return run_bootstrap(run, job, err);
    for (uint64_t i = 0; i < job->samples; i++)
        hubtail_estimates_set(&job->estimates, i, drawn->exponent[i], drawn->xmin[i],
                              drawn->n_tail[i]);
    return HUBTAIL_OK;
}

hubtail_status hubtail_resample_values(const hubtail_histogram *histogram,
                                       const hubtail_fit_options *options,
                                       const hubtail_power_law *fit, const hubtail_run *run,
                                       hubtail_power_law_intervals *intervals, hubtail_error *err)
{
    bootstrap job = {.recipe.fit = fit, .samples = options->resamples, .seed = options->seed};
    hubtail_status status =
        run_resamples(histogram, &options->power_law, options->drawn, run, &job, err);
    if (status == HUBTAIL_OK)
        *intervals = hubtail_estimates_intervals(&job.estimates, options->resampled);
    free(job.estimates.exponent);
    return status;
}

hubtail_status hubtail_bootstrap_draw(const hubtail_histogram *histogram,
                                      const hubtail_fit_options *options, uint64_t first_replicate,
                                      uint64_t first_resample, const hubtail_run *run,
                                      hubtail_bootstrap_part *part, hubtail_error *err)
{
    const hubtail_power_law_options *procedure = &options->power_law;
    hubtail_power_law fit;
    hubtail_goodness_of_fit unused;
    bootstrap test = {.recipe = {.fit = &fit, .from_law = true},
                      .first = first_replicate,
                      .samples = part->replicates,
                      .seed = options->seed};
    bootstrap job = {.recipe.fit = &fit,
                     .first = first_resample,
                     .samples = part->resamples,
                     .seed = options->seed};
    hubtail_status status = hubtail_power_law_fit(histogram, procedure, run, &fit, err);
    if (status == HUBTAIL_OK && test.samples > 0)
        status = run_test(histogram, procedure, NULL, run, &test, &unused, err);
    if (status == HUBTAIL_OK && job.samples > 0)
        status = run_resamples(histogram, procedure, NULL, run, &job, err);
    part->fitted = test.fitted;
    part->as_far = test.as_far;
    for (uint64_t i = 0; status == HUBTAIL_OK && i < job.estimates.samples; i++) {
        part->exponent[i] = job.estimates.exponent[i];
        part->xmin[i] = job.estimates.xmin[i];
        part->n_tail[i] = job.estimates.n_tail[i];
    }
    free(job.estimates.exponent);
    return status;
}

hubtail_status hubtail_power_law_resample(const hubtail_histogram *histogram,
                                          const hubtail_power_law_options *options,
                                          uint64_t resamples, uint64_t seed, const hubtail_run *run,
                                          hubtail_power_law_intervals *intervals,
                                          hubtail_error *err)
{
    hubtail_fit_options whole = {.resamples = resamples, .seed = seed};
    hubtail_power_law_options_init(&whole.power_law);
    if (options)
        whole.power_law = *options;
    hubtail_power_law fit;
    hubtail_status status = hubtail_power_law_fit(histogram, options, run, &fit, err);
    return status == HUBTAIL_OK
               ? hubtail_resample_values(histogram, &whole, &fit, run, intervals, err)
               : status;
}
