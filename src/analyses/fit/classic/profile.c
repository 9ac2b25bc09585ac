#include "analyses/fit/classic/profile.h"

#include <gsl/gsl_sort_double.h>

#include "analyses/fit/bins/cells.h"
#include "analyses/fit/classic/procedure.h"
#include "analyses/fit/classic/scan.h"
#include "analyses/fit/curves.h"
#include "core/binary_search.h"

enum { HALF = (HUBTAIL_PROFILE_POINTS - 1) / 2 };

/* Of many candidates, half are evenly spaced in rank, and half on a log axis. */
static size_t pick_candidates(const double *starts, size_t count, double chosen, size_t *picks)
{
    if (count <= HUBTAIL_PROFILE_POINTS) {
        for (size_t i = 0; i < count; i++)
            picks[i] = i;
        return count;
    }
    double wanted[HUBTAIL_PROFILE_POINTS];
    size_t size = hubtail_log_grid(starts[0], starts[count - 1], false, HALF, wanted), distinct = 0;
    for (size_t i = 0; i < HALF; i++)
        wanted[size++] = starts[i * count / HALF];
    wanted[size++] = chosen;
    gsl_sort(wanted, 1, size);
    for (size_t i = 0; i < size; i++) {
        size_t pick = hubtail_count_below(starts, count, wanted[i]);
        if (distinct == 0 || pick > picks[distinct - 1])
            picks[distinct++] = pick;
    }
    return distinct;
}

static void append(hubtail_profile *profile, double xmin, double ks, double exponent, double n_tail)
{
    profile->xmin[profile->size] = xmin;
    profile->ks[profile->size] = ks;
    profile->exponent[profile->size] = exponent;
    profile->n_tail[profile->size++] = n_tail;
}

typedef struct {
    double chosen;
    hubtail_profile *profile;
} profile_job;

static hubtail_status fit_picks(hubtail_prepared_sample *sample, void *context, hubtail_error *err)
{
    (void)err;
    const profile_job *job = context;
    const hubtail_procedure *procedure = &sample->procedure;
    const hubtail_steps *steps = &sample->steps;
    size_t picks[HUBTAIL_PROFILE_POINTS];
    size_t size = pick_candidates(steps->value, hubtail_count_candidates(procedure, steps),
                                  job->chosen, picks);
    for (size_t i = 0; i < size && !hubtail_cut_short(steps->size); i++) {
        size_t first = picks[i];
        hubtail_candidate fit =
            hubtail_candidate_fit(procedure, steps, first, steps->value[first], steps->log[first]);
        append(job->profile, steps->value[first], hubtail_distance(procedure, steps, &fit),
               fit.model.exponent, steps->at_least[first]);
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_profile_values(const hubtail_histogram *histogram,
                                      const hubtail_power_law_options *options, double chosen,
                                      const hubtail_run *run, hubtail_profile *profile,
                                      hubtail_error *err)
{
    profile->size = 0;
    return hubtail_with_steps(histogram, options, run, fit_picks, &(profile_job){chosen, profile},
                              err);
}

hubtail_status hubtail_profile_bins(const hubtail_bins *bins,
                                    const hubtail_power_law_options *options, double chosen,
                                    hubtail_profile *profile, hubtail_error *err)
{
    hubtail_cells cells;
    hubtail_status status = hubtail_cells_make(bins, options, &cells, err);
    size_t picks[HUBTAIL_PROFILE_POINTS];
    size_t size =
        status == HUBTAIL_OK ? pick_candidates(cells.edges, cells.candidates, chosen, picks) : 0;
    profile->size = 0;
    for (size_t i = 0; i < size; i++) {
        hubtail_binned_tail tail;
        if (hubtail_cells_tail_at(&cells, picks[i], &tail))
            append(profile, tail.model.xmin, tail.ks, tail.model.exponent, (double)tail.n);
    }
    hubtail_cells_release(&cells);
    return status;
}

/* Noise is drawn from the largest value down, so the top of a sample gets the same as the whole. */
static hubtail_histogram top_of(const hubtail_histogram *histogram, uint64_t most)
{
    size_t first = histogram->size;
    uint64_t total = 0;
    while (first > 0 && histogram->values[first - 1] > 0 &&
           histogram->counts[first - 1] <= most - total)
        total += histogram->counts[--first];
    return (hubtail_histogram){.size = histogram->size - first,
                               .values = histogram->values + first,
                               .counts = histogram->counts + first,
                               .total = total,
                               .integers = histogram->integers};
}

hubtail_status hubtail_profile_index(const hubtail_histogram *histogram,
                                     hubtail_estimator estimator, uint64_t seed, uint64_t most,
                                     const hubtail_run *run, hubtail_index_curve *curve,
                                     hubtail_error *err)
{
    hubtail_histogram top = top_of(histogram, most);
    curve->size = 0;
    if (top.size < 2)
        return HUBTAIL_OK;
    size_t size = hubtail_log_grid(1, (double)(top.total - 1), true, HALF, curve->k);
    uint64_t k[HUBTAIL_PROFILE_POINTS];
    for (size_t i = 0; i < size; i++)
        k[i] = (uint64_t)curve->k[i];
    hubtail_tail_estimate estimates[HUBTAIL_PROFILE_POINTS];
    hubtail_status status =
        hubtail_tail_index_at(&top, estimator, seed, k, size, run, estimates, err);
    for (size_t i = 0; status == HUBTAIL_OK && i < size; i++)
        curve->xi[curve->size++] = estimates[i].xi;
    return status;
}
