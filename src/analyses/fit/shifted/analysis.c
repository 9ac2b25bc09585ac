/* Where the shifted law starts, where it is estimated, and the verdict. */
#include <hubtail/bins.h>

#include <math.h>

#include "analyses/fit/bins/cells.h"
#include "analyses/fit/classic/procedure.h"
#include "analyses/fit/shifted/estimate.h"
#include "analyses/fit/shifted/scoring.h"
#include "core/parallel.h"

enum { LEAST_CELLS = 4 };

#define FITS 0.01 /* the least p of a law that fits */
#define HINT 2.71 /* the gain from one more parameter that has p = 0.1 */

static const double ENOUGH = 1e-5; /* for a deviance that is only compared */
static const double HEAVY = 9.55;  /* the gain on an exponential tail that has p = 0.001 */

/* What a rival needs: a lead in deviance, and a p of its own. The start is one trial where the
 * candidates are many, so a smaller lead will do there. A mild cutoff shows most at the start. */
typedef struct {
    double lead, p;
} bar;

static const bar TO_BE_PREFERRED = {6, 0.05}, TO_DOUBT = {6, FITS}, TO_DOUBT_START = {HINT, FITS};

/* The chance that chi-squared exceeds x, as the finite sum that holds for whole degrees. */
static double chi_squared_p(double x, size_t degrees)
{
    if (!(x < 1400))
        return 0;
    x = fmax(x, 0);
    bool odd = degrees % 2;
    double sum = odd ? erfc(sqrt(x / 2)) : 0, term = exp(-x / 2) * (odd ? sqrt(x / M_PI_2) : 1);
    for (size_t k = 2 + odd; k <= degrees; k += 2) {
        sum += term;
        term *= x / (double)k;
    }
    return fmin(sum, 1);
}

/* By candidate, which are the lowest `size` edges. */
typedef struct {
    size_t size;
    double above[HUBTAIL_MAX_CELLS]; /* this one is for every edge */
    double deviance[HUBTAIL_MAX_CELLS], p[HUBTAIL_MAX_CELLS];
    double pure_deviance[HUBTAIL_MAX_CELLS], pure_p[HUBTAIL_MAX_CELLS];
} scan;

/* Zipf's law, Yule's and a rounded Pareto law differ near 0 by the square of the grid over the
 * value. From this bound on that moves the exponent by half a standard error. */
static bool is_coarse(const hubtail_partition *cells, const scan *found, size_t i)
{
    double step = cells->grid / (cells->edge[i] + cells->grid);
    return step * step * sqrt(found->above[i]) > 15;
}

/* The end of the range of xmin gives way to the first edge that is not coarse. */
static bool may_be_threshold(const hubtail_partition *cells, const scan *found, size_t i)
{
    return i + LEAST_CELLS <= cells->size &&
           (cells->edge[i] <= cells->highest_start || (i > 0 && is_coarse(cells, found, i - 1)));
}

static void scan_candidates(const hubtail_partition *cells, scan *found)
{
    double above = 0, least = fmax(HUBTAIL_MIN_TAIL, sqrt(cells->n));
    for (size_t i = cells->size; i-- > 0;)
        found->above[i] = above += cells->count[i];
    size_t i = 0;
    for (; may_be_threshold(cells, found, i) && found->above[i] >= least; i++) {
        hubtail_cell_tail tail;
        hubtail_cell_tail_make(cells, i, &tail);
        found->deviance[i] = hubtail_cell_law_best(HUBTAIL_CELL_SHIFTED, &tail, ENOUGH).deviance;
        found->p[i] = chi_squared_p(found->deviance[i], tail.size - 3);
        double pure = hubtail_cell_law_best_unbent(HUBTAIL_CELL_TAPERED, &tail, ENOUGH).deviance;
        found->pure_deviance[i] = pure;
        found->pure_p[i] = chi_squared_p(pure, tail.size - 2);
    }
    found->size = i;
}

static double greatest(const double *p, size_t size)
{
    double best = 0;
    for (size_t i = 0; i < size; i++)
        best = fmax(best, p[i]);
    return best;
}

static size_t start_of(const double *p, size_t size)
{
    double best = greatest(p, size);
    size_t i = 0;
    while (i + 1 < size && (best < FITS || p[i] < fmin(0.1, best / 5)))
        i++;
    return i;
}

static bool is_pure_throughout(const hubtail_partition *cells, const scan *found)
{
    return !cells->heaped && found->pure_p[0] >= 0.1 &&
           found->pure_deviance[0] - found->deviance[0] < HINT;
}

/* How many values to estimate from. A test is slow to see the bias that is left at the start, so
 * the lower part of the tail stays out: the more of it, the later a pure power law starts. Above a
 * body, a long tail can spare more. Heaps move values across the lower edges. */
static double aimed_size(const hubtail_partition *cells, const scan *found, size_t start)
{
    double k = found->above[start], pure = found->above[start_of(found->pure_p, found->size)];
    if (start == 0 && is_pure_throughout(cells, found))
        return k;
    double least = start == 0 ? k / 8 : fmin(fmax(3000, k / 16), k / 8);
    double most = cells->heaped ? k / 3 : k / 2;
    return fmax(100, fmin(fmax(pure / 2, least), most));
}

static size_t threshold_of(const hubtail_partition *cells, const scan *found, size_t start)
{
    double aim = aimed_size(cells, found, start);
    size_t i = start;
    while (may_be_threshold(cells, found, i + 1) &&
           (found->above[i] * found->above[i + 1] > aim * aim || is_coarse(cells, found, i)))
        i++;
    return i;
}

