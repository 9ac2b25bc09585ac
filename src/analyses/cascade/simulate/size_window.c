/* The probability of a window of sizes. */
#include "analyses/cascade/laws/sizes.h"

#include <math.h>
#include <stdlib.h>

#include "analyses/cascade/laws/contour.h"
#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/math/special.h"
#include "core/memory.h"

static const double LOG_NEGLIGIBLE = -21; /* a share of under 1e-9 */

/* The log of the chance of an event in any of these trials. */
static double log_any(double log_chance, double trials)
{
    if (trials == 1 || log_chance < -100)
        return log_chance + log(trials);
    return log(-expm1(trials * log1p(-exp(fmin(log_chance, 0)))));
}

/* A finite tree is a tree of the dual law P(k) q^(k-1), whose mean is at most 1. Whether a forest
 * has more than n nodes stays the same if the counts that are too large for n all become the least.
 */
static hubtail_status tabled_log_finite_above(hubtail_sizes *sizes, uint64_t n, double *log_above,
                                              hubtail_error *err)
{
    hubtail_cells cells;
    hubtail_status status = hubtail_sizes_cells(sizes, n, &cells, err);
    if (status != HUBTAIL_OK)
        return status;
    double *children = hubtail_allocate(cells.size + 1, 2 * sizeof *children);
    if (!children)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the offspring law");
    double *log_mass = children + cells.size + 1, escape = sizes->escape;
    for (size_t i = 0; i < cells.size && !hubtail_stops_at(i); i++) {
        children[i] = cells.children[i];
        log_mass[i] = cells.log_mass[i] - escape * (children[i] - 1);
    }
    uint64_t too_large = n - sizes->roots + 1;
    children[cells.size] = (double)too_large;
    log_mass[cells.size] = hubtail_law_log_beyond(sizes->law, too_large, escape) + escape;
    hubtail_cells dual = {cells.size + (log_mass[cells.size] > -INFINITY), children, log_mass,
                          cells.roots};
    *log_above = log_any(log_mass[cells.size], cells.roots); /* if all other counts are 0 */
    if (hubtail_cut_short(cells.size))
        status = HUBTAIL_ECANCELLED;
    else if (cells.size > 1)
        status = hubtail_contour_log_above(dual, (double)n, log_above, &sizes->tail_is_bound, err);
    *log_above -= cells.roots * escape;
    free(children);
    return status;
}

/* log P(size is finite and at least n). */
static hubtail_status log_finite_from(hubtail_sizes *sizes, double n, double *log_finite,
                                      hubtail_error *err)
{
    double roots = (double)sizes->roots;
    if (n > roots && !sizes->is_closed && isfinite(sizes->escape)) {
        /* The contour's terms would cancel at a size that the law's period rules out. */
        uint64_t steps = ((uint64_t)n - sizes->roots - 1) / sizes->span + 1;
        return tabled_log_finite_above(sizes, sizes->roots - 1 + steps * sizes->span, log_finite,
                                       err);
    }
    *log_finite = n > roots && sizes->is_closed
                      ? hubtail_closed_log_finite_from(sizes->closed, n, roots)
                      : -roots * sizes->escape;
    return HUBTAIL_OK;
}

typedef struct {
    double log_total, log_uncancelled;
} window_sum;

static bool add_run(void *context, const hubtail_size_run *run)
{
    window_sum *sum = context;
    double peak = -INFINITY, total = 0;
    for (size_t i = 0; i < run->count; i++)
        peak = hubtail_max(run->log_mass[i], peak);
    for (size_t i = 0; peak > -INFINITY && i < run->count; i++)
        total += exp(run->log_mass[i] - peak);
    sum->log_total = hubtail_log_add(sum->log_total, peak + log(total));
    sum->log_uncancelled = hubtail_log_add(sum->log_uncancelled, run->log_uncancelled);
    return true;
}

static hubtail_status sum_window(hubtail_sizes *sizes, uint64_t low, uint64_t high, window_sum *sum,
                                 hubtail_error *err)
{
    *sum = (window_sum){-INFINITY, -INFINITY};
    return hubtail_sizes_walk(sizes, low, high, add_run, sum, err);
}

/* Where the contour's terms cancel, the sum loses digits and the sampler needs as many trials. */
static hubtail_status sum_window_with_care(hubtail_sizes *sizes, uint64_t low, uint64_t high,
                                           double *log_total, hubtail_error *err)
{
    window_sum sum;
    hubtail_status status = sum_window(sizes, low, high, &sum, err);
    double cancellation = exp(sum.log_uncancelled - sum.log_total) / (double)sizes->span;
    if (status == HUBTAIL_OK && sizes->law->family == HUBTAIL_LAW_WEIGHTS && cancellation > 1e5) {
        hubtail_cells cells;
        if (high <= HUBTAIL_MAX_FOREST_TABLE && !hubtail_sizes_cells(sizes, high, &cells, err)) {
            sizes->table = hubtail_forest_table_new(cells, high);
            status = sizes->table
                         ? sum_window(sizes, low, high, &sum, err)
                         : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the size table");
        } else if (cancellation > 1e8) {
            sizes->log_doubt = sum.log_uncancelled + log(2e-8 / (double)sizes->span);
            status = hubtail_fail(err, HUBTAIL_ELIMIT,
                                  "sizes %llu to %llu fall in a gap between those that this law's "
                                  "rare, large counts reach, or start in one; start at a size that "
                                  "they can make, or end by %d",
                                  (unsigned long long)low, (unsigned long long)high,
                                  HUBTAIL_MAX_FOREST_TABLE);
        }
    }
    *log_total = sum.log_total;
    return status;
}

