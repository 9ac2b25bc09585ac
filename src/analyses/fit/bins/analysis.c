/* The whole analysis of bins. */
#include "analyses/fit/analysis.h"

#include <math.h>
#include <stdlib.h>

#include "analyses/fit/bins/expansion.h"
#include "analyses/fit/families/family.h"
#include "core/binary_search.h"
#include "core/error.h"
#include "core/math/special.h"
#include "core/memory.h"
#include "core/parallel.h"

typedef struct {
    hubtail_cells cells;
    hubtail_binned_tail tail;
    bool resampled;
} binned_fit;

static hubtail_power_law describe(const hubtail_bins *bins, const binned_fit *fit)
{
    const hubtail_binned_tail *tail = &fit->tail;
    hubtail_power_law law = {
        .discrete = bins->discrete,
        .xmin = tail->model.xmin,
        .xmax = tail->model.xmax,
        .exponent = tail->model.exponent,
        .se = 1 / sqrt((double)tail->n * tail->information),
        .n_tail = tail->n,
        .first = hubtail_count_below(bins->starts->values, bins->starts->size, tail->model.xmin),
        .ks = tail->ks};
    for (size_t i = tail->first; i < tail->end; i++)
        if (fit->cells.counts[i]) {
            law.size++;
            law.loglik +=
                (double)fit->cells.counts[i] * hubtail_cell_log_mass(&fit->cells, tail, i);
        }
    return law;
}

/* Makes each occupied cell a weighted interval. Only a family that is binned for single counts has
 * its edges moved by the rule for that. */
static void place_cells(const binned_fit *fit, bool moved, hubtail_condensed_tail *tail)
{
    const hubtail_cells *cells = &fit->cells;
    double shift = moved ? hubtail_bin_start(&tail->law, 0) : 0, xmin = tail->law.xmin;
    double mean = 0, square = 0;
    for (size_t i = fit->tail.first, j = 0; i < fit->tail.end; i++) {
        if (!cells->counts[i])
            continue;
        tail->x[j] = cells->edges[i];
        tail->last[j] = hubtail_cell_end(cells, i);
        tail->weight[j] = (double)cells->counts[i] / (double)fit->tail.n;
        tail->width[j] = hubtail_log_ratio(cells->edges[i + 1] + shift, tail->x[j] + shift);
        mean += tail->weight[j] * hubtail_log_ratio(tail->x[j], xmin);
        j++;
    }
    tail->origin = exp(log(xmin) + mean);
    for (size_t j = 0; j < tail->size; j++) {
        double y = tail->y[j] = hubtail_log_ratio(tail->x[j] + shift, tail->origin);
        double middle = y + (isinf(tail->width[j]) ? 0 : tail->width[j] / 2);
        square += tail->weight[j] * (middle * middle + (middle - y) * (middle - y));
    }
    tail->spread = sqrt(square);
    tail->from = hubtail_log_ratio(xmin + shift, tail->origin);
    tail->to = hubtail_log_ratio(cells->edges[cells->size] + shift, tail->origin);
}

static hubtail_status compare_on_cells(const void *data, const hubtail_power_law *law,
                                       hubtail_family family, hubtail_binning binning,
                                       const hubtail_run *run, hubtail_alternative *alternative,
                                       hubtail_error *err)
{
    (void)run;
    size_t size = law->size;
    hubtail_condensed_tail tail = {
        .law = {family, law->discrete, binning, law->xmin, law->xmax, {0}},
        .binned = true,
        .size = size};
    const hubtail_family_row *row;
    hubtail_status status = hubtail_family_find(&tail.law, &row, err);
    if (status != HUBTAIL_OK)
        return status;
    double **arrays[] = {&tail.x, &tail.last, &tail.weight, &tail.y, &tail.width, &tail.scratch};
    size_t count = sizeof arrays / sizeof *arrays;
    double *block = hubtail_allocate(size, (count + 1) * sizeof *block); /* the scratch is double */
    if (!block)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu bins", size);
    for (size_t i = 0; i < count; i++)
        *arrays[i] = block + i * size;
    place_cells(data, row->binned, &tail);
    status = hubtail_compare_on_tail(&tail, row, law, alternative, err);
    free(block);
    return status;
}

static bool is_in_range(const hubtail_binned_tail *tail)
{
    return isfinite(tail->ks) && tail->information > 0 && isfinite(tail->model.moments.log_total);
}

