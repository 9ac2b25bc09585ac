/* The two bootstraps, in which a sample is one multinomial draw over the cells. */
#include <math.h>
#include <stdlib.h>

#include "analyses/fit/bins/expansion.h"
#include "analyses/fit/classic/estimates.h"
#include "analyses/fit/classic/scan.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/random/multinomial.h"

enum { WORDS_APART = 16 }; /* keeps workers off each other's cache lines */

/* What a worker's block of words holds. */
enum { FITTED, AS_FAR, COUNTS };

typedef struct {
    const hubtail_cells *cells;
    const hubtail_binned_tail *fit;
    hubtail_estimates *estimates; /* for the intervals; NULL for the test */
    uint64_t samples, seed, fitted, as_far;

    hubtail_multinomial *law;
    uint64_t samples_a_task, *blocks;
    size_t block_size;
    double *rooms; /* for each worker's steps */
} draws;

static void search_cells(const draws *job, uint64_t *block, uint64_t index)
{
    hubtail_binned_tail best;
    if (!job->estimates) {
        hubtail_contest contest = hubtail_cells_contest(job->cells, block + COUNTS, job->fit);
        block[FITTED] += contest != HUBTAIL_NO_TAIL;
        block[AS_FAR] += contest == HUBTAIL_AS_FAR;
    } else if (hubtail_cells_best(job->cells, block + COUNTS, job->fit->first, &best)) {
        hubtail_estimates_set(job->estimates, index, best.model.exponent, best.model.xmin,
                              (double)best.n);
    }
}

static void search_steps(const draws *job, uint64_t *block, double *room, uint64_t index)
{
    hubtail_steps steps;
    hubtail_procedure procedure;
    if (!hubtail_cells_as_steps(job->cells, block + COUNTS, room, &steps, &procedure))
        return;
    procedure.likely = job->fit->model.xmin;
    if (job->estimates) {
        hubtail_best_tail best = hubtail_scan_best(&procedure, &steps);
        hubtail_estimates_set(job->estimates, index, best.candidate.model.exponent, best.xmin,
                              steps.at_least[best.candidate.first]);
    } else {
        block[FITTED]++;
        block[AS_FAR] += !hubtail_scan_beats(&procedure, &steps, job->fit->ks);
    }
}

static hubtail_status draw_samples(void *context, unsigned worker, uint64_t task,
                                   hubtail_error *err)
{
    (void)err;
    const draws *job = context;
    uint64_t *block = job->blocks + worker * job->block_size;
    uint64_t end = (task + 1) * job->samples_a_task;
    for (uint64_t index = end - job->samples_a_task; index < end && index < job->samples; index++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, job->seed,
                         job->estimates ? HUBTAIL_STREAM_RESAMPLE : HUBTAIL_STREAM_REPLICATE,
                         index);
        hubtail_multinomial_draw(job->law, &rng, block + COUNTS);
        if (job->cells->moments)
            search_steps(job, block, job->rooms + worker * job->cells->size * HUBTAIL_WORDS_A_CELL,
                         index);
        else
            search_cells(job, block, index);
    }
    return HUBTAIL_OK;
}

/* The data's own counts, but for the test those of the fitted law in its tail. One more cell takes
 * the values that no tail can hold. */
static void expect_counts(const draws *job, double *expected)
{
    const hubtail_cells *cells = job->cells;
    uint64_t rest = cells->total;
    for (size_t i = 0; i < cells->size; i++) {
        rest -= cells->counts[i];
        expected[i] = job->estimates || i < job->fit->first
                          ? (double)cells->counts[i]
                          : (double)job->fit->n * exp(hubtail_cell_log_mass(cells, job->fit, i));
    }
    expected[cells->size] = (double)rest;
}

static hubtail_status run_draws(draws *job, const hubtail_run *run, hubtail_error *err)
{
    size_t size = job->cells->size + 1;
    job->samples_a_task = 1 + 1024 / size;
    uint64_t tasks = (job->samples - 1) / job->samples_a_task + 1;
    unsigned workers = hubtail_num_workers(run, tasks);
    job->block_size = COUNTS + 2 * size + WORDS_APART;
    job->blocks = hubtail_allocate_zeros(workers, job->block_size * sizeof *job->blocks);
    job->rooms = hubtail_allocate(workers * size, HUBTAIL_WORDS_A_CELL * sizeof *job->rooms);
    double *expected = hubtail_allocate(size, sizeof *expected);
    if (expected) {
        expect_counts(job, expected);
        job->law = hubtail_multinomial_new(expected, size, job->cells->total);
    }
    hubtail_status status =
        job->law && job->blocks && job->rooms
            ? hubtail_parallel_for(run, job->estimates ? "intervals" : "p-value", tasks, workers,
                                   draw_samples, job, err)
            : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the bootstrap");
    for (unsigned i = 0; job->blocks && i < workers; i++) {
        job->fitted += job->blocks[i * job->block_size + FITTED];
        job->as_far += job->blocks[i * job->block_size + AS_FAR];
    }
    hubtail_multinomial_free(job->law);
    free(expected);
    free(job->blocks);
    free(job->rooms);
    return status;
}

hubtail_status hubtail_cells_test(const hubtail_cells *cells, const hubtail_binned_tail *fit,
                                  const hubtail_fit_options *options, const hubtail_run *run,
                                  hubtail_goodness_of_fit *test, hubtail_error *err)
{
    draws job = {.cells = cells, .fit = fit, .samples = options->replicates, .seed = options->seed};
    hubtail_status status = hubtail_check_samples(job.samples, "replicates", err);
    if (status == HUBTAIL_OK)
        status = run_draws(&job, run, err);
    if (status == HUBTAIL_OK)
        *test = hubtail_p_value(job.samples, job.fitted, job.as_far);
    return status;
}

hubtail_status hubtail_cells_resample(const hubtail_cells *cells, const hubtail_binned_tail *fit,
                                      const hubtail_fit_options *options, const hubtail_run *run,
                                      hubtail_power_law_intervals *intervals, hubtail_error *err)
{
    hubtail_estimates estimates = {0};
    draws job = {.cells = cells,
                 .fit = fit,
                 .estimates = &estimates,
                 .samples = options->resamples,
                 .seed = options->seed};
    hubtail_status status = hubtail_check_samples(job.samples, "resamples", err);
    if (status == HUBTAIL_OK)
        status = hubtail_estimates_make(job.samples, &estimates, err);
    if (status == HUBTAIL_OK)
        status = run_draws(&job, run, err);
    if (status == HUBTAIL_OK)
        *intervals = hubtail_estimates_intervals(&estimates, options->resampled);
    free(estimates.exponent);
    return status;
}