static double heaviness_at(const hubtail_partition *cells, const scan *found, size_t start)
{
    hubtail_cell_tail tail;
    hubtail_cell_tail_make(cells, start, &tail);
    double light = hubtail_cell_law_best_unbent(HUBTAIL_CELL_SHIFTED, &tail, ENOUGH).deviance;
    return fmax(light - found->deviance[start], 0);
}

/* Keeps the rival with the greatest lead so far, among those that clear the bar here. */
static void try_rivals(const hubtail_partition *cells, const scan *found, size_t i, bar least,
                       hubtail_shifted_tail *result)
{
    static const hubtail_family families[] = {[HUBTAIL_CELL_LOGNORMAL] = HUBTAIL_LOGNORMAL,
                                              [HUBTAIL_CELL_WEIBULL] = HUBTAIL_WEIBULL,
                                              [HUBTAIL_CELL_TAPERED] = HUBTAIL_CUTOFF};
    if (found->deviance[i] <= fmax(least.lead, result->rival.lead))
        return;
    hubtail_cell_tail tail;
    hubtail_cell_tail_make(cells, i, &tail);
    for (hubtail_cell_law law = HUBTAIL_CELL_SHIFTED + 1; law < HUBTAIL_NUM_CELL_LAWS; law++) {
        double deviance = hubtail_cell_law_best(law, &tail, ENOUGH).deviance;
        double lead = found->deviance[i] - deviance, p = chi_squared_p(deviance, tail.size - 3);
        if (!(lead > fmax(least.lead, result->rival.lead) && p >= least.p))
            continue;
        result->rival.family = families[law];
        result->rival.from = tail.threshold;
        result->rival.lead = lead;
        result->rival.p = p;
    }
}

static hubtail_verdict judge(const hubtail_partition *cells, const scan *found, size_t start,
                             hubtail_shifted_tail *result)
{
    if (result->heaviness < HEAVY)
        return HUBTAIL_VERDICT_NOT_HEAVY;
    try_rivals(cells, found, 0, TO_BE_PREFERRED, result);
    if (result->rival.family != HUBTAIL_POWER_LAW)
        return HUBTAIL_VERDICT_ALTERNATIVE;
    if (result->p < FITS)
        return HUBTAIL_VERDICT_REJECTED;
    for (size_t i = 0; i < found->size; i++)
        try_rivals(cells, found, i, i == start ? TO_DOUBT_START : TO_DOUBT, result);
    return result->rival.family == HUBTAIL_POWER_LAW ? HUBTAIL_VERDICT_PLAUSIBLE
                                                     : HUBTAIL_VERDICT_UNDECIDED;
}

static hubtail_shifted_tail analyse(const hubtail_partition *cells)
{
    hubtail_shifted_tail result = {.verdict = HUBTAIL_VERDICT_TOO_LITTLE_DATA,
                                   .heaped = cells->heaped,
                                   .top_coded = cells->top_coded,
                                   .interval = {NAN, NAN},
                                   .rival = {HUBTAIL_POWER_LAW, NAN, NAN, NAN}};
    result.start = result.threshold = result.end = result.exponent = result.shift = result.xi =
        result.scale = result.loglik = result.log_normaliser = result.p = result.heaviness = NAN;
    scan found;
    scan_candidates(cells, &found);
    if (found.size == 0)
        return result;
    size_t start = start_of(found.p, found.size);
    result.start = cells->edge[start];
    result.p = greatest(found.p, found.size);
    result.heaviness = heaviness_at(cells, &found, start);
    hubtail_cell_tail tail;
    hubtail_cell_tail_make(cells, threshold_of(cells, &found, start), &tail);
    hubtail_shifted_estimate(&tail, &result);
    result.verdict = judge(cells, &found, start, &result);
    return result;
}

typedef struct {
    const hubtail_histogram *histogram;
    const hubtail_power_law_options *options;
    hubtail_partition cells;
} partition_task;

static hubtail_status partition(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item, (void)err;
    partition_task *task = context;
    hubtail_partition_values(task->histogram, task->options, &task->cells);
    return HUBTAIL_OK;
}

hubtail_status hubtail_shifted_fit(const hubtail_histogram *histogram,
                                   const hubtail_power_law_options *options, const hubtail_run *run,
                                   hubtail_shifted_tail *tail, hubtail_error *err)
{
    hubtail_power_law_options defaults;
    hubtail_power_law_options_init(&defaults);
    partition_task task = {.histogram = histogram, .options = options ? options : &defaults};
    hubtail_status status = hubtail_check_power_law_options(task.options, err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "fitting", 1, 1, partition, &task, err);
    if (status == HUBTAIL_OK)
        *tail = analyse(&task.cells);
    return status;
}

hubtail_status hubtail_shifted_fit_bins(const hubtail_bins *bins,
                                        const hubtail_power_law_options *options,
                                        hubtail_shifted_tail *tail, hubtail_error *err)
{
    hubtail_power_law_options defaults;
    hubtail_power_law_options_init(&defaults);
    options = options ? options : &defaults;
    hubtail_status status = hubtail_cells_check_options(bins, options, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_partition cells;
    hubtail_partition_bins(bins, options, &cells);
    *tail = analyse(&cells);
    return HUBTAIL_OK;
}