static hubtail_status make_sieve(binned_fit *fit, hubtail_error *err)
{
    return hubtail_cells_make_sieve(&fit->cells, &fit->tail)
               ? HUBTAIL_OK
               : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to search %zu bins", fit->cells.size);
}

/* One task, so that it can be cancelled. A sieve costs about as much as 100 fits. */
static hubtail_status search(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    binned_fit *fit = context;
    hubtail_cells *cells = &fit->cells;
    bool early = cells->candidates > 200 && hubtail_cells_rough_best(cells, &fit->tail) &&
                 is_in_range(&fit->tail);
    hubtail_status status = early ? make_sieve(fit, err) : HUBTAIL_OK;
    if (status != HUBTAIL_OK || hubtail_task_cancelled())
        return status;
    if (!hubtail_cells_best(cells, cells->counts, early ? fit->tail.first : 0, &fit->tail))
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "too few bins: a tail needs %d that hold values, start above 0 and lie "
                            "between any xmin and xmax",
                            HUBTAIL_MIN_TAIL_BINS);
    if (!is_in_range(&fit->tail))
        return hubtail_fail(err, HUBTAIL_ELIMIT,
                            "the exponent of these bins is beyond the range of double precision");
    if (fit->resampled && !hubtail_cells_expand(cells, &fit->tail))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to resample %zu bins", cells->size);
    return fit->resampled && !cells->moments ? make_sieve(fit, err) : HUBTAIL_OK;
}

static hubtail_status find_tail(const hubtail_bins *bins, const hubtail_fit_options *options,
                                const hubtail_run *run, binned_fit *fit, hubtail_error *err)
{
    hubtail_status status = hubtail_cells_make(bins, &options->power_law, &fit->cells, err);
    if (status != HUBTAIL_OK)
        return status;
    if (options->family != HUBTAIL_POWER_LAW)
        return hubtail_fail(err, HUBTAIL_EINVAL, "--family needs single values, not bins");
    if (options->growth_model || options->tail_index)
        return hubtail_fail(err, HUBTAIL_EINVAL, "%-s needs single values, not bins",
                            options->tail_index ? "--tail-index" : "--growth-model");
    if (fit->cells.size && !fit->cells.candidates)
        return hubtail_fail(err, HUBTAIL_EDATA, "no bin starts in the range of xmin");
    fit->resampled = options->replicates || options->resamples;
    return hubtail_parallel_for(run, "fitting", 1, 1, search, fit, err);
}

/* A family with a parameter for each free count fits any data, so its test would say nothing. */
static hubtail_fit_options without_saturated(hubtail_fit_options options, size_t occupied)
{
    for (hubtail_family family = 0; family < HUBTAIL_NUM_FAMILIES; family++)
        options.compare[family] &= !hubtail_family_parameter(family, occupied - 2);
    return options;
}

hubtail_status hubtail_fit_bins(const hubtail_bins *bins, const hubtail_fit_options *options,
                                const hubtail_run *run, hubtail_fit_result *result,
                                hubtail_error *err)
{
    hubtail_fit_options defaults;
    hubtail_fit_options_init(&defaults);
    options = options ? options : &defaults;
    hubtail_fit_result made = hubtail_analysis_begin();
    binned_fit fit;
    hubtail_status status = find_tail(bins, options, run, &fit, err);
    if (status == HUBTAIL_OK)
        status = hubtail_shifted_fit_bins(bins, &options->power_law, &made.tail, err);
    if (status == HUBTAIL_OK && options->replicates > 0)
        status =
            hubtail_cells_test(&fit.cells, &fit.tail, options, run, &made.goodness_of_fit, err);
    if (status == HUBTAIL_OK && options->resamples > 0)
        status = hubtail_cells_resample(&fit.cells, &fit.tail, options, run, &made.intervals, err);
    if (status == HUBTAIL_OK) {
        made.power_law = describe(bins, &fit);
        hubtail_fit_options testable = without_saturated(*options, made.power_law.size);
        status = hubtail_analysis_finish(bins->starts, &testable, compare_on_cells, &fit, run,
                                         &made, err);
    }
    if (status == HUBTAIL_OK) {
        made.tied = 0;
        *result = made;
    }
    hubtail_cells_release(&fit.cells);
    return status;
}