/* A wide window is a difference of two tails, unless they are too close. */
static hubtail_status bound_window(hubtail_sizes *sizes, hubtail_interval window,
                                   hubtail_error *err)
{
    uint64_t low = (uint64_t)window.low, high = (uint64_t)window.high;
    uint64_t roots = sizes->roots;
    if (sizes->log_finite == -INFINITY || high < roots ||
        roots + (high - roots) / sizes->span * sizes->span < low) {
        sizes->log_finite = -INFINITY;
        return HUBTAIL_OK;
    }
    if (high - low >= HUBTAIL_MAX_FOREST_TABLE && !sizes->tail_is_bound) {
        double log_beyond;
        hubtail_status status = log_finite_from(sizes, window.high + 1, &log_beyond, err);
        if (status != HUBTAIL_OK)
            return status;
        if (log_beyond < sizes->log_finite + (sizes->tail_is_bound ? LOG_NEGLIGIBLE : -0.01)) {
            sizes->log_finite += log(-expm1(log_beyond - sizes->log_finite));
            return HUBTAIL_OK;
        }
    }
    return sum_window_with_care(sizes, low, high, &sizes->log_finite, err);
}

hubtail_status hubtail_window_check(hubtail_interval window, hubtail_error *err)
{
    const double ends[] = {window.low, window.high == INFINITY ? window.low : window.high};
    for (size_t i = 0; i < 2; i++)
        if (!(ends[i] >= 1 && ends[i] <= HUBTAIL_MAX_TREE_SIZE && ends[i] == floor(ends[i])))
            return hubtail_fail(err, HUBTAIL_EINVAL,
                                "a size must be a whole number from 1 to 1e9, not %.15g", ends[i]);
    if (window.low > window.high)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the sizes %.0f to %.0f are backwards", window.low,
                            window.high);
    return HUBTAIL_OK;
}

static void find_lattice(hubtail_sizes *sizes, hubtail_cells cells)
{
    sizes->least_family = (uint64_t)cells.children[cells.size > 1];
    sizes->span = 0;
    for (size_t i = 0; i < cells.size; i++)
        for (uint64_t other = (uint64_t)cells.children[i]; other > 0;) { /* Euclid's algorithm */
            uint64_t rest = sizes->span % other;
            sizes->span = other;
            other = rest;
        }
}

hubtail_status hubtail_sizes_init(hubtail_sizes *sizes, const hubtail_law *law, hubtail_error *err)
{
    *sizes = (hubtail_sizes){.law = law, .roots = 1, .span = 1};
    hubtail_status status = hubtail_law_check(law, err);
    if (status != HUBTAIL_OK)
        return status;
    sizes->escape = hubtail_law_escape(law, 0);
    sizes->is_closed = hubtail_law_is_closed(law, &sizes->closed);
    if (sizes->is_closed)
        return HUBTAIL_OK;
    hubtail_cells cells;
    size_t limit = law->family == HUBTAIL_LAW_WEIGHTS ? law->num_weights : 2;
    if ((status = hubtail_sizes_cells(sizes, limit, &cells, err)) == HUBTAIL_OK)
        find_lattice(sizes, cells);
    return status;
}

hubtail_status hubtail_sizes_weigh(hubtail_sizes *sizes, uint64_t roots, hubtail_interval window,
                                   hubtail_error *err)
{
    hubtail_forest_table_free(sizes->table);
    sizes->table = NULL;
    sizes->tail_is_bound = false;
    sizes->roots = roots;
    sizes->log_doubt = 0;
    hubtail_status status = log_finite_from(sizes, window.low, &sizes->log_finite, err);
    double log_endless = log(-expm1(-(double)roots * sizes->escape));
    double log_at_least =
        window.low <= (double)roots ? 0 : fmin(0, hubtail_log_add(log_endless, sizes->log_finite));
    if (sizes->tail_is_bound && !(sizes->log_finite < log_endless + LOG_NEGLIGIBLE)) {
        sizes->probability.log_at_least = sizes->log_doubt = log_at_least;
        return hubtail_fail(
            err, HUBTAIL_ELIMIT,
            "the law's weights are too uneven to give the chance of a size of %.0f or more",
            window.low);
    }
    if (status == HUBTAIL_OK && isfinite(window.high))
        status = bound_window(sizes, window, err);
    sizes->probability = (hubtail_size_probability){
        isinf(window.high) ? log_at_least : fmin(sizes->log_finite, log_at_least), log_at_least};
    return status;
}

void hubtail_sizes_release(hubtail_sizes *sizes)
{
    free(sizes->children);
    hubtail_forest_table_free(sizes->table);
}
