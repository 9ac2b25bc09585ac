/* The two bootstraps of a family's fit. Every sample repeats the search. */
#include <stdlib.h>

#include "analyses/fit/classic/estimates.h"
#include "analyses/fit/family_fit/population.h"
#include "analyses/fit/family_fit/uncertainty.h"
#include "core/binary_search.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"

enum { XMIN = HUBTAIL_MAX_PARAMETERS, N_TAIL, NUM_ESTIMATES };

typedef struct {
    hubtail_groups sample;
    uint64_t fitted, as_far;
    char padding[128]; /* keeps workers off each other's cache lines */
} worker_state;

typedef struct {
    const hubtail_family_problem *problem;
    uint64_t samples;
    double *estimates; /* for the intervals, `samples` of each; NULL for the test */
    double observed;   /* the test's distance */
    hubtail_population population;
    unsigned num_workers;
    worker_state *workers;
} bootstrap;

/* As for the power law, a replicate's least draw of the law is within the range of xmin. */
static hubtail_family_search search_for(const bootstrap *job, const hubtail_groups *sample)
{
    hubtail_family_search search = job->problem->search;
    search.coarse = true;
    size_t least =
        hubtail_count_below(sample->low, sample->size, job->problem->best.model.law.xmin);
    if (!job->estimates && least < sample->size)
        search.procedure.high = fmax(search.procedure.high, sample->low[least]);
    return search;
}

static void record(const bootstrap *job, uint64_t index, const hubtail_family_tail *best,
                   double n_tail)
{
    for (size_t i = 0; i < HUBTAIL_MAX_PARAMETERS; i++)
        job->estimates[i * job->samples + index] = best->parameters[i];
    job->estimates[XMIN * job->samples + index] = best->model.law.xmin;
    job->estimates[N_TAIL * job->samples + index] = n_tail;
}

static hubtail_status run_sample(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    const bootstrap *job = context;
    worker_state *state = &job->workers[worker];
    hubtail_rng rng;
    hubtail_rng_init(&rng, job->problem->options->seed,
                     job->estimates ? HUBTAIL_STREAM_RESAMPLE : HUBTAIL_STREAM_REPLICATE, item);
    if (!hubtail_population_draw(&job->population, &rng, &state->sample))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for a bootstrap sample");
    hubtail_family_search search = search_for(job, &state->sample);
    hubtail_family_tail best;
    hubtail_status status = hubtail_family_best(&search, &state->sample, job->observed, &best, err);
    if (status != HUBTAIL_OK || isinf(best.ks))
        return status;
    state->fitted++;
    state->as_far += best.ks >= job->observed;
    if (job->estimates)
        record(job, item, &best, state->sample.at_least[best.first]);
    return HUBTAIL_OK;
}

static hubtail_status make_population(void *context, unsigned worker, uint64_t item,
                                      hubtail_error *err)
{
    (void)worker, (void)item;
    bootstrap *job = context;
    const hubtail_family_problem *problem = job->problem;
    if (!hubtail_population_make(&problem->data, problem->total,
                                 job->estimates ? NULL : &problem->best, &job->population))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the bootstrap");
    if (!job->estimates)
        job->observed =
            hubtail_population_distance(&job->population, &problem->data, &problem->best);
    return HUBTAIL_OK;
}

/* Release the job even after a failure. */
static hubtail_status run_bootstrap(bootstrap *job, const char *stage, const hubtail_run *run,
                                    hubtail_error *err)
{
    unsigned workers = hubtail_num_workers(run, job->samples);
    job->workers = calloc(workers, sizeof *job->workers);
    if (!job->workers)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the bootstrap");
    job->num_workers = workers;
    hubtail_status status = hubtail_parallel_for(run, stage, 1, 1, make_population, job, err);
    if (status != HUBTAIL_OK)
        return status;
    return hubtail_parallel_for(run, stage, job->samples, workers, run_sample, job, err);
}

static void release(bootstrap *job)
{
    for (unsigned i = 0; i < job->num_workers; i++)
        hubtail_groups_release(&job->workers[i].sample);
    hubtail_population_release(&job->population);
    free(job->workers);
    free(job->estimates);
}

static hubtail_goodness_of_fit p_value(const bootstrap *job)
{
    uint64_t fitted = 0, as_far = 0;
    for (unsigned i = 0; i < job->num_workers; i++) {
        fitted += job->workers[i].fitted;
        as_far += job->workers[i].as_far;
    }
    return hubtail_p_value(job->samples, fitted, as_far);
}

hubtail_status hubtail_family_test(const hubtail_family_problem *problem, uint64_t replicates,
                                   const hubtail_run *run, hubtail_goodness_of_fit *test,
                                   hubtail_error *err)
{
    bootstrap job = {.problem = problem, .samples = replicates};
    hubtail_status status = hubtail_check_samples(job.samples, "replicates", err);
    if (status == HUBTAIL_OK)
        status = run_bootstrap(&job, "family's p-value", run, err);
    if (status == HUBTAIL_OK)
        *test = p_value(&job);
    release(&job);
    return status;
}

static hubtail_status make_estimates(bootstrap *job, hubtail_error *err)
{
    hubtail_status status = hubtail_check_samples(job->samples, "resamples", err);
    if (status == HUBTAIL_OK)
        status =
            hubtail_check_memory(8.0 * NUM_ESTIMATES * (double)job->samples, "resampling", err);
    if (status != HUBTAIL_OK)
        return status;
    job->estimates = hubtail_allocate(job->samples, NUM_ESTIMATES * sizeof *job->estimates);
    if (!job->estimates)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the resamples");
    for (size_t i = 0; i < NUM_ESTIMATES * job->samples; i++)
        job->estimates[i] = NAN;
    return HUBTAIL_OK;
}

static hubtail_interval middle_of(const bootstrap *job, size_t estimate, uint64_t *fitted)
{
    return hubtail_percentile_interval(job->estimates + estimate * job->samples, job->samples,
                                       fitted);
}

hubtail_status hubtail_family_resample(const hubtail_family_problem *problem, uint64_t resamples,
                                       const hubtail_run *run, hubtail_family_intervals *intervals,
                                       hubtail_error *err)
{
    bootstrap job = {.problem = problem, .samples = resamples};
    hubtail_status status = make_estimates(&job, err);
    if (status == HUBTAIL_OK)
        status = run_bootstrap(&job, "family's intervals", run, err);
    if (status == HUBTAIL_OK) {
        for (size_t i = 0; hubtail_family_parameter(problem->search.family, i); i++)
            intervals->parameters[i] = middle_of(&job, i, &intervals->resamples);
        intervals->xmin = middle_of(&job, XMIN, &intervals->resamples);
        intervals->n_tail = middle_of(&job, N_TAIL, &intervals->resamples);
        intervals->failed = job.samples - intervals->resamples;
    }
    release(&job);
    return status;
}
